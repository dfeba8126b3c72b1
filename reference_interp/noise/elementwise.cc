#include <algorithm>
#include <cmath>

#include "reference_interp/exact/exact_domain.h"
#include "reference_interp/exact/scalar_ops.h"
#include "reference_interp/noise/arithmetic.h"
#include "reference_interp/noise/arrays.h"
#include "reference_interp/noise/noise_ops.h"

namespace hlofuzz::noise {
namespace {

constexpr double kNanosecondsOfArithmetic = 5;
constexpr double kNanosecondsOfAFunction = 80;

// XLA's approximations err by up to this many roundings of f32 or f64.
constexpr double kRoundingsOfAFunction = 8;
// An approximation errs to the same side over whole stretches of its argument.
// This is the share of its error that all elements have in common.
constexpr double kSharedError = 0.25;
// Beyond this, implementations reduce an angle in different ways.
constexpr double kLargestAngle = 1e6;

// The lanes that take the other way, where XLA has two ways to compute an op.
constexpr Lanes::Bits kIsOdd = {0, 1, 0, 1, 0, 1, 0, 1};

// XLA folds the constants of (x * c) * d into one, whose rounding then moves
// every element the same way.
bool MayFoldConstants(const NoiseCall& call) {
  for (int i = 0; i < 2; ++i) {
    const Instruction& other = *call.op.operand(1 - i);
    if (IsLiteral(call.operands[i]) &&
        (other.Is(Opcode::kMultiply) || other.Is(Opcode::kDivide)))
      return true;
  }
  return false;
}

Value Products(const NoiseCall& call, const LaneReader& a, const LaneReader& b,
               const Rounding& round) {
  const Lanes shared =
      Lanes::Of(1) + call.draws().ForKey(0) * (round.unit() / 2);
  const bool may_fold = MayFoldConstants(call);
  return MakeLanes(
      call.shape(), kNanosecondsOfArithmetic, [&](int64_t i) HLO_INLINE {
        const Lanes product = a[i] * b[i];
        return round(may_fold && !product.is_exact() ? product * shared
                                                     : product);
      });
}

// Half of the lanes multiply by the rounded reciprocal, as XLA does where the
// divisor is a constant or is shared. The sign of a zero is not followed.
HLO_INLINE inline Lanes Quotient(const Lanes& a, const Lanes& b,
                                 const Rounding& round) {
  if (b.centre() == 0) return Lanes::Unknown();
  const Lanes by_reciprocal = a * round(Lanes::Of(1) / b);
  return round({kIsOdd != 0 ? by_reciprocal.all : (a / b).all});
}

// XLA expands logistic(x) to 1 / (1 + exp(-x)). If the exp overflows, that is
// 0, or NaN in a type without infinities. In f16 it does so from x = -11.1 on.
Lanes WithOverflowOfLogistic(const Lanes& result, const FloatFormat& format) {
  if (!(result.centre() * format.Largest() < 2)) return result;
  return format.has_infinity
             ? Lanes{kIsOdd != 0 ? Lanes::Of(0).all : result.all}
             : Lanes::Unknown();
}

// The value that `x` must not pass, if the function has one. A function that
// has two is symmetric.
std::optional<double> EdgeOf(Opcode opcode, double x) {
  using enum Opcode;
  switch (opcode) {
    case kSqrt:
    case kRsqrt:
    case kLog:
    case kLog2:
    case kPower: return 0;
    case kLogPlusOne: return -1;
    case kAcosh: return 1;
    case kAsin:
    case kAcos:
    case kAtanh: return std::copysign(1.0, x);
    default: return std::nullopt;
  }
}

// What the relative error of a function may be, in roundings of its type.
double RoundingsOf(Opcode opcode, double x, double result, bool is_narrow) {
  using enum Opcode;
  // A narrow type's functions are computed in f32, but some in several steps.
  const double own = is_narrow ? 1 : kRoundingsOfAFunction;
  switch (opcode) {
    case kSqrt: return 1;
    case kRsqrt: return std::min(own, 2.0);
    // XLA rewrites these in ways that round the exponent.
    case kExponential:
    case kExp2:
    case kExponentialMinusOne:
    case kSinh:
    case kCosh:
    case kPower:
      return own + (result == 0 ? 0 : std::abs(std::log(std::abs(result))) / 2);
    case kLogistic: return own + (x < 0 && result != 0 ? -x / 2 : 0);
    case kSine:
    case kCosine:
    case kTan: return std::abs(x) > kLargestAngle ? NAN : own;
    default: return own;
  }
}

}  // namespace

absl::StatusOr<Value> Arithmetic(const NoiseCall& call) {
  const LaneReader a(call.operands[0]);
  const LaneReader b(call.operands[call.operands.size() > 1 ? 1 : 0]);
  const LaneReader c(call.operands.back());
  const Draws& draws = call.draws();
  const Rounding round(call.shape().type(), draws);
  const auto each = [&](const auto& make) {
    return MakeLanes(call.shape(), kNanosecondsOfArithmetic, make);
  };
  using enum Opcode;
  switch (call.op.opcode()) {
    case kNegate: return each([&](int64_t i) HLO_INLINE { return -a[i]; });
    case kAbs: return each([&](int64_t i) HLO_INLINE { return Abs(a[i]); });
    case kAdd:
      return each([&](int64_t i) HLO_INLINE { return Sum(a[i], b[i], round); });
    case kSubtract:
      return each([&](int64_t i)
                      HLO_INLINE { return Sum(a[i], -b[i], round); });
    case kMultiply: return Products(call, a, b, round);
    case kDivide:
      return each([&](int64_t i)
                      HLO_INLINE { return Quotient(a[i], b[i], round); });
    case kFma:
      return each([&](int64_t i) HLO_INLINE {
        return Sum(round(a[i] * b[i]), c[i], round);
      });
    case kMaximum:
      return each([&](int64_t i)
                      HLO_INLINE { return Larger(a[i], b[i], draws); });
    case kMinimum:
      return each([&](int64_t i)
                      HLO_INLINE { return Smaller(a[i], b[i], draws); });
    default:
      return each([&](int64_t i) HLO_INLINE {
        return Smaller(Larger(a[i], b[i], draws), c[i], draws);
      });
  }
}

absl::StatusOr<Value> Function(const NoiseCall& call) {
  const Opcode opcode = call.op.opcode();
  const ElementType type = call.shape().type();
  if (opcode == Opcode::kReal) return call.operands[0];
  ScalarOp<double>* const function = FindScalarOp<double>(opcode);
  const LaneReader a(call.operands.front());
  const LaneReader b(call.operands.back());
  const Rounding round(type, call.draws());
  const Lanes shared =
      call.draws().ForKey(static_cast<uint64_t>(opcode)) * kSharedError;
  const bool is_narrow = BitWidth(type) < 32;
  const FloatFormat format = FormatOf(type);
  return MakeLanes(
      call.shape(), kNanosecondsOfAFunction, [&](int64_t i) HLO_INLINE {
        const Lanes x = a[i];
        const Lanes y = b[i];
        Lanes result = {};
        for (int lane = 0; lane < kLanes; ++lane)
          result.all[lane] = function({x.all[lane], y.all[lane], type});
        if (opcode == Opcode::kLogistic)
          result = WithOverflowOfLogistic(result, format);
        const std::optional<double> edge = EdgeOf(opcode, x.centre());
        if (edge.has_value() &&
            std::abs(x.centre() - *edge) < ReachOf(x, round.unit()))
          call.domain.NoteNearEdge(call.op, i);
        // The sign of a pole is that of a zero, which is not followed.
        if (std::isinf(result.centre()))
          return x.centre() == 0 && result.centre() > 0 ? Lanes::Unknown()
                                                        : result;
        const double error =
            round.unit() *
            RoundingsOf(opcode, x.centre(), result.centre(), is_narrow);
        return round(result *
                     (Lanes::Of(1) +
                      (call.draws().ForValue(x.centre()) + shared) * error));
      });
}

absl::StatusOr<Value> ReducePrecision(const NoiseCall& call) {
  if (IsLiteral(call.operands[0]))
    return ExactDomain().Compute(call.op, call.operands);
  const FloatFormat own = FormatOf(call.shape().type());
  const FloatFormat reduced = {
      static_cast<int>(std::min<int64_t>(own.exponent_bits,
                                         call.op.Get(attr::kExponentBits))),
      static_cast<int>(std::min<int64_t>(own.mantissa_bits,
                                         call.op.Get(attr::kMantissaBits)))};
  if (reduced.exponent_bits < 2 || reduced.mantissa_bits < 1)
    return ByRanges(call);
  const Rounding round(reduced, call.draws());
  const LaneReader x(call.operands[0]);
  return MakeLanes(call.shape(), kNanosecondsOfArithmetic,
                   [&](int64_t i) HLO_INLINE { return round(x[i]); });
}

absl::StatusOr<Value> MakeComplex(const NoiseCall& call) {
  Value result = Value::Uninitialized(call.shape(), 2 * sizeof(Lanes));
  for (int part = 0; part < 2; ++part) {
    const LaneReader x(call.operands[part]);
    for (int64_t i = 0; i < result.size(); ++i)
      SetLanes(result, 2 * i + part, x[i]);
  }
  return result;
}

absl::StatusOr<Value> PartOfComplex(const NoiseCall& call) {
  const LaneReader x(call.operands[0]);
  const int part = call.op.Is(Opcode::kImag) ? 1 : 0;
  return MakeLanes(call.shape(), kNanosecondsOfArithmetic,
                   [&](int64_t i) HLO_INLINE { return x[2 * i + part]; });
}

}  // namespace hlofuzz::noise
