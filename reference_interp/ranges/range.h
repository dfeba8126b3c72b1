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

// A *chain* is a series of additions, or of multiplications and divisions, each
// of which feeds the next, as in a + b + c. A compiler may regroup a chain. So
// the Range of its result remembers enough about it, in a SumChain or a
// ProductChain, to bound every grouping.
struct SumChain {
  double terms;
  // The sum of the terms' finite magnitudes.
  double magnitude;
  // A power of two that divides every term, or 0 if some term is not exact.
  double quantum;
  // How far the range has been widened for regrouping already.
  double slack;
  // If a term is an exact product: its magnitude and its number of factors. If
  // the other terms cancel, a compiler may fold them away, and the product's
  // own chain then continues, as in (x * a + 1 - 1) * b.
  float product = 0;
  float factors = 0;
  // If that product has a sum as a factor: the base-2 logarithms of that sum's
  // magnitude times its number of terms, and of the product of the other
  // factors.
  float inner_magnitude = -std::numeric_limits<float>::infinity();
  float inner_scale = 0;
};

// A sum that is a factor of a product. If the other factors cancel, a compiler
// may fold them away, and the sum's own chain then continues, as in (x + a) * 2
// * 0.5 + b. All fields but `terms` are base-2 logarithms.
struct ScaledSum {
  float terms = 0;
  float magnitude = 0;
  float quantum = 0;
  // The magnitude of the product of the other factors.
  float scale = 0;
};

struct ProductChain {
  float factors;
  float divisions;
  // The base-2 logarithms of the largest and the smallest product of any subset
  // of the factors.
  float growth;
  float shrinkage;
  // How many roundings the range has been widened for already.
  float roundings;
  bool exact;
  ScaledSum sum = {};
};

// Marks a power whose logarithm may not be computed as written: XLA turns
// log(pow(x, y)) into y * log(abs(x)).
struct IrregularPower {};

// Marks the exponential of a chain's result. XLA may drop log(exp(x)), so the
// chain continues after a logarithm.
template <typename Chain>
struct Exponentiated {
  Chain chain;
};

// The values that a float may have: an interval, and perhaps NaN. It always
// holds the value that real arithmetic would give, which is what a compiler
// gets by keeping more bits or by using an identity.
//
// The ends are in the total order, so [-0, +0] is a zero of either sign.
struct Range {
  static Range Of(double value) {
    return std::isnan(value) ? OnlyNan() : Range{value, value};
  }
  static Range OnlyNan() { return {kInfinity, -kInfinity, true}; }
  static Range Anything() { return {-kInfinity, kInfinity, true}; }

  bool has_numbers() const { return low <= high; }
  // Whether the range is a single number. A zero may still have either sign.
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

  // Returns `origin` if it is a T that was computed in `type`, so that an op in
  // that type may be regrouped with it. Otherwise returns null.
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
  // The *origin* says how the value was computed, as far as a compiler can
  // rewrite that together with later ops, and in which type. It survives
  // conversions, since a compiler may drop a conversion there and back.
  ElementType origin_type = {};
  std::variant<std::monostate, SumChain, ProductChain, IrregularPower,
               Exponentiated<SumChain>, Exponentiated<ProductChain>>
      origin = {};
};

// In all functions below, `type` is a float type.

// Half the distance from 1 to the next float.
double UnitRoundoff(ElementType type);
double SmallestNormal(ElementType type);
double Largest(ElementType type);
// Whether XLA may flush the type's subnormals to zero.
bool Flushes(ElementType type);
// XLA computes a type of 8 bits or less in a wider type, and then rounds again.
// Returns that wider type, or `type` itself if it has more than 8 bits.
ElementType ComputedIn(ElementType type);

// Returns the smallest range that holds both `a` and `b`.
Range Hull(const Range& a, const Range& b);
// Like Hull, but keeps the origin of `range`.
Range Including(Range range, const Range& other);
bool Overlap(const Range& a, const Range& b);

// Moves each finite end outwards by `relative` times its magnitude, plus
// `absolute`.
Range Widened(Range range, double relative, double absolute = 0);

// Widens `range` to hold zero, if a subnormal in it may be flushed, or if it
// holds -0 and the type has only +0.
Range WithFlushing(Range range, ElementType type);

// Widens `range` to hold its values rounded to `type`, directly or by way of
// f32, and flushed.
Range WithRounding(Range range, ElementType type);

// As WithRounding, for the result of an op, which XLA may first round to
// ComputedIn(type). That may overflow to an infinity that `type` lacks.
Range WithRoundingOfResult(const Range& range, ElementType type);

// If an end of `range` is a zero, widens it to hold both -0 and +0.
Range WithEitherZero(Range range);

// Narrows `range` to the first and the last value in it that `type` can
// represent.
Range Representable(Range range, ElementType type);

// Returns the value of `type` in `range` if there is just one, counting -0 and
// +0 as two.
std::optional<double> OnlyValue(const Range& range, ElementType type);

// Returns the distance from `a` to `b` in ULPs. `type` must represent both
// exactly.
double UlpsBetween(double a, double b, ElementType type);

}  // namespace hlofuzz

#endif  // HLOFUZZ_REFERENCE_INTERP_RANGES_RANGE_H_
