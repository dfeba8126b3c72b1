#include <algorithm>
#include <random>
#include <vector>

#include "base/status.h"
#include "reference_interp/exact/exact_domain.h"
#include "reference_interp/ranges/range_ops.h"

// Ops whose bounds come from running them on exact values.

namespace hlofuzz::ranges {
namespace {

constexpr int kPerturbedRuns = 4;
// Of the largest change that was seen.
constexpr double kSafetyFactor = 16;

// Moves each part by its own uncertainty and by a few roundings, up or down.
// Without `random`, it gives the middles.
Literal Sample(const Bounds& array, std::minstd_rand* random) {
  const double rounding = 4 * UnitRoundoff(RealType(array.type()));
  const auto part = [&](const Range& range) {
    const double step =
        (range.high - range.low) / 2 + rounding * range.magnitude();
    if (random == nullptr) return range.middle();
    return range.middle() + ((*random)() % 64 < 32 ? step : -step);
  };
  Literal sample(array.shape());
  for (int64_t i = 0; i < array.size(); ++i) {
    const Box box = array.GetBox(i);
    sample.Set(i, Complex{part(box.real), part(box.imag)});
  }
  return sample;
}

absl::StatusOr<std::vector<Complex>> RunOnSample(const RangeCall& call,
                                                 std::minstd_rand* random) {
  ValueList operands;
  for (const Bounds& array : call.operands)
    operands.push_back(Sample(array, random));
  HLO_ASSIGN_OR_RETURN(const Value result,
                       ExactDomain().Compute(call.op, operands));
  return Literal(result).GetAll<Complex>();
}

// Libraries square what they work with, and an infinity may spread anywhere.
bool IsTame(const Bounds& array) {
  const ElementType type = RealType(array.type());
  for (int64_t i = 0; i < array.size(); ++i) {
    const Box box = array.GetBox(i);
    if (!box.is_finite() ||
        !(box.magnitude() * box.magnitude() < Largest(type)))
      return false;
  }
  return true;
}

bool IsOtherTriangle(const Instruction& op, int64_t offset) {
  if (!op.Is(Opcode::kCholesky)) return false;
  const int64_t size = op.shape().dims().back();
  const int64_t below = offset / size % size - offset % size;
  return op.Get(attr::kLower) ? below < 0 : below > 0;
}

}  // namespace

absl::StatusOr<Value> IfAllIsKnown(const RangeCall& call) {
  ValueList operands;
  for (const Bounds& operand : call.operands) {
    std::vector<Value> leaves = operand.Leaves();
    for (Value& leaf : leaves) {
      const std::optional<Literal> known = Bounds(leaf).ToLiteral();
      if (!known.has_value()) return UnknownBounds(call.op.shape());
      leaf = *known;
    }
    operands.push_back(Value::FromLeaves(operand.shape(), leaves));
  }
  HLO_ASSIGN_OR_RETURN(const Value result,
                       ExactDomain().Compute(call.op, operands));
  return ExactBounds(Literal(result));
}

// Libraries use many algorithms for these, each of which solves a nearby
// problem exactly. So this estimates, in norm, how far nearby problems' answers
// lie.
absl::StatusOr<Value> ByPerturbing(const RangeCall& call) {
  Bounds result(call.op.shape());
  if (!std::ranges::all_of(call.operands, IsTame)) return result;
  const ElementType type = RealType(result.type());
  HLO_ASSIGN_OR_RETURN(const std::vector<Complex> middle,
                       RunOnSample(call, nullptr));
  std::minstd_rand random;
  double change = 0;
  for (int run = 0; run < kPerturbedRuns; ++run) {
    HLO_ASSIGN_OR_RETURN(const std::vector<Complex> moved,
                         RunOnSample(call, &random));
    for (size_t i = 0; i < middle.size(); ++i) {
      const double distance = std::abs(moved[i] - middle[i]) +
                              UnitRoundoff(type) * std::abs(middle[i]);
      if (!std::isfinite(distance)) return result;
      change = std::max(change, distance);
    }
  }
  const double error =
      kSafetyFactor * change + SmallestNormal(type) / UnitRoundoff(type);
  for (int64_t i = 0; i < result.size(); ++i) {
    if (IsOtherTriangle(call.op, i)) continue;
    result.SetBox(i, {Widened(Range::Of(middle[i].real()), 0, error),
                      Widened(Range::Of(middle[i].imag()), 0, error)});
  }
  return result;
}

}  // namespace hlofuzz::ranges
