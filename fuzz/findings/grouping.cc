#include "fuzz/findings/grouping.h"

#include <algorithm>
#include <string>

#include "fuzz/editing/candidate.h"
#include "fuzz/findings/op_labels.h"
#include "ir/ops/op_table.h"

namespace hlofuzz {
namespace {

// Whether `op` is one of the ops of `pattern`, or calls one.
bool HoldsOpOf(const Cause& pattern, const Instruction& op) {
  const auto holds = [&](const Instruction* inner) {
    return HoldsOpOf(pattern, *inner);
  };
  return std::ranges::count(pattern.ops, LabelInPatterns(op, pattern.kind)) >
             0 ||
         std::ranges::any_of(op.callees(), [&](const Callee& callee) {
           return std::ranges::any_of(callee.computation->instructions(),
                                      holds);
         });
}

}  // namespace

bool HasNoDiff(absl::string_view stage) {
  return stage == "import" || stage == "codegen";
}

bool HasAllRewritesOf(const Cause& earlier, const Cause& later) {
  // Arithmetic is too common among a pass's rewrites to tell a bug by.
  const auto is_arithmetic = [](const std::string& label) {
    return HasTrait(OpcodeNamed(label), kElementwise);
  };
  return earlier == later ||
         (later.kind == kind::kWrongResult && !HasNoDiff(later.stage) &&
          earlier.Covers(later) && later.ops.size() <= 2 * earlier.ops.size() &&
          !std::ranges::all_of(earlier.ops, is_arithmetic) &&
          std::ranges::includes(later.ops, earlier.ops));
}

bool MayLieInACollective(const Verdict& verdict) {
  return verdict.stage == "codegen" && verdict.devices > 1;
}

bool MayNeedOtherOps(const Verdict& verdict) {
  return verdict.kind == kind::kWrongResult && verdict.is_of_the_target &&
         verdict.devices == 1;
}

bool IsForeignTo(const Cause& pattern, const Instruction& op) {
  return !IsPlumbing(op) && !IsGlue(op) && !HoldsOpOf(pattern, op);
}

}  // namespace hlofuzz
