#ifndef HLOFUZZ_FUZZ_WORKERS_VERDICT_LINE_H_
#define HLOFUZZ_FUZZ_WORKERS_VERDICT_LINE_H_

#include <string>

#include "absl/strings/string_view.h"
#include "fuzz/oracle/verdict.h"

namespace hlofuzz {

// One line of JSON, from a worker to its parent.
std::string VerdictToLine(const Verdict& verdict);
Verdict VerdictFromLine(absl::string_view text);

}  // namespace hlofuzz

#endif  // HLOFUZZ_FUZZ_WORKERS_VERDICT_LINE_H_
