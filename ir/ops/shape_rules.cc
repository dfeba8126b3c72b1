#include "ir/ops/shape_rules.h"

#include <utility>
#include <vector>

#include "base/status.h"
#include "ir/limits.h"

namespace hlofuzz::rules {

absl::Status CheckDistinctDims(absl::string_view what, DimSpan dims,
                               int64_t rank) {
  HLO_REQUIRE(AreDistinctDims(dims, rank), what, " ", DimsToString(dims),
              " must be distinct and below the rank, ", rank);
  return absl::OkStatus();
}

absl::Status CheckSameDims(absl::Span<const Shape> arrays) {
  for (const Shape& array : arrays) {
    HLO_REQUIRE(array.dims() == arrays[0].dims(), "operands ",
                arrays[0].ToString(), " and ", array.ToString(),
                " must have the same dimensions");
  }
  return absl::OkStatus();
}

absl::Status CheckCalleeCount(const ShapeQuery& query, int64_t count) {
  HLO_REQUIRE(query.callees.size() == count, "it must call ", count,
              " computations, not ", query.callees.size());
  return absl::OkStatus();
}

absl::Status CheckParameters(const Signature& callee,
                             absl::Span<const Shape> arguments) {
  HLO_REQUIRE(callee.parameters.size() == arguments.size(),
              "the called computation has ", callee.parameters.size(),
              " parameters, but gets ", arguments.size(), " arguments");
  for (size_t i = 0; i < arguments.size(); ++i) {
    HLO_REQUIRE(callee.parameters[i].Compatible(arguments[i]), "parameter ", i,
                " of the called computation is ",
                callee.parameters[i].ToString(), ", but gets ",
                arguments[i].ToString());
  }
  return absl::OkStatus();
}

absl::Status CheckResult(const Signature& callee, const Shape& result) {
  HLO_REQUIRE(callee.result.Compatible(result),
              "the called computation returns ", callee.result.ToString(),
              ", but must return ", result.ToString());
  return absl::OkStatus();
}

absl::Status CheckCombiner(const Signature& callee,
                           absl::Span<const Shape> arrays) {
  absl::InlinedVector<Shape, 4> arguments;
  for (size_t i = 0; i < 2 * arrays.size(); ++i) {
    arguments.push_back(Shape::Scalar(arrays[i % arrays.size()].type()));
  }
  HLO_RETURN_IF_ERROR(CheckParameters(callee, arguments));
  HLO_ASSIGN_OR_RETURN(const Shape result, OneResultForEach(arrays, {}));
  return CheckResult(callee, result);
}

absl::StatusOr<Shape> OneResultForEach(absl::Span<const Shape> arrays,
                                       DimSpan dims) {
  if (arrays.size() == 1) return Shape::Create(arrays[0].type(), dims);
  std::vector<Shape> results;
  for (const Shape& array : arrays) {
    HLO_ASSIGN_OR_RETURN(Shape result, Shape::Create(array.type(), dims));
    results.push_back(std::move(result));
  }
  return Shape::Tuple(std::move(results));
}

absl::StatusOr<int64_t> DilatedSize(int64_t size, int64_t step) {
  if (size == 0) return 0;
  HLO_REQUIRE(size - 1 <= (kMaxElements - 1) / step, "a size of ", size,
              " dilated by ", step, " is over the limit of ", kMaxElements,
              " elements");
  return (size - 1) * step + 1;
}

absl::StatusOr<Dims> WindowedSizes(DimSpan sizes, const Window& window) {
  HLO_REQUIRE(window.size() == sizes.size(), "the window has ", window.size(),
              " dimensions, but needs ", sizes.size());
  Dims places;
  Dims window_sizes;
  for (size_t i = 0; i < sizes.size(); ++i) {
    const WindowDim& dim = window[i];
    HLO_REQUIRE(dim.size > 0 && dim.stride > 0 && dim.base_dilation > 0 &&
                    dim.window_dilation > 0,
                "the window's size, stride and dilations must be positive");
    HLO_ASSIGN_OR_RETURN(const int64_t base,
                         DilatedSize(sizes[i], dim.base_dilation));
    HLO_ASSIGN_OR_RETURN(const int64_t extent,
                         DilatedSize(dim.size, dim.window_dilation));
    const int64_t padded = dim.pad_low + base + dim.pad_high;
    places.push_back(padded < extent ? 0 : (padded - extent) / dim.stride + 1);
    window_sizes.push_back(dim.size);
  }
  HLO_RETURN_IF_ERROR(WithContext(
      Shape::Create(ElementType::kPred, window_sizes).status(), "the window"));
  return places;
}

}  // namespace hlofuzz::rules
