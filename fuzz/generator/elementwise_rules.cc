#include <algorithm>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "fuzz/generator/operands.h"
#include "fuzz/generator/rearranged.h"
#include "fuzz/generator/rules.h"
#include "ir/directives/directives.h"
#include "ir/graph/async_steps.h"

namespace hlofuzz {
namespace {

// The ops that need nothing but operands of one shape. A new one in the op
// table is generated without a change here.
const std::vector<const OpInfo*>& PlainOps() {
  static const auto* const kOps = [] {
    auto* ops = new std::vector<const OpInfo*>;
    for (const OpInfo& op : AllOps()) {
      if (!HasTrait(op.opcode, kElementwise) ||
          HasTrait(op.opcode, kDeclaresShape) || op.arity > 2 ||
          !op.required.members().empty()) {
        continue;
      }
      // Binary ops join chains, and cheap ones are what programs are made of.
      ops->insert(ops->end(),
                  HasTrait(op.opcode, kExpensive) ? op.arity : 2 * op.arity,
                  &op);
    }
    return ops;
  }();
  return *kOps;
}

bool Takes(const OpInfo& op, ElementType type) {
  return IsKind(type, op.types) &&
         (op.opcode != Opcode::kComplex || ComplexType(type).has_value());
}

// One of these leaves a case unjudged on XLA's CPU backend, so they are kept to
// a few cases.
bool IsRare(Opcode opcode, ElementType type) {
  using enum Opcode;
  constexpr Opcode kRare[] = {kSinh,  kCosh,  kAsin,  kAcos,
                              kAsinh, kAcosh, kAtanh, kMulhi};
  return std::ranges::count(kRare, opcode) > 0 ||
         (IsComplex(type) && (opcode == kMaximum || opcode == kMinimum));
}

bool IsAllowed(const Features& features, Opcode opcode, ElementType type) {
  if (opcode == Opcode::kExp2 || opcode == Opcode::kLog2)
    return features.recent_ops;
  return features.rare_ops || !IsRare(opcode, type);
}

// Keeps an integer op's second operand where XLA defines the result.
Instruction* SecondOperand(Scope& scope, Opcode opcode, const Shape& shape) {
  Instruction* value = scope.choices().Percent(25) ? Rearranged(scope, shape)
                                                   : WithShape(scope, shape);
  if (!IsInteger(shape.type())) return value;
  const std::vector<int64_t> known = scope.ValueOf(value).GetAll<int64_t>();
  const auto masked = [&](int64_t mask) {
    const bool fits =
        std::ranges::all_of(known, [&](int64_t n) { return (n & ~mask) == 0; });
    return fits && scope.depth() == 0
               ? value
               : scope.Op(Opcode::kAnd, {value, Splat(scope, shape, mask)});
  };
  switch (opcode) {
    case Opcode::kDivide:
    case Opcode::kRemainder:
      if (std::ranges::count(known, 0) == 0) return value;
      return scope.Op(Opcode::kOr, {value, Splat(scope, shape, 1)});
    case Opcode::kPower: return masked(3);
    case Opcode::kShiftLeft:
    case Opcode::kShiftRightArithmetic:
    case Opcode::kShiftRightLogical:
      // XLA pins a shift by the width or more too, but that loses the operand.
      return scope.choices().Percent(15) ? value
                                         : masked(BitWidth(shape.type()) - 1);
    default: return value;
  }
}

Instruction* ApplyOp(Scope& scope, const OpInfo& op, Instruction* value) {
  if (op.arity == 1) return scope.Op(op.opcode, {value});
  return scope.Op(op.opcode,
                  {value, SecondOperand(scope, op.opcode, value->shape())});
}

// Null if no op suits.
const OpInfo* ChoosePlainOp(Choices& choices, const Features& features,
                            ElementType type,
                            absl::FunctionRef<bool(const OpInfo&)> suits) {
  absl::InlinedVector<const OpInfo*, 128> ops;
  for (const OpInfo* op : PlainOps()) {
    if (Takes(*op, type) && suits(*op) && IsAllowed(features, op->opcode, type))
      ops.push_back(op);
  }
  return ops.empty() ? nullptr : choices.OneOf(ops);
}

Instruction* Plain(Scope& scope) {
  Instruction* value = AnyArray(scope);
  return ApplyOp(
      scope,
      *ChoosePlainOp(scope.choices(), scope.features(), value->shape().type(),
                     [](const OpInfo&) { return true; }),
      value);
}

Instruction* Fma(Scope& scope) {
  if (!scope.features().recent_ops) return nullptr;
  Instruction* value = AnyArray(scope, kFloatKind);
  // XLA's CPU backend lacks it for narrower types.
  if (BitWidth(value->shape().type()) < 32 && !scope.features().rare_ops)
    return nullptr;
  Instruction* factor = WithShape(scope, value->shape());
  // What is left of a product less itself is the error of its rounding.
  Instruction* term =
      scope.choices().Percent(25)
          ? scope.Op(Opcode::kNegate,
                     {scope.Op(Opcode::kMultiply, {value, factor})})
          : Rearranged(scope, value->shape());
  return scope.Op(Opcode::kFma, {value, factor, term});
}

// A function that says how far off it may be.
Instruction* WithAccuracy(Scope& scope) {
  if (!scope.features().accuracies) return nullptr;
  Choices& choices = scope.choices();
  const std::string accuracy =
      choices.Percent(40)
          ? "{mode=highest}"
          : absl::StrCat("{tolerance={atol=", choices.OneOf({0.0, 1e-3}),
                         ",rtol=", choices.OneOf({0.0, 1e-2}),
                         ",ulps=", choices.OneOf({1, 8}), "}}");
  Attributes attributes;
  attributes.SetOpaque(directive::kResultAccuracy, accuracy);
  return scope.Op(choices.OneOf(kFunctionsWithAccuracy),
                  {AnyArray(scope, kFloatKind)}, {.attributes = attributes});
}

Instruction* StochasticConvert(Scope& scope) {
  using enum ElementType;
  Instruction* value = AnyArray(scope, kFloatKind);
  const int width = BitWidth(value->shape().type());
  if (width < 16) return nullptr;
  const ElementType bits = width == 16 ? kU16 : width == 32 ? kU32 : kU64;
  // Small numbers would always round the same way.
  const Shape shape = Shape::Array(bits, value->shape().dims());
  Instruction* random = scope.Op(
      Opcode::kMultiply,
      {WithShape(scope, shape),
       Splat(scope, shape, static_cast<int64_t>(scope.choices().Bits() | 1))});
  const TypeKinds kinds =
      scope.features().beyond_xla ? kIntegerKinds | kFloatKind : kSignedKind;
  return scope.Op(Opcode::kStochasticConvert, {value, random},
                  {.shape = value->shape().WithType(
                       scope.features().Type(scope.choices(), kinds))});
}

Instruction* CompareLike(Scope& scope, Instruction* lhs) {
  Choices& choices = scope.choices();
  const ElementType type = lhs->shape().type();
  Attributes attributes(
      attr::kDirection,
      static_cast<Direction>(choices.Below(IsComplex(type) ? 2 : 6)));
  if (IsFloat(type) && choices.Percent(15)) {
    attributes.Set(attr::kCompareType, CompareType::kTotalOrder);
  }
  return scope.Op(Opcode::kCompare, {lhs, Rearranged(scope, lhs->shape())},
                  {.attributes = attributes});
}

Instruction* Compare(Scope& scope) {
  return CompareLike(scope, AnyArray(scope));
}

// One scalar may stand for all conditions of a select, or all bounds of a
// clamp.
Shape PerhapsScalar(Scope& scope, const Shape& shape) {
  return scope.features().mixed_operands && scope.choices().Percent(60)
             ? Shape::Scalar(shape.type())
             : shape;
}

Instruction* Select(Scope& scope) {
  Instruction* value = AnyArray(scope);
  Instruction* choice =
      scope.choices().Percent(50)
          ? CompareLike(scope, value)
          : WithShape(scope, PerhapsScalar(scope, value->shape().WithType(
                                                      ElementType::kPred)));
  return scope.Op(Opcode::kSelect,
                  {choice, value, Rearranged(scope, value->shape())});
}

Instruction* Clamp(Scope& scope) {
  Instruction* value = AnyArray(scope, kIntegerKinds | kFloatKind);
  const Shape& shape = value->shape();
  const auto bound = [&] {
    const Shape bounds = PerhapsScalar(scope, shape);
    return scope.choices().Percent(40) ? NotableConstant(scope, bounds)
                                       : WithShape(scope, bounds);
  };
  return scope.Op(Opcode::kClamp, {bound(), value, bound()});
}

Instruction* Convert(Scope& scope) {
  Instruction* value = AnyArray(scope);
  const TypeKinds kinds =
      IsComplex(value->shape().type()) ? kComplexKind : kArrayKinds;
  const ElementType type = scope.choices().Percent(40)
                               ? AnyType(scope.choices(), kinds)
                               : scope.features().Type(scope.choices(), kinds);
  return scope.Op(Opcode::kConvert, {value},
                  {.shape = value->shape().WithType(type)});
}

Instruction* ReducePrecision(Scope& scope) {
  Instruction* value = AnyArray(scope, kFloatKind);
  Attributes attributes(attr::kExponentBits, scope.choices().Between(2, 11));
  attributes.Set(attr::kMantissaBits, scope.choices().Between(1, 24));
  return scope.Op(Opcode::kReducePrecision, {value},
                  {.attributes = attributes});
}

// An earlier instruction again, or one that is nearly the same: a pass must
// merge the first and not the second.
Instruction* Twin(Scope& scope) {
  const Instruction* original = scope.Find([](const Instruction& value) {
    // An async op is finished once, and has a computation of its own.
    return !value.Is(Opcode::kParameter) && !value.Is(Opcode::kFusion) &&
           !IsAsyncStep(value);
  });
  if (original == nullptr) return nullptr;
  Builder::Options options = {.attributes = original->attributes(),
                              .shape = original->shape()};
  for (const auto [role, callee] : original->callees())
    options.callees.push_back(callee);
  InstructionList operands = original->spec().operands;
  if (HasTrait(original->opcode(), kElementwise) && operands.size() == 2 &&
      !original->Is(Opcode::kPower) &&
      !original->Is(Opcode::kStochasticConvert) &&
      scope.choices().Percent(50)) {
    std::swap(operands[0], operands[1]);
  }
  if (original->Is(Opcode::kCompare) && scope.choices().Percent(50)) {
    options.attributes.Set(attr::kDirection,
                           Mirrored(original->Get(attr::kDirection)));
  }
  return scope.Op(original->opcode(), operands, options);
}

constexpr Rule kElementwiseRules[] = {
    {Plain, 30},          {Compare, 3},
    {Select, 4},          {Clamp, 1},
    {Convert, 3},         {Twin, 3},
    {ReducePrecision, 1}, {Fma, 5},
    {WithAccuracy, 4},    {StochasticConvert, 1, 4}};

}  // namespace

absl::Span<const Rule> ElementwiseRules() { return kElementwiseRules; }

Instruction* ApplyActivation(Scope& scope, Instruction* value) {
  scope.Suggest(value);
  Instruction* user =
      scope.choices().OneOf({Plain, Plain, Select, Clamp, Convert})(scope);
  scope.Suggest(nullptr);
  return user;
}

Opcode SiblingOf(Scope& scope, Opcode opcode, ElementType type) {
  return SiblingOpcode(scope.choices(), scope.features(), opcode, type);
}

Opcode SiblingOpcode(Choices& choices, const Features& features, Opcode opcode,
                     ElementType type) {
  const OpInfo& like = InfoOf(opcode);
  const OpInfo* sibling =
      ChoosePlainOp(choices, features, type, [&](const OpInfo& op) {
        return op.arity == like.arity && op.rule == like.rule;
      });
  return sibling == nullptr ? opcode : sibling->opcode;
}

Instruction* ApplyElementwise(Scope& scope, Instruction* value) {
  const Opcode opcode =
      value->shape().type() == ElementType::kPred
          ? scope.choices().OneOf({Opcode::kNot, Opcode::kXor})
          : scope.choices().OneOf({Opcode::kAdd, Opcode::kSubtract,
                                   Opcode::kMultiply, Opcode::kNegate});
  return ApplyOp(scope, InfoOf(opcode), value);
}

}  // namespace hlofuzz
