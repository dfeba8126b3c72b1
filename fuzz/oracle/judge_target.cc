#include <algorithm>
#include <utility>

#include "fuzz/oracle/trial.h"
#include "ir/directives/directives.h"

namespace hlofuzz {
namespace {

// The fault of the first device that has one. `actual` becomes its result.
std::optional<Fault> FaultOfAnyDevice(const Target& target,
                                      const Expectation& expectation,
                                      absl::StatusOr<Literal>& actual) {
  std::optional<Fault> fault = FaultOf(actual, expectation);
  if (fault.has_value() || !actual.ok()) return fault;
  for (const auto& [device, result] : target.OtherResults()) {
    fault = FaultOf(result, expectation);
    if (!fault.has_value()) continue;
    fault->detail = absl::StrCat("on device ", device, ", ", fault->detail);
    actual = result;
    break;
  }
  return fault;
}

// The case without any `operand_precision`, if it has one that the target
// ignores.
std::optional<Case> AtFullPrecision(const Case& test_case,
                                    const Target& target) {
  const auto names_a_precision = [](const Computation* computation) {
    return std::ranges::any_of(
        computation->instructions(), [](const Instruction* op) {
          return !op->directives().operand_precision.empty();
        });
  };
  if (!target.traits().ignores_operand_precision ||
      std::ranges::none_of(test_case.module->computations(), names_a_precision))
    return std::nullopt;
  Case plain = {test_case.module->Clone(), test_case.inputs};
  for (const Computation* computation : plain.module->computations()) {
    for (Instruction* op : computation->instructions())
      op->mutable_attributes().RemoveOpaque(directive::kOperandPrecision);
  }
  return plain;
}

}  // namespace

Verdict JudgeTarget(Trial& trial, const Case& rewritten) {
  const Module& module = *rewritten.module;
  trial.Enter(Party::kHarness, trial.target.name());
  const int64_t decided_of_passes = std::exchange(trial.verdict.decided, 0);
  const std::optional<Case> plain = AtFullPrecision(rewritten, trial.target);
  const absl::StatusOr<Expectation> expectation =
      trial.Expect(Keeps::kTheRange, plain.has_value() ? *plain : rewritten);
  if (!expectation.ok()) return trial.Unjudged(expectation.status().message());
  trial.exhibits.ShowKernels([&] { return trial.target.Kernels(module); });
  trial.target.Prepare(module);
  if (trial.target.traits().runs_in_process)
    trial.Enter(Party::kUnderTest, trial.target.name());
  absl::StatusOr<Literal> actual =
      trial.target.Run(module, trial.test_case.inputs, trial.budget);
  trial.Enter(Party::kHarness, trial.target.name());
  trial.NoteCoverageOf(module);
  trial.verdict.has_result = actual.ok();
  trial.verdict.cannot_drive = IsCannotDrive(actual.status());
  if (actual.ok())
    trial.verdict.decided = std::min(decided_of_passes, expectation->decided());
  const std::optional<Fault> fault =
      FaultOfAnyDevice(trial.target, *expectation, actual);
  if (!fault.has_value())
    return actual.ok() ? trial.Agrees()
                       : trial.Unjudged(actual.status().message());
  if (fault->kind == kind::kInternal) return trial.Found(*fault, kRangesStage);

  trial.verdict.is_of_the_target = true;
  trial.verdict.version = trial.target.version();
  if (actual.ok()) {
    trial.exhibits.ShowArrays("actual.npz", *actual);
    trial.verdict.outlier = expectation->FirstOutlier(*actual);
  }
  const auto referee =
      [&](const absl::StatusOr<Literal>& result) -> std::optional<bool> {
    trial.Enter(Party::kHarness, trial.target.name());
    if (FaultOf(result, *expectation).has_value()) return false;
    return result.ok() ? std::optional(true) : std::nullopt;
  };
  Explanation explanation =
      trial.target.Explain({module, trial.test_case.inputs, trial.budget,
                            referee, trial.options.suspect});
  trial.exhibits.ShowTexts(explanation.before, explanation.after);
  trial.verdict.evidence = std::move(explanation.evidence);
  Verdict found = trial.Found(*fault, explanation.stage);
  if (!explanation.guess.empty()) found.blame = explanation.guess;
  return found;
}

}  // namespace hlofuzz
