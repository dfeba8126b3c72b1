#ifndef HLOFUZZ_FUZZ_CAMPAIGN_SUMMARIES_H_
#define HLOFUZZ_FUZZ_CAMPAIGN_SUMMARIES_H_

#include <filesystem>
#include <vector>

#include "absl/status/statusor.h"
#include "fuzz/campaign/campaign.h"

// The summaries that campaigns leave beside their findings.

namespace hlofuzz {

// Only a campaign over the same cases, judged the same way, takes its place.
absl::Status SaveSummary(const CampaignSummary& summary,
                         const CampaignOptions& options,
                         absl::string_view command);

absl::StatusOr<std::vector<CampaignSummary>> ReadSummaries(
    const std::filesystem::path& folder);

}  // namespace hlofuzz

#endif  // HLOFUZZ_FUZZ_CAMPAIGN_SUMMARIES_H_
