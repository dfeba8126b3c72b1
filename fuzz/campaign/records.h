#ifndef HLOFUZZ_FUZZ_CAMPAIGN_RECORDS_H_
#define HLOFUZZ_FUZZ_CAMPAIGN_RECORDS_H_

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "fuzz/campaign/summary.h"

// The file that each campaign keeps beside its findings.

namespace hlofuzz {

struct CampaignRecord {
  // What to go on from.
  const CampaignSummary& resumable() const {
    return checkpoint.has_value() ? *checkpoint : summary;
  }

  CampaignSummary summary;
  // Only if the summary is unfit to go on from, since the campaign counted its
  // last cases out of order or in haste.
  std::optional<CampaignSummary> checkpoint = std::nullopt;
};

// It is the same only for the same cases, judged the same way.
std::string FileNameOf(const CampaignSummary& summary);

absl::Status SaveRecord(const CampaignRecord& record,
                        const std::filesystem::path& folder);

// Those directly in `folder`. Their findings have only what RecordFromJson
// reads, with paths that lead into `folder`. A file that cannot be read adds to
// `errors`.
std::vector<CampaignRecord> ReadRecords(const std::filesystem::path& folder,
                                        std::vector<absl::Status>& errors);

}  // namespace hlofuzz

#endif  // HLOFUZZ_FUZZ_CAMPAIGN_RECORDS_H_
