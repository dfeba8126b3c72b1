#include <cstdint>
#include <vector>

#include "base/status.h"
#include "ir/ops/indexing.h"
#include "ir/ops/shape_rules.h"

namespace hlofuzz::rules {
namespace {

absl::StatusOr<int64_t> SizedDim(const ShapeQuery& query) {
  const Dims& dims = query.attributes.Get(attr::kDimensions);
  HLO_REQUIRE(
      dims.size() == 1 && AreDistinctDims(dims, query.operands[0].rank()),
      "dimensions must name one dimension of ", query.operands[0].ToString());
  return dims[0];
}

absl::Status CheckSizes(absl::Span<const Shape> sizes) {
  for (const Shape& size : sizes) {
    HLO_REQUIRE(size.Compatible(Shape::Scalar(ElementType::kS32)),
                "a size must be an s32[], not ", size.ToString());
  }
  return absl::OkStatus();
}

// The bounded dimensions of a result whose dimensions `to` have the sizes of
// the dimensions `from` of `operand`.
uint64_t Moved(const Shape& operand, DimSpan from, DimSpan to) {
  uint64_t bounded = 0;
  for (size_t i = 0; i < from.size(); ++i) {
    if (operand.is_bounded(from[i])) bounded |= uint64_t{1} << to[i];
  }
  return bounded;
}

// The same, where they go to `first` and the dimensions after it.
uint64_t Moved(const Shape& operand, DimSpan from, int64_t first = 0) {
  return Moved(operand, from, Sequence(std::ssize(from))) << first;
}

template <typename Predicate>
uint64_t DimsWhere(const Shape& shape, Predicate holds) {
  uint64_t dims = 0;
  for (int64_t i = 0; i < shape.rank(); ++i) {
    if (holds(i)) dims |= uint64_t{1} << i;
  }
  return dims;
}

uint64_t BoundsOfDot(const ShapeQuery& query) {
  const Shape& lhs = query.operands[0];
  const Shape& rhs = query.operands[1];
  const Dims& lhs_batch = query.attributes.Get(attr::kLhsBatchDims);
  const Dims& rhs_batch = query.attributes.Get(attr::kRhsBatchDims);
  const Dims from_lhs = Concat(
      lhs_batch,
      OtherDims(lhs.rank(), Concat(lhs_batch, query.attributes.Get(
                                                  attr::kLhsContractingDims))));
  const Dims rhs_free = OtherDims(
      rhs.rank(),
      Concat(rhs_batch, query.attributes.Get(attr::kRhsContractingDims)));
  return Moved(lhs, from_lhs) | Moved(rhs, rhs_batch) |
         Moved(rhs, rhs_free, std::ssize(from_lhs));
}

uint64_t BoundsOfConvolution(const ShapeQuery& query) {
  const ConvolutionDims& labels = query.attributes.Get(attr::kDimLabels);
  const Dims kept = OtherDims(std::ssize(labels.input), {1});
  return Moved(query.operands[0], Pick(labels.input, kept),
               Pick(labels.output, kept)) |
         Moved(query.operands[1], {labels.kernel[0]},
               DimSpan{labels.output[1]});
}

uint64_t BoundsOfGather(const ShapeQuery& query, const Shape& result) {
  const Shape& array = query.operands[0];
  const Shape& indices = query.operands[1];
  const Indexing indexing = Indexing::OfGather(query.attributes);
  const Dims& sizes = query.attributes.Get(attr::kSliceSizes);
  const uint64_t taken_whole =
      DimsWhere(array, [&](int64_t i) { return sizes[i] == array.dim(i); });
  return Moved(indices, indexing.BatchDimsOfIndices(indices.rank()),
               OtherDims(result.rank(), indexing.window_dims)) |
         Moved(array.WithBoundedDims(array.bounded_dims() & taken_whole),
               indexing.WindowDimsOfOperand(array.rank()),
               indexing.window_dims);
}

uint64_t BoundsOf(Opcode opcode, const ShapeQuery& query, const Shape& result) {
  using enum Opcode;
  const Shape& first = query.operands[0];
  const Dims& dims = query.attributes.Get(attr::kDimensions);
  const uint64_t all_dims = (uint64_t{1} << result.rank()) - 1;
  switch (opcode) {
    case kBroadcast:
      return result.bounded_dims() | Moved(first, Sequence(first.rank()), dims);
    case kTranspose: return Moved(first, dims);
    case kReduce: return Moved(first, OtherDims(first.rank(), dims));
    case kDot: return BoundsOfDot(query);
    case kConvolution: return BoundsOfConvolution(query);
    case kGather: return BoundsOfGather(query, result);
    case kTopK: return first.bounded_dims() & all_dims >> 1;
    case kSlice:
      return first.bounded_dims() &
             DimsWhere(result, [&](int64_t i) { return result.dim(i) != 1; });
    case kDynamicSlice:
      return first.bounded_dims() & DimsWhere(result, [&](int64_t i) {
               return result.dim(i) == first.dim(i);
             });
    case kBitcastConvert:
    case kPad:
    case kReduceWindow:
    case kScatter: return first.bounded_dims() & all_dims;
    default: break;
  }
  uint64_t bounded = result.bounded_dims();
  if (HasTrait(opcode, kElementwise) || opcode == kMap || opcode == kSort ||
      opcode == kConcatenate) {
    for (const Shape& operand : query.operands)
      bounded |= operand.bounded_dims();
  }
  return bounded;
}

}  // namespace

absl::StatusOr<Shape> GetDimensionSize(const ShapeQuery& query) {
  HLO_RETURN_IF_ERROR(SizedDim(query).status());
  return Shape::Scalar(ElementType::kS32);
}

absl::StatusOr<Shape> SetDimensionSize(const ShapeQuery& query) {
  HLO_ASSIGN_OR_RETURN(const int64_t dim, SizedDim(query));
  HLO_RETURN_IF_ERROR(CheckSizes(query.operands.subspan(1)));
  const Shape& array = query.operands[0];
  return array.WithBoundedDims(array.bounded_dims() | uint64_t{1} << dim);
}

absl::StatusOr<Shape> DynamicReshape(const ShapeQuery& query) {
  const auto sizes = query.operands.subspan(1);
  HLO_REQUIRE(sizes.size() == query.declared->rank(),
              "it takes an array, and a size for each dimension of ",
              query.declared->ToString());
  HLO_RETURN_IF_ERROR(CheckSizes(sizes));
  return Reshape(query);
}

Shape WithBoundsOfOperands(Opcode opcode, const ShapeQuery& query,
                           const Shape& result) {
  if (result.is_array())
    return result.WithBoundedDims(BoundsOf(opcode, query, result));
  if (!result.is_tuple()) return result;
  std::vector<Shape> elements = result.elements();
  for (Shape& element : elements)
    element = WithBoundsOfOperands(opcode, query, element);
  return Shape::Tuple(elements);
}

}  // namespace hlofuzz::rules
