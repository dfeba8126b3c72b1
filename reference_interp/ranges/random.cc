#include <cmath>

#include "reference_interp/ranges/range_ops.h"

namespace hlofuzz::ranges {
namespace {

// No double is as small as the chance of a normal number beyond this.
constexpr double kMostDeviations = 40;

// XLA leaves the result open unless `a` is below `b`.
IntegerSet IntegersFromTo(MaybeInteger a, MaybeInteger b, ElementType type) {
  if (!a.has_value() || !b.has_value() || type == ElementType::kPred ||
      !IsLessIn(type, *a, *b))
    return {};
  const auto last = static_cast<int64_t>(static_cast<uint64_t>(*b) - 1);
  return *a == last ? IntegerSet(a) : IntegerSet::Between(*a, last);
}

// A backend scales and shifts numbers from [0, 1), and rounds at each step.
Range Distributed(Distribution distribution, const Range& a, const Range& b,
                  ElementType type) {
  const bool is_uniform = distribution == Distribution::kUniform;
  if (!a.is_finite() || !b.is_finite() || (is_uniform && a.high >= b.low))
    return Range::Anything();
  const Range real =
      is_uniform ? Hull(a, b) : Widened(a, 0, kMostDeviations * b.magnitude());
  if (!(2 * real.magnitude() <= Largest(type))) return Range::Anything();
  const Range drawn = {real.low, real.high};
  return WithEitherZero(WithRounding(
      Widened(drawn, 0,
              4 * UnitRoundoff(type) * real.magnitude() + SmallestNormal(type)),
      type));
}

}  // namespace

absl::StatusOr<Value> Rng(const RangeCall& call) {
  const Bounds& a = call.operands[0];
  const Bounds& b = call.operands[1];
  Bounds one(a.shape());
  if (IsFloat(one.type())) {
    one.Set(0, Distributed(call.op.Get(attr::kDistribution), a.Get<Range>(0),
                           b.Get<Range>(0), one.type()));
  } else {
    one.Set(0, IntegersFromTo(a.Get<MaybeInteger>(0), b.Get<MaybeInteger>(0),
                              one.type()));
  }
  return one.Splat(call.op.shape());
}

}  // namespace hlofuzz::ranges
