#ifndef HLOFUZZ_FUZZ_CAMPAIGN_MERGE_H_
#define HLOFUZZ_FUZZ_CAMPAIGN_MERGE_H_

#include <filesystem>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "fuzz/campaign/summary.h"

namespace hlofuzz {

struct Merged {
  // Of all campaigns, with the findings of those and of `check`.
  CampaignSummary sum;
  // Shards that are missing, causes that were put down to others, and damaged
  // findings in `out` that were set aside.
  std::vector<std::string> notices;
  // One for each finding or campaign that had to be left out.
  std::vector<absl::Status> errors;
};

// Copies into `out` the campaigns under `folders`, and for each cause that it
// lacks, the finding of the earliest case. It runs nothing and changes none of
// `folders`, and to do it again changes nothing. `program` is as in Setup.
absl::StatusOr<Merged> Merge(absl::Span<const std::string> folders,
                             const std::filesystem::path& out,
                             const std::string& program);

}  // namespace hlofuzz

#endif  // HLOFUZZ_FUZZ_CAMPAIGN_MERGE_H_
