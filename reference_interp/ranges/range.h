#ifndef HLOFUZZ_REFERENCE_INTERP_RANGES_RANGE_H_
#define HLOFUZZ_REFERENCE_INTERP_RANGES_RANGE_H_

#include <cmath>
#include <cstdint>
#include <limits>
#include <optional>
#include <variant>

#include "ir/shape/element_type.h"

namespace hlofuzz {

inline constexpr double kInfinity = std::numeric_limits<double>::infinity();

// A compiler may regroup a chain of additions or of multiplications. So the
// result of one remembers enough of its chain to bound every grouping.
struct SumChain {
  double terms;
  // The sum of the terms' finite magnitudes.
  double magnitude;
  // A power of two that divides every term, or 0 if some term is not exact.
  double quantum;
  // How far the range has been widened for regrouping already.
  double slack;
  // The magnitude and the factors of a term that is an exact product. If the
  // other terms cancel, they may be folded away, and its chain then goes on.
  float product = 0;
  float factors = 0;
  // If that product has a sum as a factor: base-2 logarithms of that sum's
  // magnitude times its terms, and of the other factors together.
  float inner_magnitude = -std::numeric_limits<float>::infinity();
  float inner_scale = 0;
};

// A sum that is a factor of a product. If the other factors cancel, they may be
// folded away, and its chain then goes on. All but `terms` are base-2
// logarithms.
struct ScaledSum {
  float terms = 0;
  float magnitude = 0;
  float quantum = 0;
  // Of the other factors together.
  float scale = 0;
};

struct ProductChain {
  float factors;
  float divisions;
  // Base-2 logarithms of the largest and smallest product of some factors.
  float growth;
  float shrinkage;
  // The roundings that the range has been widened for already.
  float roundings;
  bool exact;
  ScaledSum sum = {};
};

// A power of which a logarithm may not be taken as written: XLA turns
// log(pow(x, y)) into y * log(abs(x)).
struct IrregularPower {};

// The exponential of the end of a chain, which goes on after a logarithm.
template <typename Chain>
struct Exponentiated {
  Chain chain;
};

// The values that a float may have. It always holds the value that real
// arithmetic would give, which is what a compiler gets by keeping more bits or
// by using an identity.
//
// The ends are in the total order, so [-0, +0] is a zero of either sign.
struct Range {
  static Range Of(double value) {
    return std::isnan(value) ? OnlyNan() : Range{value, value};
  }
  static Range OnlyNan() { return {kInfinity, -kInfinity, true}; }
  static Range Anything() { return {-kInfinity, kInfinity, true}; }

  bool has_numbers() const { return low <= high; }
  // One number, though a zero's sign may be open.
  bool is_point() const { return low == high && !may_be_nan; }
  bool is_finite() const {
    return !may_be_nan && std::isfinite(low) && std::isfinite(high);
  }
  bool Contains(double value) const {
    return std::isnan(value) ? may_be_nan : low <= value && value <= high;
  }
  bool Covers(const Range& other) const {
    return low <= other.low && other.high <= high &&
           (may_be_nan || !other.may_be_nan);
  }
  bool HasBothSigns() const { return std::signbit(low) && !std::signbit(high); }
  double middle() const { return low / 2 + high / 2; }
  double magnitude() const { return std::max(std::abs(low), std::abs(high)); }

  // The origin, if it is a T that an op in `type` may be joined with.
  template <typename T>
  const T* OriginIn(ElementType type) const {
    return origin_type == type ? std::get_if<T>(&origin) : nullptr;
  }
  template <typename T>
  void SetOrigin(const T& new_origin, ElementType type) {
    origin = new_origin;
    origin_type = type;
  }

  double low = 0;
  double high = 0;
  bool may_be_nan = false;
  // An origin outlasts conversions, since a compiler may drop a round trip.
  ElementType origin_type = {};
  std::variant<std::monostate, SumChain, ProductChain, IrregularPower,
               Exponentiated<SumChain>, Exponentiated<ProductChain>>
      origin = {};
};

// In all of these, `type` is a float type.

// Half the distance from 1 to the next float.
double UnitRoundoff(ElementType type);
double SmallestNormal(ElementType type);
double Largest(ElementType type);
// Whether XLA may take the type's subnormals for zeros.
bool Flushes(ElementType type);
// The type in which XLA does the arithmetic of one of 8 bits or less, before it
// rounds again. Any other type is its own.
ElementType ComputedIn(ElementType type);

Range Hull(const Range& a, const Range& b);
// The hull, with the origin of `range`.
Range Including(Range range, const Range& other);
bool Overlap(const Range& a, const Range& b);

// Moves each finite end out by `relative` of itself and by `absolute`.
Range Widened(Range range, double relative, double absolute = 0);

// Adds zero, if a subnormal in the range may be taken for one, or if the range
// holds -0 and the type does not.
Range WithFlushing(Range range, ElementType type);

// Adds what the values round to, at once or by way of f32, and their flushing.
Range WithRounding(Range range, ElementType type);

// Adds the other zero, if an end is one.
Range WithEitherZero(Range range);

// Narrows the range to its first and last value of the type.
Range Representable(Range range, ElementType type);

// The one value of the type in the range, if there is just one, bit for bit.
std::optional<double> OnlyValue(const Range& range, ElementType type);

// How many values of the type lie from `a` to `b`, which must be two of them.
double UlpsBetween(double a, double b, ElementType type);

}  // namespace hlofuzz

#endif  // HLOFUZZ_REFERENCE_INTERP_RANGES_RANGE_H_
