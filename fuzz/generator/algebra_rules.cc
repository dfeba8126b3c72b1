// Small expressions in which identities may hold: ops that undo or repeat each
// other, on shared operands and on the constants that identities are about.

#include <algorithm>
#include <vector>

#include "fuzz/generator/operands.h"
#include "fuzz/generator/rearranged.h"
#include "fuzz/generator/rules.h"

namespace hlofuzz {
namespace {

using enum Opcode;

struct Theme {
  TypeKinds kinds;
  std::vector<Opcode> ops;
};

const std::vector<Theme>& Themes() {
  static const auto* const kThemes = new std::vector<Theme>{
      {kNumberKinds, {kAdd, kSubtract, kNegate}},
      {kNumberKinds, {kMultiply, kDivide}},
      {kNumberKinds, {kAdd, kMultiply}},
      {kIntegerKinds | kFloatKind, {kRemainder, kDivide}},
      {kSignedKind | kFloatKind, {kAbs, kNegate, kMultiply}},
      {kIntegerKinds | kFloatKind, {kPower, kMultiply}},
      {kFloatKind, {kExponential, kLog, kMultiply}},
      {kFloatKind, {kSqrt, kRsqrt, kMultiply, kDivide}},
      {kFloatKind, {kFloor, kCeil, kRoundNearestEven, kSign}},
      {kBitKinds | kFloatKind, {kMaximum, kMinimum}},
      {kBitKinds, {kAnd, kOr, kXor, kNot}},
      {kIntegerKinds, {kShiftLeft, kShiftRightLogical, kShiftRightArithmetic}},
      {kBitKinds | kFloatKind, {kSelect}},
      {kIntegerKinds | kFloatKind, {kSelect, kAdd, kSubtract, kMultiply}},
      {kIntegerKinds | kFloatKind, {kClamp, kMaximum, kMinimum}},
      {kIntegerKinds, {kRemainder, kAdd, kMultiply}},
      {kInexactKinds, {kPower, kExponential, kLog, kSqrt, kDivide}},
      // Any few of the table.
      {kNumberKinds, {}},
      {kNumberKinds, {}},
      {kNumberKinds, {}},
  };
  return *kThemes;
}

class Expression {
 public:
  explicit Expression(Scope& scope)
      : scope_(scope),
        choices_(scope.choices()),
        theme_(Themes()[choices_.Below(Themes().size())]),
        values_{AnyArray(scope, theme_.kinds)} {
    if (choices_.Percent(50)) values_.push_back(Rearranged(scope, shape()));
    if (!theme_.ops.empty()) return;
    for (const Opcode like : {kAdd, kNegate, choices_.OneOf({kAdd, kNegate})})
      theme_.ops.push_back(SiblingOf(scope, like, shape().type()));
  }

  Instruction* Make() {
    const Opcode opcode = choices_.OneOf(theme_.ops);
    Instruction* first = Apply(
        choices_.Percent(30) ? opcode : choices_.OneOf(theme_.ops), Operand());
    if (choices_.Percent(15)) return first;
    // Two alike, as in a * c + b * c.
    if (InfoOf(opcode).arity == 2 && choices_.Percent(30) &&
        !IsDelicate(opcode))
      return scope_.Op(opcode, {first, Apply(first->opcode(), Operand())});
    if (choices_.Percent(20)) scope_.Offer(first);
    if (choices_.Percent(15)) first = Apply(choices_.OneOf(theme_.ops), first);
    return Apply(opcode, first);
  }

 private:
  const Shape& shape() const { return values_[0]->shape(); }

  // Whether XLA leaves it open for some second operands.
  bool IsDelicate(Opcode opcode) const {
    return IsInteger(shape().type()) && opcode != kSubtract &&
           !HasTrait(opcode, kCommutative);
  }

  Instruction* Operand() {
    return choices_.Percent(75) ? choices_.OneOf(values_)
                                : NotableConstant(scope_, shape());
  }

  Instruction* SecondOperand(Opcode opcode) {
    if (!IsDelicate(opcode))
      return choices_.Percent(50) ? NotableConstant(scope_, shape())
                                  : choices_.OneOf(values_);
    if (safe_operand_ != nullptr && opcode == safe_for_ && choices_.Percent(30))
      return safe_operand_;
    const int64_t number =
        opcode == kPower ? choices_.Below(4)
        : HasTrait(opcode, kExpensive)
            ? choices_.OneOf({1, 2, 3, 4, 8, 64, -1, -2, -128})
        : choices_.Percent(20) ? 0
                               : choices_.Below(BitWidth(shape().type()));
    safe_for_ = opcode;
    return safe_operand_ = Splat(scope_, shape(), number);
  }

  Instruction* Condition(Instruction* a, Instruction* b) {
    if (condition_ != nullptr && choices_.Percent(50)) return condition_;
    if (choices_.Percent(10))
      return NotableConstant(scope_, shape().WithType(ElementType::kPred));
    if (choices_.Percent(40)) b = NotableConstant(scope_, shape());
    if (choices_.Percent(30)) std::swap(a, b);
    condition_ =
        scope_.Op(kCompare, {a, b},
                  {.attributes = {attr::kDirection,
                                  static_cast<Direction>(choices_.Below(6))}});
    return choices_.Percent(25) ? scope_.Op(kNot, {condition_}) : condition_;
  }

  Instruction* Apply(Opcode opcode, Instruction* value) {
    if (InfoOf(opcode).arity == 1) return scope_.Op(opcode, {value});
    if (opcode == kClamp)
      return scope_.Op(
          kClamp, {SecondOperand(kMaximum), value, SecondOperand(kMinimum)});
    Instruction* other = opcode == kSelect ? Operand() : SecondOperand(opcode);
    if ((opcode == kSelect || !IsDelicate(opcode)) && choices_.Percent(30))
      std::swap(value, other);
    if (opcode == kSelect)
      return scope_.Op(kSelect, {Condition(value, other), value, other});
    return scope_.Op(opcode, {value, other});
  }

  Scope& scope_;
  Choices& choices_;
  Theme theme_;
  InstructionList values_;
  Instruction* condition_ = nullptr;
  Instruction* safe_operand_ = nullptr;
  Opcode safe_for_ = kOpaque;
};

Instruction* SmallExpression(Scope& scope) { return Expression(scope).Make(); }

// One op over and over. If each link reads the last twice, the paths through it
// double each time.
Instruction* Chain(Scope& scope, int64_t links) {
  Choices& choices = scope.choices();
  Instruction* value = AnyArray(scope, kIntegerKinds | kFloatKind);
  const Opcode opcode =
      choices.Percent(50) ? choices.OneOf({kMaximum, kMinimum, kAdd, kMultiply})
                          : SiblingOf(scope, choices.OneOf({kAdd, kNegate}),
                                      value->shape().type());
  Instruction* other =
      choices.Percent(50) ? nullptr : NotableConstant(scope, value->shape());
  for (; links > 0; --links) {
    value = InfoOf(opcode).arity == 1
                ? scope.Op(opcode, {value})
                : scope.Op(opcode, {value, other == nullptr ? value : other});
  }
  return value;
}

Instruction* ShortChain(Scope& scope) {
  return Chain(scope, scope.choices().Between(2, 4));
}

Instruction* LongChain(Scope& scope) {
  return scope.choices().Percent(20)
             ? Chain(scope, scope.choices().OnLogScale(5, 160))
             : nullptr;
}

// Tests of one value against constants, perhaps after it has been moved or
// converted.
Instruction* RangeTest(Scope& scope) {
  Choices& choices = scope.choices();
  Instruction* value = AnyArray(scope, kIntegerKinds | kFloatKind);
  if (choices.Percent(30)) value = Rearranged(scope, value->shape());
  const auto test = [&] {
    InstructionList sides = {value};
    if (choices.Percent(30)) {
      sides[0] = scope.Op(
          choices.OneOf({kAdd, kSubtract, kMultiply, kMaximum, kMinimum}),
          {value, NotableConstant(scope, value->shape())});
    } else if (choices.Percent(20)) {
      sides[0] = scope.Op(kConvert, {value},
                          {.shape = value->shape().WithType(
                               AnyType(choices, kIntegerKinds | kFloatKind))});
    }
    sides.push_back(sides[0]->shape().Compatible(value->shape()) &&
                            choices.Percent(20)
                        ? value
                        : NotableConstant(scope, sides[0]->shape()));
    if (choices.Percent(25)) std::swap(sides[0], sides[1]);
    return scope.Op(kCompare, sides,
                    {.attributes = {attr::kDirection,
                                    static_cast<Direction>(choices.Below(6))}});
  };
  return choices.Percent(40) ? test()
                             : scope.Op(choices.OneOf({kAnd, kAnd, kOr, kXor}),
                                        {test(), test()});
}

// Through another type, and often back.
Instruction* RoundTrip(Scope& scope) {
  Choices& choices = scope.choices();
  Instruction* value = AnyArray(scope, kBitKinds | kFloatKind);
  const Shape& shape = value->shape();
  if (ComplexType(shape.type()).has_value() && choices.Percent(25)) {
    return scope.Op(choices.OneOf({kReal, kImag}),
                    {scope.Op(kComplex, {value, WithShape(scope, shape)})});
  }
  const auto any_type = [&] {
    return shape.WithType(
        AnyType(choices, choices.Percent(50)     ? kBitKinds | kFloatKind
                         : IsFloat(shape.type()) ? kFloatKind
                                                 : kBitKinds));
  };
  value = scope.Op(kConvert, {value}, {.shape = any_type()});
  return scope.Op(kConvert, {value},
                  {.shape = choices.Percent(40) ? shape : any_type()});
}

// Stored in bf16 and computed in f32, as models are.
Instruction* MixedPrecision(Scope& scope) {
  Choices& choices = scope.choices();
  const Shape narrow = AnyArray(scope)->shape().WithType(ElementType::kBF16);
  const auto operand = [&] {
    const Shape wide = narrow.WithType(ElementType::kF32);
    return choices.Percent(10) ? WithShape(scope, wide)
                               : scope.Op(kConvert, {WithShape(scope, narrow)},
                                          {.shape = wide});
  };
  const InstructionList operands = {operand(), operand()};
  Builder::Options options;
  const Opcode opcode =
      choices.OneOf({kAdd, kMultiply, kMaximum, kDivide, kDot, kDot});
  if (opcode == kDot) {
    const Dims last = narrow.is_scalar() ? Dims() : Dims{narrow.rank() - 1};
    options.attributes.Set(attr::kLhsContractingDims, last)
        .Set(attr::kRhsContractingDims, last);
  }
  Instruction* value = scope.Op(opcode, operands, options);
  if (opcode == kDot && choices.Percent(50)) return value;
  if (choices.Percent(10)) scope.Offer(value);
  value = scope.Op(kConvert, {value},
                   {.shape = value->shape().WithType(ElementType::kBF16)});
  return choices.Percent(40)
             ? scope.Op(choices.OneOf({kTanh, kFloor, kLogistic}), {value})
             : value;
}

constexpr Rule kAlgebraRules[] = {{SmallExpression, 40, 2},
                                  {RoundTrip, 7, 2},
                                  {ShortChain, 1, 3},
                                  {LongChain, 1, 30},
                                  {RangeTest, 3, 4}};
constexpr Rule kPrecisionRules[] = {{MixedPrecision, 20, 4}};

}  // namespace

absl::Span<const Rule> AlgebraRules() { return kAlgebraRules; }
absl::Span<const Rule> PrecisionRules() { return kPrecisionRules; }

}  // namespace hlofuzz
