#include "fuzz/oracle/open_results.h"

#include <algorithm>
#include <vector>

#include "absl/strings/str_cat.h"
#include "ir/graph/search.h"
#include "passes/simplifier/rule.h"
#include "reference_interp/interpreter.h"
#include "reference_interp/ranges/bounds.h"

namespace hlofuzz {
namespace {

bool IsOpenConstantOp(const Instruction& op) {
  return (op.Is(Opcode::kDivide) || op.Is(Opcode::kRemainder)) &&
         simplifier::IntegerSplatOf(op.operand(1)) == 0;
}

}  // namespace

bool HasOpenConstantOp(const Module& module) {
  return HasInstruction(module, IsOpenConstantOp);
}

std::optional<std::string> FindOpenedResult(const Case& before,
                                            const Module& after,
                                            const Budget& budget) {
  const absl::StatusOr<Value> was =
      EvaluateBounds(*before.module, before.inputs, budget);
  const absl::StatusOr<Value> is = EvaluateBounds(after, before.inputs, budget);
  if (!was.ok() || !is.ok()) return std::nullopt;
  const std::vector<Value> old_arrays = was->Leaves();
  const std::vector<Value> new_arrays = is->Leaves();
  for (size_t output = 0; output < old_arrays.size(); ++output) {
    const Bounds old_array(old_arrays[output]);
    const Bounds new_array(new_arrays[output]);
    for (int64_t i = 0; IsInteger(old_array.type()) && i < old_array.size();
         ++i) {
      if (old_array.Get<MaybeInteger>(i).has_value() &&
          !new_array.Get<MaybeInteger>(i).has_value())
        return absl::StrCat("output ", output,
                            " now rests on a division that XLA "
                            "leaves to the implementation");
    }
  }
  return std::nullopt;
}

}  // namespace hlofuzz
