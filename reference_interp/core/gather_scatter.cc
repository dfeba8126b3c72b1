#include <algorithm>

#include "absl/functional/function_ref.h"
#include "base/status.h"
#include "ir/ops/indexing.h"
#include "ir/shape/offsets.h"
#include "reference_interp/core/scalar_callee.h"
#include "reference_interp/core/structural_ops.h"

namespace hlofuzz::structural {
namespace {

enum class OutOfBounds : uint8_t { kClamp, kSkip };

using PairVisitor =
    absl::FunctionRef<absl::Status(int64_t in_array, int64_t in_blocks)>;

// Visits each element of `blocks` with the element of `array` that it is for.
absl::Status ForEachPair(const Evaluator& evaluator, const Indexing& indexing,
                         const Shape& array, const Value& indices,
                         const Shape& blocks, OutOfBounds policy,
                         PairVisitor visit) {
  if (array.element_count() == 0 || blocks.element_count() == 0) {
    return absl::OkStatus();
  }
  const Dims strides = RowMajorStrides(array.dims());
  const Dims array_window_dims = indexing.WindowDimsOfOperand(array.rank());
  const Dims window_sizes = Pick(blocks.dims(), indexing.window_dims);
  const Offsets array_window =
      StridedOffsets(window_sizes, Pick(strides, array_window_dims));
  const Offsets blocks_window =
      OffsetsAlong(blocks.dims(), indexing.window_dims);
  Dims last_starts = array.dims();
  for (int64_t& start : last_starts) --start;
  for (size_t i = 0; i < window_sizes.size(); ++i) {
    last_starts[array_window_dims[i]] -= window_sizes[i] - 1;
  }

  // Three views of the same list of blocks.
  const Dims& index_sizes = indices.shape().dims();
  const Dims batch_dims = indexing.BatchDimsOfIndices(indices.shape().rank());
  Dims batching_strides(index_sizes.size());
  for (size_t i = 0; i < indexing.operand_batch_dims.size(); ++i) {
    batching_strides[indexing.indices_batch_dims[i]] =
        strides[indexing.operand_batch_dims[i]];
  }
  const Offsets in_array = StridedOffsets(Pick(index_sizes, batch_dims),
                                          Pick(batching_strides, batch_dims));
  const Offsets in_indices = OffsetsAlong(index_sizes, batch_dims);
  const Offsets in_blocks = OffsetsAlong(
      blocks.dims(), OtherDims(blocks.rank(), indexing.window_dims));
  const Offsets parts =
      indexing.index_vector_dim < index_sizes.size()
          ? OffsetsAlong(index_sizes, {indexing.index_vector_dim})
          : Offsets{0};

  for (size_t block = 0; block < in_blocks.size(); ++block) {
    int64_t base = in_array[block];
    bool fits = true;
    for (size_t i = 0; i < parts.size(); ++i) {
      const int64_t dim = indexing.indexed_dims[i];
      HLO_ASSIGN_OR_RETURN(
          const int64_t start,
          evaluator.Decide(indices, in_indices[block] + parts[i]));
      const int64_t clamped = std::clamp<int64_t>(start, 0, last_starts[dim]);
      fits &= clamped == start;
      base += clamped * strides[dim];
    }
    if (!fits && policy == OutOfBounds::kSkip) continue;
    for (size_t i = 0; i < array_window.size(); ++i) {
      HLO_RETURN_IF_ERROR(
          visit(base + array_window[i], in_blocks[block] + blocks_window[i]));
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Value> Gather(const Invocation& op) {
  const Value& array = op.operands[0];
  Value result = op.evaluator.domain().Unknown(op.shape());
  HLO_RETURN_IF_ERROR(ForEachPair(
      op.evaluator, Indexing::OfGather(op.instruction.attributes()),
      array.shape(), op.operands[1], op.shape(), OutOfBounds::kClamp,
      [&](int64_t in_array, int64_t in_result) {
        result.CopyCell(in_result, array, in_array);
        return absl::OkStatus();
      }));
  return result;
}

absl::StatusOr<Value> Scatter(const Invocation& op) {
  const size_t count = op.operands.size() / 2;
  ValueList arrays;
  for (const Value& array : op.operands.first(count)) {
    arrays.push_back(array.Clone());
  }
  Combiner combiner(op.evaluator, *op.instruction.callee(), std::move(arrays),
                    op.operands.last(count));
  HLO_RETURN_IF_ERROR(ForEachPair(
      op.evaluator, Indexing::OfScatter(op.instruction.attributes()),
      op.operands[0].shape(), op.operands[count], op.operands.back().shape(),
      OutOfBounds::kSkip, [&](int64_t in_array, int64_t in_updates) {
        return combiner.Fold(in_array, in_updates);
      }));
  return Value::FromLeaves(op.shape(), combiner.sums());
}

absl::StatusOr<Offsets> ElementsScatteredToTwice(const Invocation& op) {
  std::vector<bool> updated(op.operands[0].size());
  Offsets twice;
  HLO_RETURN_IF_ERROR(ForEachPair(
      op.evaluator, Indexing::OfScatter(op.instruction.attributes()),
      op.operands[0].shape(), op.operands[op.operands.size() / 2],
      op.operands.back().shape(), OutOfBounds::kSkip,
      [&](int64_t in_array, int64_t /*in_updates*/) {
        if (updated[in_array]) twice.push_back(in_array);
        updated[in_array] = true;
        return absl::OkStatus();
      }));
  return twice;
}

}  // namespace hlofuzz::structural
