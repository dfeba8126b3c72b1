#include <algorithm>
#include <cmath>
#include <optional>
#include <vector>

#include "base/status.h"
#include "reference_interp/library/answers.h"
#include "reference_interp/library/jax_calls.h"
#include "reference_interp/library/linalg.h"
#include "reference_interp/ranges/range_ops.h"

// Bounds for the custom-calls that JAX emits.

namespace hlofuzz::ranges {
namespace {

using Part = LinalgCall::Part;
using Routine = LinalgCall::Routine;

// Of lgamma and digamma. They cross zero by cancellation, so this many
// roundings of 1 are allowed too.
constexpr double kRoundingsOfSpecialFunctions = 32;

bool MayBe(const Bounds& bounds, const Literal& array) {
  const Bounds exact = Bounds::Exactly(array);
  for (int64_t i = 0; i < array.size(); ++i) {
    if (!bounds.Covers(i, exact, i)) return false;
  }
  return true;
}

// Whether an error in what made the array would show, against its largest
// entry.
bool IsNarrow(const Bounds& array) {
  if (!IsKind(array.type(), kInexactKinds))
    return array.ToLiteral().has_value();
  double largest = 0;
  double widest = 0;
  for (int64_t i = 0; i < array.size(); ++i) {
    const Box box = array.GetBox(i);
    if (!box.is_finite()) return false;
    largest = std::max(largest, box.magnitude());
    widest = std::max(
        {widest, box.real.high - box.real.low, box.imag.high - box.imag.low});
  }
  return widest <=
         4 * std::sqrt(UnitRoundoff(RealType(array.type()))) * largest;
}

// Libraries leave anything in the triangle that they do not write.
void ForgetOtherTriangle(bool lower, Bounds& factor) {
  const int64_t size = factor.shape().dims().back();
  for (int64_t i = 0; i < factor.size(); ++i) {
    const int64_t below = i / size % size - i % size;
    if (lower ? below < 0 : below > 0) factor.SetBox(i, Box::Anything());
  }
}

// What the target answered to operands within these bounds, if it got any.
std::optional<Value> OfFollowedAnswers(const RangeCall& call,
                                       const LinalgCall& linalg) {
  std::vector<Value> parts;
  const std::vector<const LibraryAnswer*> answers =
      FollowedAnswers::For(call.op);
  for (const LibraryAnswer* answer : answers) {
    if (!std::ranges::equal(call.operands, answer->operands, MayBe)) continue;
    const std::vector<Value> given = ExactBounds(answer->result).Leaves();
    if (parts.empty()) parts = given;
    for (size_t k = 0; k < parts.size(); ++k) {
      Bounds all(parts[k]);
      const Bounds one(given[k]);
      for (int64_t i = 0; i < all.size(); ++i) all.Include(i, one, i);
    }
  }
  if (parts.empty() && !answers.empty()) FollowedAnswers::NoteAstray(call.op);
  // An exact result from operands that nothing has checked would claim too
  // much.
  if (parts.empty() || !std::ranges::all_of(call.operands, IsNarrow))
    return std::nullopt;
  for (size_t k = 0; k < parts.size(); ++k) {
    if (linalg.parts[k] == Part::kScratch) parts[k] = Bounds(parts[k].shape());
  }
  Bounds first(parts[0]);
  if (linalg.routine == Routine::kCholesky)
    ForgetOtherTriangle(linalg.lower, first);
  return Value::FromLeaves(call.op.shape(), parts);
}

// The bounds of the HLO op that does the same.
absl::StatusOr<Value> AsOp(const RangeCall& call, Opcode opcode,
                           const Attributes& attributes) {
  Module module("made_up");
  Computation& holder = *module.AddComputation("made_up");
  InstructionSpec spec = {.opcode = opcode,
                          .shape = call.operands.back().shape(),
                          .attributes = attributes};
  for (const Bounds& operand : call.operands)
    spec.operands.push_back(holder.AddParameter(operand.shape()));
  return ByPerturbing({*holder.Add(spec), call.operands, call.overflow});
}

bool IsFiniteAt(const Bounds& array, int64_t offset) {
  return array.GetBox(offset).is_finite();
}

// Weyl's theorem: no eigenvalue of a Hermitian matrix, and no singular value,
// moves further than the norm of a change to the matrix. `part` has the values.
absl::StatusOr<Value> OfSpectrum(const RangeCall& call,
                                 const LinalgCall& linalg, size_t part) {
  const Bounds& matrices = call.operands[0];
  const ElementType type = RealType(matrices.type());
  const int64_t count = Product(
      DimSpan(matrices.shape().dims()).first(matrices.shape().rank() - 2));
  Literal centres(matrices.shape());
  std::vector<double> norms(count);
  std::vector<double> changes(count);
  for (int64_t i = 0; i < matrices.size(); ++i) {
    const Box box = matrices.GetBox(i);
    centres.Set(i, Complex(box.real.middle(), box.imag.middle()));
    const int64_t matrix = i / (matrices.size() / count);
    const double width =
        std::hypot(box.real.high - box.real.low, box.imag.high - box.imag.low);
    // An entry may count twice, if its triangle is mirrored.
    norms[matrix] =
        std::hypot(norms[matrix], box.is_finite() ? box.magnitude() : kInfinity,
                   box.magnitude());
    changes[matrix] = std::hypot(changes[matrix], width, width);
  }
  HLO_ASSIGN_OR_RETURN(const Literal solution,
                       SolveLinalgCall(call.op, {centres}));
  const Literal values(solution.Leaves()[part]);
  const double share =
      AllowedResidual(matrices.shape()) +
      linalg.tolerance * static_cast<double>(matrices.shape().dims().back());
  Bounds bounds(values.shape());
  for (int64_t i = 0; i < values.size(); ++i) {
    const int64_t matrix = i / (values.size() / count);
    if (norms[matrix] * norms[matrix] < Largest(type)) {
      bounds.Set(i, Widened(Range::Of(values.Get<double>(i)), 0,
                            changes[matrix] + share * norms[matrix] +
                                std::sqrt(SmallestNormal(type))));
    }
  }
  return bounds;
}

// Bounds on what all right answers have in common.
absl::StatusOr<Value> OfAnyAnswer(const RangeCall& call,
                                  const LinalgCall& linalg) {
  if (linalg.routine == Routine::kPivotsToPermutation)
    return IfAllIsKnown(call);
  std::vector<Value> parts = UnknownBounds(call.op.shape()).Leaves();
  const auto place_of = [&](Part part) -> size_t {
    return std::ranges::find(linalg.parts, part) - linalg.parts.begin();
  };
  size_t unique = 0;
  Attributes attributes(attr::kLower, linalg.lower);
  if (call.operands[0].size() == 0)
    return Value::FromLeaves(call.op.shape(), parts);
  if (linalg.routine == Routine::kTriangularSolve) {
    attributes.Set(attr::kLeftSide, linalg.left_side)
        .Set(attr::kUnitDiagonal, linalg.unit_diagonal)
        .Set(attr::kTransposeA, linalg.transposition);
    if (parts[0].size() > 0)
      return AsOp(call, Opcode::kTriangularSolve, attributes);
  } else if (linalg.routine == Routine::kCholesky) {
    HLO_ASSIGN_OR_RETURN(parts[0], AsOp(call, Opcode::kCholesky, attributes));
  } else if ((linalg.routine == Routine::kEigh && linalg.sorts_values) ||
             linalg.routine == Routine::kSvd) {
    unique = place_of(Part::kValues);
    HLO_ASSIGN_OR_RETURN(parts[unique], OfSpectrum(call, linalg, unique));
  }
  // A routine succeeds on a matrix if the last entry of its answer has bounds.
  if (const size_t info = place_of(Part::kInfo); info < parts.size()) {
    Bounds codes(parts[info]);
    const Bounds answers(parts[unique]);
    for (int64_t i = 0; answers.size() > 0 && i < codes.size(); ++i) {
      if (IsFiniteAt(answers, (i + 1) * (answers.size() / codes.size()) - 1))
        codes.Set<MaybeInteger>(i, 0);
    }
  }
  return Value::FromLeaves(call.op.shape(), parts);
}

Range SpecialRange(SpecialFunction function, const Range& given,
                   ElementType type) {
  // Narrower types are computed in f32.
  const double rounding =
      std::min(UnitRoundoff(type), UnitRoundoff(ElementType::kF32));
  const double error = kRoundingsOfSpecialFunctions * rounding;
  // Below zero, libraries multiply by pi and round before they take a sine.
  const Range x =
      WithFlushing(Widened(given, given.low < 0 ? 4 * rounding : 0), type);
  const auto at = [&](double point) { return ValueAt(function, point); };
  if (function == SpecialFunction::kLogGamma && given.is_point() &&
      at(given.low) == kInfinity)
    return Range::Of(kInfinity);
  if (!given.has_numbers()) return given;
  const bool meets_pole = x.low <= 0 && std::ceil(x.low) <= x.high;
  if (!x.is_finite() || meets_pole) return Range::Anything();
  // Between two poles digamma rises, and it is the slope of lgamma.
  Range y = {std::min(at(x.low), at(x.high)), std::max(at(x.low), at(x.high))};
  const double slope = ValueAt(SpecialFunction::kDigamma, x.low);
  if (function == SpecialFunction::kLogGamma && slope < 0 &&
      ValueAt(SpecialFunction::kDigamma, x.high) > 0)
    y.low += slope * (x.high - x.low);
  if (!y.is_finite()) return Range::Anything();
  // The terms of the reflection formula may be larger than their sum.
  const double terms = x.low < 0 ? std::abs(at(1 - x.low)) : 0;
  return WithRoundingOfResult(Widened(y, error, error * (1 + terms)), type);
}

}  // namespace

absl::StatusOr<Value> OfLinalgCall(const RangeCall& call) {
  const std::optional<LinalgCall> linalg = LinalgCall::Of(call.op);
  HLO_CHECK(linalg.has_value());
  if (std::optional<Value> followed = OfFollowedAnswers(call, *linalg))
    return *followed;
  return OfAnyAnswer(call, *linalg);
}

absl::StatusOr<Value> OfSpecialFunction(const RangeCall& call) {
  const std::optional<SpecialFunction> function = SpecialFunctionOf(call.op);
  HLO_CHECK(function.has_value());
  Bounds result(call.op.shape());
  for (int64_t i = 0; i < result.size(); ++i)
    result.Set(i, SpecialRange(*function, call.operands[0].Get<Range>(i),
                               result.type()));
  return result;
}

}  // namespace hlofuzz::ranges
