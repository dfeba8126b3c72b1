#include <algorithm>

#include "base/status.h"
#include "ir/shape/offsets.h"
#include "reference_interp/core/blocks.h"
#include "reference_interp/core/evaluator.h"
#include "reference_interp/core/structural_ops.h"

namespace hlofuzz::structural {
namespace {

Value BroadcastTo(const Shape& shape, const Value& array, DimSpan dims) {
  if (array.size() == 1) return array.Splat(shape);
  const Dims array_strides = RowMajorStrides(array.shape().dims());
  Dims strides(shape.rank());
  for (size_t i = 0; i < dims.size(); ++i) strides[dims[i]] = array_strides[i];
  return array.Take(shape, StridedOffsets(shape.dims(), strides));
}

// The offsets of a block of `sizes` in the first operand. The starts are the
// last operands, and are clamped so that the block fits.
absl::StatusOr<Offsets> ClampedBlock(const Invocation& op, DimSpan sizes) {
  const Shape& array = op.operands[0].shape();
  const ValueSpan starts = op.operands.last(array.rank());
  const Dims strides = RowMajorStrides(array.dims());
  int64_t base = 0;
  for (int64_t i = 0; i < array.rank(); ++i) {
    HLO_ASSIGN_OR_RETURN(const int64_t start, op.evaluator.Decide(starts[i]));
    base += std::clamp<int64_t>(start, 0, array.dim(i) - sizes[i]) * strides[i];
  }
  return StridedOffsets(sizes, strides, base);
}

// How many elements lie within the first `cut` places, one in every `step`.
int64_t ElementsCutOff(int64_t cut, int64_t step) {
  return cut <= 0 ? 0 : (cut + step - 1) / step;
}

}  // namespace

absl::StatusOr<Value> Iota(const Invocation& op) {
  const int64_t dim = op.Get(attr::kIotaDimension);
  Literal counts(Shape::Array(op.shape().type(), {op.shape().dim(dim)}));
  for (int64_t i = 0; i < counts.size(); ++i) counts.SetFromInteger(i, i);
  return BroadcastTo(op.shape(), op.evaluator.domain().FromLiteral(counts),
                     {dim});
}

// A Value's own layout means nothing: those on the instructions count.
absl::StatusOr<Value> Bitcast(const Invocation& op) {
  const Shape& from = op.instruction.operand(0)->shape();
  Value memory = op.operands[0].Take(from, OffsetsInMemoryOrder(from));
  if (from.type() != op.shape().type()) {
    memory = op.evaluator.domain().Reinterpret(memory, op.shape());
  }
  Value result(op.shape(), memory.cell_size());
  Put(memory, OffsetsInMemoryOrder(op.shape()), result);
  return result;
}

absl::StatusOr<Value> BitcastConvert(const Invocation& op) {
  return op.evaluator.domain().Reinterpret(op.operands[0], op.shape());
}

absl::StatusOr<Value> Broadcast(const Invocation& op) {
  return BroadcastTo(op.shape(), op.operands[0], op.Get(attr::kDimensions));
}

absl::StatusOr<Value> Reshape(const Invocation& op) {
  return op.operands[0].WithShape(op.shape());
}

absl::StatusOr<Value> Transpose(const Invocation& op) {
  const Value& array = op.operands[0];
  return array.Take(op.shape(), OffsetsAlong(array.shape().dims(),
                                             op.Get(attr::kDimensions)));
}

absl::StatusOr<Value> Reverse(const Invocation& op) {
  const Dims& sizes = op.shape().dims();
  Dims strides = RowMajorStrides(sizes);
  int64_t base = 0;
  for (const int64_t dim : op.Get(attr::kDimensions)) {
    base += (sizes[dim] - 1) * strides[dim];
    strides[dim] = -strides[dim];
  }
  return op.operands[0].Take(op.shape(), StridedOffsets(sizes, strides, base));
}

absl::StatusOr<Value> Slice(const Invocation& op) {
  const SliceDims& slice = op.Get(attr::kSlice);
  Dims strides = RowMajorStrides(op.operands[0].shape().dims());
  int64_t base = 0;
  for (int64_t i = 0; i < op.shape().rank(); ++i) {
    base += slice[i].start * strides[i];
    // A stride that is never taken may be large enough to overflow.
    if (op.shape().dim(i) > 1) strides[i] *= slice[i].stride;
  }
  return op.operands[0].Take(op.shape(),
                             StridedOffsets(op.shape().dims(), strides, base));
}

absl::StatusOr<Value> DynamicSlice(const Invocation& op) {
  HLO_ASSIGN_OR_RETURN(const Offsets block,
                       ClampedBlock(op, op.shape().dims()));
  return op.operands[0].Take(op.shape(), block);
}

absl::StatusOr<Value> DynamicUpdateSlice(const Invocation& op) {
  const Value& update = op.operands[1];
  HLO_ASSIGN_OR_RETURN(const Offsets block,
                       ClampedBlock(op, update.shape().dims()));
  Value result = op.operands[0].Clone();
  Put(update, block, result);
  return result;
}

absl::StatusOr<Value> Concatenate(const Invocation& op) {
  const int64_t along = op.Get(attr::kDimensions)[0];
  const Dims strides = RowMajorStrides(op.shape().dims());
  Value result(op.shape(), op.operands[0].cell_size());
  int64_t base = 0;
  for (const Value& part : op.operands) {
    Put(part, StridedOffsets(part.shape().dims(), strides, base), result);
    base += part.shape().dim(along) * strides[along];
  }
  return result;
}

absl::StatusOr<Value> Pad(const Invocation& op) {
  const Value& array = op.operands[0];
  Value result = op.operands[1].Splat(op.shape());

  // Negative padding cuts elements off. The rest form a strided block.
  Dims kept = array.shape().dims();
  const Dims from_strides = RowMajorStrides(kept);
  Dims to_strides = RowMajorStrides(op.shape().dims());
  int64_t from_base = 0;
  int64_t to_base = 0;
  for (size_t i = 0; i < kept.size(); ++i) {
    const auto [low, high, interior] = op.Get(attr::kPadding)[i];
    const int64_t step = interior + 1;
    const int64_t first = ElementsCutOff(-low, step);
    kept[i] -= first + ElementsCutOff(-high, step);
    if (kept[i] <= 0) return result;
    from_base += first * from_strides[i];
    to_base += (low + first * step) * to_strides[i];
    if (kept[i] > 1) to_strides[i] *= step;
  }
  Put(array.Take(Shape::Array(array.type(), kept),
                 StridedOffsets(kept, from_strides, from_base)),
      StridedOffsets(kept, to_strides, to_base), result);
  return result;
}

}  // namespace hlofuzz::structural
