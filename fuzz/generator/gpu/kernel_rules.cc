// The groups of ops that XLA:GPU makes one kernel or one library call of.

#include <algorithm>

#include "fuzz/generator/operands.h"
#include "fuzz/generator/rearranged.h"
#include "fuzz/generator/rules.h"
#include "fuzz/generator/scalar_functions.h"
#include "ir/directives/directives.h"

namespace hlofuzz {
namespace {

// A scalar, or a vector along one dimension, in each place of `shape`.
Instruction* ScaleOrBias(Scope& scope, const Shape& shape, bool is_scalar) {
  Choices& choices = scope.choices();
  Dims dims;
  if (!is_scalar)
    dims = {choices.Percent(30) ? choices.Below(shape.rank())
                                : shape.rank() - 1};
  return BroadcastAlong(
      scope,
      WithShape(scope, Shape::Array(shape.type(), Pick(shape.dims(), dims))),
      shape, dims);
}

Instruction* Sometimes(Scope& scope, Instruction* value) {
  return scope.choices().Percent(50) ? ApplyElementwise(scope, value) : value;
}

// As quantized weights are: kept in one type, and converted and scaled for use.
Instruction* Prologue(Scope& scope, const Shape& shape) {
  Choices& choices = scope.choices();
  if (!choices.Percent(50)) return WithShape(scope, shape);
  const ElementType stored = scope.features().Type(choices, kArrayKinds);
  Instruction* value =
      Coerce(scope, Rearranged(scope, shape.WithType(stored)), shape);
  if (choices.Percent(30))
    value = scope.Op(Opcode::kMultiply,
                     {value, ScaleOrBias(scope, shape, choices.Percent(60))});
  return choices.Percent(30) ? ApplyElementwise(scope, value) : value;
}

Instruction* Epilogue(Scope& scope, Instruction* value) {
  Choices& choices = scope.choices();
  for (int64_t steps = choices.Below(4); steps > 0; --steps) {
    const Shape& shape = value->shape();
    switch (choices.Below(6)) {
      case 0:
        value =
            scope.Op(Opcode::kAdd, {value, ScaleOrBias(scope, shape, false)});
        break;
      case 1:
        value = scope.Op(Opcode::kAdd, {value, WithShape(scope, shape)});
        break;
      case 2:
        value =
            scope.Op(Opcode::kMultiply, {value, NotableConstant(scope, shape)});
        break;
      case 3:
        if (!IsComplex(shape.type()))
          value = scope.Op(Opcode::kMaximum, {value, Splat(scope, shape, 0)});
        break;
      case 4: value = ApplyElementwise(scope, value); break;
      default:
        value = Coerce(
            scope, value,
            shape.WithType(scope.features().Type(choices, kNumberKinds)));
    }
  }
  return value;
}

Instruction* FusedProduct(Scope& scope) {
  Choices& choices = scope.choices();
  const Features& features = scope.features();
  const ElementType type = features.Type(choices, kNumberKinds);
  const Dims lhs_sizes = features.FreshSizes(choices, 2);
  const auto rank = static_cast<int64_t>(lhs_sizes.size());
  const int64_t contracted = choices.Percent(30) ? rank - 2 : rank - 1;
  const Dims batch = choices.Percent(50) ? Sequence(rank - 2) : Dims();
  const int64_t n =
      std::min(choices.OneOf(features.sizes), int64_t{16} << choices.Below(5));
  const int64_t k = lhs_sizes[contracted];
  const bool is_transposed = choices.Percent(40);
  const Dims rhs_sizes =
      Concat(Pick(lhs_sizes, batch), is_transposed ? Dims{n, k} : Dims{k, n});
  if (Product(rhs_sizes) > features.max_elements) return nullptr;
  const InstructionList operands = {
      Prologue(scope, Shape::Array(type, lhs_sizes)),
      Prologue(scope, Shape::Array(type, rhs_sizes))};
  Attributes attributes;
  attributes.Set(attr::kLhsContractingDims, Dims{contracted})
      .Set(attr::kRhsContractingDims,
           Dims{std::ssize(batch) + (is_transposed ? 1 : 0)});
  if (!batch.empty())
    attributes.Set(attr::kLhsBatchDims, batch).Set(attr::kRhsBatchDims, batch);
  if (type == ElementType::kF32 && choices.Percent(40))
    attributes.SetOpaque(
        directive::kAlgorithm,
        choices.OneOf({"dot_tf32_tf32_f32", "dot_tf32_tf32_f32_x3",
                       "dot_bf16_bf16_f32", "dot_bf16_bf16_f32_x6"}));
  Instruction* product = AccumulatingDot(scope, operands, attributes);
  return scope.state().too_costly ? nullptr : Epilogue(scope, product);
}

// Softmax and layer norm are such *diamonds*: each row meets its own reduction.
Instruction* Normalization(Scope& scope) {
  Choices& choices = scope.choices();
  Instruction* value =
      AnyArray(scope, choices.Percent(20) ? kIntegerKinds : kFloatKind, 2);
  const Shape shape = value->shape();
  const Dims row = {choices.Percent(15) ? choices.Below(shape.rank())
                                        : shape.rank() - 1};
  for (int64_t count = choices.Between(1, 2); count > 0; --count) {
    Instruction* statistic =
        Sometimes(scope, ReduceAlong(scope, Sometimes(scope, value), row));
    value = Sometimes(
        scope, scope.Op(choices.OneOf({Opcode::kSubtract, Opcode::kMultiply,
                                       Opcode::kDivide}),
                        {value, BroadcastAlong(scope, statistic, shape,
                                               OtherDims(shape.rank(), row))}));
  }
  return choices.Percent(30) ? Epilogue(scope, value) : value;
}

// Several results of one pass over an array, which become one fusion.
Instruction* Siblings(Scope& scope, Instruction* source,
                      absl::FunctionRef<Instruction*(Instruction*)> hero) {
  Choices& choices = scope.choices();
  Instruction* shared = Sometimes(scope, source);
  for (int64_t more = choices.Below(3); more > 0; --more) {
    scope.Offer(choices.Percent(30) ? ApplyElementwise(scope, shared)
                                    : hero(Sometimes(scope, shared)));
  }
  return Sometimes(scope, hero(shared));
}

// Of rows, of columns, or of both with something between them.
Instruction* SiblingReductions(Scope& scope) {
  Instruction* array = AnyArray(scope, kArrayKinds, 2);
  Dims dims = scope.choices().Subset(Sequence(array->shape().rank()));
  if (dims.empty()) dims = {0};
  return Siblings(scope, array, [&](Instruction* value) {
    return ReduceAlong(scope, value, dims);
  });
}

Instruction* SiblingTransposes(Scope& scope) {
  Instruction* array = AnyArray(scope, kArrayKinds, 2);
  Dims order = scope.choices().Permutation(array->shape().rank());
  if (std::ranges::is_sorted(order)) std::ranges::reverse(order);
  return Siblings(scope, array, [&](Instruction* value) {
    return scope.Op(Opcode::kTranspose, {value},
                    {.attributes = {attr::kDimensions, order}});
  });
}

// As in the gradient of an embedding: many rows are added to few, and perhaps
// in order, for which there is an emitter of its own.
Instruction* ScatterRows(Scope& scope) {
  Choices& choices = scope.choices();
  Instruction* updates = AnyArray(scope, kArrayKinds, 2);
  const Shape& shape = updates->shape();
  if (shape.element_count() == 0) return nullptr;
  Dims sizes = shape.dims();
  sizes[0] = choices.Between(1, choices.Percent(50) ? 8 : 2 * sizes[0]);
  Choices data = choices.Fork();
  const int64_t astray = choices.Below(2);
  Dims rows(shape.dim(0));
  for (int64_t& row : rows) row = data.Between(-astray, sizes[0] - 1 + astray);
  Attributes attributes(attr::kUpdateWindowDims, OtherDims(shape.rank(), {0}));
  attributes.Set(attr::kInsertedWindowDims, Dims{0})
      .Set(attr::kScatterDimsToOperandDims, Dims{0})
      .Set(attr::kIndexVectorDim, 1);
  // Another trip of a loop, or another caller, has the same constant.
  if (choices.Percent(50)) {
    std::ranges::sort(rows);
    attributes.SetOpaque(directive::kIndicesAreSorted, "true");
  }
  Literal indices(Shape::Array(ElementType::kS32, {shape.dim(0)}));
  for (int64_t i = 0; i < indices.size(); ++i) indices.Set(i, rows[i]);
  Instruction* table = WithShape(scope, Shape::Array(shape.type(), sizes));
  return scope.Op(Opcode::kScatter,
                  {table, ParameterOrConstant(scope, indices), updates},
                  {.attributes = attributes,
                   .callees = {ChooseReducer(scope, {table}).computation}});
}

constexpr Rule kKernelRules[] = {{FusedProduct, 20, 4},
                                 {Normalization, 10, 4},
                                 {SiblingReductions, 10, 4},
                                 {SiblingTransposes, 8, 3},
                                 {ScatterRows, 6, 4}};

}  // namespace

absl::Span<const Rule> KernelRules() { return kKernelRules; }

}  // namespace hlofuzz
