#include "fuzz/oracle/judge.h"

#include <algorithm>
#include <memory>
#include <utility>

#include "fuzz/oracle/compare.h"
#include "fuzz/oracle/exhibits.h"
#include "fuzz/oracle/open_results.h"
#include "ir/base/limits.h"
#include "ir/base/status.h"
#include "ir/check/invariants.h"
#include "passes/steps.h"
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

struct Fault {
  absl::string_view kind;
  std::string detail;
};

// Nothing for an error that only declines the case.
std::optional<Fault> FaultOf(const absl::Status& error) {
  const std::string message(error.message());
  if (RanOutOfTrips(error))
    return Fault{kind::kHang, "the rewritten module does not end: " + message};
  if (Declines(error)) return std::nullopt;
  switch (error.code()) {
    case absl::StatusCode::kAborted: return Fault{kind::kCrash, message};
    case absl::StatusCode::kDeadlineExceeded:
      return Fault{kind::kHang, message};
    case absl::StatusCode::kDataLoss: return Fault{kind::kWrongResult, message};
    default: return Fault{kind::kError, message};
  }
}

std::optional<Fault> FaultOf(const absl::StatusOr<Literal>& actual,
                             const Expectation& expectation) {
  if (!actual.ok()) return FaultOf(actual.status());
  std::optional<std::string> mismatch = expectation.FindMismatch(*actual);
  if (!mismatch.has_value()) return std::nullopt;
  return Fault{kind::kWrongResult, *std::move(mismatch)};
}

class Trial {
 public:
  Trial(const Case& test_case, const Pipeline& pipeline, Target& target,
        const JudgeOptions& options)
      : case_(test_case),
        pipeline_(pipeline),
        target_(target),
        options_(options),
        budget_(options.budget),
        exhibits_(options.exhibits) {}

  Verdict Run() && {
    Enter(Party::kHarness, "reference");
    if (const absl::Status valid = CheckInvariants(*case_.module);
        !valid.ok()) {
      return Found({kind::kInternal, std::string(valid.message())},
                   "generator");
    }
    for (const Shape& array : case_.module->entry()->root()->shape().Leaves()) {
      verdict_.elements =
          std::min(verdict_.elements + array.element_count(), kMaxElements);
    }
    // Even if the module cannot run, the checkers can judge the passes.
    const absl::Status runs = RunOriginal();

    const Case rewritten = {case_.module->Clone(), case_.inputs};
    if (std::optional<Verdict> stopped = RunPasses(*rewritten.module))
      return *std::move(stopped);
    if (!runs.ok()) {
      return Unjudged(absl::StrCat(
          runs.message(),
          pipeline_.empty() ? "" : " (the passes ran, and the checkers held)"));
    }
    verdict_.decided = verdict_.elements;
    if (target_.is_reference() || !pipeline_.empty()) {
      const absl::StatusOr<Literal> result =
          Interpret(*rewritten.module, Keeps::kEveryBit);
      if (!result.ok() || FindMismatch(exact_, *result).has_value()) {
        if (std::optional<Verdict> stopped = JudgeEachPass())
          return *std::move(stopped);
      }
    }
    if (!pipeline_.empty() && HasOpenConstantOp(*rewritten.module) &&
        !HasOpenConstantOp(*case_.module)) {
      if (std::optional<Verdict> stopped = FindPassThatOpensResult())
        return *std::move(stopped);
    }
    verdict_.has_result = target_.is_reference();
    return target_.is_reference() ? Agrees() : RunTarget(rewritten);
  }

 private:
  void Enter(Party party, absl::string_view name) const {
    if (options_.observer) options_.observer(party, name);
  }

  absl::Status RunOriginal() {
    HLO_ASSIGN_OR_RETURN(const Evaluation reference,
                         Evaluate(*case_.module, case_.inputs, budget_));
    exact_ = reference.result;
    exhibits_.ShowArrays("expected.npz", exact_);
    budget_.trips = reference.trips * kTripFactorOfAHang + kTripsToSpare;
    side_effects_ = reference.side_effects;
    came_with_false_claim_ = !reference.false_claim.empty();
    // A compiler may rely on the claim.
    return came_with_false_claim_ && !target_.is_reference()
               ? Unimplemented(reference.false_claim)
               : absl::OkStatus();
  }

  // `keeps` is what the last stage promised. Other rounding may take another
  // branch, and so have other side effects.
  absl::StatusOr<Literal> Interpret(const Module& module, Keeps keeps) {
    Enter(Party::kHarness, "reference");
    HLO_ASSIGN_OR_RETURN(const Evaluation now,
                         Evaluate(module, case_.inputs, budget_));
    if (!now.false_claim.empty() && !came_with_false_claim_)
      return absl::DataLossError(now.false_claim);
    if (keeps == Keeps::kEveryBit && now.side_effects != side_effects_)
      return absl::DataLossError(absl::StrCat("it has ", now.side_effects,
                                              " side effects, expected ",
                                              side_effects_));
    side_effects_ = now.side_effects;
    return now.result;
  }

  // Of a stage that gets `before`, whose result is exact_.
  absl::StatusOr<Expectation> Expect(Keeps keeps, const Case& before) const {
    if (options_.tolerance.has_value())
      return Expectation::Within(*options_.tolerance, exact_);
    if (keeps == Keeps::kEveryBit) return Expectation::OfBits(exact_);
    absl::StatusOr<Expectation> ranges =
        Expectation::OfRanges(before, exact_, budget_);
    if (ranges.ok()) return ranges;
    return Unimplemented("with ranges, ", ranges.status().message(),
                         kTryTolerance);
  }

  // The last pass to run is the one that gets the blame, if any does.
  absl::StatusOr<bool> RunPass(const Pass& pass, PassRunner& runner,
                               const Module& module) const {
    exhibits_.ShowBefore(module);
    Enter(Party::kUnderTest, pass.name);
    absl::StatusOr<bool> changed = runner.Run(pass);
    if (changed.ok()) exhibits_.ShowAfter(module);
    return changed;
  }

  // These two give a verdict if the trial ends with them.

  std::optional<Verdict> RunPasses(Module& module) {
    PassRunner runner(module);
    for (const Pass* pass : pipeline_) {
      const StepListener listener([&](const Module&, absl::string_view step) {
        if (std::ranges::count(pass->rules, step) > 0)
          verdict_.rules.emplace_back(step);
      });
      const absl::StatusOr<bool> changed = RunPass(*pass, runner, module);
      if (Declines(changed.status()) && !options_.strict)
        return Unjudged(changed.status().message());
      if (!changed.ok()) {
        return Found({runner.checker_failed() ? kind::kInvariant : kind::kError,
                      std::string(changed.status().message())},
                     pass->name);
      }
      verdict_.passes.push_back({pass->name, *changed});
    }
    return std::nullopt;
  }

  // Only when some bit has changed is it worth running the module after each
  // pass. Each is held to the module that it got, so latitudes do not add up.
  std::optional<Verdict> JudgeEachPass() {
    const std::unique_ptr<Module> module = case_.module->Clone();
    PassRunner runner(*module);
    bool is_explained = false;
    for (const Pass* pass : pipeline_) {
      const Case before = {
          pass->keeps == Keeps::kTheRange ? module->Clone() : nullptr,
          case_.inputs};
      const absl::StatusOr<bool> changed = RunPass(*pass, runner, *module);
      if (!changed.ok())
        return Found({kind::kError, std::string(changed.status().message())},
                     pass->name);
      if (!*changed) continue;
      is_explained |= pass->keeps == Keeps::kTheRange;
      const absl::StatusOr<Literal> now = Interpret(*module, pass->keeps);
      if (now.ok() && !FindMismatch(exact_, *now).has_value()) continue;
      const absl::StatusOr<Expectation> expectation =
          Expect(pass->keeps, before);
      if (!expectation.ok()) return Unjudged(expectation.status().message());
      if (const std::optional<Fault> fault = FaultOf(now, *expectation)) {
        if (now.ok()) exhibits_.ShowArrays("actual.npz", *now);
        return Found(*fault, pass->name);
      }
      if (!now.ok()) return Unjudged(now.status().message());
      verdict_.decided = std::min(verdict_.decided, expectation->decided());
      exact_ = *now;
      exhibits_.ShowArrays("expected.npz", exact_);
      is_explained = true;
    }
    if (is_explained) return std::nullopt;
    return Found(
        {kind::kError, "the passes gave a wrong result once, and not again"},
        "passes");
  }

  std::optional<Verdict> FindPassThatOpensResult() {
    const std::unique_ptr<Module> module = case_.module->Clone();
    PassRunner runner(*module);
    for (const Pass* pass : pipeline_) {
      const Case before = {module->Clone(), case_.inputs};
      if (!RunPass(*pass, runner, *module).ok()) break;
      if (!HasOpenConstantOp(*module)) continue;
      Enter(Party::kHarness, "reference");
      const std::optional<std::string> opened =
          FindOpenedResult(before, *module, budget_);
      if (opened.has_value())
        return Found({kind::kWrongResult, *opened}, pass->name);
      break;
    }
    return std::nullopt;
  }

  Verdict RunTarget(const Case& rewritten) {
    const Module& module = *rewritten.module;
    Enter(Party::kHarness, target_.name());
    const int64_t decided_of_passes = std::exchange(verdict_.decided, 0);
    const absl::StatusOr<Expectation> expectation =
        Expect(Keeps::kTheRange, rewritten);
    if (!expectation.ok()) return Unjudged(expectation.status().message());
    exhibits_.ShowKernels([&] { return target_.Kernels(module); });
    target_.Prepare(module);
    // Any other target has its code under test in a process that it watches.
    if (target_.is_own_backend()) Enter(Party::kUnderTest, target_.name());
    const absl::StatusOr<Literal> actual =
        target_.Run(module, case_.inputs, budget_);
    Enter(Party::kHarness, target_.name());
    verdict_.has_result = actual.ok();
    if (actual.ok())
      verdict_.decided = std::min(decided_of_passes, expectation->decided());
    const std::optional<Fault> fault = FaultOf(actual, *expectation);
    if (!fault.has_value())
      return actual.ok() ? Agrees() : Unjudged(actual.status().message());

    verdict_.version = target_.version();
    if (actual.ok()) {
      exhibits_.ShowArrays("actual.npz", *actual);
      verdict_.outlier = expectation->FirstOutlier(*actual);
    }
    const auto referee =
        [&](const absl::StatusOr<Literal>& result) -> std::optional<bool> {
      Enter(Party::kHarness, target_.name());
      if (FaultOf(result, *expectation).has_value()) return false;
      return result.ok() ? std::optional(true) : std::nullopt;
    };
    Explanation explanation = target_.Explain(
        {module, case_.inputs, budget_, referee, options_.suspect});
    exhibits_.ShowTexts(explanation.before, explanation.after);
    verdict_.evidence = std::move(explanation.evidence);
    Verdict found = Found(*fault, explanation.stage);
    if (!explanation.guess.empty()) found.blame = explanation.guess;
    return found;
  }

  Verdict Agrees() {
    if (verdict_.elements == 0) return Unjudged("the result has no elements");
    if (2 * verdict_.decided < verdict_.elements) {
      verdict_.detail = absl::StrCat(
          "the ranges of ", verdict_.decided == 0 ? "all" : "most",
          " elements are too wide to show an error", kTryTolerance);
    }
    if (verdict_.decided == 0) verdict_.outcome = Verdict::Outcome::kUnjudged;
    return std::move(verdict_);
  }

  Verdict Found(const Fault& fault, absl::string_view blame) {
    verdict_.outcome = Verdict::Outcome::kFinding;
    verdict_.kind = std::string(fault.kind);
    verdict_.blame = verdict_.stage = std::string(blame);
    verdict_.detail = fault.detail;
    return std::move(verdict_);
  }

  Verdict Unjudged(absl::string_view reason) {
    verdict_.outcome = Verdict::Outcome::kUnjudged;
    verdict_.detail = std::string(reason);
    verdict_.decided = 0;
    return std::move(verdict_);
  }

  const Case& case_;
  const Pipeline& pipeline_;
  Target& target_;
  const JudgeOptions& options_;
  Budget budget_;
  Exhibits exhibits_;
  // The result of the module, as far as the passes have been judged.
  Literal exact_;
  int64_t side_effects_ = 0;
  bool came_with_false_claim_ = false;
  Verdict verdict_;
};

}  // namespace

Verdict Judge(const Case& test_case, const Pipeline& pipeline, Target& target,
              const JudgeOptions& options) {
  return Trial(test_case, pipeline, target, options).Run();
}

}  // namespace hlofuzz
