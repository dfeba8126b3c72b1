#include <algorithm>

#include "base/status.h"
#include "ir/ops/indexing.h"
#include "ir/ops/shape_rules.h"

namespace hlofuzz::rules {
namespace {

absl::Status CheckIndexing(const Indexing& indexing, const Shape& operand,
                           const Shape& indices) {
  const int64_t vector_dim = indexing.index_vector_dim;
  HLO_REQUIRE(IsInteger(indices.type()), "the indices must be integers, not ",
              indices.ToString());
  HLO_REQUIRE(vector_dim >= 0 && vector_dim <= indices.rank(),
              "index_vector_dim=", vector_dim, " is out of range for ",
              indices.ToString());
  const int64_t parts =
      vector_dim < indices.rank() ? indices.dim(vector_dim) : 1;
  HLO_REQUIRE(parts == indexing.indexed_dims.size(), "each index has ", parts,
              " parts, but they map to the dimensions ",
              DimsToString(indexing.indexed_dims));
  HLO_RETURN_IF_ERROR(CheckDistinctDims(
      "the operand's indexed and batching dimensions",
      Concat(indexing.indexed_dims, indexing.operand_batch_dims),
      operand.rank()));
  HLO_RETURN_IF_ERROR(CheckDistinctDims(
      "the operand's collapsed and batching dimensions",
      Concat(indexing.collapsed_dims, indexing.operand_batch_dims),
      operand.rank()));
  HLO_RETURN_IF_ERROR(CheckDistinctDims("the indices' batching dimensions",
                                        indexing.indices_batch_dims,
                                        indices.rank()));
  HLO_REQUIRE(!Contains(indexing.indices_batch_dims, vector_dim),
              "index_vector_dim cannot be a batching dimension");
  HLO_REQUIRE(Pick(operand.dims(), indexing.operand_batch_dims) ==
                  Pick(indices.dims(), indexing.indices_batch_dims),
              "the batching dimensions of ", operand.ToString(), " and ",
              indices.ToString(), " differ in size");

  const Dims& window_dims = indexing.window_dims;
  const size_t window_rank =
      indexing.WindowDimsOfOperand(operand.rank()).size();
  HLO_REQUIRE(window_dims.size() == window_rank, "a window has ", window_rank,
              " dimensions, not those of ", DimsToString(window_dims));
  HLO_REQUIRE(std::ranges::is_sorted(window_dims), "the window dimensions ",
              DimsToString(window_dims), " must be sorted");
  return CheckDistinctDims(
      "the window dimensions", window_dims,
      static_cast<int64_t>(window_rank +
                           indexing.BatchDimsOfIndices(indices.rank()).size()));
}

// The sizes of the array that holds a block of `window_sizes` for each index.
Dims SizesOfBlocks(const Indexing& indexing, const Shape& indices,
                   DimSpan window_sizes) {
  Dims sizes =
      Pick(indices.dims(), indexing.BatchDimsOfIndices(indices.rank()));
  for (size_t i = 0; i < window_sizes.size(); ++i) {
    sizes.insert(sizes.begin() + indexing.window_dims[i], window_sizes[i]);
  }
  return sizes;
}

}  // namespace

absl::StatusOr<Shape> Gather(const ShapeQuery& query) {
  const Shape& operand = query.operands[0];
  const Shape& indices = query.operands[1];
  const Indexing indexing = Indexing::OfGather(query.attributes);
  HLO_RETURN_IF_ERROR(CheckIndexing(indexing, operand, indices));

  const Dims& sizes = query.attributes.Get(attr::kSliceSizes);
  const Dims window_dims = indexing.WindowDimsOfOperand(operand.rank());
  HLO_REQUIRE(sizes.size() == operand.rank(), "slice_sizes ",
              DimsToString(sizes), " must have the rank of ",
              operand.ToString());
  for (int64_t i = 0; i < operand.rank(); ++i) {
    HLO_REQUIRE(sizes[i] >= 0 && sizes[i] <= operand.dim(i), "slice_sizes ",
                DimsToString(sizes), " do not fit in ", operand.ToString());
    HLO_REQUIRE(sizes[i] <= 1 || Contains(window_dims, i),
                "the slice size of collapsed or batching dimension ", i,
                " must be at most 1");
  }
  return Shape::Create(operand.type(), SizesOfBlocks(indexing, indices,
                                                     Pick(sizes, window_dims)));
}

absl::StatusOr<Shape> Scatter(const ShapeQuery& query) {
  HLO_REQUIRE(query.operands.size() >= 3 && query.operands.size() % 2 == 1,
              "it takes N arrays, the indices, and N updates");
  const size_t count = query.operands.size() / 2;
  const absl::Span<const Shape> arrays = query.operands.first(count);
  const Shape& indices = query.operands[count];
  const absl::Span<const Shape> updates = query.operands.last(count);
  HLO_RETURN_IF_ERROR(CheckSameDims(arrays));
  HLO_RETURN_IF_ERROR(CheckSameDims(updates));
  for (size_t i = 0; i < count; ++i) {
    HLO_REQUIRE(arrays[i].type() == updates[i].type(), updates[i].ToString(),
                " cannot update ", arrays[i].ToString());
  }
  const Indexing indexing = Indexing::OfScatter(query.attributes);
  HLO_RETURN_IF_ERROR(CheckIndexing(indexing, arrays[0], indices));
  HLO_RETURN_IF_ERROR(CheckDistinctDims(
      "update_window_dims", indexing.window_dims, updates[0].rank()));

  const Dims window = Pick(updates[0].dims(), indexing.window_dims);
  HLO_REQUIRE(updates[0].dims() == SizesOfBlocks(indexing, indices, window),
              "the updates ", updates[0].ToString(),
              " must hold one window for each index of ", indices.ToString());
  const Dims room =
      Pick(arrays[0].dims(), indexing.WindowDimsOfOperand(arrays[0].rank()));
  HLO_REQUIRE(std::ranges::equal(window, room, std::less_equal<>()),
              "a window of sizes ", DimsToString(window), " does not fit in ",
              arrays[0].ToString());
  HLO_RETURN_IF_ERROR(CheckCalleeCount(query, 1));
  HLO_RETURN_IF_ERROR(CheckCombiner(query.callees[0], arrays));
  return OneResultForEach(arrays, arrays[0].dims());
}

}  // namespace hlofuzz::rules
