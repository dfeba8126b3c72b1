#include "fuzz/campaign/records.h"

#include <set>
#include <system_error>
#include <utility>

#include "fuzz/campaign/json.h"
#include "ir/base/files.h"
#include "ir/base/status.h"

namespace hlofuzz {
namespace {

namespace fs = std::filesystem;

constexpr char kPrefix[] = "campaign-";

// The folder may have been moved, or be named from elsewhere.
void LocateFindings(CampaignSummary& summary, const fs::path& folder) {
  for (Finding& finding : summary.findings) {
    if (!finding.path.empty()) finding.path = folder / finding.path.filename();
  }
}

}  // namespace

std::string FileNameOf(const CampaignSummary& summary) {
  const Shard& shard = summary.shard;
  return absl::StrCat(
      kPrefix, summary.seed, "-", summary.recipe,
      shard.count > 1 ? absl::StrCat("-", shard.index, "of", shard.count) : "",
      ".json");
}

absl::Status SaveRecord(const CampaignRecord& record, const fs::path& folder) {
  return WriteFile(folder / FileNameOf(record.summary), RecordToJson(record));
}

absl::StatusOr<std::vector<CampaignRecord>> ReadRecords(
    const fs::path& folder) {
  std::error_code no_folder;
  std::vector<CampaignRecord> records;
  for (const fs::path& file :
       std::set<fs::path>(fs::directory_iterator(folder, no_folder), {})) {
    if (!file.filename().string().starts_with(kPrefix) ||
        file.extension() != ".json")
      continue;
    HLO_ASSIGN_OR_RETURN(const std::string text, ReadFile(file));
    absl::StatusOr<CampaignRecord> record = RecordFromJson(text);
    HLO_RETURN_IF_ERROR(WithContext(record.status(), file.string()));
    LocateFindings(record->summary, folder);
    if (record->checkpoint.has_value())
      LocateFindings(*record->checkpoint, folder);
    records.push_back(*std::move(record));
  }
  return records;
}

}  // namespace hlofuzz
