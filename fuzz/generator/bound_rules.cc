// A compiler works out the sign or the bounds of a value from the op that makes
// it, and then simplifies the value's user. Such proofs tend to forget
// overflow, NaN and -0. These rules make a value that seems to be bounded, and
// give it a user that would be simpler if the bound held.

#include <utility>

#include "fuzz/generator/operands.h"
#include "fuzz/generator/rules.h"

namespace hlofuzz {
namespace {

using enum Opcode;

// Adds ops whose results all have one shape.
class BoundedValues {
 public:
  BoundedValues(Scope& scope, const Shape& shape)
      : scope_(scope), choices_(scope.choices()), shape_(shape) {}

  // Up to `depth` ops that carry a bound along may follow the op that sets it.
  Instruction* Make(int depth) {
    if (depth == 0 || choices_.Percent(65)) return SetBound(Unbounded());
    Instruction* value = Make(depth - 1);
    const Opcode opcode = choices_.OneOf(
        {kAdd, kSubtract, kMultiply, kMaximum, kMinimum, kSelect, kNegate});
    if (opcode == kNegate) return scope_.Op(kNegate, {value});
    Instruction* other = choices_.Percent(50) ? Make(0) : Constant();
    if (opcode != kSelect) return InEitherOrder(opcode, value, other);
    return scope_.Op(kSelect, {Compare(Unbounded()), value, other});
  }

  // An op that does nothing, or less, on values of one sign or within bounds.
  Instruction* Use(Instruction* value) {
    const Opcode opcode =
        is_float() && choices_.Percent(25)
            ? choices_.OneOf({kSqrt, kRsqrt, kLog, kPower})
            : choices_.OneOf({kAbs, kAbs, kSign, kMaximum, kMinimum, kClamp,
                              kCompare, kCompare, kSelect, kConvert, kDivide,
                              kRemainder});
    switch (opcode) {
      case kCompare: return Compare(value);
      case kSelect:
        return scope_.Op(kSelect, {Compare(value), value, Unbounded()});
      case kConvert:
        return scope_.Op(kConvert, {value}, {.shape = AnotherType()});
      default: return Apply(opcode, value);
    }
  }

 private:
  bool is_float() const { return IsFloat(shape_.type()); }
  Shape AnotherType() {
    return shape_.WithType(AnyType(choices_, kBitKinds | kFloatKind));
  }
  Instruction* Constant() { return NotableConstant(scope_, shape_); }

  // Ordinary values are too small to break a bound.
  Instruction* Unbounded() {
    if (scope_.depth() > 0 || choices_.Percent(25))
      return WithShape(scope_, shape_);
    const ValueKinds kinds = {.special = choices_.Percent(60), .wide = true};
    return scope_.Parameter(shape_,
                            RandomValues(choices_.Fork(), shape_, kinds));
  }

  Instruction* SetBound(Instruction* value) {
    if (choices_.Percent(20)) return scope_.Op(kMultiply, {value, value});
    if (choices_.Percent(12)) {
      return scope_.Op(kConvert, {WithShape(scope_, AnotherType())},
                       {.shape = shape_});
    }
    const Opcode opcode =
        choices_.Percent(55) ? choices_.OneOf({kAbs, kSign, kMaximum, kMinimum,
                                               kClamp, kRemainder, kPower})
        : is_float() ? choices_.OneOf({kExponential, kSqrt, kRsqrt, kLogistic,
                                       kTanh, kCosine})
                     : choices_.OneOf({kAnd, kOr, kShiftRightLogical,
                                       kShiftRightArithmetic, kPopcnt,
                                       kCountLeadingZeros});
    return Apply(opcode, value);
  }

  // Any other operand is a constant.
  Instruction* Apply(Opcode opcode, Instruction* value) {
    if (!IsKind(shape_.type(), kSignedKind | kFloatKind) &&
        (opcode == kAbs || opcode == kSign))
      opcode = kMaximum;
    if (InfoOf(opcode).arity == 1) return scope_.Op(opcode, {value});
    if (opcode == kClamp)
      return scope_.Op(kClamp, {Constant(), value, Constant()});
    if (HasTrait(opcode, kCommutative))
      return InEitherOrder(opcode, value, Constant());
    // XLA leaves these ops open for some constants, such as a divisor of 0.
    return scope_.Op(opcode,
                     {value, Splat(scope_, shape_, choices_.Between(1, 8))});
  }

  Instruction* InEitherOrder(Opcode opcode, Instruction* a, Instruction* b,
                             const Attributes& attributes = {}) {
    if (choices_.Percent(30)) std::swap(a, b);
    return scope_.Op(opcode, {a, b}, {.attributes = attributes});
  }

  Instruction* Compare(Instruction* value) {
    Instruction* limit = Constant();
    return InEitherOrder(
        kCompare, value, limit,
        {attr::kDirection, static_cast<Direction>(choices_.Below(6))});
  }

  Scope& scope_;
  Choices& choices_;
  Shape shape_;
};

Instruction* UseOfABound(Scope& scope) {
  // Signed integers have the most ways to leave a bound.
  const TypeKinds kinds =
      scope.choices().Percent(35) ? kSignedKind : kIntegerKinds | kFloatKind;
  BoundedValues values(scope, RandomShape(scope, kinds));
  return values.Use(values.Make(/*depth=*/2));
}

constexpr Rule kBoundRules[] = {{UseOfABound, 15, 3}};

}  // namespace

absl::Span<const Rule> BoundRules() { return kBoundRules; }

}  // namespace hlofuzz
