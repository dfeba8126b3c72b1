#include <algorithm>
#include <vector>

#include "base/status.h"
#include "ir/ops/shape_rules.h"

namespace hlofuzz::rules {
namespace {

// Checks operands that are N arrays and N initial values. Gives the arrays.
absl::StatusOr<absl::Span<const Shape>> ReducedArrays(const ShapeQuery& query) {
  HLO_REQUIRE(query.operands.size() % 2 == 0,
              "it takes N arrays and N initial values");
  const size_t count = query.operands.size() / 2;
  const absl::Span<const Shape> arrays = query.operands.first(count);
  HLO_RETURN_IF_ERROR(CheckSameDims(arrays));
  for (size_t i = 0; i < count; ++i) {
    const Shape& initial = query.operands[count + i];
    HLO_REQUIRE(initial.Compatible(Shape::Scalar(arrays[i].type())),
                initial.ToString(), " cannot be the initial value for ",
                arrays[i].ToString());
  }
  HLO_RETURN_IF_ERROR(CheckCalleeCount(query, 1));
  HLO_RETURN_IF_ERROR(CheckCombiner(query.callees[0], arrays));
  return arrays;
}

// Checks a predicate on two elements of each of `arrays`.
absl::Status CheckComparator(const Signature& callee,
                             absl::Span<const Shape> arrays) {
  std::vector<Shape> arguments;
  for (const Shape& array : arrays) {
    arguments.insert(arguments.end(), 2, Shape::Scalar(array.type()));
  }
  HLO_RETURN_IF_ERROR(CheckParameters(callee, arguments));
  return CheckResult(callee, Shape::Scalar(ElementType::kPred));
}

// The size of `dim` in a scan's inputs. Without any, its outputs tell.
absl::StatusOr<int64_t> ScanLength(const ShapeQuery& query,
                                   absl::Span<const Shape> inputs,
                                   int64_t dim) {
  std::vector<Shape> arrays(inputs.begin(), inputs.end());
  if (arrays.empty() && query.declared != nullptr &&
      query.declared->tuple_size() > 0)
    arrays = {query.declared->element(0)};
  HLO_REQUIRE(!arrays.empty(), "it needs an input or an output to scan along");
  for (const Shape& array : arrays) {
    HLO_RETURN_IF_ERROR(CheckDistinctDims("dimensions", {dim}, array.rank()));
    HLO_REQUIRE(array.dim(dim) == arrays[0].dim(dim), arrays[0].ToString(),
                " and ", array.ToString(), " differ along dimension ", dim);
  }
  return arrays[0].dim(dim);
}

}  // namespace

absl::StatusOr<Shape> Map(const ShapeQuery& query) {
  const Shape& first = query.operands[0];
  const Dims& dims = query.attributes.Get(attr::kDimensions);
  HLO_REQUIRE(dims.empty() || dims == Sequence(first.rank()),
              "it must map over all dimensions, in order");
  HLO_RETURN_IF_ERROR(CheckSameDims(query.operands));
  HLO_RETURN_IF_ERROR(CheckCalleeCount(query, 1));
  std::vector<Shape> arguments;
  for (const Shape& operand : query.operands) {
    arguments.push_back(Shape::Scalar(operand.type()));
  }
  const Signature& callee = query.callees[0];
  HLO_RETURN_IF_ERROR(CheckParameters(callee, arguments));
  HLO_REQUIRE(callee.result.is_scalar(),
              "the called computation must return a scalar");
  return first.WithType(callee.result.type());
}

absl::StatusOr<Shape> Reduce(const ShapeQuery& query) {
  HLO_ASSIGN_OR_RETURN(const auto arrays, ReducedArrays(query));
  const Dims& dims = query.attributes.Get(attr::kDimensions);
  const int64_t rank = arrays[0].rank();
  HLO_RETURN_IF_ERROR(CheckDistinctDims("dimensions", dims, rank));
  return OneResultForEach(arrays,
                          Pick(arrays[0].dims(), OtherDims(rank, dims)));
}

absl::StatusOr<Shape> ReduceWindow(const ShapeQuery& query) {
  HLO_ASSIGN_OR_RETURN(const auto arrays, ReducedArrays(query));
  HLO_ASSIGN_OR_RETURN(
      const Dims places,
      WindowedSizes(arrays[0].dims(), query.attributes.Get(attr::kWindow)));
  return OneResultForEach(arrays, places);
}

absl::StatusOr<Shape> SelectAndScatter(const ShapeQuery& query) {
  const Shape& operand = query.operands[0];
  const Shape& source = query.operands[1];
  HLO_ASSIGN_OR_RETURN(
      const Dims places,
      WindowedSizes(operand.dims(), query.attributes.Get(attr::kWindow)));
  HLO_REQUIRE(source.type() == operand.type() && source.dims() == places,
              "the source ", source.ToString(), " must have sizes ",
              DimsToString(places), " and the type of ", operand.ToString());
  HLO_REQUIRE(query.operands[2].Compatible(Shape::Scalar(operand.type())),
              query.operands[2].ToString(), " cannot be the initial value for ",
              operand.ToString());
  HLO_RETURN_IF_ERROR(CheckCalleeCount(query, 2));
  HLO_RETURN_IF_ERROR(CheckComparator(query.callees[0], {operand}));
  HLO_RETURN_IF_ERROR(CheckCombiner(query.callees[1], {operand}));
  return operand;
}

absl::StatusOr<Shape> Sort(const ShapeQuery& query) {
  const Dims& along = query.attributes.Get(attr::kDimensions);
  HLO_REQUIRE(along.size() == 1, "it sorts along exactly one dimension");
  HLO_RETURN_IF_ERROR(
      CheckDistinctDims("dimensions", along, query.operands[0].rank()));
  HLO_RETURN_IF_ERROR(CheckSameDims(query.operands));
  HLO_RETURN_IF_ERROR(CheckCalleeCount(query, 1));
  HLO_RETURN_IF_ERROR(CheckComparator(query.callees[0], query.operands));
  return OneResultForEach(query.operands, query.operands[0].dims());
}

absl::StatusOr<Shape> TopK(const ShapeQuery& query) {
  const Shape& operand = query.operands[0];
  const int64_t k = query.attributes.Get(attr::kK);
  HLO_REQUIRE(operand.rank() > 0 && k >= 0 && k <= operand.dims().back(),
              "k=", k, " does not fit the last dimension of ",
              operand.ToString());
  Dims dims = operand.dims();
  dims.back() = k;
  return OneResultForEach({operand, Shape::Scalar(ElementType::kS32)}, dims);
}

// The operands are inputs and then initial carries. The callee takes a slice of
// each input and the carries, and gives a slice of each output and the carries.
absl::StatusOr<Shape> Scan(const ShapeQuery& query) {
  const Dims& along = query.attributes.Get(attr::kDimensions);
  HLO_REQUIRE(along.size() == 1, "it scans along exactly one dimension");
  HLO_RETURN_IF_ERROR(CheckCalleeCount(query, 1));
  const Signature& callee = query.callees[0];
  std::vector<Shape> results = callee.result.is_tuple()
                                   ? callee.result.elements()
                                   : std::vector{callee.result};
  const int64_t carries = query.attributes.Get(attr::kNumCarries);
  HLO_REQUIRE(carries >= 0 && carries <= query.operands.size() &&
                  carries <= results.size(),
              "num_carries=", carries,
              " is more than the operands or the called computation's results");
  const auto inputs = query.operands.first(query.operands.size() - carries);
  HLO_ASSIGN_OR_RETURN(const int64_t length,
                       ScanLength(query, inputs, along[0]));

  std::vector<Shape> arguments(query.operands.begin(), query.operands.end());
  for (Shape& input : absl::MakeSpan(arguments).first(inputs.size())) {
    input = Shape::Array(input.type(),
                         Pick(input.dims(), OtherDims(input.rank(), along)));
  }
  HLO_RETURN_IF_ERROR(CheckParameters(callee, arguments));
  HLO_REQUIRE(
      std::ranges::equal(absl::MakeSpan(results).last(carries),
                         query.operands.last(carries), &Shape::Compatible),
      "the called computation must return the carries last");
  for (Shape& output :
       absl::MakeSpan(results).first(results.size() - carries)) {
    HLO_REQUIRE(output.is_array() && along[0] <= output.rank(), "an output ",
                output.ToString(), " cannot be stacked along dimension ",
                along[0]);
    Dims dims = output.dims();
    dims.insert(dims.begin() + along[0], length);
    HLO_ASSIGN_OR_RETURN(output, Shape::Create(output.type(), dims));
  }
  return callee.result.is_tuple() ? Shape::Tuple(results) : results[0];
}

}  // namespace hlofuzz::rules
