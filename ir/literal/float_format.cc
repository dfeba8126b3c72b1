#include "ir/literal/float_format.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "base/status.h"

namespace hlofuzz {
namespace {

uint64_t TopExponent(const FloatFormat& format) {
  return format.sign_bit() - (uint64_t{1} << format.mantissa_bits);
}

// The first bit pattern that is not finite.
uint64_t Overflow(const FloatFormat& format) {
  if (format.has_infinity) return TopExponent(format);
  const bool all_ones_is_nan = format.has_nan && format.has_negative_zero;
  return format.sign_bit() - (all_ones_is_nan ? 1 : 0);
}

uint64_t EncodeScale(const FloatFormat& format, double value) {
  if (!(value > 0) || std::isinf(value)) return Overflow(format);
  int exponent = 0;
  if (std::frexp(value, &exponent) < 0.75) --exponent;
  return std::min<uint64_t>(std::max(exponent + format.bias(), 0),
                            Overflow(format));
}

// The pattern of a number's magnitude, which may be past the last finite one.
uint64_t EncodeMagnitude(const FloatFormat& format, double magnitude) {
  if (std::isinf(magnitude)) return Overflow(format);
  const int exponent = std::max(
      static_cast<int>(std::bit_cast<uint64_t>(magnitude) >> 52) - 1023,
      1 - format.bias());
  // A significand that rounds up to the next power of two carries into the
  // exponent by itself.
  const auto significand = static_cast<uint64_t>(
      std::nearbyint(std::ldexp(magnitude, format.mantissa_bits - exponent)));
  return (static_cast<uint64_t>(exponent + format.bias() - 1)
          << format.mantissa_bits) +
         significand;
}

constexpr FloatFormat WithUnsignedZero(int exponent_bits, int mantissa_bits,
                                       int extra_bias) {
  return {.exponent_bits = exponent_bits,
          .mantissa_bits = mantissa_bits,
          .has_infinity = false,
          .has_negative_zero = false,
          .extra_bias = extra_bias};
}

constexpr FloatFormat AllFinite(int exponent_bits, int mantissa_bits) {
  return {.exponent_bits = exponent_bits,
          .mantissa_bits = mantissa_bits,
          .has_infinity = false,
          .has_nan = false};
}

}  // namespace

double FloatFormat::Largest() const { return Decode(Overflow(*this) - 1); }

double FloatFormat::SmallestNormal() const {
  return Decode(uint64_t{1} << mantissa_bits);
}

double FloatFormat::SmallestSubnormal() const { return Decode(1); }

double FloatFormat::Decode(uint64_t bits) const {
  const uint64_t magnitude = bits & (sign_bit() - 1);
  double value = std::numeric_limits<double>::quiet_NaN();
  if (!has_negative_zero && bits == sign_bit()) return -value;
  if (is_scale && magnitude < Overflow(*this)) {
    value = std::ldexp(1.0, static_cast<int>(magnitude) - bias());
  } else if (magnitude < Overflow(*this)) {
    // Subnormals share the scale of the lowest normal exponent.
    const int exponent =
        std::max(static_cast<int>(magnitude >> mantissa_bits), 1);
    const uint64_t significand =
        magnitude - (static_cast<uint64_t>(exponent - 1) << mantissa_bits);
    value = std::ldexp(static_cast<double>(significand),
                       exponent - bias() - mantissa_bits);
  } else if (has_infinity && magnitude == Overflow(*this)) {
    value = std::numeric_limits<double>::infinity();
  }
  return std::copysign(value, (bits & sign_bit()) != 0 ? -1.0 : 1.0);
}

uint64_t FloatFormat::Encode(double value) const {
  if (is_scale) return EncodeScale(*this, value);
  const uint64_t sign = std::signbit(value) ? sign_bit() : 0;
  if (std::isnan(value)) {
    if (!has_nan || !has_negative_zero) return sign_bit();
    return sign | Overflow(*this) | uint64_t{1} << (mantissa_bits - 1);
  }
  const uint64_t magnitude = std::min(EncodeMagnitude(*this, std::abs(value)),
                                      Overflow(*this) - (has_nan ? 0 : 1));
  return magnitude == 0 && !has_negative_zero ? 0 : sign | magnitude;
}

FloatFormat FormatOf(ElementType type) {
  using enum ElementType;
  switch (RealType(type)) {
    case kF4E2M1FN: return AllFinite(2, 1);
    case kF6E2M3FN: return AllFinite(2, 3);
    case kF6E3M2FN: return AllFinite(3, 2);
    case kF8E3M4: return {3, 4};
    case kF8E4M3: return {4, 3};
    case kF8E4M3FN: return {4, 3, false};
    case kF8E4M3FNUZ: return WithUnsignedZero(4, 3, /*extra_bias=*/1);
    case kF8E4M3B11FNUZ: return WithUnsignedZero(4, 3, /*extra_bias=*/4);
    case kF8E5M2: return {5, 2};
    case kF8E5M2FNUZ: return WithUnsignedZero(5, 2, /*extra_bias=*/1);
    case kF8E8M0FNU:
      return {.exponent_bits = 8,
              .mantissa_bits = 0,
              .has_infinity = false,
              .is_scale = true};
    case kF16: return {5, 10};
    case kBF16: return {8, 7};
    case kF32: return {8, 23};
    default: HLO_CHECK(RealType(type) == kF64); return {11, 52};
  }
}

}  // namespace hlofuzz
