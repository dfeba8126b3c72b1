#ifndef HLOFUZZ_FUZZ_FINDINGS_FAILURE_H_
#define HLOFUZZ_FUZZ_FINDINGS_FAILURE_H_

#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "fuzz/oracle/verdict.h"
#include "fuzz/reducer/reducer.h"
#include "fuzz/workers/judge_pool.h"

namespace hlofuzz {

// One way in which a case fails. As a function, it tests whether the reducer's
// candidates fail in the same way.
class Failure {
 public:
  // A candidate counts as passing only after it has passed `repeat` runs.
  Failure(JudgePool& pool, Verdict verdict, int repeat = 1)
      : pool_(&pool), verdict_(std::move(verdict)), repeat_(repeat) {}

  // Runs a case several times, to see how and how often it fails. Unless
  // `repeat` is given, a flaky case gets a repeat() that shows the failure 19
  // times in 20. If the case never fails, verdict() is not a finding.
  static absl::StatusOr<Failure> Observe(JudgePool& pool, const Task& task,
                                         std::optional<int> repeat);

  const Verdict& verdict() const { return verdict_; }
  int repeat() const { return repeat_; }
  // How many runs Observe made, and how many of them failed.
  int runs() const { return runs_; }
  int failures() const { return failures_; }

  // This is a Predicate (fuzz/reducer/reducer.h). Once a candidate's result has
  // left its allowed ranges, which is a proof, no later candidate is accepted
  // on the statistical evidence of the noise alone. Likewise, once a candidate
  // is wrong without a premise (premise.h), all later ones must be.
  absl::StatusOr<size_t> operator()(
      absl::Span<const Candidate> candidates) const;

 private:
  JudgePool* pool_;
  Verdict verdict_;
  mutable bool is_convicted_by_ranges_ = false;
  mutable bool needs_no_premise_ = false;
  int repeat_;
  int runs_ = 0;
  int failures_ = 0;
};

// Returns the task that tests `candidate` for the failure that `finding`
// describes. It skips the slow guess at which part of a stage is to blame.
inline Task TaskToRepeat(const Verdict& finding, const Candidate& candidate) {
  return {.test_case = candidate.test_case,
          .pipeline = candidate.pipeline,
          .suspect = "",
          .estimates = NeedsEstimates(finding)};
}

}  // namespace hlofuzz

#endif  // HLOFUZZ_FUZZ_FINDINGS_FAILURE_H_
