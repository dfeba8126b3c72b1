#include "passes/leaves.h"

#include <utility>

#include "passes/inserter.h"

namespace hlofuzz {
namespace {

Instruction* MapLeavesFrom(
    Instruction* value, int64_t& next_leaf,
    absl::FunctionRef<Instruction*(Instruction*, int64_t)> map) {
  if (!value->shape().is_tuple()) return map(value, next_leaf++);
  const Inserter add(*value);
  InstructionList elements;
  for (int64_t i = 0; i < value->shape().tuple_size(); ++i)
    elements.push_back(MapLeavesFrom(add.Element(value, i), next_leaf, map));
  return add.Tuple(elements);
}

}  // namespace

int64_t LeafCount(const Shape& shape) {
  int64_t count = shape.is_tuple() ? 0 : 1;
  for (const Shape& element : shape.elements()) count += LeafCount(element);
  return count;
}

Shape MapLeaves(const Shape& shape,
                absl::FunctionRef<Shape(const Shape&)> map) {
  if (!shape.is_tuple()) return map(shape);
  std::vector<Shape> elements;
  for (const Shape& element : shape.elements())
    elements.push_back(MapLeaves(element, map));
  return Shape::Tuple(std::move(elements));
}

Instruction* MapLeaves(
    Instruction* value,
    absl::FunctionRef<Instruction*(Instruction*, int64_t)> map) {
  int64_t next_leaf = 0;
  return MapLeavesFrom(value, next_leaf, map);
}

Instruction* AddCopy(Instruction* array, const Shape& shape) {
  return array->parent()->Add(
      {.opcode = Opcode::kCopy, .shape = shape, .operands = {array}});
}

}  // namespace hlofuzz
