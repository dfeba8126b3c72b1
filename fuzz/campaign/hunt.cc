#include "fuzz/campaign/hunt.h"

#include <algorithm>
#include <iostream>
#include <utility>

#include "base/status.h"
#include "fuzz/campaign/hunt_memory.h"
#include "fuzz/campaign/track.h"

namespace hlofuzz {
namespace {

// Rounds start short, since the commonest bugs show at once and should be
// shunned soon.
constexpr int64_t kFirstRound = 400;
constexpr int64_t kLongestRound = 6400;
constexpr int64_t kCasesForEachSurvey = 10;

// The length doubles each time that all tracks have had a round.
int64_t LengthOfRound(int64_t number, int64_t tracks) {
  int64_t length = kFirstRound;
  for (int64_t turns = number / tracks; turns > 0 && length < kLongestRound;
       --turns)
    length *= 2;
  return length;
}

// A hunt can do without its memory, and so goes on.
void WarnAboutMemory(const absl::Status& status, absl::string_view what,
                     const std::filesystem::path& folder) {
  if (status.ok()) return;
  std::cerr << "hlofuzz: what the hunt has learnt cannot be " << what << " "
            << folder.string() << ": " << status.message() << "\n";
}

// The findings of a round begin as those of the hunt before it.
CampaignSummary WithRound(CampaignSummary total, const CampaignSummary& round) {
  total.AddCounts(round);
  total.findings = round.findings;
  ++total.rounds;
  return total;
}

}  // namespace

uint64_t SeedOfRound(uint64_t seed, int64_t round) {
  return ChoicesForCase(seed, round).Bits();
}

absl::StatusOr<CampaignSummary> RunHunt(const CampaignOptions& options,
                                        const CampaignObserver& observer) {
  const int64_t runs = options.own_runs();
  HLO_ASSIGN_OR_RETURN(std::vector<Track> tracks, TracksFor(options));
  CampaignSummary total = options.Begin();
  HuntMemory memory(options.memory);
  const auto save_memory = [&] {
    WarnAboutMemory(memory.Save(tracks, total.findings), "saved in",
                    options.memory);
  };
  if (total.cases == 0) {
    // A restarted hunt must not resume with what the one before it learnt.
    save_memory();
  } else {
    WarnAboutMemory(memory.Load(absl::MakeSpan(tracks), total.findings),
                    "read from", options.memory);
  }
  const auto time_left = [&] {
    return *options.time -
           std::chrono::duration_cast<std::chrono::milliseconds>(
               total.elapsed - options.earlier.elapsed);
  };
  bool goes_on = true;
  while (goes_on && total.cases < runs) {
    const int64_t number = total.rounds;
    Track& track = tracks[number % tracks.size()];
    CampaignOptions round = options;
    round.setup.target = track.target;
    round.seed = SeedOfRound(options.seed, number);
    const int64_t length = LengthOfRound(number, std::ssize(tracks));
    round.runs =
        std::min(CasesInRound(track, tracks, length), runs - total.cases) *
        options.shard.count;
    if (options.time.has_value()) round.time = time_left();
    // A survey of the passes would double the cost of a full compile.
    round.survey_period =
        track.profile.aim == Aim::kOtherPasses && track.profile.devices == 1
            ? kCasesForEachSurvey
            : 0;
    round.collects_signals = true;
    round.earlier = {.findings = total.findings};
    if (options.on_checkpoint) {
      round.on_checkpoint = [&](const CampaignSummary& so_far) {
        options.on_checkpoint(WithRound(total, so_far));
      };
    }
    // The workers are soon done with a round, and their cores free.
    round.triage.jobs = options.jobs;
    round.profile = track.profile;
    round.profile.shunned = track.shunning.triggers();
    track.rare_cases.AddTo(round.profile);

    const absl::StatusOr<CampaignSummary> summary =
        RunCampaign(round, [&](const CampaignSummary& so_far) {
          return goes_on = goes_on &&
                           (!observer || observer(WithRound(total, so_far)));
        });
    HLO_RETURN_IF_ERROR(
        WithContext(summary.status(),
                    absl::StrCat("round ", number, " of the hunt with seed ",
                                 options.seed)));
    track.Learn(round, *summary);
    total = WithRound(total, *summary);
    save_memory();
    goes_on &= !options.time.has_value() || time_left().count() > 0;
  }
  return total;
}

}  // namespace hlofuzz
