#include "fuzz/targets/xla/async_lowering.h"

#include "passes/inserter.h"

namespace hlofuzz {
namespace {

// A value for a part of the state that nothing may read.
Instruction* Filler(const Inserter& add, const Shape& shape) {
  if (shape.is_array()) return add.Splat(0, shape);
  if (!shape.is_tuple()) return add.Op(Opcode::kAfterAll, {});
  InstructionList elements;
  for (const Shape& element : shape.elements())
    elements.push_back(Filler(add, element));
  return add.Tuple(elements);
}

Instruction* StateWith(const Inserter& add, const Shape& shape, int64_t index,
                       Instruction* result) {
  InstructionList parts;
  for (int64_t i = 0; i < shape.tuple_size(); ++i)
    parts.push_back(i == index ? result : Filler(add, shape.element(i)));
  return add.Tuple(parts);
}

Instruction* WithoutWaiting(const Instruction& step) {
  const Inserter add(step);
  switch (step.opcode()) {
    case Opcode::kCopyStart:
      return StateWith(add, step.shape(), 0,
                       add.Op(Opcode::kCopy, step.operands()));
    case Opcode::kAsyncStart:
      return StateWith(
          add, step.shape(), 1,
          add.Op(Opcode::kCall, step.operands(), {}, {step.callee()}));
    case Opcode::kCopyDone: return add.Element(step.operand(0), 0);
    case Opcode::kAsyncDone: return add.Element(step.operand(0), 1);
    default: return step.operand(0);
  }
}

}  // namespace

void LowerAsyncStep(Instruction* step) {
  step->parent()->ReplaceUses(step, WithoutWaiting(*step));
  step->parent()->Remove(step);
}

}  // namespace hlofuzz
