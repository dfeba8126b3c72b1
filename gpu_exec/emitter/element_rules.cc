#include "gpu_exec/emitter/element_rules.h"

#include "gpu_exec/emitter/functions.h"
#include "gpu_exec/emitter/scalars.h"
#include "ir/ops/op_table.h"

namespace hlofuzz::gpu {
namespace {

bool IsPointwise(const Instruction& op) {
  return HasTrait(op.opcode(), kElementwise) || op.Is(Opcode::kCopy) ||
         op.Is(Opcode::kMap);
}

// What a function of the prelude does for `op`, behind its short call.
double HiddenSteps(const Instruction& op) {
  if (!HasTrait(op.opcode(), kExpensive)) return 0;
  const ElementType type = op.operand(0)->shape().type();
  // fmod takes a step for every few bits between its operands' exponents.
  if (op.Is(Opcode::kRemainder) && IsFloat(type))
    return (BitWidth(type) == 64 ? 40 : 5) * kStepsOfAFunction;
  const bool takes_several = IsComplex(type) || op.Is(Opcode::kPower);
  return (takes_several ? 4 : 1) * kStepsOfAFunction;
}

Exprs Pointwise(const Element& e) {
  Exprs operands;
  for (int64_t i = 0; i < e.op.operand_count(); ++i)
    operands.push_back(e.read(i, ReadsAtOwnIndex(e.op, i) ? e.index : Index()));
  if (e.op.Is(Opcode::kMap))
    return CallOnScalars(*e.op.callee(), operands, e.code);
  e.code.Charge(HiddenSteps(e.op));
  return {e.op.Is(Opcode::kCopy) ? operands[0] : Elementwise(e.op, operands)};
}

}  // namespace

ElementRule* FindElementRule(Opcode opcode) {
  switch (opcode) {
    case Opcode::kCopy:
    case Opcode::kMap: return Pointwise;
    case Opcode::kConstant: return element::Constant;
    case Opcode::kIota: return element::Iota;
    case Opcode::kReshape:
    case Opcode::kBitcastConvert:
    case Opcode::kBitcast: return element::Bitcast;
    case Opcode::kBroadcast: return element::Broadcast;
    case Opcode::kTranspose: return element::Transpose;
    case Opcode::kReverse: return element::Reverse;
    case Opcode::kSlice: return element::Slice;
    case Opcode::kDynamicSlice: return element::DynamicSlice;
    case Opcode::kDynamicUpdateSlice: return element::DynamicUpdateSlice;
    case Opcode::kConcatenate: return element::Concatenate;
    case Opcode::kPad: return element::Pad;
    case Opcode::kGather: return element::Gather;
    case Opcode::kReduce: return element::Reduce;
    case Opcode::kReduceWindow: return element::ReduceWindow;
    case Opcode::kSelectAndScatter: return element::SelectAndScatter;
    case Opcode::kDot: return element::Dot;
    case Opcode::kConvolution: return element::Convolution;
    default: return HasTrait(opcode, kElementwise) ? Pointwise : nullptr;
  }
}

bool ReadsAtOwnIndex(const Instruction& op, int64_t operand) {
  return IsPointwise(op) &&
         op.operand(operand)->shape().dims() == op.shape().dims();
}

}  // namespace hlofuzz::gpu
