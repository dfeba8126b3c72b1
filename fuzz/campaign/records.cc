#include "fuzz/campaign/records.h"

#include <set>
#include <system_error>
#include <utility>

#include "base/files.h"
#include "base/status.h"
#include "fuzz/campaign/json.h"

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

std::vector<CampaignRecord> ReadRecords(const fs::path& folder,
                                        std::vector<absl::Status>& errors) {
  std::error_code no_folder;
  std::vector<CampaignRecord> records;
  for (const fs::path& file :
       std::set<fs::path>(fs::directory_iterator(folder, no_folder), {})) {
    if (!file.filename().string().starts_with(kPrefix) ||
        file.extension() != ".json")
      continue;
    const absl::StatusOr<std::string> text = ReadFile(file);
    absl::StatusOr<CampaignRecord> record =
        text.ok() ? RecordFromJson(*text) : text.status();
    if (!record.ok()) {
      errors.push_back(WithContext(
          record.status(),
          absl::StrCat("the campaign in ", file.string(), " is left out")));
      continue;
    }
    LocateFindings(record->summary, folder);
    if (record->checkpoint.has_value())
      LocateFindings(*record->checkpoint, folder);
    records.push_back(*std::move(record));
  }
  return records;
}

}  // namespace hlofuzz
