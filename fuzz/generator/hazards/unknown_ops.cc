#include "fuzz/generator/hazards/unknown_ops.h"

#include "fuzz/generator/near_misses/editor.h"
#include "ir/graph/async_steps.h"
#include "passes/rewriter.h"

namespace hlofuzz {
namespace {

// An op with the operands, callees and shape of `op`, and no known meaning.
InstructionSpec UnknownLike(const Instruction& op, Choices& choices) {
  InstructionSpec spec = op.spec();
  if (op.Is(Opcode::kConstant)) {
    spec.attributes = {attr::kValueText, "{...}"};
  } else if (op.callees().empty() && IsOrdinary(op) && choices.Percent(30)) {
    // custom-call-normalization would decline tokens and dynamic sizes.
    spec.opcode = Opcode::kCustomCall;
    spec.attributes = {attr::kCustomCallTarget, "unknown"};
  } else {
    spec.opcode = Opcode::kOpaque;
    // Only the first has no side effects (ir/ops/unmodelled_ops.def).
    spec.attributes = {attr::kOpaqueOpcode,
                       choices.Percent(70) ? "shuffle" : "unheard-of"};
  }
  return spec;
}

}  // namespace

void MakeOpsUnknown(Module& module, int share_of_callers, Choices& choices) {
  const int share_of_constants = choices.OneOf({0, 30, 100});
  const int share_of_others = choices.OneOf({2, 5, 10});
  for (Computation* computation : module.computations()) {
    if (!IsRewritable(*computation)) continue;
    for (Instruction* op : computation->instructions()) {
      const int share = op->Is(Opcode::kConstant) ? share_of_constants
                        : op->callees().empty()   ? share_of_others
                                                  : share_of_callers;
      if (op->Is(Opcode::kParameter) || op->has_control_edges() ||
          IsAsyncStep(*op) || !choices.Percent(share))
        continue;
      computation->ReplaceUses(op, computation->Add(UnknownLike(*op, choices)));
      computation->Remove(op);
    }
  }
}

}  // namespace hlofuzz
