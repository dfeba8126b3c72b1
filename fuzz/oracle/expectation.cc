#include "fuzz/oracle/expectation.h"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "base/status.h"
#include "fuzz/oracle/compare.h"
#include "fuzz/oracle/measured_noise.h"
#include "fuzz/oracle/outliers.h"
#include "reference_interp/interpreter.h"
#include "reference_interp/ranges/bounds.h"

namespace hlofuzz {
namespace {

bool HasSameArrays(const Literal& a, const Literal& b) {
  return std::ranges::equal(a.shape().Leaves(), b.shape().Leaves(),
                            &Shape::Compatible);
}

// Ranges that take less for granted than the usual ones. Each adds its premise
// to those of the one before, and the usual ones add that overflow wraps.
struct LooserRanges {
  Premise premise;
  PinnedResults pinned;
};
constexpr LooserRanges kLooserRanges[] = {
    {Premise::kNone,
     {.wide_shifts = false, .saturation = false, .float_overflow = false}},
    {Premise::kConversionSaturates,
     {.wide_shifts = false, .float_overflow = false}},
    {Premise::kWideShiftEmpties, {.float_overflow = false}},
    {Premise::kNarrowFloatOverflows, {}},
};

Mismatch RestingOn(Premise premise, absl::string_view detail) {
  return {absl::StrCat(detail, PremiseCaveat(premise)), premise,
          Grounds::kRange};
}

// The widths of the decided ranges, in norm, as a share of the values.
double SharpnessOf(const Bounds& bounds) {
  long double widths = 0;
  long double values = 0;
  for (int64_t i = 0; IsKind(bounds.type(), kInexactKinds) && i < bounds.size();
       ++i) {
    const Box box = bounds.GetBox(i);
    if (!box.is_finite() || !IsDecided(bounds, i)) continue;
    for (const Range& part : {box.real, box.imag}) {
      const long double width = part.high - part.low;
      const long double value = part.magnitude();
      widths += width * width;
      values += value * value;
    }
  }
  // A range about zero is as good as zero, if it is decided.
  return widths >= values ? 0 : static_cast<double>(std::sqrt(widths / values));
}

}  // namespace

Expectation::Expectation(Literal exact) : exact_(std::move(exact)) {
  for (const Value& array : exact_.Leaves()) decided_ += array.size();
}

Expectation Expectation::OfBits(Literal exact) {
  return Expectation(std::move(exact));
}

Expectation Expectation::Within(const Tolerance& tolerance, Literal exact) {
  Expectation expectation(std::move(exact));
  expectation.bounds_ = ExactBounds(expectation.exact_);
  for (const Value& array : expectation.bounds_->Leaves()) {
    Bounds bounds(array);
    for (int64_t i = 0; IsKind(array.type(), kInexactKinds) && i < array.size();
         ++i) {
      const Box box = bounds.GetBox(i);
      const double slack =
          tolerance.absolute +
          (box.is_finite() ? tolerance.relative * box.magnitude() : 0);
      bounds.SetBox(i,
                    {Widened(box.real, 0, slack), Widened(box.imag, 0, slack)});
    }
  }
  return expectation;
}

absl::StatusOr<Expectation> Expectation::OfRanges(const Case& test_case,
                                                  Literal exact,
                                                  const Budget& budget) {
  Expectation expectation(std::move(exact));
  HLO_ASSIGN_OR_RETURN(
      expectation.bounds_,
      EvaluateBounds(*test_case.module, test_case.inputs, budget));
  expectation.case_ = &test_case;
  expectation.budget_ = budget;
  for (const Value& array : expectation.bounds_->Leaves()) {
    const Bounds bounds(array);
    for (int64_t i = 0; i < array.size(); ++i) {
      if (!IsDecided(bounds, i)) --expectation.decided_;
    }
  }
  return expectation;
}

Expectation Expectation::OfNothing(Literal exact) {
  Expectation expectation(std::move(exact));
  expectation.decided_ = 0;
  expectation.expects_bits_ = false;
  return expectation;
}

void Expectation::AddNoise(std::shared_ptr<MeasuredNoise> noise) {
  noise_ = std::move(noise);
  decided_ = ReachIn(exact_).decided;
}

Reach Expectation::ReachIn(const Literal& actual) const {
  if (noise_ == nullptr && case_ == nullptr) return {.decided = decided_};
  Reach reach;
  const std::vector<Value> arrays =
      (HasSameArrays(exact_, actual) ? actual : exact_).Leaves();
  const std::vector<Value> all_bounds = bounds_.value_or(Value()).Leaves();
  for (int64_t output = 0; output < arrays.size(); ++output) {
    const Literal array(arrays[output]);
    const std::optional<Bounds> bounds =
        bounds_.has_value() ? std::optional(Bounds(all_bounds[output]))
                            : std::nullopt;
    int64_t by_ranges = 0;
    int64_t by_noise = 0;
    for (int64_t i = 0; i < array.size(); ++i) {
      if (bounds.has_value() && IsDecided(*bounds, i)) {
        ++by_ranges;
      } else if (noise_ != nullptr && noise_->Decides(output, array, i)) {
        ++by_noise;
      }
    }
    reach.decided += by_ranges + by_noise;
    reach.decided_by_noise += by_noise;
    if (2 * (by_ranges + by_noise) < array.size()) {
      reach.unchecked_outputs.push_back(output);
    } else if (by_noise > 0) {
      reach.sharpness = std::max(reach.sharpness, noise_->SharpnessOf(output));
    } else if (bounds.has_value()) {
      reach.sharpness = std::max(reach.sharpness, SharpnessOf(*bounds));
    }
  }
  return reach;
}

std::optional<Mismatch> Expectation::Compare(const Literal& actual) const {
  if (!HasSameArrays(exact_, actual) ||
      (expects_bits_ && !bounds_.has_value())) {
    const std::optional<std::string> detail =
        hlofuzz::FindMismatch(exact_, actual);
    return detail.has_value() ? std::optional(Mismatch{*detail}) : std::nullopt;
  }
  if (std::optional<Mismatch> mismatch = CompareWithBounds(actual))
    return mismatch;
  if (noise_ == nullptr) return std::nullopt;
  const std::optional<Excess> excess = noise_->FindExcess(actual);
  if (!excess.has_value()) return std::nullopt;
  return Mismatch{.detail = excess->detail, .grounds = Grounds::kStatistic};
}

std::optional<Mismatch> Expectation::CompareWithBounds(
    const Literal& actual) const {
  const std::optional<std::string> detail =
      bounds_.has_value() ? FindOutlier(*bounds_, actual) : std::nullopt;
  if (!detail.has_value()) return std::nullopt;
  if (case_ == nullptr)
    return Mismatch{.detail = *detail, .grounds = Grounds::kTolerance};
  for (const auto& [premise, pinned] : kLooserRanges) {
    const absl::StatusOr<Value> looser =
        EvaluateLooserBounds(*case_->module, case_->inputs, budget_,
                             SignedOverflow::kIsUnknown, pinned);
    if (!looser.ok()) return RestingOn(Premise::kNone, *detail);
    if (const auto anyway = FindOutlier(*looser, actual))
      return RestingOn(premise, *anyway);
  }
  return RestingOn(Premise::kOverflowWraps, *detail);
}

std::optional<std::string> Expectation::FindMismatch(
    const Literal& actual) const {
  const std::optional<Mismatch> mismatch = Compare(actual);
  return mismatch.has_value() ? std::optional(mismatch->detail) : std::nullopt;
}

bool Expectation::AllowsAnEndlessLoop() const {
  return case_ != nullptr &&
         HasOpenLoop(*case_->module, case_->inputs, budget_);
}

std::optional<Outlier> Expectation::FirstOutlier(const Literal& actual) const {
  if (!HasSameArrays(exact_, actual)) return std::nullopt;
  std::optional<Outlier> outlier;
  if (bounds_.has_value()) outlier = FirstOutlierOf(*bounds_, exact_, actual);
  if (outlier.has_value() || noise_ == nullptr) return outlier;
  return noise_->FindExcess(actual).value_or(Excess()).outlier;
}

}  // namespace hlofuzz
