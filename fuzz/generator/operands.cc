#include "fuzz/generator/operands.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "fuzz/generator/rearranged.h"

namespace hlofuzz {
namespace {

Shape RowMajor(const Shape& shape) {
  return Shape::Array(shape.type(), shape.dims());
}

Instruction* Reshape(Scope& scope, Instruction* value, DimSpan dims) {
  if (value->shape().dims() == dims) return value;
  return scope.Op(Opcode::kReshape, {value},
                  {.shape = Shape::Array(value->shape().type(), dims)});
}

Instruction* BroadcastScalar(Scope& scope, Instruction* scalar,
                             const Shape& shape) {
  if (shape.is_scalar()) return scalar;
  return BroadcastAlong(scope, scalar, shape, {});
}

Instruction* Resize(Scope& scope, Instruction* value, int64_t count) {
  const int64_t has = value->shape().element_count();
  Instruction* flat = Reshape(scope, value, {has});
  if (has > count) {
    const int64_t start = scope.choices().Between(0, has - count);
    return scope.Op(Opcode::kSlice, {flat},
                    {.attributes = {attr::kSlice, {{start, start + count}}}});
  }
  const int64_t low = scope.choices().Between(0, count - has);
  return scope.Op(Opcode::kPad,
                  {flat, Fresh(scope, Shape::Scalar(flat->shape().type()))},
                  {.attributes = {attr::kPadding, {{low, count - has - low}}}});
}

Instruction* TupleOf(Scope& scope, const Shape& shape,
                     Instruction* (*element)(Scope&, const Shape&)) {
  InstructionList elements;
  for (const Shape& part : shape.elements())
    elements.push_back(element(scope, part));
  return scope.Op(Opcode::kTuple, elements);
}

}  // namespace

Shape RandomShape(Scope& scope, TypeKinds kinds, int64_t min_rank) {
  Choices& choices = scope.choices();
  const ElementType type = scope.features().Type(choices, kinds);
  return Shape::Array(type, scope.features().FreshSizes(choices, min_rank));
}

Instruction* Fresh(Scope& scope, const Shape& shape) {
  Choices& choices = scope.choices();
  const Features& features = scope.features();
  // A large constant is pages of text.
  const bool is_large = shape.element_count() > 1024;
  const int as_constant = is_large             ? 3
                          : features.constants ? 85
                          : shape.is_scalar()  ? 50
                                               : 15;
  if (scope.depth() == 0 && !choices.Percent(as_constant)) {
    const Shape declared =
        features.layouts && choices.Percent(30)
            ? shape.WithLayout(choices.Permutation(shape.rank()))
            : RowMajor(shape);
    return scope.Parameter(declared, features.Values(choices, declared));
  }
  if (choices.Percent(is_large ? 90 : 30)) {
    return BroadcastScalar(
        scope,
        scope.Constant(features.Values(choices, Shape::Scalar(shape.type()))),
        shape);
  }
  return scope.Constant(features.Values(choices, RowMajor(shape)));
}

Instruction* ParameterOrConstant(Scope& scope, const Literal& value,
                                 int percent) {
  return scope.depth() == 0 && scope.choices().Percent(percent)
             ? scope.Parameter(value.shape(), value)
             : scope.Constant(value);
}

Instruction* AnyArray(Scope& scope, TypeKinds kinds, int64_t min_rank) {
  Instruction* found = scope.Find([&](const Instruction& value) {
    return IsKind(value.shape().type(), kinds) &&
           value.shape().rank() >= min_rank;
  });
  if (found != nullptr) return found;
  found = scope.Find([&](const Instruction& value) {
    return value.shape().rank() >= min_rank;
  });
  if (found == nullptr)
    return WithShape(scope, RandomShape(scope, kinds, min_rank));
  return Coerce(
      scope, found,
      found->shape().WithType(scope.features().Type(scope.choices(), kinds)));
}

Instruction* WithShape(Scope& scope, const Shape& shape) {
  if (shape.is_tuple()) return TupleOf(scope, shape, WithShape);
  if (!shape.is_array()) return scope.Op(Opcode::kAfterAll, {});
  Choices& choices = scope.choices();
  if (!choices.Percent(25)) {
    Instruction* found = scope.Find([&](const Instruction& value) {
      return value.shape().Compatible(shape);
    });
    if (found != nullptr) return found;
  }
  // Cutting or padding takes several instructions, so it is the rare way.
  const bool any_size = choices.Percent(15);
  Instruction* found = scope.Find([&](const Instruction& value) {
    return !value.shape().Compatible(shape) &&
           (any_size || value.shape().is_scalar() ||
            value.shape().element_count() == shape.element_count());
  });
  return found != nullptr && choices.Percent(60) ? Coerce(scope, found, shape)
                                                 : Fresh(scope, shape);
}

Instruction* Coerce(Scope& scope, Instruction* value, const Shape& shape) {
  if (IsComplex(value->shape().type()) && !IsComplex(shape.type())) {
    value = scope.Op(scope.choices().OneOf({Opcode::kReal, Opcode::kImag}),
                     {value});
  }
  if (value->shape().type() != shape.type()) {
    value = scope.Op(Opcode::kConvert, {value},
                     {.shape = value->shape().WithType(shape.type())});
  }
  if (value->shape().is_scalar()) return BroadcastScalar(scope, value, shape);
  if (value->shape().element_count() != shape.element_count()) {
    value = Resize(scope, value, shape.element_count());
  }
  return Reshape(scope, value, shape.dims());
}

Instruction* BroadcastAlong(Scope& scope, Instruction* value,
                            const Shape& shape, const Dims& dims) {
  return scope.Op(Opcode::kBroadcast, {value},
                  {.attributes = {attr::kDimensions, dims},
                   .shape = Shape::Array(value->shape().type(), shape.dims())});
}

Instruction* AccumulatingDot(Scope& scope, InstructionSpan operands,
                             const Attributes& attributes) {
  Builder::Options options = {.attributes = attributes};
  const ElementType type = operands[0]->shape().type();
  if (BitWidth(type) < 32 && scope.choices().Percent(75))
    options.shape =
        Builder::ShapeOf(Opcode::kDot, operands, options)
            ->WithType(IsFloat(type) ? ElementType::kF32 : ElementType::kS32);
  return scope.Op(Opcode::kDot, operands, options);
}

Instruction* Splat(Scope& scope, const Shape& shape, int64_t number) {
  return BroadcastScalar(
      scope, scope.Constant(Literal::Integer(shape.type(), number)), shape);
}

Instruction* NotableConstant(Scope& scope, const Shape& shape) {
  Choices& choices = scope.choices();
  const ElementType type = shape.type();
  Literal value = Literal::Integer(
      type, choices.OneOf({0, 0, 0, 0, 1, 1, 1, -1, -1, 2, 2, 3, 4, -2}));
  if (IsInteger(type) && choices.Percent(25)) {
    value = Literal::Integer(
        type, choices.Percent(50) ? LowestInteger(type) : HighestInteger(type));
  } else if (IsFloat(type) && choices.Percent(25)) {
    const double end = FormatOf(type).has_infinity ? HUGE_VAL : 1;
    value = Literal::Float(
        type, choices.OneOf({0.5, -0.5, -0.0, 0.1, end, -end, std::nan("")}));
  }
  if (shape.element_count() <= 1024 && choices.Percent(25))
    return scope.Constant(Literal(value.Splat(RowMajor(shape))));
  return BroadcastScalar(scope, scope.Constant(value), shape);
}

ElementType IndexType(Scope& scope) {
  using enum ElementType;
  Choices& choices = scope.choices();
  const Scale scale = scope.features().scale;
  if (scale == Scale::kLong && choices.Percent(60))
    return choices.OneOf({kS8, kU8});
  if (scale == Scale::kLarge && choices.Percent(20))
    return choices.OneOf({kS8, kU8, kS16, kU16});
  return choices.Percent(30) ? scope.features().Type(choices, kIntegerKinds)
                             : kS32;
}

Instruction* Indices(Scope& scope, const Shape& shape, int64_t last) {
  Choices& choices = scope.choices();
  if (choices.Percent(30)) return Rearranged(scope, shape);
  Choices data = choices.Fork();
  const int astray = data.OneOf({0, 10, 10, 50});
  Literal indices(shape);
  for (int64_t i = 0; i < indices.size(); ++i) {
    if (!data.Percent(astray)) {
      indices.Set(i, data.Between(0, last));
    } else {
      indices.Set(
          i, data.Percent(35)
                 ? SpecialInteger(data, shape.type())
                 : data.OneOf<int64_t>({-1, -2, last, last + 1, last + 2}));
    }
  }
  return ParameterOrConstant(scope, indices, 50);
}

Instruction* Result(Scope& scope, const Shape& shape) {
  if (shape.is_tuple()) return TupleOf(scope, shape, Result);
  if (!shape.is_array()) return WithShape(scope, shape);
  const InstructionList unused = scope.Unused();
  const Opcode mix =
      shape.type() == ElementType::kPred ? Opcode::kXor : Opcode::kAdd;
  Instruction* result = nullptr;
  for (Instruction* value : unused) {
    if (!value->shape().Compatible(shape) || !value->uses().empty()) continue;
    const int64_t mark = scope.computation().id_limit();
    Instruction* mixed =
        result == nullptr ? value : scope.Op(mix, {result, value});
    if (scope.IsShunnedSince(mark)) {
      scope.Retract(mark);
    } else {
      result = mixed;
    }
  }
  if (result != nullptr) return result;
  return unused.empty() ? WithShape(scope, shape)
                        : Coerce(scope, unused.back(), shape);
}

}  // namespace hlofuzz
