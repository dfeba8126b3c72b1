#include "fuzz/generator/near_misses/refit.h"

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "fuzz/generator/near_misses/editor.h"
#include "ir/graph/infer_shape.h"
#include "passes/inserter.h"

namespace hlofuzz {
namespace {

// The shape that `spec` must have, which keeps its layout if its sizes stay.
// Returns nullopt if it is not valid, if it grows much, or if a tuple changes.
std::optional<Shape> ShapeFor(const InstructionSpec& spec) {
  const Shape& old = spec.shape;
  const Shape declared =
      spec.opcode == Opcode::kConvert
          ? Shape::Array(old.type(), spec.operands[0]->shape().dims())
          : old;
  const absl::StatusOr<Shape> inferred = InferShape(spec, &declared);
  if (!inferred.ok()) return std::nullopt;
  if (inferred->Compatible(old)) return old;
  if (!old.is_array() || inferred->rank() != old.rank() ||
      inferred->element_count() > 3 * old.element_count() + 16)
    return std::nullopt;
  return Shape::Array(old.type(), inferred->dims());
}

Instruction* Resized(Instruction* array, int64_t count) {
  const Inserter add(*array);
  const int64_t has = array->shape().element_count();
  Instruction* flat = add.Reshape(array, {has});
  if (has >= count) return add.SliceAlong(flat, 0, {0, count});
  return add.PadAlong(flat,
                      add.Constant(Literal::Integer(array->shape().type(), 1)),
                      0, {0, count - has});
}

}  // namespace

Instruction* Fitted(Instruction* value, const Shape& shape) {
  const Inserter add(*value);
  if (IsComplex(value->shape().type()) && !IsComplex(shape.type()))
    value = add.Op(Opcode::kReal, {value});
  value = add.Convert(value, shape.type());
  if (value->shape().is_scalar()) {
    value = add.Broadcast(value, shape.dims(), {});
  } else if (value->shape().element_count() != shape.element_count()) {
    value = Resized(value, shape.element_count());
  }
  value = add.Reshape(value, shape.dims());
  return value->shape() == shape ? value
                                 : add.Shaped(Opcode::kCopy, shape, {value});
}

Shape Retyped(const Shape& shape, ElementType from, ElementType to) {
  if (!shape.is_tuple())
    return shape.type() == from ? shape.WithType(to) : shape;
  std::vector<Shape> elements;
  for (const Shape& element : shape.elements())
    elements.push_back(Retyped(element, from, to));
  return Shape::Tuple(std::move(elements));
}

void ReadInstead(Instruction* op, Instruction* value) {
  const std::vector<Use> uses(op->uses().begin(), op->uses().end());
  Instruction* fitted = Fitted(value, op->shape());
  for (const auto [user, index] : uses) {
    if (user != value) user->SetOperand(index, fitted);
  }
  if (op->is_root()) op->parent()->set_root(fitted);
}

bool ChangeAttributes(Instruction* op, const Attributes& attributes) {
  InstructionSpec spec = op->spec();
  spec.attributes = attributes;
  const std::optional<Shape> shape = ShapeFor(spec);
  if (!shape.has_value()) return false;
  op->mutable_attributes() = attributes;
  if (*shape == op->shape()) return true;

  absl::flat_hash_map<const Instruction*, Shape> old_shapes = {
      {op, op->shape()}};
  op->set_shape(*shape);
  const auto has_changed = [&](const Instruction* value) {
    return old_shapes.contains(value);
  };
  Computation& computation = *op->parent();
  for (Instruction* user : computation.PostOrder()) {
    if (std::ranges::none_of(user->operands(), has_changed)) continue;
    const std::optional<Shape> follows =
        IsOrdinary(*user) ? ShapeFor(user->spec()) : std::nullopt;
    if (!follows.has_value()) {
      for (int64_t i = 0; i < user->operand_count(); ++i) {
        if (Instruction* operand = user->operand(i); has_changed(operand))
          user->SetOperand(i, Fitted(operand, old_shapes.at(operand)));
      }
    } else if (*follows != user->shape()) {
      old_shapes.emplace(user, user->shape());
      user->set_shape(*follows);
    }
  }
  if (Instruction* root = computation.root(); has_changed(root))
    computation.set_root(Fitted(root, old_shapes.at(root)));
  return true;
}

}  // namespace hlofuzz
