#include "fuzz/campaign/summaries.h"

#include <set>
#include <system_error>

#include "fuzz/campaign/json.h"
#include "ir/base/files.h"
#include "ir/base/hash.h"
#include "ir/base/status.h"
#include "ir/text/printer.h"

namespace hlofuzz {
namespace {

namespace fs = std::filesystem;

constexpr char kPrefix[] = "campaign-";

}  // namespace

absl::Status SaveSummary(const CampaignSummary& summary,
                         const CampaignOptions& options,
                         absl::string_view command) {
  const std::string passes =
      options.pipeline.has_value() ? PipelineToString(*options.pipeline) : "?";
  uint64_t hash = HashCombine(
      HashBytes(absl::StrCat(command, FlagsOf(options.setup, passes))),
      options.profile.size);
  for (const auto& piece : options.profile.pieces)
    hash = HashCombine(hash, HashBytes(PrintModule(*piece)));
  HLO_RETURN_IF_ERROR(MakeDirectories(options.setup.findings));
  return WriteFile(
      options.setup.findings /
          absl::StrCat(kPrefix, summary.seed, "-",
                       absl::Hex(hash >> 32, absl::kZeroPad8), ".json"),
      SummaryToJson(summary));
}

absl::StatusOr<std::vector<CampaignSummary>> ReadSummaries(
    const fs::path& folder) {
  std::error_code no_folder;
  std::vector<CampaignSummary> summaries;
  for (const fs::path& file :
       std::set<fs::path>(fs::directory_iterator(folder, no_folder), {})) {
    if (!file.filename().string().starts_with(kPrefix) ||
        file.extension() != ".json")
      continue;
    HLO_ASSIGN_OR_RETURN(const std::string text, ReadFile(file));
    absl::StatusOr<CampaignSummary> summary = SummaryFromJson(text);
    HLO_RETURN_IF_ERROR(WithContext(summary.status(), file.string()));
    summaries.push_back(*std::move(summary));
  }
  return summaries;
}

}  // namespace hlofuzz
