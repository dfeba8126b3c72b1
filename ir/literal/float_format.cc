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
  return format.has_infinity ? TopExponent(format) : format.sign_bit() - 1;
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
  if (magnitude < Overflow(*this)) {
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
  const uint64_t sign = std::signbit(value) ? sign_bit() : 0;
  if (std::isnan(value)) {
    return sign | Overflow(*this) | uint64_t{1} << (mantissa_bits - 1);
  }
  if (std::isinf(value)) return sign | Overflow(*this);
  const double magnitude = std::abs(value);
  const int exponent = std::max(
      static_cast<int>(std::bit_cast<uint64_t>(magnitude) >> 52) - 1023,
      1 - bias());
  // A significand that rounds up to the next power of two carries into the
  // exponent by itself.
  const auto significand = static_cast<uint64_t>(
      std::nearbyint(std::ldexp(magnitude, mantissa_bits - exponent)));
  const uint64_t bits =
      (static_cast<uint64_t>(exponent + bias() - 1) << mantissa_bits) +
      significand;
  return sign | std::min(bits, Overflow(*this));
}

FloatFormat FormatOf(ElementType type) {
  switch (RealType(type)) {
    case ElementType::kF8E4M3FN: return {4, 3, false};
    case ElementType::kF8E5M2: return {5, 2};
    case ElementType::kF16: return {5, 10};
    case ElementType::kBF16: return {8, 7};
    case ElementType::kF32: return {8, 23};
    default: HLO_CHECK(RealType(type) == ElementType::kF64); return {11, 52};
  }
}

}  // namespace hlofuzz
