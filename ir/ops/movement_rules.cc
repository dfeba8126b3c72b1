#include "base/status.h"
#include "ir/limits.h"
#include "ir/ops/shape_rules.h"

namespace hlofuzz::rules {
namespace {

absl::Status CheckKeepsType(const ShapeQuery& query) {
  HLO_REQUIRE(query.declared->type() == query.operands[0].type(), "the result ",
              query.declared->ToString(),
              " must have the element type of the operand ",
              query.operands[0].ToString());
  return absl::OkStatus();
}

// Checks that a block of `sizes` at `starts` can be put inside `array`.
absl::Status CheckBlock(const Shape& array, DimSpan sizes,
                        absl::Span<const Shape> starts) {
  HLO_REQUIRE(starts.size() == array.rank(), array.ToString(), " needs ",
              array.rank(), " start indices, not ", starts.size());
  for (const Shape& start : starts) {
    HLO_REQUIRE(start.is_scalar() && IsInteger(start.type()) &&
                    start.type() == starts[0].type(),
                "start indices must be scalars of one integer type");
  }
  bool fits = sizes.size() == array.rank();
  for (int64_t i = 0; fits && i < array.rank(); ++i) {
    fits = sizes[i] >= 0 && sizes[i] <= array.dim(i);
  }
  HLO_REQUIRE(fits, "a block of sizes ", DimsToString(sizes),
              " does not fit in ", array.ToString());
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Shape> Iota(const ShapeQuery& query) {
  const int64_t dim = query.attributes.Get(attr::kIotaDimension);
  HLO_RETURN_IF_ERROR(
      CheckDistinctDims("iota_dimension", {dim}, query.declared->rank()));
  return *query.declared;
}

absl::StatusOr<Shape> Bitcast(const ShapeQuery& query) {
  const Shape& from = query.operands[0];
  const Shape& to = *query.declared;
  HLO_REQUIRE(to.is_array(), "the result must be an array");
  // Tiles pad an array, and a layout can pack narrow types, so that its size
  // in memory is the backend's business.
  if (!from.layout_details().empty() || !to.layout_details().empty()) return to;
  HLO_REQUIRE(from.element_count() * ByteWidth(from.type()) ==
                  to.element_count() * ByteWidth(to.type()),
              from.ToString(), " and ", to.ToString(), " differ in size");
  return to;
}

absl::StatusOr<Shape> BitcastConvert(const ShapeQuery& query) {
  const Shape& from = query.operands[0];
  const ElementType to = query.declared->type();
  HLO_REQUIRE(query.declared->is_array(), "the result must be an array");
  HLO_REQUIRE(IsComplex(from.type()) == IsComplex(to),
              "it cannot convert between real and complex types");
  const int from_bits = BitWidth(from.type());
  const int to_bits = BitWidth(to);
  HLO_REQUIRE(from_bits % to_bits == 0 || to_bits % from_bits == 0,
              "neither type's width divides the other's");
  Dims dims = from.dims();
  if (from_bits > to_bits) dims.push_back(from_bits / to_bits);
  if (from_bits < to_bits) {
    HLO_REQUIRE(!dims.empty() && dims.back() == to_bits / from_bits,
                "the last dimension of ", from.ToString(), " must be ",
                to_bits / from_bits, " to make ", NameOf(to));
    dims.pop_back();
  }
  return Shape::Create(to, dims);
}

absl::StatusOr<Shape> Broadcast(const ShapeQuery& query) {
  const Shape& to = *query.declared;
  const Dims& dims = query.attributes.Get(attr::kDimensions);
  HLO_RETURN_IF_ERROR(CheckKeepsType(query));
  HLO_RETURN_IF_ERROR(CheckDistinctDims("dimensions", dims, to.rank()));
  HLO_REQUIRE(Pick(to.dims(), dims) == query.operands[0].dims(), "dimensions ",
              DimsToString(dims), " of ", to.ToString(),
              " must have the sizes of the operand ",
              query.operands[0].ToString());
  return to;
}

absl::StatusOr<Shape> Reshape(const ShapeQuery& query) {
  HLO_RETURN_IF_ERROR(CheckKeepsType(query));
  HLO_REQUIRE(
      query.declared->element_count() == query.operands[0].element_count(),
      query.operands[0].ToString(), " and ", query.declared->ToString(),
      " differ in their number of elements");
  return *query.declared;
}

absl::StatusOr<Shape> Transpose(const ShapeQuery& query) {
  const Shape& operand = query.operands[0];
  const Dims& order = query.attributes.Get(attr::kDimensions);
  HLO_REQUIRE(IsPermutation(order, operand.rank()), "dimensions ",
              DimsToString(order), " are not a permutation of those of ",
              operand.ToString());
  return Shape::Array(operand.type(), Pick(operand.dims(), order));
}

absl::StatusOr<Shape> Reverse(const ShapeQuery& query) {
  HLO_RETURN_IF_ERROR(CheckDistinctDims("dimensions",
                                        query.attributes.Get(attr::kDimensions),
                                        query.operands[0].rank()));
  return query.operands[0];
}

absl::StatusOr<Shape> Slice(const ShapeQuery& query) {
  const Shape& operand = query.operands[0];
  const SliceDims& slice = query.attributes.Get(attr::kSlice);
  HLO_REQUIRE(slice.size() == operand.rank(), "the slice has ", slice.size(),
              " dimensions, and ", operand.ToString(), " has ", operand.rank());
  Dims dims;
  for (int64_t i = 0; i < operand.rank(); ++i) {
    const auto [start, limit, stride] = slice[i];
    HLO_REQUIRE(
        0 <= start && start <= limit && limit <= operand.dim(i) && stride > 0,
        "[", start, ":", limit, ":", stride, "] is no slice of dimension ", i,
        " of ", operand.ToString());
    dims.push_back((limit - start + stride - 1) / stride);
  }
  return Shape::Array(operand.type(), dims);
}

absl::StatusOr<Shape> DynamicSlice(const ShapeQuery& query) {
  const Dims& sizes = query.attributes.Get(attr::kDynamicSliceSizes);
  HLO_RETURN_IF_ERROR(
      CheckBlock(query.operands[0], sizes, query.operands.subspan(1)));
  return Shape::Array(query.operands[0].type(), sizes);
}

absl::StatusOr<Shape> DynamicUpdateSlice(const ShapeQuery& query) {
  HLO_REQUIRE(query.operands.size() >= 2, "it needs an array and an update");
  const Shape& array = query.operands[0];
  const Shape& update = query.operands[1];
  HLO_REQUIRE(update.type() == array.type(), update.ToString(),
              " cannot update ", array.ToString());
  HLO_RETURN_IF_ERROR(
      CheckBlock(array, update.dims(), query.operands.subspan(2)));
  return array;
}

absl::StatusOr<Shape> Concatenate(const ShapeQuery& query) {
  const Shape& first = query.operands[0];
  const Dims& along = query.attributes.Get(attr::kDimensions);
  HLO_REQUIRE(along.size() == 1, "it joins along exactly one dimension");
  HLO_RETURN_IF_ERROR(CheckDistinctDims("dimensions", along, first.rank()));
  const Dims others = OtherDims(first.rank(), along);
  Dims dims = first.dims();
  for (const Shape& operand : query.operands.subspan(1)) {
    HLO_REQUIRE(operand.type() == first.type() &&
                    operand.rank() == first.rank() &&
                    Pick(operand.dims(), others) == Pick(dims, others),
                first.ToString(), " and ", operand.ToString(),
                " cannot be joined along dimension ", along[0]);
    dims[along[0]] += operand.dim(along[0]);
    if (dims[along[0]] > kMaxElements) break;
  }
  return Shape::Create(first.type(), dims);
}

absl::StatusOr<Shape> Pad(const ShapeQuery& query) {
  const Shape& operand = query.operands[0];
  const Padding& padding = query.attributes.Get(attr::kPadding);
  HLO_REQUIRE(query.operands[1].Compatible(Shape::Scalar(operand.type())),
              "the padding value must be a scalar of the type of ",
              operand.ToString());
  HLO_REQUIRE(padding.size() == operand.rank(), "the padding has ",
              padding.size(), " dimensions, and ", operand.ToString(), " has ",
              operand.rank());
  Dims dims;
  for (int64_t i = 0; i < operand.rank(); ++i) {
    HLO_REQUIRE(padding[i].interior >= 0,
                "interior padding must not be negative");
    HLO_ASSIGN_OR_RETURN(const int64_t dilated,
                         DilatedSize(operand.dim(i), padding[i].interior + 1));
    dims.push_back(padding[i].low + dilated + padding[i].high);
  }
  return Shape::Create(operand.type(), dims);
}

}  // namespace hlofuzz::rules
