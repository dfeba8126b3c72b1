#ifndef HLOFUZZ_FUZZ_CAMPAIGN_HUNT_H_
#define HLOFUZZ_FUZZ_CAMPAIGN_HUNT_H_

#include "fuzz/campaign/campaign.h"

namespace hlofuzz {

uint64_t SeedOfRound(uint64_t seed, int64_t round);

// Looks for as many distinct bugs in XLA as it can, in rounds. Each is a
// campaign, by turns on each of HuntedTargets, with a profile that follows from
// the rounds before it (steering.h). Rounds are counted in cases, so jobs
// change only what fits in the time.
//
// The name of the target and the aim of the profile are ignored. `observer` is
// shown the sum so far. From a checkpoint, it begins a new round and learns its
// steering again.
absl::StatusOr<CampaignSummary> RunHunt(const CampaignOptions& options,
                                        const CampaignObserver& observer);

}  // namespace hlofuzz

#endif  // HLOFUZZ_FUZZ_CAMPAIGN_HUNT_H_
