#include "reference_interp/ranges/arithmetic.h"

#include <algorithm>
#include <bit>

namespace hlofuzz {
namespace {

// Below this, the error of a product or a quotient may itself underflow.
constexpr double kTiny = 0x1p-900;

// The real result, given the nearest double and the sign of what that lacks.
Range Enclose(double nearest, double missing) {
  Range range = Range::Of(nearest);
  if (missing < 0) range.low = std::nextafter(nearest, -kInfinity);
  if (missing > 0) range.high = std::nextafter(nearest, kInfinity);
  return range;
}

Range RealSum(double a, double b) {
  const double sum = a + b;
  if (!std::isfinite(a) || !std::isfinite(b)) return Range::Of(sum);
  if (std::isinf(sum)) return Enclose(sum, -sum);
  return Enclose(sum,
                 std::abs(a) > std::abs(b) ? b - (sum - a) : a - (sum - b));
}

bool IsSpecial(double value) { return value == 0 || std::isinf(value); }

Range AroundTiny(double value) {
  return Hull(Enclose(value, -1), Enclose(value, 1));
}

Range RealProduct(double a, double b) {
  const double product = a * b;
  if (IsSpecial(a) || IsSpecial(b)) return Range::Of(product);
  if (std::abs(product) < kTiny) return AroundTiny(product);
  return Enclose(product, std::fma(a, b, -product));
}

Range RealQuotient(double a, double b) {
  const double quotient = a / b;
  if (IsSpecial(a) || IsSpecial(b)) return Range::Of(quotient);
  if (std::abs(quotient) < kTiny || std::abs(a) < kTiny)
    return AroundTiny(quotient);
  return Enclose(quotient, std::fma(-quotient, b, a) * std::copysign(1.0, b));
}

Range RealProductAndSum(double a, double b, double c) {
  const Range product = RealProduct(a, b);
  if (product.is_point()) return RealSum(product.low, c);
  const double nearest = std::fma(a, b, c);
  return std::isnan(nearest) || std::isinf(c) ? Range::Of(nearest)
                                              : AroundTiny(nearest);
}

// For an operation that is monotonic in each operand.
Range OverCorners(const Range& a, const Range& b,
                  Range (*operation)(double, double)) {
  if (!a.has_numbers() || !b.has_numbers()) return Range::OnlyNan();
  Range result = operation(a.low, b.low);
  if (a.low != a.high || b.low != b.high) {
    result = Hull(Hull(result, operation(a.high, b.high)),
                  Hull(operation(a.low, b.high), operation(a.high, b.low)));
  }
  // With infinite ends, every corner may be NaN although the inside is not.
  const auto inside = [](const Range& range) {
    return std::clamp(1.0, range.low, range.high);
  };
  if (result.may_be_nan) result = Hull(result, operation(inside(a), inside(b)));
  result.may_be_nan |= a.may_be_nan || b.may_be_nan;
  return result;
}

// A bound on the relative error of `count` roundings.
double ErrorOfRoundings(double count, ElementType type) {
  const double error = count * UnitRoundoff(type);
  return error < 0x1p-10 ? 1.01 * error : std::expm1(1.1 * error);
}

Range Result(const Range& range, ElementType type) {
  return WithEitherZero(WithRoundingOfResult(range, type));
}

// The allowance for the rounding of the logarithms in a ScaledSum.
constexpr float kLogarithmError = 0x1p-10;

float Log2(double value) { return static_cast<float>(std::log2(value)); }

// Whether all factors but its sum may be folded into a 1, as in
// (x + a) * 2 * 0.5.
bool OtherFactorsCancel(const ProductChain& chain, ElementType type) {
  return chain.sum.terms > 1 && chain.factors > 2 &&
         std::abs(chain.sum.scale) <=
             4 * chain.factors * UnitRoundoff(type) + kLogarithmError;
}

SumChain AsSum(const Range& range, ElementType type) {
  if (const auto* chain = range.OriginIn<SumChain>(type)) return *chain;
  if (range.low == range.high && std::isinf(range.low))
    return {1, 0, kInfinity, 0};
  SumChain chain = {1, range.magnitude(), 0, 0};
  if (range.low == range.high) {
    chain.terms = range.low == 0 ? 0 : 1;
    chain.quantum = QuantumOf(range.low);
  }
  const auto* product = range.OriginIn<ProductChain>(type);
  if (product == nullptr) return chain;
  if (range.is_point()) {
    chain.product = static_cast<float>(range.magnitude());
    chain.factors = product->factors + 2 * product->divisions;
    if (product->sum.terms > 1) {
      chain.inner_magnitude = product->sum.magnitude + Log2(product->sum.terms);
      chain.inner_scale = product->sum.scale;
    }
  }
  if (OtherFactorsCancel(*product, type)) {
    const ScaledSum& sum = product->sum;
    chain.terms = sum.terms;
    chain.magnitude = std::max(
        chain.magnitude, std::exp2(double{sum.magnitude + kLogarithmError}));
    chain.quantum = std::min(chain.quantum, std::exp2(double{sum.quantum}));
  }
  return chain;
}

ProductChain AsProduct(const Range& range, ElementType type) {
  if (const auto* chain = range.OriginIn<ProductChain>(type)) return *chain;
  ProductChain chain = {.factors = 1, .exact = range.low == range.high};
  if (const auto* sum = range.OriginIn<SumChain>(type)) {
    chain.sum = {static_cast<float>(sum->terms), Log2(sum->magnitude),
                 Log2(sum->quantum)};
    // As in x * a + 1 - 1. An inexact sum is wide enough already.
    const bool others_cancel =
        sum->factors > 0 && range.is_point() &&
        static_cast<float>(range.magnitude()) == sum->product;
    if (others_cancel && sum->terms > 2) chain.factors = sum->factors;
    if (others_cancel && std::isfinite(sum->inner_magnitude)) {
      chain.factors = sum->factors;
      chain.sum = {2, sum->inner_magnitude, Log2(0), sum->inner_scale};
    }
  }
  // If the range holds zero, so does the product's, whatever underflows.
  const bool holds_zero = range.Contains(0);
  for (const double end : {range.low, range.high}) {
    if (IsSpecial(end)) continue;
    const auto scale = static_cast<float>(std::log2(
        holds_zero ? std::min(range.magnitude(), 0x1p1023) : std::abs(end)));
    chain.growth = std::max(chain.growth, scale);
    chain.shrinkage = std::min(chain.shrinkage, scale);
  }
  return chain;
}

// Whether some product of the factors, or its reciprocal, may overflow or
// underflow where the result as written does not.
bool MayLeaveTheType(const ProductChain& chain, ElementType type) {
  constexpr double kMargin = 0.25;
  const double floor = std::ilogb(SmallestNormal(type)) + kMargin;
  const double ceiling = std::ilogb(Largest(type));
  if (chain.divisions == 0)
    return chain.growth > ceiling || chain.shrinkage < floor;
  // Which end is nearer to 1 depends on the bias of the type's exponent.
  return std::max(chain.growth, -chain.shrinkage) > std::min(ceiling, -floor);
}

// The chain of `factor`, as it goes into a product with `other`, or into a
// quotient by it if `power` is -1.
ProductChain AsFactorOf(const Range& factor, const Range& other, float power,
                        ElementType type) {
  ProductChain chain = AsProduct(factor, type);
  if (chain.sum.terms > 1) chain.sum.scale += power * Log2(other.magnitude());
  return chain;
}

// There is room for one, and a sum of few bits is the likelier constant.
const ScaledSum& SumWithMoreBits(const ScaledSum& a, const ScaledSum& b) {
  if (a.terms < 2 || b.terms < 2) return a.terms < 2 ? b : a;
  return b.magnitude - b.quantum > a.magnitude - a.quantum ? b : a;
}

Range InAnyGrouping(Range product, const ProductChain& a, const ProductChain& b,
                    ElementType type) {
  if (!product.has_numbers()) return product;
  ProductChain chain = {a.factors + b.factors,        a.divisions + b.divisions,
                        a.growth + b.growth,          a.shrinkage + b.shrinkage,
                        a.roundings + b.roundings,    a.exact && b.exact,
                        SumWithMoreBits(a.sum, b.sum)};
  // With two factors, only a divisor's reciprocal is new.
  if (chain.factors > 2 ? MayLeaveTheType(chain, type)
                        : b.divisions > 0 && MayLeaveTheType(b, type)) {
    return Range::Anything();
  }
  const Range rounded = Result(product, type);
  chain.exact &= rounded.low == rounded.high;
  if (chain.exact || (chain.factors == 2 && chain.divisions == 0)) {
    product = rounded;
  } else {
    // A reciprocal may be off by a whole unit in the last place.
    const float roundings = chain.factors - 1 + 2 * chain.divisions;
    if (!(roundings < 1e6)) return Range::Anything();
    product = Result(
        Widened(product, ErrorOfRoundings(roundings - chain.roundings, type)),
        type);
    chain.roundings = roundings;
  }
  product.SetOrigin(chain, type);
  return product;
}

// Adding zero may be dropped, and then a chain of products goes on.
bool IsProductPlusZero(const Range& a, const Range& b, ElementType type) {
  return a.OriginIn<ProductChain>(type) != nullptr && b.is_point() &&
         AsSum(b, type).terms == 0;
}

// So may a factor of one, or be turned into a sign, within a chain of sums.
bool IsSumTimesOne(const Range& a, const Range& b, ElementType type) {
  return a.OriginIn<SumChain>(type) != nullptr && b.is_point() &&
         b.magnitude() == 1 && AsProduct(b, type).factors == 1;
}

Range TimesSignOf(const Range& a, const Range& b) {
  return WithEitherZero(b.low < 0 ? Negate(a) : a);
}

}  // namespace

double QuantumOf(double value) {
  if (value == 0) return kInfinity;
  int exponent = 0;
  const auto significand =
      static_cast<uint64_t>(std::abs(std::frexp(value, &exponent)) * 0x1p53);
  return std::ldexp(1.0, exponent - 53 + std::countr_zero(significand));
}

Range Negate(Range a) {
  if (a.has_numbers()) a.low = -std::exchange(a.high, -a.low);
  return a;
}

Range Abs(Range a) {
  if (!a.has_numbers() || !std::signbit(a.low)) return a;
  return a.HasBothSigns() ? Range{0, a.magnitude(), a.may_be_nan} : Negate(a);
}

Range InAnyOrder(Range sum, SumChain chain, ElementType type) {
  if (!sum.has_numbers()) return sum;
  const bool may_flush = Flushes(type) && chain.quantum < SmallestNormal(type);
  // Every partial sum is then a small enough multiple of the quantum.
  const bool exact =
      !may_flush && chain.magnitude * UnitRoundoff(type) < chain.quantum;
  double slack = 0;
  if (chain.terms > 2 && !exact) {
    slack = ErrorOfRoundings(chain.terms - 1, type) * chain.magnitude +
            (may_flush ? chain.terms * SmallestNormal(type) : 0);
  }
  if (chain.terms > 2 && !(chain.magnitude + slack <= Largest(type)))
    return Range::Anything();
  sum =
      slack > 0
          ? WithEitherZero(Widened(sum, 0, std::max(slack - chain.slack, 0.0)))
          : Result(sum, type);
  // The slack is relative, so it does not cover rounding to a subnormal, which
  // matters if a term is an unrounded product.
  const bool ends_in_subnormal =
      slack > 0 && !Flushes(type) &&
      std::min(std::abs(sum.low), std::abs(sum.high)) < SmallestNormal(type);
  // f8e8m0fnu has no zero to underflow to.
  if (ends_in_subnormal || type == ElementType::kF8E8M0FNU)
    sum = WithRounding(sum, type);
  chain.slack = std::max(slack, chain.slack);
  sum.SetOrigin(chain, type);
  return sum;
}

Range Add(const Range& a, const Range& b, ElementType type) {
  const Range x = WithFlushing(a, type);
  const Range y = WithFlushing(b, type);
  if (IsProductPlusZero(x, y, type)) return WithEitherZero(x);
  if (IsProductPlusZero(y, x, type)) return WithEitherZero(y);
  const SumChain p = AsSum(x, type);
  const SumChain q = AsSum(y, type);
  const SumChain& with_product = q.factors > p.factors ? q : p;
  return InAnyOrder(OverCorners(x, y, RealSum),
                    {p.terms + q.terms, p.magnitude + q.magnitude,
                     std::min(p.quantum, q.quantum), p.slack + q.slack,
                     with_product.product, with_product.factors,
                     with_product.inner_magnitude, with_product.inner_scale},
                    type);
}

Range Multiply(const Range& a, const Range& b, ElementType type) {
  const Range x = WithFlushing(a, type);
  const Range y = WithFlushing(b, type);
  if (IsSumTimesOne(x, y, type)) return TimesSignOf(x, y);
  if (IsSumTimesOne(y, x, type)) return TimesSignOf(y, x);
  Range product = OverCorners(x, y, RealProduct);
  product.may_be_nan |= (x.Contains(0) && std::isinf(y.magnitude())) ||
                        (y.Contains(0) && std::isinf(x.magnitude()));
  return InAnyGrouping(product, AsFactorOf(x, y, 1, type),
                       AsFactorOf(y, x, 1, type), type);
}

Range Divide(const Range& a, const Range& b, ElementType type) {
  const Range x = WithFlushing(a, type);
  const Range y = WithFlushing(b, type);
  if (IsSumTimesOne(x, y, type)) return TimesSignOf(x, y);
  if (x.has_numbers() && y.HasBothSigns()) return Range::Anything();
  Range quotient = OverCorners(x, y, RealQuotient);
  quotient.may_be_nan |= x.Contains(0) && y.Contains(0);
  ProductChain reciprocal = AsProduct(y, type);
  reciprocal.sum = {};
  ++reciprocal.divisions;
  reciprocal.growth = -std::exchange(reciprocal.shrinkage, -reciprocal.growth);
  reciprocal.exact &= IsSpecial(y.low) || QuantumOf(y.low) == std::abs(y.low);
  return InAnyGrouping(quotient, AsFactorOf(x, y, -1, type), reciprocal, type);
}

Range Fma(const Range& a, const Range& b, const Range& c, ElementType type) {
  const Range x = WithFlushing(a, type);
  const Range y = WithFlushing(b, type);
  const Range z = WithFlushing(c, type);
  const Range unfused = WithRounding(Add(Multiply(a, b, type), c, type), type);
  if (!x.has_numbers() || !y.has_numbers() || !z.has_numbers()) return unfused;
  Range fused = Range::OnlyNan();
  fused.may_be_nan = !x.is_finite() || !y.is_finite() || z.may_be_nan;
  for (const double p : {x.low, x.high}) {
    for (const double q : {y.low, y.high}) {
      fused = Hull(fused, Hull(RealProductAndSum(p, q, z.low),
                               RealProductAndSum(p, q, z.high)));
    }
  }
  // With a neutral operand it may become a sum or a product, and join a chain.
  const auto is_neutral_factor = [](const Range& factor) {
    return factor.is_point() && (factor.low == 0 || factor.magnitude() == 1);
  };
  const bool may_simplify = is_neutral_factor(x) || is_neutral_factor(y) ||
                            (z.is_point() && z.low == 0);
  if (!x.is_finite() || !y.is_finite()) {
    // An infinite product has nothing to round.
    return x.is_point() && y.is_point() ? unfused
                                        : Hull(unfused, Result(fused, type));
  }
  return may_simplify ? Including(unfused, Result(fused, type))
                      : Result(fused, type);
}

Range Maximum(const Range& a, const Range& b, ElementType type) {
  if (!a.has_numbers() || !b.has_numbers()) return Range::OnlyNan();
  const Range x = WithFlushing(a, type);
  const Range y = WithFlushing(b, type);
  // One that always wins or ties keeps its chain: the maximum may be dropped.
  const bool are_alike = x.low == y.low && x.high == y.high;
  Range result = are_alike || x.low >= y.high ? x
                 : y.low >= x.high
                     ? y
                     : Range{std::max(x.low, y.low), std::max(x.high, y.high)};
  // Where subnormals count as zero they tie with it, and either may come out as
  // it went in.
  if (Flushes(type) && std::max(x.low, y.low) <= 0 &&
      std::min(x.high, y.high) >= 0) {
    result.low = std::min(
        result.low, std::max(std::min(x.low, y.low), -SmallestNormal(type)));
  }
  result.may_be_nan = a.may_be_nan || b.may_be_nan;
  return WithEitherZero(result);
}

}  // namespace hlofuzz
