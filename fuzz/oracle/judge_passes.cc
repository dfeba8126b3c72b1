#include <algorithm>
#include <memory>

#include "base/status.h"
#include "fuzz/generator/hazards/hazards.h"
#include "fuzz/oracle/compare.h"
#include "fuzz/oracle/open_results.h"
#include "fuzz/oracle/protected_ops.h"
#include "fuzz/oracle/sealed_bodies.h"
#include "fuzz/oracle/trial.h"
#include "fuzz/oracle/trip_claims.h"
#include "ir/check/invariants.h"
#include "ir/limits.h"
#include "passes/steps.h"
#include "reference_interp/core/cost.h"
#include "reference_interp/exact/exact_domain.h"

namespace hlofuzz {
namespace {

// The checkers that run only with --strict.
class StrictCheckers {
 public:
  explicit StrictCheckers(const Module& before)
      : sealed_(before),
        protected_(before),
        had_claims_(HasTripClaims(before)) {}

  absl::Status Check(const Trial& trial, const Module& after) const {
    // One of them runs loops, and that time is not the pass's.
    trial.Enter(Party::kHarness, "reference");
    HLO_RETURN_IF_ERROR(sealed_.CheckUnchangedIn(after));
    // A false claim that the module came with is not the fault of the pass.
    if (!had_claims_) HLO_RETURN_IF_ERROR(CheckTripClaims(after, trial.budget));
    return protected_.CheckKeptIn(after);
  }

 private:
  SealedBodies sealed_;
  ProtectedOps protected_;
  bool had_claims_;
};

// The most steps that the rewritten form of a growth hazard may take. Code that
// the original did not run counts too, since a sound pass may hoist heavy work
// out of a loop of no trips.
int64_t StepLimitAfterPasses(const Trial& trial) {
  constexpr double kFactor = 1'000;
  constexpr double kStepsToSpare = 1e7;
  const ExactDomain domain;
  double steps = trial.steps;
  for (const Computation* computation :
       trial.test_case.module->computations()) {
    for (const Instruction* op : computation->instructions())
      steps += CostOf(*op, domain).steps;
  }
  return static_cast<int64_t>(std::min(kFactor * steps + kStepsToSpare,
                                       static_cast<double>(kMaxElements)));
}

// The last pass to run is the one that gets the blame, if any does.
absl::StatusOr<bool> RunPass(const Trial& trial, const Pass& pass,
                             PassRunner& runner, const Module& module) {
  trial.exhibits.ShowBefore(module);
  trial.Enter(Party::kUnderTest, pass.name);
  absl::StatusOr<bool> changed = runner.Run(pass);
  if (changed.ok()) trial.exhibits.ShowAfter(module);
  return changed;
}

// Only when some bit has changed is it worth running the module after each
// pass. Each is held to the module that it got, so latitudes do not add up.
std::optional<Verdict> JudgeEachPass(Trial& trial) {
  const std::unique_ptr<Module> module = trial.test_case.module->Clone();
  PassRunner runner(*module);
  bool is_explained = false;
  for (const Pass* pass : trial.pipeline) {
    const Case before = {
        pass->keeps == Keeps::kTheRange ? module->Clone() : nullptr,
        trial.test_case.inputs};
    const absl::StatusOr<bool> changed = RunPass(trial, *pass, runner, *module);
    if (!changed.ok())
      return trial.Found(
          {kind::kError, std::string(changed.status().message())}, pass->name);
    if (!*changed) continue;
    is_explained |= pass->keeps == Keeps::kTheRange;
    const absl::StatusOr<Literal> now = trial.Interpret(*module, pass->keeps);
    if (now.ok() && !FindMismatch(trial.exact, *now).has_value()) continue;
    const absl::StatusOr<Expectation> expectation =
        trial.Expect(pass->keeps, before);
    if (!expectation.ok())
      return trial.Unjudged(expectation.status().message());
    if (const std::optional<Fault> fault = FaultOf(now, *expectation)) {
      if (now.ok()) trial.exhibits.ShowArrays("actual.npz", *now);
      return trial.Found(
          *fault, fault->kind == kind::kInternal ? kRangesStage : pass->name);
    }
    if (trial.options.strict && absl::IsUnimplemented(now.status()))
      return trial.Found(
          {kind::kError, absl::StrCat("the rewritten module cannot run: ",
                                      now.status().message())},
          pass->name);
    if (!now.ok()) return trial.Unjudged(WhyNoFault(now.status()));
    trial.NoteReach(*expectation, *now);
    trial.exact = *now;
    trial.exhibits.ShowArrays("expected.npz", trial.exact);
    is_explained = true;
  }
  if (is_explained) return std::nullopt;
  return trial.Found(
      {kind::kError, "the passes gave a wrong result once, and not again"},
      "passes");
}

std::optional<Verdict> FindPassThatOpensResult(Trial& trial) {
  const std::unique_ptr<Module> module = trial.test_case.module->Clone();
  PassRunner runner(*module);
  for (const Pass* pass : trial.pipeline) {
    const Case before = {module->Clone(), trial.test_case.inputs};
    if (!RunPass(trial, *pass, runner, *module).ok()) break;
    if (!HasOpenConstantOp(*module)) continue;
    trial.Enter(Party::kHarness, "reference");
    const std::optional<std::string> opened =
        FindOpenedResult(before, *module, trial.budget);
    if (opened.has_value())
      return trial.Found({kind::kWrongResult, *opened}, pass->name);
    break;
  }
  return std::nullopt;
}

}  // namespace

std::optional<Verdict> RunPasses(Trial& trial, Module& module) {
  PassRunner runner(module);
  const Module& original = *trial.test_case.module;
  const bool has_growth_hazard = HasGrowthHazard(original);
  for (const Pass* pass : trial.pipeline) {
    // Several passes may each grow a nest within their limits, and together
    // make it so large that the last one seems to hang.
    if (has_growth_hazard &&
        module.instruction_count() > 2 * original.instruction_count())
      return trial.Unjudged("a pass has doubled the size of a growth hazard");
    const StepListener listener([&](const Module&, absl::string_view step) {
      if (std::ranges::count(pass->rules, step) > 0)
        trial.verdict.rules.emplace_back(step);
    });
    std::optional<StrictCheckers> checkers;
    if (trial.options.strict) checkers.emplace(module);
    const absl::StatusOr<bool> changed = RunPass(trial, *pass, runner, module);
    if (Declines(changed.status()) &&
        (!trial.options.strict || has_growth_hazard))
      return trial.Unjudged(changed.status().message());
    if (!changed.ok()) {
      return trial.Found(
          {.kind = runner.checker_failed() ? kind::kInvariant : kind::kError,
           .detail = std::string(changed.status().message()),
           .checker = runner.failed_checker()},
          pass->name);
    }
    const absl::Status kept = checkers.has_value() && *changed
                                  ? checkers->Check(trial, module)
                                  : absl::OkStatus();
    if (!kept.ok()) {
      return trial.Found(
          {.kind = kind::kInvariant,
           .detail = absl::StrCat("after ", pass->name, ": ", kept.message()),
           .checker = CheckerOf(kept)},
          pass->name);
    }
    trial.verdict.passes.push_back({pass->name, *changed});
  }
  return std::nullopt;
}

std::optional<Verdict> JudgePasses(Trial& trial, const Module& rewritten) {
  if (HasGrowthHazard(*trial.test_case.module))
    trial.step_limit = StepLimitAfterPasses(trial);
  const absl::StatusOr<Literal> result =
      trial.Interpret(rewritten, Keeps::kEveryBit);
  if (!result.ok() || FindMismatch(trial.exact, *result).has_value()) {
    if (std::optional<Verdict> stopped = JudgeEachPass(trial)) return stopped;
  }
  const bool has_opened = !trial.pipeline.empty() &&
                          HasOpenConstantOp(rewritten) &&
                          !HasOpenConstantOp(*trial.test_case.module);
  return has_opened ? FindPassThatOpensResult(trial) : std::nullopt;
}

}  // namespace hlofuzz
