#include "fuzz/campaign/hunt.h"

#include <algorithm>
#include <limits>

#include "fuzz/campaign/steering.h"
#include "ir/base/hash.h"
#include "ir/base/status.h"

namespace hlofuzz {
namespace {

// Rounds start short, since the commonest bugs show at once and should be
// shunned soon.
constexpr int64_t kFirstRound = 400;
constexpr int64_t kLongestRound = 8000;
// A full compile costs about five times as much, so it gets some 40% of the
// time.
constexpr int64_t kCasesForEachCompile = 8;
constexpr int64_t kCasesForEachSurvey = 10;

struct Track {
  const char* target;
  Aim aim;
  int64_t divisor;
  Shunning shunning;
};

}  // namespace

absl::StatusOr<CampaignSummary> RunHunt(const CampaignOptions& options,
                                        const CampaignObserver& observer) {
  const int64_t runs =
      options.runs.value_or(std::numeric_limits<int64_t>::max());
  Track tracks[] = {
      {"xla-passes", Aim::kOtherPasses, 1, Shunning(options.triage.known)},
      {"xla", Aim::kCodeGenerators, kCasesForEachCompile,
       Shunning(options.triage.known)}};
  RareCases rare_cases;
  CampaignSummary total = {.target = "xla", .seed = options.seed};
  bool goes_on = true;
  for (int64_t number = 0, length = kFirstRound; goes_on && total.cases < runs;
       ++number) {
    Track& track = tracks[number % 2];
    CampaignOptions round = options;
    round.setup.target.name = track.target;
    round.seed = HashCombine(options.seed, number);
    round.runs = std::min(length / track.divisor, runs - total.cases);
    if (options.time.has_value())
      round.time =
          *options.time -
          std::chrono::duration_cast<std::chrono::milliseconds>(total.elapsed);
    round.survey_period =
        track.aim == Aim::kOtherPasses ? kCasesForEachSurvey : 0;
    round.triage.earlier = total.findings;
    // The workers are soon done with a round, and their cores free.
    round.triage.jobs = options.jobs;
    round.profile.aim = track.aim;
    round.profile.shunned = track.shunning.triggers();
    rare_cases.AddTo(round.profile);

    const absl::StatusOr<CampaignSummary> summary =
        RunCampaign(round, [&](const CampaignSummary& so_far) {
          return goes_on = goes_on &&
                           (!observer || observer(Continued(total, so_far)));
        });
    HLO_RETURN_IF_ERROR(
        WithContext(summary.status(),
                    absl::StrCat("round ", number, " of the hunt with seed ",
                                 options.seed)));
    track.shunning.Learn(total.findings, *summary);
    total = Continued(total, *summary);
    rare_cases.Learn(round, *summary, total);
    goes_on &= !options.time.has_value() || total.elapsed < *options.time;
    if (number % 2 == 1) length = std::min(2 * length, kLongestRound);
  }
  return total;
}

}  // namespace hlofuzz
