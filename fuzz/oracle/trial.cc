#include "fuzz/oracle/trial.h"

#include <algorithm>
#include <utility>

#include "base/status.h"
#include "fuzz/oracle/measured_noise.h"
#include "fuzz/oracle/precision.h"
#include "fuzz/targets/rewritten.h"
#include "reference_interp/interpreter.h"

namespace hlofuzz {
namespace {

// A rewritten module whose loops take this many times the trips of the
// original's, and this many more, is taken never to end. Steps would not do
// for every module: a sound pass may make one much slower to interpret.
constexpr int64_t kTripFactorOfAHang = 100;
constexpr int64_t kTripsToSpare = 10'000;

constexpr absl::string_view kTryTolerance =
    "; --rtol and --atol compare with a fixed tolerance instead";

// Ranges take a hundred times as long as the exact run, and decide nothing of a
// deep program. So if such a program is this large, noise comes first.
constexpr double kStepsOfALargeProgram = 2e7;

std::vector<std::string> ChannelsOf(const Evaluation& evaluation) {
  std::vector<std::string> channels;
  for (const Instruction* op : evaluation.collectives)
    channels.push_back(DescribeChannel(*op));
  return channels;
}

absl::Status CheckSameCollectives(const std::vector<std::string>& now,
                                  const std::vector<std::string>& before) {
  if (now == before) return absl::OkStatus();
  const auto [got, wanted] = std::ranges::mismatch(now, before);
  return absl::DataLossError(
      absl::StrCat("collective ", got - now.begin(), " of device 0 is ",
                   got == now.end() ? "missing" : *got, ", expected ",
                   wanted == before.end() ? "none" : *wanted));
}

// Like Evaluate, but it is a hang if the module takes more than `step_limit`
// steps, or runs out of memory.
absl::StatusOr<Evaluation> EvaluateWithin(std::optional<int64_t> step_limit,
                                          const Module& module,
                                          absl::Span<const Literal> inputs,
                                          Budget budget) {
  // A user's own budget may be so small that running out of it says nothing.
  if (!step_limit.has_value() ||
      *step_limit >= std::min(budget.steps, budget.bytes))
    return Evaluate(module, inputs, budget);
  budget.steps = *step_limit;
  absl::StatusOr<Evaluation> run = Evaluate(module, inputs, budget);
  if (!absl::IsResourceExhausted(run.status()) || RanOutOfTrips(run.status()))
    return run;
  return absl::DeadlineExceededError(
      "the rewritten module takes far more steps or memory than the original");
}

}  // namespace

void Trial::Enter(Party party, absl::string_view name) const {
  if (options.observer) options.observer(party, name);
}

void Trial::Rehearse(const Module& module) const {
  if (!target.traits().compiles_ahead) return;
  Enter(Party::kUnderTest, target.name());
  target.Rehearse(module);
  Enter(Party::kHarness, target.name());
}

void Trial::NoteCoverageOf(const Module& module) {
  Coverage coverage = target.CoverageOf(module);
  verdict.devices = coverage.devices;
  verdict.dropped = std::move(coverage.dropped);
}

void Trial::NoteReach(const Expectation& expectation, const Literal& actual) {
  if (!options.estimates) {
    verdict.decided = std::min(verdict.decided, expectation.decided());
    return;
  }
  Reach reach = expectation.ReachIn(actual);
  verdict.sharpness = std::max(verdict.sharpness, reach.sharpness);
  if (reach.decided > verdict.decided) return;
  verdict.decided = reach.decided;
  verdict.decided_by_noise =
      std::min(reach.decided,
               std::max(verdict.decided_by_noise, reach.decided_by_noise));
  verdict.unchecked_outputs = std::move(reach.unchecked_outputs);
}

std::function<void(const Instruction&, const Value&)> Trial::ProgressIn(
    const Module& module) const {
  if (!options.on_progress) return nullptr;
  return [tell = options.on_progress, entry = module.entry()](
             const Instruction& op, const Value&) {
    if (op.parent() == entry)
      tell(static_cast<double>(op.id()) /
           static_cast<double>(entry->id_limit()));
  };
}

std::optional<Case> Trial::AsTheTargetComputes(const Case& any) const {
  if (!options.precision.empty()) return AtPrecision(options.precision, any);
  return target.traits().ignores_operand_precision ? AtFullPrecision(any)
                                                   : std::nullopt;
}

absl::Status Trial::RunOriginal() {
  HLO_ASSIGN_OR_RETURN(const Evaluation reference,
                       Evaluate(*test_case.module, test_case.inputs, budget,
                                ProgressIn(*test_case.module)));
  exact = reference.result;
  steps = reference.steps;
  // A dynamic array may have fewer elements than its shape allows.
  verdict.elements = Expectation::OfBits(exact).decided();
  exhibits.ShowArrays("expected.npz", exact);
  budget.trips = reference.trips * kTripFactorOfAHang + kTripsToSpare;
  side_effects = reference.side_effects;
  collectives = ChannelsOf(reference);
  came_with_false_claim = !reference.false_claim.empty();
  // A compiler may rely on the claim.
  return came_with_false_claim && !target.is_reference()
             ? Unimplemented(reference.false_claim)
             : absl::OkStatus();
}

absl::StatusOr<Literal> Trial::Interpret(const Module& module, Keeps keeps) {
  Enter(Party::kHarness, "reference");
  HLO_ASSIGN_OR_RETURN(
      const Evaluation now,
      EvaluateWithin(step_limit, module, test_case.inputs, budget));
  if (!now.false_claim.empty() && !came_with_false_claim)
    return FalseClaimIn(now);
  if (keeps == Keeps::kEveryBit && now.side_effects != side_effects)
    return absl::DataLossError(absl::StrCat(
        "it has ", now.side_effects, " side effects, expected ", side_effects));
  std::vector<std::string> channels = ChannelsOf(now);
  if (keeps == Keeps::kEveryBit)
    HLO_RETURN_IF_ERROR(CheckSameCollectives(channels, collectives));
  side_effects = now.side_effects;
  collectives = std::move(channels);
  return now.result;
}

absl::StatusOr<Expectation> Trial::Expect(Keeps keeps,
                                          const Case& before) const {
  if (options.tolerance.has_value())
    return Expectation::Within(*options.tolerance, exact);
  if (keeps == Keeps::kEveryBit) return Expectation::OfBits(exact);
  const auto measure = [&] {
    Enter(Party::kHarness, "noise");
    return MeasuredNoise::Of(before, exact, budget, ProgressIn(*before.module));
  };
  absl::StatusOr<std::shared_ptr<MeasuredNoise>> noise = nullptr;
  Expectation expectation = Expectation::OfNothing(exact);
  if (options.estimates && steps > kStepsOfALargeProgram &&
      IsDeep(*before.module)) {
    noise = measure();
    expectation.AddNoise(noise.value_or(nullptr));
    if (noise.ok() && expectation.ReachIn(exact).unchecked_outputs.empty())
      return expectation;
  }
  if (options.estimates) Enter(Party::kHarness, kRangesStage);
  absl::StatusOr<Expectation> ranges =
      Expectation::OfRanges(before, exact, budget);
  const absl::Status ranged = ranges.status();
  if (ranges.ok()) expectation = *std::move(ranges);
  if (options.estimates && expectation.decided() < verdict.elements) {
    if (noise.ok() && *noise == nullptr) noise = measure();
    if (noise.ok()) expectation.AddNoise(*noise);
  }
  if (ranged.ok() || noise.value_or(nullptr) != nullptr) return expectation;
  return Unimplemented(options.estimates ? "with noise, " : "with ranges, ",
                       (options.estimates ? noise.status() : ranged).message(),
                       kTryTolerance);
}

Verdict Trial::Agrees() {
  if (verdict.elements == 0) return Unjudged("the result has no elements");
  if (2 * verdict.decided < verdict.elements) {
    const char* const share = verdict.decided == 0 ? "all" : "most";
    verdict.detail = absl::StrCat(
        options.estimates ? "the ranges and the noise of " : "the ranges of ",
        share, " elements are too wide to show an error", kTryTolerance);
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
  verdict.grounds = fault.grounds;
  verdict.ending = fault.ending;
  verdict.checker = fault.checker;
  verdict.false_trip_count = fault.false_trip_count;
  return std::move(verdict);
}

Verdict Trial::Unjudged(absl::string_view reason) {
  verdict.outcome = Verdict::Outcome::kUnjudged;
  verdict.detail = std::string(reason);
  verdict.decided = verdict.decided_by_noise = 0;
  verdict.unchecked_outputs.clear();
  return std::move(verdict);
}

}  // namespace hlofuzz
