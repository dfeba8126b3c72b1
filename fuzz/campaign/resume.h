#ifndef HLOFUZZ_FUZZ_CAMPAIGN_RESUME_H_
#define HLOFUZZ_FUZZ_CAMPAIGN_RESUME_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "fuzz/campaign/campaign.h"
#include "fuzz/campaign/records.h"

// Going on with a campaign that was stopped.

namespace hlofuzz {

// For CampaignSummary::recipe. `driver` tells a hunt from other campaigns.
std::string RecipeOf(const CampaignOptions& options, absl::string_view driver,
                     absl::string_view target_version);

// For CampaignSummary::build.
std::string HashOfThisProgram();

// Of those with the recipe and the shard of `options`, and with `seed` if there
// is one, the campaign that got furthest and has cases left. It may be null.
//
// One that has none left is to start over: whoever asks for it again may have
// changed the code under test. So is one whose verdicts no longer hold, with a
// notice.
const CampaignSummary* FindUnfinished(absl::Span<const CampaignRecord> records,
                                      const CampaignOptions& options,
                                      std::optional<uint64_t> seed,
                                      std::vector<std::string>& notices);

// Reads the findings of `stored` from their folders, and replays them. Those
// that are gone, pass now or have become known are left out, with a notice. So
// are damaged ones, whose folders are set aside.
absl::StatusOr<CampaignSummary> Revive(CampaignSummary stored,
                                       const CampaignOptions& options,
                                       std::vector<std::string>& notices);

}  // namespace hlofuzz

#endif  // HLOFUZZ_FUZZ_CAMPAIGN_RESUME_H_
