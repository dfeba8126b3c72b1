#include "fuzz/generator/values.h"

#include <cmath>
#include <limits>

#include "ir/literal/float_format.h"

namespace hlofuzz {
namespace {

int64_t OrdinaryInteger(Choices& data, ElementType type, bool wide) {
  if (type == ElementType::kPred) return data.Below(2);
  if (!wide || data.Percent(50))
    return data.Between(IsSigned(type) ? -8 : 0, 12);
  const uint64_t power = uint64_t{1} << data.Below(BitWidth(type));
  const uint64_t magnitude =
      data.Percent(50) ? power + data.Between(-1, 1) : data.Bits() % power;
  return static_cast<int64_t>(data.Percent(30) ? -magnitude : magnitude);
}

double SpecialFloat(Choices& data, ElementType type) {
  const FloatFormat format = FormatOf(type);
  constexpr double kNan = std::numeric_limits<double>::quiet_NaN();
  const double magnitude =
      data.OneOf({0.0, HUGE_VAL, kNan, kNan, format.Largest(),
                  format.SmallestNormal(), format.SmallestSubnormal()});
  return data.Percent(50) ? -magnitude : magnitude;
}

// Where conversions go wrong.
double FloatAtAnEdge(Choices& data) {
  // The precisions of the float types, and the widths of the integer ones.
  const int bits = data.OneOf({1, 3, 4, 7, 8, 11, 15, 16, 24, 31, 32, 63});
  const double tie =
      1 + std::ldexp(static_cast<double>(2 * data.Below(2) + 1), -bits);
  const double edge =
      data.Percent(70) ? std::ldexp(tie, static_cast<int>(data.Between(-3, 3)))
                       : std::ldexp(1, bits);
  const double beside =
      edge * (1 + std::ldexp(static_cast<double>(data.Between(-1, 1)),
                             -data.OneOf({10, 14, 23, 40})));
  return data.Percent(30) ? -beside : beside;
}

double OrdinaryFloat(Choices& data, ValueKinds kinds) {
  if (!kinds.inexact) return static_cast<double>(data.Between(-16, 16)) / 4;
  return kinds.wide && data.Percent(40) ? FloatAtAnEdge(data)
                                        : 8 * data.Fraction() - 4;
}

}  // namespace

int64_t SpecialInteger(Choices& data, ElementType type) {
  return data.OneOf<int64_t>({LowestInteger(type), HighestInteger(type), -1,
                              BitWidth(type),
                              static_cast<int64_t>(data.Bits())});
}

Literal RandomValues(Choices data, const Shape& shape, ValueKinds kinds) {
  const ElementType type = shape.type();
  Literal values(shape);
  // A few are enough for a large array, and more would drown all that is made
  // from it.
  const int64_t one_in =
      values.size() > 48 ? values.size() / data.OneOf({2, 8}) : 7;
  const auto special = [&] {
    return kinds.special && type != ElementType::kPred &&
           data.Below(one_in) == 0;
  };
  const auto part = [&] {
    if (special()) return SpecialFloat(data, type);
    return FormatOf(type).is_scale
               ? std::ldexp(1, static_cast<int>(data.Between(-4, 4)))
               : OrdinaryFloat(data, kinds);
  };
  for (int64_t i = 0; i < values.size(); ++i) {
    if (IsKind(type, kBitKinds)) {
      values.Set(i, special() ? SpecialInteger(data, type)
                              : OrdinaryInteger(data, type, kinds.wide));
    } else {
      values.Set(i, Complex{part(), IsComplex(type) ? part() : 0});
    }
  }
  return values;
}

}  // namespace hlofuzz
