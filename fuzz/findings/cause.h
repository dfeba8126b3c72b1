#ifndef HLOFUZZ_FUZZ_FINDINGS_CAUSE_H_
#define HLOFUZZ_FUZZ_FINDINGS_CAUSE_H_

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "fuzz/editing/candidate.h"
#include "fuzz/findings/symptom.h"
#include "fuzz/oracle/verdict.h"

namespace hlofuzz {

// The key by which findings are grouped: two failures with one cause count as
// one bug. As text:
//
//   wrong-result in algsimp [divide power]
//   crash in algsimp: signal 6, Check failed: operand_count() == _
struct Cause {
  // Returns the cause of a verdict, with `ops` left empty.
  static Cause Of(const Verdict& verdict);
  // Also fills in `ops` from the reduced case, if the symptom alone says too
  // little to tell bugs apart.
  static Cause Of(const Verdict& verdict, const Module& reduced);
  // Like Of, but with finer op labels. Triage recognizes later cases of the bug
  // by this *pattern*.
  static Cause PatternOf(const Verdict& verdict, const Module& reduced);
  // Returns the cause as files of format 1 spell it. If `reduced` is null, it
  // has no ops.
  static Cause InFormat1(const Verdict& verdict, const Module* reduced);
  static absl::StatusOr<Cause> Parse(absl::string_view text);

  std::string ToString() const;
  // Whether `other` has the same kind, stage and symptom, whatever its ops. An
  // empty symptom here matches any symptom.
  bool Covers(const Cause& other) const;
  bool operator==(const Cause&) const = default;

  std::string kind;
  std::string stage;
  // The failure's own message, without names and numbers (symptom.h).
  std::string symptom;
  // The sorted labels of the ops (op_labels.h).
  std::vector<std::string> ops;
};

// Reads a file of known findings, which has a cause on each line. A `#` at the
// start of a line, or with a space on either side, starts a comment.
absl::StatusOr<std::vector<Cause>> ReadKnownCauses(const std::string& path);

// Whether two findings are the same failure, as far as their verdicts tell.
bool IsSameFailure(const Verdict& a, const Verdict& b);

// Whether `smaller`, the verdict on a reduced case, still shows the failure
// `original`. It may rest on no premise where the original rests on one, since
// the op that needed the premise may have had no part in the bug.
bool StillShows(const Verdict& smaller, const Verdict& original);

// Of the ops of `cause`, takes the one that is rarest in `module`, and returns
// its instructions. Empty if the module lacks any of the ops. Parameters,
// constants, tuples and get-tuple-elements never count, since every module has
// them.
std::vector<Instruction*> RarestOp(const Module& module, const Cause& cause);
// As above. `is_pattern` says that `cause` comes from Cause::PatternOf.
std::vector<Instruction*> RarestOp(const Module& module, const Cause& cause,
                                   bool is_pattern);

}  // namespace hlofuzz

#endif  // HLOFUZZ_FUZZ_FINDINGS_CAUSE_H_
