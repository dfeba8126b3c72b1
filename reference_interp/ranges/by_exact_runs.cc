#include <algorithm>
#include <random>
#include <vector>

#include "base/status.h"
#include "reference_interp/exact/exact_domain.h"
#include "reference_interp/ranges/range_ops.h"
#include "reference_interp/ranges/sensitivity.h"

// Ops whose bounds come from running them on exact values.

namespace hlofuzz::ranges {
namespace {

constexpr int kPerturbedRuns = 4;
// Of the largest change that was seen.
constexpr double kSafetyFactor = 16;

// The centres are values of the array's type.
Discs DiscsAround(const Bounds& array) {
  const ElementType type = RealType(array.type());
  const auto reach = [&](const Range& part, double centre) {
    const Range flushed = WithFlushing(part, type);
    return std::max(flushed.high - centre, centre - flushed.low);
  };
  Literal centres(array.shape());
  Discs discs;
  for (int64_t i = 0; i < array.size(); ++i) {
    const Box box = array.GetBox(i);
    centres.Set(i, Complex(box.real.middle(), box.imag.middle()));
    const Complex centre = centres.Get<Complex>(i);
    discs.centres.push_back(centre);
    discs.radii.push_back(std::hypot(reach(box.real, centre.real()),
                                     reach(box.imag, centre.imag())));
  }
  return discs;
}

// Runs the op on the centres. With `random`, each part is first moved up or
// down by a few roundings. Steps of one size would often cancel.
absl::StatusOr<std::vector<Complex>> RunNearCentres(
    const RangeCall& call, absl::Span<const Discs> discs,
    std::minstd_rand* random) {
  const double rounding = UnitRoundoff(RealType(call.op.shape().type()));
  const auto moved = [&](double part) {
    if (random == nullptr) return part;
    const double step = rounding * static_cast<double>(2 + (*random)() % 5);
    return part + part * ((*random)() % 64 < 32 ? step : -step);
  };
  ValueList operands;
  for (size_t k = 0; k < discs.size(); ++k) {
    Literal sample(call.operands[k].shape());
    for (int64_t i = 0; i < sample.size(); ++i) {
      const Complex centre = discs[k].centres[i];
      sample.Set(i, Complex{moved(centre.real()), moved(centre.imag())});
    }
    operands.push_back(sample);
  }
  HLO_ASSIGN_OR_RETURN(const Value result,
                       ExactDomain().Compute(call.op, operands));
  return Literal(result).GetAll<Complex>();
}

// Libraries use many algorithms, each of which solves a nearby problem exactly.
// So this estimates, in norm, how far nearby problems' answers lie.
absl::StatusOr<double> EstimateRounding(const RangeCall& call,
                                        absl::Span<const Discs> operands,
                                        const std::vector<Complex>& middle) {
  const double rounding = UnitRoundoff(RealType(call.op.shape().type()));
  std::minstd_rand random;
  double change = 0;
  for (int run = 0; run < kPerturbedRuns; ++run) {
    HLO_ASSIGN_OR_RETURN(const std::vector<Complex> moved,
                         RunNearCentres(call, operands, &random));
    for (size_t i = 0; i < middle.size(); ++i) {
      const double distance =
          std::abs(moved[i] - middle[i]) + rounding * std::abs(middle[i]);
      if (!std::isfinite(distance)) return kInfinity;
      change = std::max(change, distance);
    }
  }
  return kSafetyFactor * change;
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

// If rounding may take a diagonal element of a Cholesky factor to zero, a
// target may find the matrix not positive definite, and fill it with NaN. A
// matrix whose diagonal is not real is not Hermitian, and has no factor at all.
void ForgetFactorsThatMayFail(const Bounds& matrices, Bounds& factors) {
  const int64_t size = factors.shape().dims().back();
  for (int64_t start = 0; start < factors.size(); start += size * size) {
    bool may_fail = false;
    for (int64_t i = 0; i < size; ++i) {
      const int64_t diagonal = start + i * (size + 1);
      may_fail |= !(factors.GetBox(diagonal).real.low > 0) ||
                  !matrices.GetBox(diagonal).imag.Contains(0);
    }
    for (int64_t i = 0; may_fail && i < size * size; ++i)
      factors.SetBox(start + i, Box::Anything());
  }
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

absl::StatusOr<Value> ByPerturbing(const RangeCall& call) {
  Bounds result(call.op.shape());
  if (!std::ranges::all_of(call.operands, IsTame)) return result;
  const ElementType type = RealType(result.type());
  std::vector<Discs> operands;
  for (const Bounds& array : call.operands)
    operands.push_back(DiscsAround(array));
  HLO_ASSIGN_OR_RETURN(const std::vector<Complex> middle,
                       RunNearCentres(call, operands, nullptr));
  HLO_ASSIGN_OR_RETURN(const double in_norm,
                       EstimateRounding(call, operands, middle));
  if (!std::isfinite(in_norm)) return result;
  // The first unknowns of a solve do not depend on the later, larger ones.
  const std::vector<double> by_element =
      call.op.Is(Opcode::kTriangularSolve)
          ? RoundingOfSolve(call.op, operands)
          : std::vector<double>(middle.size(), kInfinity);
  const std::vector<double> effect = EffectOfRadii(call.op, operands, middle);
  for (int64_t i = 0; i < result.size(); ++i) {
    // Twice the effect, since away from the centres there is more to round.
    const double error = std::fmin(in_norm, by_element[i]) + 2 * effect[i] +
                         SmallestNormal(type) / UnitRoundoff(type);
    if (IsOtherTriangle(call.op, i) ||
        !(std::abs(middle[i]) + error <= Largest(type)))
      continue;
    result.SetBox(i, {Widened(Range::Of(middle[i].real()), 0, error),
                      Widened(Range::Of(middle[i].imag()), 0, error)});
  }
  if (call.op.Is(Opcode::kCholesky))
    ForgetFactorsThatMayFail(call.operands[0], result);
  return result;
}

}  // namespace hlofuzz::ranges
