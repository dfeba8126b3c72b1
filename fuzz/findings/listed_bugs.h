#ifndef HLOFUZZ_FUZZ_FINDINGS_LISTED_BUGS_H_
#define HLOFUZZ_FUZZ_FINDINGS_LISTED_BUGS_H_

#include <optional>
#include <string>

#include "fuzz/oracle/verdict.h"
#include "ir/graph/module.h"

namespace hlofuzz {

// A row of docs/xla-bugs.md. That page and the cases of its rows are embedded
// in the binary.
struct ListedBug {
  std::string name;
  // Both are Markdown.
  std::string symptom;
  std::string fails_on;
  // Whether the row is among the differences that XLA may allow.
  bool may_be_allowed = false;
};

// Returns the listed bug that has the kind and the stage of `verdict`, and
// whose case has most nearly the ops of `smallest`. At least half of all ops in
// the two cases must be common to both, or else it returns nullopt. A bug
// that needs shardings is never returned for a module that has none.
std::optional<ListedBug> ListedBugLike(const Verdict& verdict,
                                       const Module& smallest);

}  // namespace hlofuzz

#endif  // HLOFUZZ_FUZZ_FINDINGS_LISTED_BUGS_H_
