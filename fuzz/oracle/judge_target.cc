#include <algorithm>
#include <utility>

#include "fuzz/oracle/trial.h"

namespace hlofuzz {

Verdict JudgeTarget(Trial& trial, const Case& rewritten) {
  const Module& module = *rewritten.module;
  trial.Enter(Party::kHarness, trial.target.name());
  const int64_t decided_of_passes = std::exchange(trial.verdict.decided, 0);
  const absl::StatusOr<Expectation> expectation =
      trial.Expect(Keeps::kTheRange, rewritten);
  if (!expectation.ok()) return trial.Unjudged(expectation.status().message());
  trial.exhibits.ShowKernels([&] { return trial.target.Kernels(module); });
  trial.target.Prepare(module);
  // Any other target has its code under test in a process that it watches.
  if (trial.target.is_own_backend())
    trial.Enter(Party::kUnderTest, trial.target.name());
  const absl::StatusOr<Literal> actual =
      trial.target.Run(module, trial.test_case.inputs, trial.budget);
  trial.Enter(Party::kHarness, trial.target.name());
  trial.verdict.has_result = actual.ok();
  if (actual.ok())
    trial.verdict.decided = std::min(decided_of_passes, expectation->decided());
  const std::optional<Fault> fault = FaultOf(actual, *expectation);
  if (!fault.has_value())
    return actual.ok() ? trial.Agrees()
                       : trial.Unjudged(actual.status().message());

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
