#include <optional>

#include "base/status.h"
#include "ir/ops/shape_rules.h"

namespace hlofuzz::rules {
namespace {

// The result of a dot or a convolution may have any type that it declares.
absl::StatusOr<Shape> ProductShape(const ShapeQuery& query, DimSpan dims) {
  const ElementType lhs = query.operands[0].type();
  const ElementType rhs = query.operands[1].type();
  if (query.declared == nullptr) {
    return Shape::Create(BitWidth(rhs) > BitWidth(lhs) ? rhs : lhs, dims);
  }
  HLO_REQUIRE(query.declared->is_array(), "the result must be an array");
  return Shape::Create(query.declared->type(), dims);
}

// Checks that `per_feature` have one element for each feature of operand 0.
absl::Status CheckFeatures(const ShapeQuery& query,
                           absl::Span<const Shape> per_feature) {
  const Shape& operand = query.operands[0];
  const int64_t dim = query.attributes.Get(attr::kFeatureIndex);
  HLO_RETURN_IF_ERROR(
      CheckDistinctDims("feature_index", {dim}, operand.rank()));
  for (const Shape& shape : per_feature) {
    HLO_REQUIRE(shape.dims() == Dims{operand.dim(dim)}, shape.ToString(),
                " must have one element for each of the ", operand.dim(dim),
                " features");
  }
  return absl::OkStatus();
}

absl::Status CheckSquareMatrices(const Shape& shape) {
  HLO_REQUIRE(shape.rank() >= 2 &&
                  shape.dim(shape.rank() - 1) == shape.dim(shape.rank() - 2),
              shape.ToString(), " must end in two dimensions of one size");
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Shape> Dot(const ShapeQuery& query) {
  const Shape& lhs = query.operands[0];
  const Shape& rhs = query.operands[1];
  const Dims& lhs_batch = query.attributes.Get(attr::kLhsBatchDims);
  const Dims& rhs_batch = query.attributes.Get(attr::kRhsBatchDims);
  const Dims lhs_paired =
      Concat(lhs_batch, query.attributes.Get(attr::kLhsContractingDims));
  const Dims rhs_paired =
      Concat(rhs_batch, query.attributes.Get(attr::kRhsContractingDims));
  HLO_RETURN_IF_ERROR(CheckDistinctDims(
      "the lhs batch and contracting dimensions", lhs_paired, lhs.rank()));
  HLO_RETURN_IF_ERROR(CheckDistinctDims(
      "the rhs batch and contracting dimensions", rhs_paired, rhs.rank()));
  HLO_REQUIRE(lhs_batch.size() == rhs_batch.size() &&
                  Pick(lhs.dims(), lhs_paired) == Pick(rhs.dims(), rhs_paired),
              "the batch and contracting dimensions of ", lhs.ToString(),
              " and ", rhs.ToString(), " do not match");
  return ProductShape(
      query, Concat(Pick(lhs.dims(),
                         Concat(lhs_batch, OtherDims(lhs.rank(), lhs_paired))),
                    Pick(rhs.dims(), OtherDims(rhs.rank(), rhs_paired))));
}

absl::StatusOr<Shape> Convolution(const ShapeQuery& query) {
  const ConvolutionDims& labels = query.attributes.Get(attr::kDimLabels);
  const int64_t rank = query.operands[0].rank();
  HLO_REQUIRE(rank >= 2 && query.operands[1].rank() == rank &&
                  IsPermutation(labels.input, rank) &&
                  IsPermutation(labels.kernel, rank) &&
                  IsPermutation(labels.output, rank),
              "dim_labels must label each dimension of ",
              query.operands[0].ToString(), " and ",
              query.operands[1].ToString(), " once");
  HLO_REQUIRE(rank - 2 <= kMaxSpatialDims, "dim_labels cannot label more than ",
              kMaxSpatialDims, " spatial dimensions");
  const Dims input = Pick(query.operands[0].dims(), labels.input);
  const Dims kernel = Pick(query.operands[1].dims(), labels.kernel);

  const int64_t feature_groups = query.attributes.Get(attr::kFeatureGroupCount);
  const int64_t batch_groups = query.attributes.Get(attr::kBatchGroupCount);
  HLO_REQUIRE(feature_groups > 0 && batch_groups > 0 &&
                  (feature_groups == 1 || batch_groups == 1),
              "the group counts must be positive, and one of them 1");
  HLO_REQUIRE(
      input[1] % feature_groups == 0 && input[1] / feature_groups == kernel[1],
      input[1], " input features in ", feature_groups,
      " groups do not match the kernel's ", kernel[1]);
  HLO_REQUIRE(input[0] % batch_groups == 0, "a batch of ", input[0],
              " does not divide into ", batch_groups, " groups");
  HLO_REQUIRE(kernel[0] % (feature_groups * batch_groups) == 0, kernel[0],
              " output features do not divide into ",
              feature_groups * batch_groups, " groups");

  const Window& window = query.attributes.Get(attr::kWindow);
  HLO_ASSIGN_OR_RETURN(const Dims places,
                       WindowedSizes(DimSpan(input).subspan(2), window));
  Dims output(rank);
  output[labels.output[0]] = input[0] / batch_groups;
  output[labels.output[1]] = kernel[0];
  for (size_t i = 0; i < window.size(); ++i) {
    HLO_REQUIRE(window[i].size == kernel[i + 2], "the window has size ",
                window[i].size, " where the kernel has ", kernel[i + 2]);
    output[labels.output[i + 2]] = places[i];
  }
  return ProductShape(query, output);
}

absl::StatusOr<Shape> BatchNormInference(const ShapeQuery& query) {
  HLO_RETURN_IF_ERROR(CheckFeatures(query, query.operands.subspan(1)));
  return query.operands[0];
}

absl::StatusOr<Shape> BatchNormTraining(const ShapeQuery& query) {
  HLO_RETURN_IF_ERROR(CheckFeatures(query, query.operands.subspan(1)));
  const Shape& scale = query.operands[1];
  return Shape::Tuple({query.operands[0], scale, scale});
}

absl::StatusOr<Shape> BatchNormGrad(const ShapeQuery& query) {
  HLO_RETURN_IF_ERROR(CheckFeatures(query, query.operands.subspan(1, 3)));
  HLO_RETURN_IF_ERROR(CheckSameDims({query.operands[0], query.operands[4]}));
  const Shape& scale = query.operands[1];
  return Shape::Tuple({query.operands[0], scale, scale});
}

absl::StatusOr<Shape> TriangularSolve(const ShapeQuery& query) {
  const Shape& a = query.operands[0];
  const Shape& b = query.operands[1];
  HLO_RETURN_IF_ERROR(CheckSquareMatrices(a));
  HLO_REQUIRE(a.type() == b.type() && a.rank() == b.rank(), a.ToString(),
              " and ", b.ToString(), " must have the same type and rank");
  const int64_t free_dim =
      a.rank() - (query.attributes.Get(attr::kLeftSide) ? 1 : 2);
  const Dims shared = OtherDims(a.rank(), {free_dim});
  HLO_REQUIRE(Pick(a.dims(), shared) == Pick(b.dims(), shared), a.ToString(),
              " and ", b.ToString(), " do not make a system of equations");
  return b;
}

absl::StatusOr<Shape> Cholesky(const ShapeQuery& query) {
  HLO_RETURN_IF_ERROR(CheckSquareMatrices(query.operands[0]));
  return query.operands[0];
}

absl::StatusOr<Shape> Fft(const ShapeQuery& query) {
  const Shape& operand = query.operands[0];
  const FftType kind = query.attributes.Get(attr::kFftType);
  const Dims& lengths = query.attributes.Get(attr::kFftLength);
  HLO_REQUIRE(!lengths.empty() && lengths.size() <= 3 &&
                  lengths.size() <= operand.rank(),
              "fft_length needs one to three dimensions that ",
              operand.ToString(), " has");
  const std::optional<ElementType> complex =
      ComplexType(RealType(operand.type()));
  HLO_REQUIRE(complex.has_value() &&
                  IsComplex(operand.type()) == (kind != FftType::kRfft),
              "this fft_type does not take ", operand.ToString());

  // A real signal's spectrum is symmetric, so only half of it is stored.
  const Dims signal = Concat(
      DimSpan(operand.dims()).first(operand.rank() - lengths.size()), lengths);
  Dims spectrum = signal;
  if ((kind == FftType::kRfft || kind == FftType::kIrfft) &&
      signal.back() > 0) {
    spectrum.back() = signal.back() / 2 + 1;
  }
  HLO_REQUIRE(operand.dims() == (kind == FftType::kIrfft ? spectrum : signal),
              "fft_length ", DimsToString(lengths), " does not match ",
              operand.ToString());
  return kind == FftType::kIrfft ? Shape::Create(RealType(*complex), signal)
                                 : Shape::Create(*complex, spectrum);
}

absl::StatusOr<Shape> RngBitGenerator(const ShapeQuery& query) {
  const Shape& result = *query.declared;
  HLO_REQUIRE(result.is_tuple() && result.tuple_size() == 2 &&
                  result.element(0).Compatible(query.operands[0]) &&
                  result.element(1).is_array(),
              "the result must be a tuple of the new state and an array");
  return result;
}

absl::StatusOr<Shape> Rng(const ShapeQuery& query) {
  const Shape& result = *query.declared;
  for (const Shape& operand : query.operands) {
    HLO_REQUIRE(operand.is_scalar() && operand.type() == result.type(),
                "the operands must be scalars of the type of ",
                result.ToString());
  }
  HLO_REQUIRE(
      IsFloat(result.type()) ||
          query.attributes.Get(attr::kDistribution) == Distribution::kUniform,
      "only floats have a normal distribution");
  return result;
}

}  // namespace hlofuzz::rules
