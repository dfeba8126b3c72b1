#include "fuzz/findings/failure.h"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <vector>

#include "base/status.h"
#include "fuzz/findings/cause.h"

namespace hlofuzz {
namespace {

// A case that fails this often in a row is taken to fail always.
constexpr int kRunsOfASteadyFailure = 4;
constexpr int kMaxRuns = 40;
// Slow cases get fewer runs.
constexpr std::chrono::seconds kTimeToObserve(20);
constexpr double kChanceToMiss = 0.05;

}  // namespace

absl::StatusOr<Failure> Failure::Observe(JudgePool& pool, const Task& task,
                                         std::optional<int> repeat) {
  const auto deadline = std::chrono::steady_clock::now() + kTimeToObserve;
  Failure failure(pool, {});
  const auto goes_on = [&] {
    if (failure.runs_ == 0) return true;
    if (repeat.has_value())
      return failure.failures_ == 0 && failure.runs_ < *repeat;
    const bool is_steady = failure.failures_ == failure.runs_ &&
                           failure.runs_ >= kRunsOfASteadyFailure;
    return !is_steady && failure.runs_ < kMaxRuns &&
           std::chrono::steady_clock::now() < deadline &&
           failure.verdict_.outcome != Verdict::Outcome::kUnjudged;
  };
  while (goes_on()) {
    HLO_ASSIGN_OR_RETURN(const std::vector<Verdict> verdicts,
                         pool.Judge({task}));
    ++failure.runs_;
    if (failure.failures_ == 0) failure.verdict_ = verdicts[0];
    if (verdicts[0].outcome == Verdict::Outcome::kFinding &&
        IsSameFailure(verdicts[0], failure.verdict_))
      ++failure.failures_;
  }
  if (failure.failures_ > 0 && failure.failures_ < failure.runs_) {
    const double passing =
        1 - static_cast<double>(failure.failures_) / failure.runs_;
    failure.repeat_ =
        std::max(2, static_cast<int>(std::ceil(std::log(kChanceToMiss) /
                                               std::log(passing))));
  }
  failure.repeat_ = repeat.value_or(failure.repeat_);
  return failure;
}

absl::StatusOr<size_t> Failure::operator()(
    absl::Span<const Candidate> candidates) const {
  const std::string suspect =
      verdict_.blame == verdict_.stage && verdict_.kind == kind::kWrongResult
          ? ""
          : verdict_.blame;
  // Once one fails, only those before it are still of interest.
  for (int run = 0; run < repeat_; ++run) {
    std::vector<Task> tasks;
    for (const Candidate& candidate : candidates) {
      tasks.push_back(TaskToRepeat(verdict_, candidate));
      tasks.back().suspect = suspect;
      tasks.back().estimates &= !is_convicted_by_ranges_;
    }
    HLO_ASSIGN_OR_RETURN(const std::vector<Verdict> verdicts,
                         pool_->Judge(tasks));
    const auto same =
        std::ranges::find_if(verdicts, [&](const Verdict& verdict) {
          return verdict.blame == verdict_.blame &&
                 StillShows(verdict, verdict_) &&
                 !(needs_no_premise_ && verdict.premise != Premise::kNone);
        });
    if (same != verdicts.end()) {
      is_convicted_by_ranges_ |= !NeedsEstimates(*same);
      needs_no_premise_ |= same->premise == Premise::kNone;
    }
    candidates = candidates.first(same - verdicts.begin());
  }
  return candidates.size();
}

}  // namespace hlofuzz
