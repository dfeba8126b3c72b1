#include "ir/graph/async_steps.h"

#include "ir/graph/computation.h"

namespace hlofuzz {

bool IsAsyncStep(const Instruction& op) {
  using enum Opcode;
  return op.Is(kCopyStart) || op.Is(kCopyDone) || op.Is(kAsyncStart) ||
         op.Is(kAsyncUpdate) || op.Is(kAsyncDone);
}

bool IsBoundAtStart(const Instruction& step) {
  switch (step.opcode()) {
    case Opcode::kAsyncStart:
      return step.operands().size() == step.callee()->parameters().size() &&
             step.shape().element(1).Compatible(step.callee()->root()->shape());
    case Opcode::kAsyncUpdate:
      return step.operand_count() == 1 &&
             step.shape().Compatible(step.operand(0)->shape());
    case Opcode::kAsyncDone:
      return step.shape().Compatible(step.operand(0)->shape().element(1));
    default: return true;
  }
}

}  // namespace hlofuzz
