#include "fuzz/oracle/trial.h"

#include <utility>

#include "base/status.h"
#include "fuzz/targets/rewritten.h"
#include "reference_interp/interpreter.h"

namespace hlofuzz {
namespace {

// A rewritten module whose loops take this many times the trips of the
// original's, and this many more, is taken never to end. Steps would not do:
// a sound pass may hoist heavy work out of a loop that never runs.
constexpr int64_t kTripFactorOfAHang = 100;
constexpr int64_t kTripsToSpare = 10'000;

constexpr absl::string_view kTryTolerance =
    "; --rtol and --atol compare with a fixed tolerance instead";

}  // namespace

void Trial::Enter(Party party, absl::string_view name) const {
  if (options.observer) options.observer(party, name);
}

void Trial::NoteCoverageOf(const Module& module) {
  Coverage coverage = target.CoverageOf(module);
  verdict.devices = coverage.devices;
  verdict.dropped = std::move(coverage.dropped);
}

absl::Status Trial::RunOriginal() {
  HLO_ASSIGN_OR_RETURN(const Evaluation reference,
                       Evaluate(*test_case.module, test_case.inputs, budget));
  exact = reference.result;
  // A dynamic array may have fewer elements than its shape allows.
  verdict.elements = Expectation::OfBits(exact).decided();
  exhibits.ShowArrays("expected.npz", exact);
  budget.trips = reference.trips * kTripFactorOfAHang + kTripsToSpare;
  side_effects = reference.side_effects;
  came_with_false_claim = !reference.false_claim.empty();
  // A compiler may rely on the claim.
  return came_with_false_claim && !target.is_reference()
             ? Unimplemented(reference.false_claim)
             : absl::OkStatus();
}

absl::StatusOr<Literal> Trial::Interpret(const Module& module, Keeps keeps) {
  Enter(Party::kHarness, "reference");
  HLO_ASSIGN_OR_RETURN(const Evaluation now,
                       Evaluate(module, test_case.inputs, budget));
  if (!now.false_claim.empty() && !came_with_false_claim)
    return FalseClaimIn(now);
  if (keeps == Keeps::kEveryBit && now.side_effects != side_effects)
    return absl::DataLossError(absl::StrCat(
        "it has ", now.side_effects, " side effects, expected ", side_effects));
  side_effects = now.side_effects;
  return now.result;
}

absl::StatusOr<Expectation> Trial::Expect(Keeps keeps,
                                          const Case& before) const {
  if (options.tolerance.has_value())
    return Expectation::Within(*options.tolerance, exact);
  if (keeps == Keeps::kEveryBit) return Expectation::OfBits(exact);
  absl::StatusOr<Expectation> ranges =
      Expectation::OfRanges(before, exact, budget);
  if (ranges.ok()) return ranges;
  return Unimplemented("with ranges, ", ranges.status().message(),
                       kTryTolerance);
}

Verdict Trial::Agrees() {
  if (verdict.elements == 0) return Unjudged("the result has no elements");
  if (2 * verdict.decided < verdict.elements) {
    verdict.detail =
        absl::StrCat("the ranges of ", verdict.decided == 0 ? "all" : "most",
                     " elements are too wide to show an error", kTryTolerance);
  }
  if (verdict.decided == 0) verdict.outcome = Verdict::Outcome::kUnjudged;
  return std::move(verdict);
}

Verdict Trial::Found(const Fault& fault, absl::string_view blame) {
  verdict.outcome = Verdict::Outcome::kFinding;
  verdict.kind = std::string(fault.kind);
  verdict.blame = verdict.stage = std::string(blame);
  verdict.detail = fault.detail;
  verdict.premise = fault.premise;
  verdict.ending = fault.ending;
  verdict.checker = fault.checker;
  verdict.false_trip_count = fault.false_trip_count;
  return std::move(verdict);
}

Verdict Trial::Unjudged(absl::string_view reason) {
  verdict.outcome = Verdict::Outcome::kUnjudged;
  verdict.detail = std::string(reason);
  verdict.decided = 0;
  return std::move(verdict);
}

}  // namespace hlofuzz
