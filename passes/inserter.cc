#include "passes/inserter.h"

#include <algorithm>
#include <utility>

#include "base/status.h"
#include "ir/builder/builder.h"
#include "ir/graph/infer_shape.h"

namespace hlofuzz {
namespace {

Shape Inferred(const InstructionSpec& spec) {
  absl::StatusOr<Shape> shape = InferShape(spec, nullptr);
  HLO_CHECK_OK(shape.status());
  return *std::move(shape);
}

}  // namespace

Instruction* Inserter::Add(InstructionSpec spec) const {
  spec.attributes.set_metadata(metadata_);
  return computation_.Add(std::move(spec));
}

Instruction* Inserter::Op(Opcode opcode, InstructionSpan operands,
                          Attributes attributes,
                          absl::Span<Computation* const> callees) const {
  InstructionSpec spec = {.opcode = opcode,
                          .operands = {operands.begin(), operands.end()},
                          .callees = CalleesFor(opcode, operands, callees),
                          .attributes = std::move(attributes)};
  spec.shape = Inferred(spec);
  return Add(std::move(spec));
}

Instruction* Inserter::Shaped(Opcode opcode, const Shape& shape,
                              InstructionSpan operands,
                              Attributes attributes) const {
  return Add({.opcode = opcode,
              .shape = shape,
              .operands = {operands.begin(), operands.end()},
              .attributes = std::move(attributes)});
}

Instruction* Inserter::Like(const Instruction& op, InstructionSpan operands,
                            Attributes attributes) const {
  if (op.Is(Opcode::kConvert)) return Convert(operands[0], op.shape().type());
  if (op.Is(Opcode::kStochasticConvert))
    return Shaped(op.opcode(), operands[0]->shape().WithType(op.shape().type()),
                  operands, std::move(attributes));
  InstructionSpec spec = {.opcode = op.opcode(),
                          .operands = {operands.begin(), operands.end()},
                          .callees = op.spec().callees,
                          .attributes = std::move(attributes)};
  spec.shape = Inferred(spec);
  if (op.Is(Opcode::kDot) || op.Is(Opcode::kConvolution))
    spec.shape = spec.shape.WithType(op.shape().type());
  return Add(std::move(spec));
}

Instruction* Inserter::Constant(const Literal& value) const {
  return Shaped(Opcode::kConstant, value.shape(), {}, {attr::kValue, value});
}

Instruction* Inserter::Constants(const Shape& shape,
                                 const Literal& value) const {
  if (shape.is_array()) return Constant(Literal(value.WithShape(shape)));
  InstructionList elements;
  for (int64_t i = 0; i < shape.tuple_size(); ++i)
    elements.push_back(Constants(shape.element(i), value.element(i)));
  return Tuple(elements);
}

Instruction* Inserter::Compare(Instruction* lhs, Direction direction,
                               Instruction* rhs) const {
  return Op(Opcode::kCompare, {lhs, rhs}, {attr::kDirection, direction});
}

Instruction* Inserter::Convert(Instruction* array, ElementType type) const {
  if (array->shape().type() == type) return array;
  return Shaped(Opcode::kConvert, array->shape().WithType(type), {array});
}

Instruction* Inserter::Sum(Instruction* array, DimSpan dims) const {
  const Literal zero = Literal::Integer(array->shape().type(), 0);
  Module& module = *computation_.parent();
  Builder adder(module, module.NumberedName("add"));
  adder.computation().mutable_attributes() = computation_.attributes();
  Instruction* sum = adder.Op(Opcode::kAdd, {adder.Parameter(zero.shape()),
                                             adder.Parameter(zero.shape())});
  return Op(Opcode::kReduce, {array, Constant(zero)},
            {attr::kDimensions, {dims.begin(), dims.end()}},
            {adder.Build(sum).value()});
}

Instruction* Inserter::Broadcast(Instruction* array, DimSpan sizes,
                                 DimSpan dims) const {
  if (dims == Sequence(std::ssize(sizes))) return array;
  return Shaped(Opcode::kBroadcast, Shape::Array(array->shape().type(), sizes),
                {array}, {attr::kDimensions, {dims.begin(), dims.end()}});
}

Instruction* Inserter::Reshape(Instruction* array, DimSpan sizes) const {
  if (array->shape().dims() == sizes) return array;
  return Shaped(Opcode::kReshape, Shape::Array(array->shape().type(), sizes),
                {array});
}

Instruction* Inserter::Transpose(Instruction* array, DimSpan order) const {
  if (std::ranges::is_sorted(order)) return array;
  return Op(Opcode::kTranspose, {array},
            {attr::kDimensions, {order.begin(), order.end()}});
}

Instruction* Inserter::Slice(Instruction* array, const SliceDims& slice) const {
  if (slice == WholeSlice(array->shape().dims())) return array;
  return Op(Opcode::kSlice, {array}, {attr::kSlice, slice});
}

Instruction* Inserter::SliceAlong(Instruction* array, int64_t dim,
                                  SliceDim part) const {
  SliceDims slice = WholeSlice(array->shape().dims());
  slice[dim] = part;
  return Slice(array, slice);
}

Instruction* Inserter::Pad(Instruction* array, Instruction* fill,
                           const Padding& padding) const {
  if (padding == Padding(padding.size())) return array;
  return Op(Opcode::kPad, {array, fill}, {attr::kPadding, padding});
}

Instruction* Inserter::PadAlong(Instruction* array, Instruction* fill,
                                int64_t dim, PadDim pad) const {
  Padding padding(array->shape().rank());
  padding[dim] = pad;
  return Pad(array, fill, padding);
}

Instruction* Inserter::Concatenate(InstructionSpan parts, int64_t dim) const {
  if (parts.size() == 1) return parts[0];
  return Op(Opcode::kConcatenate, parts, {attr::kDimensions, {dim}});
}

SliceDims WholeSlice(DimSpan sizes) {
  SliceDims slice;
  for (const int64_t size : sizes) slice.push_back({0, size});
  return slice;
}

}  // namespace hlofuzz
