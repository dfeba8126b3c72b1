#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "reference_interp/exact/exact_ops.h"

namespace hlofuzz::exact {
namespace {

// A double that rounds to `to` as the integer itself would. Rounding a 64-bit
// integer to a double first could make a tie of what was none, so the bits that
// do not fit are folded into the last one that does.
double IntegerToDouble(int64_t value, ElementType from, ElementType to) {
  const bool negative = IsSigned(from) && value < 0;
  uint64_t magnitude = negative ? -static_cast<uint64_t>(value) : value;
  const int excess = static_cast<int>(std::bit_width(magnitude)) - 53;
  if (excess > 0 && RealType(to) != ElementType::kF64) {
    const uint64_t last_bit = uint64_t{1} << excess;
    if (magnitude % last_bit != 0) {
      magnitude = (magnitude - magnitude % last_bit) | last_bit;
    }
  }
  return negative ? -static_cast<double>(magnitude)
                  : static_cast<double>(magnitude);
}

// Truncates and saturates. NaN gives 0.
int64_t DoubleToInteger(double value, ElementType to) {
  if (std::isnan(value)) return 0;
  const int value_bits = BitWidth(to) - (IsSigned(to) ? 1 : 0);
  if (value >= std::ldexp(1.0, value_bits)) return HighestInteger(to);
  if (value <= static_cast<double>(LowestInteger(to))) return LowestInteger(to);
  return value < 0 ? static_cast<int64_t>(value)
                   : static_cast<int64_t>(static_cast<uint64_t>(value));
}

// Rounds to nearest even, on the bit pattern, so that a carry reaches the
// exponent.
uint64_t DropMantissaBits(uint64_t magnitude, int64_t count) {
  if (count <= 0) return magnitude;
  const uint64_t last_bit = uint64_t{1} << count;
  const uint64_t odd = (magnitude >> count) & 1;
  return (magnitude + last_bit / 2 - 1 + odd) & ~(last_bit - 1);
}

// The values of `type` on either side of a finite number, the one that is
// nearer to zero first.
std::pair<double, double> Neighbours(double value, ElementType type) {
  if (IsInteger(type))
    return {std::trunc(value), std::trunc(value) + std::copysign(1.0, value)};
  const FloatFormat format = FormatOf(type);
  const double step = std::ldexp(
      1.0, std::ilogb(std::max(std::abs(value), format.SmallestNormal())) -
               format.mantissa_bits);
  const double inner = std::trunc(value / step) * step;
  return {inner, inner + std::copysign(step, value)};
}

}  // namespace

Literal ConvertTo(const Shape& shape, const Literal& array) {
  const ElementType from = array.type();
  const ElementType to = shape.type();
  if (from == to) return array;
  Literal result(shape);
  for (int64_t i = 0; i < result.size(); ++i) {
    if (IsKind(from, kBitKinds) && IsKind(to, kBitKinds)) {
      result.Set(i, array.Get<int64_t>(i));
    } else if (IsKind(from, kBitKinds)) {
      result.Set(i, Complex(IntegerToDouble(array.Get<int64_t>(i), from, to)));
    } else if (to == ElementType::kPred) {
      result.Set<int64_t>(i, array.Get<Complex>(i) != 0.0);
    } else if (IsInteger(to)) {
      result.Set(i, DoubleToInteger(array.Get<Complex>(i).real(), to));
    } else {
      result.Set(i, array.Get<Complex>(i));
    }
  }
  return result;
}

absl::StatusOr<Literal> Convert(const Instruction& op, LiteralSpan operands) {
  return ConvertTo(op.shape(), operands[0]);
}

// A value goes to its outer neighbour if the random number, as a fraction of 1,
// is less than the share of the way that the value has come.
absl::StatusOr<Literal> StochasticConvert(const Instruction& op,
                                          LiteralSpan operands) {
  Literal rounded(op.shape().WithType(ElementType::kF64));
  for (int64_t i = 0; i < rounded.size(); ++i) {
    double value = operands[0].Get<double>(i);
    const auto [inner, outer] = std::isfinite(value)
                                    ? Neighbours(value, op.shape().type())
                                    : std::pair(value, value);
    if (std::isfinite(outer) && inner != value) {
      const auto threshold = static_cast<uint64_t>(std::ldexp(
          (value - inner) / (outer - inner), BitWidth(operands[1].type())));
      const auto random = static_cast<uint64_t>(operands[1].Get<int64_t>(i));
      value = random < threshold ? outer : inner;
    }
    rounded.Set(i, value);
  }
  return ConvertTo(op.shape(), rounded);
}

absl::StatusOr<Literal> ReducePrecision(const Instruction& op,
                                        LiteralSpan operands) {
  const ElementType type = op.shape().type();
  const FloatFormat format = FormatOf(type);
  const int64_t exponent_bits = op.Get(attr::kExponentBits);
  Literal result(operands[0].Clone());
  for (int64_t i = 0; i < result.size(); ++i) {
    const double value = result.Get<double>(i);
    // With no mantissa, there is no pattern for NaN.
    if (std::isnan(value) && op.Get(attr::kMantissaBits) == 0)
      result.Set(i, HUGE_VAL);
    if (!std::isfinite(value)) continue;
    const uint64_t bits =
        DropMantissaBits(LoadBits(type, result.cell(i)) & ~format.sign_bit(),
                         format.mantissa_bits - op.Get(attr::kMantissaBits));
    double magnitude =
        bits < format.sign_bit() ? format.Decode(bits) : HUGE_VAL;
    if (exponent_bits < format.exponent_bits) {
      // The narrower range has no subnormals.
      const int bias = (1 << (exponent_bits - 1)) - 1;
      if (magnitude >= std::ldexp(1.0, bias + 1)) magnitude = HUGE_VAL;
      if (magnitude < std::ldexp(1.0, 1 - bias)) magnitude = 0;
    }
    result.Set(i, std::copysign(magnitude, value));
  }
  return result;
}

}  // namespace hlofuzz::exact
