#include "reference_interp/ranges/functions.h"

#include <algorithm>

#include "ir/ops/op_table.h"
#include "reference_interp/exact/scalar_ops.h"
#include "reference_interp/ranges/arithmetic.h"

namespace hlofuzz {
namespace {

// Past this, libraries differ in how they reduce an angle.
constexpr double kLargestAngle = 1e6;

double At(Opcode opcode, double a, double b = 0) {
  return FindScalarOp<double>(opcode)({a, b, ElementType::kF64});
}

// Adds the error of an implementation to the real results.
Range Approximately(Range range, ElementType type) {
  if (!range.has_numbers()) return range;
  const Range real = range;
  // The double has overflowed, but the real value is finite.
  range.low = std::min(range.low, Largest(ElementType::kF64));
  range.high = std::max(range.high, -Largest(ElementType::kF64));
  // XLA may compute a pole in steps that give NaN, which such a type lacks.
  if (std::isinf(real.magnitude()) && !FormatOf(type).has_nan)
    return Range::Anything();
  // Near underflow, an intermediate may have been flushed or rounded coarsely.
  const double floor = Flushes(type)
                           ? 4 * SmallestNormal(type)
                           : 8 * SmallestNormal(type) * UnitRoundoff(type);
  range = Widened(range, FunctionTolerance(type), floor);
  if (real.low > 0) range.low = std::max(range.low, 0.0);
  if (real.high < 0) range.high = std::min(range.high, -0.0);
  return WithEitherZero(WithRoundingOfResult(range, type));
}

// For a function that is monotonic from `first` to `last`, and NaN outside.
Range Monotonic(Opcode opcode, const Range& a, double first = -kInfinity,
                double last = kInfinity) {
  if (a.high < first || a.low > last) return Range::OnlyNan();
  Range result = Hull(Range::Of(At(opcode, std::max(a.low, first))),
                      Range::Of(At(opcode, std::min(a.high, last))));
  result.may_be_nan = a.may_be_nan || a.low < first || a.high > last;
  return result;
}

Range Periodic(Opcode opcode, const Range& a) {
  if (a.low == a.high && std::isinf(a.low)) return Range::OnlyNan();
  if (a.magnitude() > kLargestAngle) return Range::Anything();
  Range result = Monotonic(opcode, a);
  const double width = a.high - a.low;
  if (opcode != Opcode::kTan) {
    // Between its ends, a sine cannot stray further than this from the chord.
    return Widened(result, 0, std::min(width * width / 8, 2.0));
  }
  return width < 1 && std::tan(a.low) <= std::tan(a.high) ? result
                                                          : Range::Anything();
}

// exp(x) * exp(y) may become exp(x + y), which rounds the argument.
Range Exponential(Opcode opcode, const Range& a, ElementType type) {
  return Monotonic(opcode, Widened(a, 2 * UnitRoundoff(type)));
}

Range OverCorners(Opcode opcode, const Range& a, const Range& b) {
  Range result = Range::OnlyNan();
  result.may_be_nan = a.may_be_nan || b.may_be_nan;
  for (const double x : {a.low, a.high}) {
    for (const double y : {b.low, b.high})
      result = Hull(result, Range::Of(At(opcode, x, y)));
  }
  return result;
}

Range Power(const Range& base, const Range& exponent, ElementType type) {
  if (base.may_be_nan || exponent.may_be_nan) {
    // pow(1, NaN) and pow(NaN, 0) are 1.
    return base.Contains(1) || exponent.Contains(0) ||
                   (base.has_numbers() && exponent.has_numbers())
               ? Range::Anything()
               : Range::OnlyNan();
  }
  const bool regular = base.low > 0 && base.is_finite() && exponent.is_finite();
  const bool whole =
      exponent.is_point() && std::trunc(exponent.low) == exponent.low;
  Range result = Range::Anything();
  if (regular || (base.low >= 0 && exponent.low > 0 && exponent.is_finite()) ||
      (whole && (!base.HasBothSigns() || exponent.low > 0))) {
    result = OverCorners(
        Opcode::kPower, base,
        Widened(exponent, regular && !whole ? 2 * UnitRoundoff(type) : 0));
    if (base.Contains(0) && exponent.low > 0)
      result = Hull(result, Range::Of(0));
    result = Approximately(result, type);
  } else if (base.high < 0 && base.is_finite() && exponent.is_point()) {
    result = Range::OnlyNan();
  }
  // XLA turns pow(exp(x), y) into exp(x * y), which may be zero times infinity.
  result.may_be_nan |= ((base.Contains(0) || base.Contains(kInfinity)) &&
                        exponent.Contains(0)) ||
                       (base.Contains(1) && !exponent.is_finite());
  if (!regular) result.SetOrigin(IrregularPower(), type);
  return result;
}

// It is linear for as long as the whole part of the quotient stays the same.
Range Remainder(const Range& x, const Range& y) {
  if (x.is_point() && y.is_point())
    return OverCorners(Opcode::kRemainder, x, y);
  if (!x.is_finite() || !y.is_finite() || y.Contains(0))
    return Range::Anything();
  const Range quotient = Widened(OverCorners(Opcode::kDivide, x, y),
                                 4 * UnitRoundoff(ElementType::kF64));
  return std::trunc(quotient.low) == std::trunc(quotient.high) &&
                 quotient.is_finite()
             ? OverCorners(Opcode::kRemainder, x, y)
             : Range::Anything();
}

Range Atan2(const Range& y, const Range& x) {
  if (!y.has_numbers() || !x.has_numbers()) return Range::OnlyNan();
  const bool crosses_the_cut = y.HasBothSigns() && std::signbit(x.low);
  const bool holds_the_origin =
      y.Contains(0) && x.Contains(0) && !(y.is_point() && x.is_point());
  return crosses_the_cut || holds_the_origin
             ? Range::Anything()
             : OverCorners(Opcode::kAtan2, y, x);
}

// The real results of the functions that implementations only approximate.
Range Function(Opcode opcode, const Range& a, const Range& b,
               ElementType type) {
  using enum Opcode;
  switch (opcode) {
    case kCbrt:
    case kErf:
    case kTanh:
    case kAsinh: return Monotonic(opcode, a);
    case kExponential:
    case kExponentialMinusOne:
    case kExp2:
    case kSinh: return Exponential(opcode, a, type);
    case kCosh: return Exponential(opcode, Abs(a), type);
    case kSqrt:
    case kLog2:
    case kLog: return Monotonic(opcode, a, 0);
    // It has a pole at each zero.
    case kRsqrt:
      return a.HasBothSigns() ? Range::Anything() : Monotonic(opcode, a, -0.0);
    case kLogPlusOne: return Monotonic(opcode, a, -1);
    case kAsin:
    case kAcos:
    case kAtanh: return Monotonic(opcode, a, -1, 1);
    case kAcosh: return Monotonic(opcode, a, 1);
    case kSine:
    case kCosine:
    case kTan: return Periodic(opcode, a);
    case kAtan2: return Atan2(a, b);
    default: return Range::Anything();
  }
}

// XLA expands it to 1 / (1 + exp(-x)), in which exp may overflow.
Range Logistic(const Range& a, ElementType type) {
  Range result = Approximately(Exponential(Opcode::kLogistic, a, type), type);
  const Range inner =
      Approximately(Exponential(Opcode::kExponential, Negate(a), type), type);
  if (inner.high > Largest(type) / 4)
    result = Hull(result, {0, 0, inner.may_be_nan});
  // A narrow type rounds after each of the three ops.
  return BitWidth(type) < 32
             ? WithRounding(Widened(result, 3 * UnitRoundoff(type)), type)
             : result;
}

bool IsIrregular(const Range& range, ElementType type) {
  return range.OriginIn<IrregularPower>(type) != nullptr;
}

// XLA may drop pow(x, 1) and log(exp(x)), and regroup a chain across them. So
// this gives `result` the chain of `operand`, if it has one.
template <typename Chain>
void HandOnChain(Opcode opcode, const Range& operand, const Range& other,
                 ElementType type, Range& result) {
  const Chain* chain = operand.OriginIn<Chain>(type);
  if (chain != nullptr &&
      (opcode == Opcode::kExponential || opcode == Opcode::kExp2))
    result.SetOrigin(Exponentiated<Chain>{*chain}, type);
  if (chain != nullptr && opcode == Opcode::kPower && other.is_point() &&
      other.low == 1) {
    // A range has room for one origin, and a negative base needs
    // IrregularPower.
    result = operand.low >= 0 ? Including(operand, result) : Range::Anything();
  }
  const auto* hidden = operand.OriginIn<Exponentiated<Chain>>(type);
  if (hidden != nullptr &&
      (opcode == Opcode::kLog || opcode == Opcode::kLog2)) {
    Range restored = Range::Of(result.middle());
    restored.SetOrigin(hidden->chain, type);
    if (result.is_finite()) result = Including(restored, result);
  }
}

Range AsWritten(Opcode opcode, const Range& a, const Range& b,
                ElementType type) {
  using enum Opcode;
  const Range x = WithFlushing(a, type);
  const Range y = WithFlushing(b, type);
  switch (opcode) {
    case kReal: return a;
    case kImag: return Range::Of(0);
    case kNegate: return Negate(x);
    case kAbs: return Abs(x);
    case kAdd: return Add(a, b, type);
    case kSubtract: return Subtract(a, b, type);
    case kMultiply: return Multiply(a, b, type);
    case kDivide: return Divide(a, b, type);
    case kMaximum: return Maximum(a, b, type);
    case kMinimum: return Minimum(a, b, type);
    case kPower: return Power(x, y, type);
    case kLog2:
    case kLog:
      if (IsIrregular(a, type)) return Range::Anything();
      break;
    default: break;
  }
  if (!x.has_numbers()) return Range::OnlyNan();
  switch (opcode) {
    case kSign:
    case kFloor:
    case kCeil:
    case kRoundNearestAfz:
    case kRoundNearestEven:
      return WithEitherZero(WithRounding(Monotonic(opcode, x), type));
    case kLogistic: return Logistic(x, type);
    case kRemainder: return WithEitherZero(WithRounding(Remainder(x, y), type));
    default: return Approximately(Function(opcode, x, y, type), type);
  }
}

}  // namespace

double FunctionTolerance(ElementType type) {
  // In units in the last place, of which one is at most two roundoffs. Narrow
  // types are computed in f32, so they need fewer.
  const double ulps = BitWidth(type) >= 32 ? 16 : BitWidth(type) == 16 ? 3 : 1;
  return 2 * ulps * UnitRoundoff(type);
}

Range ApplyToRanges(Opcode opcode, const Range& a, const Range& b,
                    ElementType type) {
  using enum Opcode;
  Range result = AsWritten(opcode, a, b, type);
  // A logarithm may get to see a power through an op that leaves it as it is,
  // and log(sqrt(a)) may become log(a) / 2.
  const auto may_vanish = [&](const Range& power, const Range& other) {
    return IsIrregular(power, type) &&
           (opcode == kSqrt || opcode == kRsqrt || opcode == kNegate ||
            (InfoOf(opcode).arity == 2 &&
             (other.is_point() || IsIrregular(other, type)) &&
             Overlap(power, result)));
  };
  // rsqrt(-0) is -inf, whose logarithm is NaN, but -log(-0) / 2 is not.
  const bool is_at_pole = opcode == kRsqrt && result.low == -kInfinity;
  if (is_at_pole || may_vanish(a, b) ||
      (InfoOf(opcode).arity == 2 && may_vanish(b, a)))
    result.SetOrigin(IrregularPower(), type);
  HandOnChain<SumChain>(opcode, a, b, type, result);
  HandOnChain<ProductChain>(opcode, a, b, type, result);
  // These may lack a NaN, a -0 or a sign, so even a negation rounds.
  return IsStorageType(type) ? WithRounding(result, type) : result;
}

Range WithTolerance(const Range& range, const ResultAccuracy& accuracy,
                    ElementType type) {
  const double in_ulps = 2 * accuracy.ulps * UnitRoundoff(type);
  return WithRoundingOfResult(
      Widened(range, accuracy.relative + in_ulps,
              accuracy.absolute + in_ulps * SmallestNormal(type)),
      type);
}

}  // namespace hlofuzz
