#include "passes/lowering/dataflow.h"

#include "passes/leaves.h"
#include "passes/lowering/in_place.h"

namespace hlofuzz {

Dataflow::Dataflow(const Module& module) {
  std::vector<Leaves> arguments;
  for (const Instruction* parameter : module.entry()->parameters())
    arguments.push_back(Define(*parameter));
  Follow(*module.entry(), arguments);
}

Dataflow::Leaves Dataflow::Follow(const Computation& computation,
                                  const std::vector<Leaves>& arguments) {
  for (const Instruction* op : computation.PostOrder()) {
    Leaves leaves = op->Is(Opcode::kParameter)
                        ? arguments[op->Get(attr::kParameterNumber)]
                        : Follow(*op);
    values_of_[op] = std::move(leaves);
  }
  return ValuesOf(computation.root());
}

Dataflow::Leaves Dataflow::Follow(const Instruction& op) {
  const auto leaves_of = std::bind_front(&Dataflow::ValuesOf, this);
  if (auto forwarded = ForwardedLeaves<ValueId>(op, leaves_of))
    return *std::move(forwarded);
  std::vector<Leaves> operands;
  for (const Instruction* operand : op.operands())
    operands.push_back(ValuesOf(operand));
  if (op.Is(Opcode::kBitcast)) return operands[0];
  if (op.Is(Opcode::kCall)) return Follow(*op.callee(), operands);

  Leaves result = Define(op);
  if (op.Is(Opcode::kWhile)) {
    const Leaves state = Define(*op.while_body()->parameter(0));
    Follow(*op.while_condition(), {state});
    Alias(state, Follow(*op.while_body(), {state}));
    Alias(state, operands[0]);
    Alias(state, result);
  } else if (op.Is(Opcode::kConditional)) {
    for (int64_t i = 0; i < op.callee_count(); ++i)
      Alias(result, Follow(*op.callee(i), {operands[i + 1]}));
  }
  for (int64_t i = 0; i < UpdatedOperandCount(op); ++i)
    aliases_.emplace_back(result[i], operands[i][0]);
  return result;
}

Dataflow::Leaves Dataflow::Define(const Instruction& op) {
  Leaves leaves;
  for (const Shape& array : op.shape().Leaves()) {
    const auto leaf = static_cast<int64_t>(leaves.size());
    leaves.push_back(static_cast<ValueId>(values_.size()));
    values_.push_back({&op, leaf, ByteSize(array)});
  }
  return leaves;
}

void Dataflow::Alias(const Leaves& some, const Leaves& others) {
  for (size_t i = 0; i < some.size(); ++i)
    aliases_.emplace_back(some[i], others[i]);
}

bool IsKernelOrCopy(const Instruction& op) {
  return !ForwardsLeaves(op) && !HasTrait(op.opcode(), kControlFlow) &&
         !op.Is(Opcode::kBitcast) && !op.Is(Opcode::kParameter) &&
         !op.Is(Opcode::kConstant);
}

}  // namespace hlofuzz
