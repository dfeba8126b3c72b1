#include "reference_interp/core/shards.h"

#include <algorithm>
#include <optional>
#include <vector>

#include "base/status.h"
#include "reference_interp/core/blocks.h"

namespace hlofuzz {

Value ZerosIn(const Domain& domain, const Shape& shape) {
  std::vector<Value> arrays;
  for (const Shape& array : shape.Leaves()) {
    // That type has no zero.
    arrays.push_back(array.type() == ElementType::kF8E8M0FNU
                         ? domain.Unknown(array)
                         : domain.FromLiteral(Literal(array)));
  }
  return Value::FromLeaves(shape, arrays);
}

Value ShardOf(const Domain& domain, const Value& array, const Tiling& tiling,
              int64_t device, const Value& padding) {
  if (!array.shape().is_array()) return array;
  const Dims& sizes = array.shape().dims();
  const Tiling::Part& part = tiling.parts[device];
  const Shape shape = Shape::Array(array.type(), tiling.ShardSizes(sizes));
  if (part.summand > 0) return ZerosIn(domain, shape);
  if (!part.is_held) return padding.Splat(shape);
  if (Product(tiling.counts) == 1) return array;

  const Dims strides = RowMajorStrides(sizes);
  Dims real_sizes;
  int64_t first = 0;
  for (int64_t dim = 0; dim < shape.rank(); ++dim) {
    const int64_t start = part.tile[dim] * shape.dim(dim);
    real_sizes.push_back(
        std::clamp<int64_t>(sizes[dim] - start, 0, shape.dim(dim)));
    first += start * strides[dim];
  }
  Value real = array.Take(Shape::Array(array.type(), real_sizes),
                          StridedOffsets(real_sizes, strides, first));
  if (real_sizes == shape.dims()) return real;
  Value shard = padding.Splat(shape);
  Put(real, StridedOffsets(real_sizes, RowMajorStrides(shape.dims())), shard);
  return shard;
}

absl::StatusOr<Value> JoinShards(Evaluator& evaluator, const Instruction& op,
                                 const Tiling& tiling,
                                 absl::Span<const HeldShard> shards) {
  if (!shards[0].value.shape().is_array()) return shards[0].value;
  // The summands count as one more dimension.
  const Dims counts = Concat(tiling.counts, {tiling.summands});
  const Dims strides = RowMajorStrides(counts);
  std::vector<std::optional<Value>> found(Product(counts));
  for (const auto& [part, value] : shards) {
    if (!part.is_held) continue;
    std::optional<Value>& tile =
        found[OffsetOf(Concat(part.tile, {part.summand}), strides)];
    if (!tile.has_value()) tile = value;
    if (tile->cell(0) != value.cell(0))
      tile = evaluator.domain().Either(*tile, value);
  }
  ValueList tiles;
  for (size_t i = 0; i < found.size(); ++i) {
    const std::optional<Value>& tile = found[i];
    HLO_REQUIRE(tile.has_value(), "no device has one of the tiles");
    if (i % tiling.summands == 0) {
      tiles.push_back(*tile);
      continue;
    }
    HLO_ASSIGN_OR_RETURN(tiles.back(),
                         evaluator.ApplyMadeUp(op, {.opcode = Opcode::kAdd},
                                               {tiles.back(), *tile}));
  }
  for (int64_t dim = std::ssize(tiling.counts); dim-- > 0;) {
    ValueList rows;
    for (size_t i = 0; i < tiles.size(); i += counts[dim]) {
      HLO_ASSIGN_OR_RETURN(
          rows.emplace_back(),
          Concatenated(evaluator, op, ValueSpan(tiles).subspan(i, counts[dim]),
                       dim));
    }
    tiles = std::move(rows);
  }
  return tiles[0];
}

absl::StatusOr<Value> Concatenated(Evaluator& evaluator, const Instruction& op,
                                   ValueSpan arrays, int64_t dim) {
  if (arrays.size() == 1) return arrays[0];
  return evaluator.ApplyMadeUp(op,
                               {.opcode = Opcode::kConcatenate,
                                .attributes = {attr::kDimensions, {dim}}},
                               arrays);
}

}  // namespace hlofuzz
