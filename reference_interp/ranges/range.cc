#include "reference_interp/ranges/range.h"

#include <algorithm>
#include <array>

#include "ir/literal/float_format.h"

namespace hlofuzz {
namespace {

struct Limits {
  double unit_roundoff;
  double smallest_normal;
  double largest;
  bool has_negative_zero;
  bool has_nan;
};

const Limits& LimitsOf(ElementType type) {
  static const auto kLimits = [] {
    std::array<Limits, static_cast<size_t>(ElementType::kToken)> limits = {};
    for (const ElementTypeInfo& info : TypesWithValues()) {
      if (!IsFloat(info.type)) continue;
      const FloatFormat format = FormatOf(info.type);
      limits[static_cast<size_t>(info.type)] = {
          std::ldexp(0.5, -format.mantissa_bits), format.SmallestNormal(),
          format.Largest(), format.has_negative_zero, format.has_nan};
    }
    return limits;
  }();
  return kLimits[static_cast<size_t>(type)];
}

bool IsBelow(double a, double b) {
  return a < b || (a == b && std::signbit(a) && !std::signbit(b));
}

double Round(double value, ElementType type) {
  if (type == ElementType::kF64) return value;
  return type == ElementType::kF32 ? static_cast<float>(value)
                                   : FormatOf(type).Round(value);
}

void IncludeRounding(Range& range, ElementType type) {
  const double low = Round(range.low, type);
  const double high = Round(range.high, type);
  // A type without infinities overflows to NaN.
  range.may_be_nan |= std::isnan(low) || std::isnan(high);
  range.low = std::min(range.low, std::isnan(low) ? range.low : low);
  range.high = std::max(range.high, std::isnan(high) ? range.high : high);
}

// The values of a type, numbered in order. Both zeros are number 0.
int64_t Ordinal(double value, const FloatFormat& format) {
  const auto magnitude = static_cast<int64_t>(format.Encode(std::abs(value)));
  return value < 0 ? -magnitude : magnitude;
}

// The first value of the type that is not below `value`. It may be infinite.
double Ceiling(double value, ElementType type) {
  const FloatFormat format = FormatOf(type);
  if (!format.has_infinity && std::abs(value) > Largest(type)) {
    return value < 0 ? -Largest(type) : kInfinity;
  }
  const double nearest = format.Round(value);
  if (nearest >= value) return nearest;
  const int64_t next = Ordinal(nearest, format) + 1;
  return std::copysign(format.Decode(std::abs(next)), value);
}

// A scale has no zero and no sign, and no rule says which way its ties go.
Range WithRoundingToScale(Range range) {
  constexpr ElementType kScale = ElementType::kF8E8M0FNU;
  if (!(range.low >= SmallestNormal(kScale))) return Range::Anything();
  range.low = std::min(range.low, Round(std::nextafter(range.low, 0), kScale));
  IncludeRounding(range, ElementType::kF32);
  IncludeRounding(range, kScale);
  return range;
}

Range RepresentableAsScale(Range range) {
  const FloatFormat format = FormatOf(ElementType::kF8E8M0FNU);
  const auto power_below = [](double value) {
    return value > 0 ? std::ldexp(1.0, std::ilogb(value)) : 0;
  };
  const double low = std::max(range.low, format.Decode(0));
  range.low = power_below(low) == low ? low : 2 * power_below(low);
  range.high = power_below(std::min(range.high, format.Largest()));
  return range;
}

}  // namespace

double UnitRoundoff(ElementType type) { return LimitsOf(type).unit_roundoff; }
double SmallestNormal(ElementType type) {
  return LimitsOf(type).smallest_normal;
}
double Largest(ElementType type) { return LimitsOf(type).largest; }

bool Flushes(ElementType type) {
  return type == ElementType::kF32 || type == ElementType::kBF16 ||
         type == ElementType::kF64 || type == ElementType::kF8E8M0FNU;
}

ElementType ComputedIn(ElementType type) {
  if (BitWidth(type) > 8) return type;
  return type == ElementType::kF8E8M0FNU ? ElementType::kF32
                                         : ElementType::kF16;
}

Range Hull(const Range& a, const Range& b) {
  // A choice between two of the same may be dropped, and then the chain goes
  // on.
  if (a.low == b.low && a.high == b.high && a.low != 0 && a.high != 0 &&
      a.may_be_nan == b.may_be_nan)
    return a;
  return {IsBelow(a.low, b.low) ? a.low : b.low,
          IsBelow(a.high, b.high) ? b.high : a.high,
          a.may_be_nan || b.may_be_nan};
}

Range Including(Range range, const Range& other) {
  Range hull = Hull(range, other);
  auto* chain = std::get_if<SumChain>(&range.origin);
  if (chain != nullptr && !range.Covers(other)) {
    chain->quantum = 0;
    if (std::isfinite(hull.magnitude()))
      chain->magnitude = std::max(chain->magnitude, hull.magnitude());
  }
  auto* product = std::get_if<ProductChain>(&range.origin);
  if (product != nullptr && !range.Covers(other)) product->exact = false;
  hull.origin = range.origin;
  hull.origin_type = range.origin_type;
  return hull;
}

bool Overlap(const Range& a, const Range& b) {
  return (a.may_be_nan && b.may_be_nan) ||
         std::max(a.low, b.low) <= std::min(a.high, b.high);
}

Range Widened(Range range, double relative, double absolute) {
  if (!range.has_numbers()) return range;
  const auto lowered = [&](double end) {
    const double step = (end == 0 ? 0 : std::abs(end) * relative) + absolute;
    return std::isinf(end) || step == 0
               ? end
               : std::nextafter(end - step, -kInfinity);
  };
  range.low = lowered(range.low);
  range.high = -lowered(-range.high);
  return range;
}

Range WithFlushing(Range range, ElementType type) {
  if (!Flushes(type)) {
    if (range.high == 0 && !LimitsOf(type).has_negative_zero) range.high = 0.0;
    return range;
  }
  if (range.low > 0 && range.low < SmallestNormal(type)) range.low = -0.0;
  if (range.high < 0 && range.high > -SmallestNormal(type)) range.high = 0.0;
  return range;
}

Range WithRounding(Range range, ElementType type) {
  // No rule says what becomes of a NaN in a type that has none.
  if (range.may_be_nan && !LimitsOf(type).has_nan) return Range::Anything();
  if (!range.has_numbers()) return range;
  if (type == ElementType::kF8E8M0FNU) return WithRoundingToScale(range);
  range = WithFlushing(range, type);
  if (BitWidth(type) < 32) IncludeRounding(range, ElementType::kF32);
  IncludeRounding(range, type);
  return range;
}

Range WithRoundingOfResult(const Range& range, ElementType type) {
  return WithRounding(
      BitWidth(type) <= 8 ? WithRounding(range, ComputedIn(type)) : range,
      type);
}

Range WithEitherZero(Range range) {
  if (range.low == 0) range.low = -0.0;
  if (range.high == 0) range.high = 0.0;
  return range;
}

Range Representable(Range range, ElementType type) {
  if (!range.has_numbers()) return range;
  if (type == ElementType::kF8E8M0FNU) return RepresentableAsScale(range);
  range.low = Ceiling(range.low, type);
  range.high = -Ceiling(-range.high, type);
  if (!LimitsOf(type).has_negative_zero) {
    range.low += 0.0;
    range.high += 0.0;
  }
  return range;
}

std::optional<double> OnlyValue(const Range& range, ElementType type) {
  const Range values = Representable(range, type);
  if (!values.is_point() || values.HasBothSigns()) return std::nullopt;
  return values.low;
}

double UlpsBetween(double a, double b, ElementType type) {
  const FloatFormat format = FormatOf(type);
  return static_cast<double>(std::abs(
      static_cast<long double>(Ordinal(a, format)) - Ordinal(b, format)));
}

}  // namespace hlofuzz
