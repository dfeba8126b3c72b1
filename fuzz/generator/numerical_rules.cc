#include <algorithm>
#include <string>

#include "fuzz/generator/operands.h"
#include "fuzz/generator/rearranged.h"
#include "fuzz/generator/rules.h"
#include "ir/directives/directives.h"

namespace hlofuzz {
namespace {

std::vector<int64_t> ToVector(const Dims& dims) {
  return {dims.begin(), dims.end()};
}

// An array whose dimension `places[i]` has `sizes[i]`.
Shape Placed(ElementType type, DimSpan sizes, DimSpan places) {
  Dims dims(sizes.size());
  for (size_t i = 0; i < sizes.size(); ++i) dims[places[i]] = sizes[i];
  return Shape::Array(type, dims);
}

// Linear algebra and FFTs exist only in single and double precision.
ElementType WideType(Scope& scope, TypeKinds kinds) {
  const ElementType type = scope.features().Type(scope.choices(), kinds);
  return ComplexType(RealType(type)).has_value() ? type : ElementType::kF32;
}

// For the other operand of a product.
ElementType PartnerType(Scope& scope, ElementType type) {
  const bool differs =
      scope.features().mixed_operands && scope.choices().Percent(50);
  if (!differs) return type;
  // A quantized model multiplies integers with floats.
  if (IsInteger(type))
    return scope.choices().Percent(25)
               ? ElementType::kF32
               : AnyType(scope.choices(), InfoOf(type).kind);
  return IsFloat(type) && BitWidth(type) >= 16
             ? scope.choices().OneOf(
                   {ElementType::kBF16, ElementType::kF32, ElementType::kS8})
             : type;
}

// Says how many bits a dot of two f32 arrays must use.
void AskForAccuracy(Choices& choices, Attributes& attributes) {
  if (choices.Percent(60)) {
    const auto last = static_cast<int64_t>(DotAlgorithm::kUnread) - 1;
    return attributes.SetOpaque(directive::kAlgorithm,
                                std::string(NameOf(static_cast<DotAlgorithm>(
                                    choices.Between(1, last)))));
  }
  const auto any = [&] { return static_cast<Precision>(choices.Below(3)); };
  attributes.SetOpaque(directive::kOperandPrecision,
                       PrecisionsToString({any(), any()}));
}

Instruction* Dot(Scope& scope) {
  Choices& choices = scope.choices();
  Instruction* lhs = AnyArray(scope, kNumberKinds, 1);
  if (choices.Percent(75)) lhs = Rearranged(scope, lhs->shape());
  const Shape& shape = lhs->shape();
  Dims paired = choices.Permutation(shape.rank());
  paired.resize(choices.Percent(5) ? 0 : choices.Between(1, shape.rank()));
  const int64_t batch =
      paired.empty() || !choices.Percent(50) ? 0 : choices.Below(paired.size());
  const Dims sizes =
      Concat(Pick(shape.dims(), paired),
             scope.features().Sizes(choices, choices.OneOf({1, 1, 0, 2})));
  const Dims places = choices.Permutation(static_cast<int64_t>(sizes.size()));
  if (Product(sizes) > scope.features().max_elements) return nullptr;
  Instruction* rhs = Rearranged(
      scope, Placed(PartnerType(scope, shape.type()), sizes, places));

  const auto end = static_cast<int64_t>(paired.size());
  Builder::Options options;
  options.attributes
      .Set(attr::kLhsContractingDims,
           Dims(paired.begin() + batch, paired.end()))
      .Set(attr::kRhsContractingDims,
           Dims(places.begin() + batch, places.begin() + end));
  if (batch > 0) {
    options.attributes
        .Set(attr::kLhsBatchDims, Dims(paired.begin(), paired.begin() + batch))
        .Set(attr::kRhsBatchDims, Dims(places.begin(), places.begin() + batch));
  }
  if (scope.features().accuracies && shape.type() == ElementType::kF32 &&
      rhs->shape().type() == ElementType::kF32)
    AskForAccuracy(choices, options.attributes);
  const std::optional<Shape> product =
      Builder::ShapeOf(Opcode::kDot, {lhs, rhs}, options);
  if (!product.has_value() ||
      product->element_count() > scope.features().max_elements)
    return nullptr;
  if (BitWidth(product->type()) < 32 && choices.Percent(40)) {
    options.shape = product->WithType(
        IsFloat(shape.type()) ? ElementType::kF32 : ElementType::kS32);
  }
  return scope.Op(Opcode::kDot, {lhs, rhs}, options);
}

// A second layer, which reads the features of the first with another window.
Instruction* NextLayer(Scope& scope, Instruction* layer,
                       ConvolutionDims labels) {
  Choices& choices = scope.choices();
  labels.input =
      choices.Percent(40) ? choices.Shuffled(labels.output) : labels.output;
  Dims kernel = {choices.Between(1, 2), layer->shape().dim(labels.input[1])};
  Window window(labels.input.size() - 2);
  for (WindowDim& dim : window) {
    dim.size = kernel.emplace_back(choices.Between(1, 3));
    dim.stride = choices.OneOf({1, 1, 2});
    dim.pad_low = choices.Below(dim.size);
    dim.pad_high = choices.Below(dim.size);
  }
  Attributes attributes(attr::kDimLabels, labels);
  if (!window.empty()) attributes.Set(attr::kWindow, window);
  return scope.Op(Opcode::kConvolution,
                  {layer, WithShape(scope, Placed(layer->shape().type(), kernel,
                                                  labels.kernel))},
                  {.attributes = attributes});
}

Instruction* Convolution(Scope& scope) {
  Choices& choices = scope.choices();
  const int64_t groups = choices.OneOf({1, 1, 2, 3});
  const bool by_batch = choices.Percent(35);
  const bool is_large = scope.features().scale == Scale::kLarge;
  const int64_t stretch = scope.features().stretch;
  const int64_t most_features = is_large ? 12 : 2 * stretch;
  const int64_t features =
      choices.Percent(2) ? 0 : choices.Between(1, most_features);
  Dims input = {choices.Percent(2) ? 0 : choices.Between(1, 2 * stretch),
                features};
  input[by_batch ? 0 : 1] *= groups;
  Dims kernel = {groups * choices.Between(1, most_features), features};
  Window window(scope.features().scale == Scale::kManyDims
                    ? 3
                    : choices.OneOf({1, 1, 2, is_large ? 2 : 0}));
  // Most programs have no more than a stride and padding.
  const bool is_plain = choices.Percent(30);
  for (WindowDim& dim : window) {
    dim = {.size = choices.Between(1, window.size() == 1 ? 3 * stretch : 3),
           .stride = choices.OneOf({1, 1, 2}),
           .pad_low = choices.OneOf({0, 1, 2, -1}),
           .pad_high = choices.OneOf({0, 1, 2, -1}),
           .base_dilation = choices.OneOf({1, 1, 1, 2}),
           .window_dilation = choices.OneOf({1, 1, 1, 2}),
           .reversed = choices.Percent(20)};
    if (is_plain)
      dim = {.size = dim.size,
             .stride = choices.OneOf({1, 1, 1, 2}),
             .pad_low = choices.Below(dim.size),
             .pad_high = choices.Below(dim.size)};
    const int64_t longest =
        (window.size() == 1 ? 12 : 5) * (is_large ? 5 : stretch);
    input.push_back(choices.Between(is_plain ? dim.size : 3, longest));
    kernel.push_back(dim.size);
  }
  const auto rank = static_cast<int64_t>(input.size());
  const ConvolutionDims labels = {ToVector(choices.Permutation(rank)),
                                  ToVector(choices.Permutation(rank)),
                                  ToVector(choices.Permutation(rank))};
  Attributes attributes(attr::kDimLabels, labels);
  if (!window.empty()) attributes.Set(attr::kWindow, window);
  if (groups > 1) {
    attributes.Set(by_batch ? attr::kBatchGroupCount : attr::kFeatureGroupCount,
                   groups);
  }
  ElementType type = scope.features().Type(choices, kNumberKinds);
  // A long sum of narrow floats has a range too wide to show an error.
  if (IsFloat(type) && BitWidth(type) < 32 && choices.Percent(60))
    type = ElementType::kF32;
  const Shape image = Placed(type, input, labels.input);
  // A program may pad by hand.
  const InstructionList operands = {
      !window.empty() && choices.Percent(15)
          ? Padded(scope, image, labels.input[2])
          : Rearranged(scope, image),
      Rearranged(scope,
                 Placed(PartnerType(scope, type), kernel, labels.kernel))};
  if (!Builder::ShapeOf(Opcode::kConvolution, operands,
                        {.attributes = attributes})
           .has_value())
    return nullptr;
  Instruction* layer =
      scope.Op(Opcode::kConvolution, operands, {.attributes = attributes});
  if (choices.Percent(20)) layer = NextLayer(scope, layer, labels);
  if (choices.Percent(40)) layer = ApplyActivation(scope, layer);
  return layer->shape().rank() > 0 && choices.Percent(40)
             ? ApplyPooling(scope, layer)
             : layer;
}

Instruction* BatchNorm(Scope& scope) {
  Choices& choices = scope.choices();
  Instruction* array = AnyArray(scope, kFloatKind, 2);
  // In a narrow type, its range is too wide to show an error.
  if (choices.Percent(85))
    array = Coerce(scope, array,
                   array->shape().WithType(WideType(scope, kFloatKind)));
  const Shape& shape = array->shape();
  // XLA does not say what the mean of no elements is.
  if (shape.element_count() == 0 && !scope.features().beyond_xla)
    return nullptr;
  const int64_t dim = choices.Below(shape.rank());
  const ElementType of_vectors =
      scope.features().mixed_operands
          ? choices.OneOf({ElementType::kF32, ElementType::kF64})
          : shape.type();
  const auto vector = [&] {
    return WithShape(scope, Shape::Array(of_vectors, {shape.dim(dim)}));
  };
  const auto variance = [&] { return scope.Op(Opcode::kAbs, {vector()}); };
  Builder::Options options;
  options.attributes.Set(attr::kEpsilon, choices.OneOf({0.25F, 0.001F}))
      .Set(attr::kFeatureIndex, dim);
  switch (choices.Below(3)) {
    case 0:
      return scope.Op(Opcode::kBatchNormTraining, {array, vector(), vector()},
                      options);
    case 1:
      return scope.Op(Opcode::kBatchNormInference,
                      {array, vector(), vector(), vector(), variance()},
                      options);
    default:
      return scope.Op(
          Opcode::kBatchNormGrad,
          {array, vector(), vector(), variance(), WithShape(scope, shape)},
          options);
  }
}

// Matrices whose diagonals are real and mostly outweigh the rest, so that they
// are well conditioned and positive definite.
Instruction* TameMatrices(Scope& scope) {
  Choices& choices = scope.choices();
  const int64_t size =
      choices.Between(1, scope.features().scale == Scale::kSmall ? 4 : 9);
  const Dims batch(choices.Below(2), 2);
  const Shape shape =
      Shape::Array(WideType(scope, kInexactKinds), Concat(batch, {size, size}));
  Literal diagonal(shape.WithType(ElementType::kPred));
  for (int64_t i = 0; i < diagonal.size(); ++i) {
    diagonal.Set<int64_t>(i, i / size % size == i % size);
  }
  return scope.Op(Opcode::kSelect,
                  {scope.Constant(diagonal), Splat(scope, shape, 16),
                   WithShape(scope, shape)});
}

Instruction* TriangularSolve(Scope& scope) {
  Choices& choices = scope.choices();
  Instruction* a = TameMatrices(scope);
  const bool left_side = choices.Percent(50);
  Dims sizes = a->shape().dims();
  sizes[sizes.size() - (left_side ? 1 : 2)] = choices.Between(1, 4);
  Attributes attributes(attr::kLeftSide, left_side);
  attributes.Set(attr::kLower, choices.Percent(50))
      .Set(attr::kUnitDiagonal, choices.Percent(25))
      .Set(attr::kTransposeA, static_cast<Transposition>(choices.Below(3)));
  return scope.Op(Opcode::kTriangularSolve,
                  {a, WithShape(scope, Shape::Array(a->shape().type(), sizes))},
                  {.attributes = attributes});
}

// The other triangle is undefined, so it is masked, as JAX does.
Instruction* Cholesky(Scope& scope) {
  Instruction* a = TameMatrices(scope);
  const bool lower = scope.choices().Percent(50);
  const int64_t size = a->shape().dims().back();
  Literal defined(a->shape().WithType(ElementType::kPred));
  for (int64_t i = 0; i < defined.size(); ++i) {
    const int64_t row = i / size % size;
    defined.Set<int64_t>(i, lower ? row >= i % size : row <= i % size);
  }
  Instruction* factor =
      scope.Op(Opcode::kCholesky, {a}, {.attributes = {attr::kLower, lower}});
  return scope.Op(Opcode::kSelect, {scope.Constant(defined), factor, a});
}

Instruction* Fft(Scope& scope) {
  Choices& choices = scope.choices();
  const auto kind = static_cast<FftType>(choices.Below(4));
  const ElementType type =
      WideType(scope, kind == FftType::kRfft ? kFloatKind : kComplexKind);
  Instruction* array = AnyArray(scope, kNumberKinds, 1);
  const Shape shape = array->shape().WithType(type);
  if (shape.element_count() == 0) return nullptr;
  Dims lengths(shape.dims().end() -
                   choices.Between(1, std::min<int64_t>(shape.rank(), 3)),
               shape.dims().end());
  if (kind == FftType::kIrfft) {
    lengths.back() =
        std::max<int64_t>(2 * (lengths.back() - 1) + choices.Below(2), 1);
  }
  Attributes attributes(attr::kFftType, kind);
  attributes.Set(attr::kFftLength, lengths);
  return scope.Op(Opcode::kFft, {Coerce(scope, array, shape)},
                  {.attributes = attributes});
}

Instruction* RandomBits(Scope& scope) {
  Choices& choices = scope.choices();
  const bool philox = choices.Percent(50);
  Instruction* state = WithShape(
      scope,
      Shape::Array(ElementType::kU64, {philox ? choices.Between(2, 3) : 2}));
  const Shape bits = RandomShape(scope, kUnsignedKind);
  if (IsStorageType(bits.type())) return nullptr;
  return scope.Op(
      Opcode::kRngBitGenerator, {state},
      {.attributes = {attr::kRngAlgorithm,
                      philox ? RngAlgorithm::kPhilox : RngAlgorithm::kThreeFry},
       .shape = Shape::Tuple({state->shape(), bits})});
}

constexpr Rule kNumericalRules[] = {{Dot, 9},          {Convolution, 9},
                                    {BatchNorm, 4, 4}, {TriangularSolve, 1, 6},
                                    {Cholesky, 1, 6},  {Fft, 1},
                                    {RandomBits, 1}};

}  // namespace

absl::Span<const Rule> NumericalRules() { return kNumericalRules; }

}  // namespace hlofuzz
