#include "fuzz/campaign/merge.h"

#include <algorithm>
#include <limits>
#include <map>
#include <set>
#include <system_error>
#include <tuple>
#include <utility>

#include "absl/strings/str_join.h"
#include "base/status.h"
#include "base/temporaries.h"
#include "fuzz/campaign/folder_lock.h"
#include "fuzz/campaign/records.h"
#include "fuzz/case/files.h"
#include "fuzz/findings/cause.h"
#include "fuzz/findings/folder.h"
#include "fuzz/findings/grouping.h"

namespace hlofuzz {
namespace {

namespace fs = std::filesystem;

constexpr int64_t kOfNoCampaign = std::numeric_limits<int64_t>::max();

// Whether `later`, whose reduced case is `reduced`, may be a bug that needs
// other ops besides those of `pattern`.
bool NeedsMoreThan(const Cause& pattern, const Finding& later,
                   const Module& reduced) {
  return MayNeedOtherOps(later.verdict) &&
         std::ranges::any_of(
             reduced.entry()->instructions(),
             [&](const Instruction* op) { return IsForeignTo(pattern, *op); });
}

// Whether triage would have counted `later` with `earlier`. Triage reruns a
// case without some of its ops. Here the reduced case stands in for those runs,
// since it needs each op that it has.
bool Explains(const Finding& earlier, const Finding& later) {
  if (!MayRecurUnder(earlier, later.setup)) return false;
  if (earlier.cause == later.cause ||
      IsSameCrash(earlier.verdict, later.verdict))
    return true;
  const absl::StatusOr<Cause> first = Cause::Parse(
      earlier.patterns.empty() ? earlier.cause : earlier.patterns[0]);
  const absl::StatusOr<Cause> second = Cause::Parse(later.cause);
  if (!first.ok() || !second.ok() || !first->Covers(*second) ||
      !earlier.reduced.has_value())
    return false;
  // It was saved in haste, and its campaign has judged the case again since.
  if (!later.reduced.has_value())
    return later.of_a_campaign && later.first_case == kOfNoCampaign;
  if (first->ops.empty()) return earlier.confirmed;
  if (MayLieInACollective(later.verdict)) return false;
  const auto module = ReadModule(later.smallest_file());
  if (!module.ok() ||
      RarestOp(**module, *first, !earlier.patterns.empty()).empty())
    return false;
  return earlier.patterns.empty() || !NeedsMoreThan(*first, later, **module) ||
         HasAllRewritesOf(Cause::Parse(earlier.cause).value_or(Cause()),
                          *second);
}

class Merger {
 public:
  Merger(fs::path out, std::string program)
      : out_(std::move(out)), program_(std::move(program)) {}

  // What is directly in `out` comes first, and stays.
  absl::Status Read(const fs::path& top, bool is_out) {
    HLO_ASSIGN_OR_RETURN(const auto paths, FindingFolders(top));
    std::error_code error;
    for (const fs::path& path : paths) {
      if (is_out && !fs::equivalent(path.parent_path(), top, error)) continue;
      absl::StatusOr<Finding> finding = ReadFinding(path);
      if (!finding.ok() && is_out) {
        merged_.notices.push_back(SetAside(path, finding.status()));
      } else if (!finding.ok()) {
        merged_.errors.push_back(finding.status());
      } else if (seen_.insert(path.filename()).second) {
        (is_out ? kept() : offered_).push_back(*std::move(finding));
      }
    }
    std::vector<fs::path> folders = {top};
    for (fs::recursive_directory_iterator entry(top, error), end;
         !is_out && entry != end; entry.increment(error)) {
      if (IsTemporary(entry->path())) {
        entry.disable_recursion_pending();
      } else if (entry->is_directory(error)) {
        folders.push_back(*entry);
      }
    }
    bool is_empty = paths.empty();
    for (const fs::path& folder : folders) {
      const auto records = ReadRecords(folder, merged_.errors);
      for (const CampaignRecord& record : records) KeepIfFurthest(record);
      is_empty &= records.empty();
    }
    if (is_empty && !is_out)
      merged_.notices.push_back(top.string() +
                                " holds no finding and no campaign");
    return absl::OkStatus();
  }

  absl::StatusOr<Merged> Write() && {
    SortByFirstCase();
    for (size_t i = 0; i < kept().size(); ++i)
      kept_for_[kept()[i].path.filename()] = i;
    for (const Finding& finding : offered_) HLO_RETURN_IF_ERROR(Offer(finding));
    for (Finding& finding : kept()) {
      finding.count = 0;
      finding.setup.program = program_;
      finding.command = CommandThatRepeats(finding);
    }
    for (auto& [name, record] : records_) {
      Repoint(record.summary);
      if (record.checkpoint.has_value()) Repoint(*record.checkpoint);
      HLO_RETURN_IF_ERROR(SaveRecord(record, out_));
      AddToSum(record.summary);
    }
    SettleUnlisted();
    std::ranges::sort(kept(), {}, [](const Finding& finding) {
      return std::tie(finding.first_case, finding.path);
    });
    NoteOddShards();
    return std::move(merged_);
  }

 private:
  std::vector<Finding>& kept() { return merged_.sum.findings; }

  void KeepIfFurthest(const CampaignRecord& record) {
    CampaignRecord& own =
        records_.try_emplace(FileNameOf(record.summary), record).first->second;
    if (record.summary.cases > own.summary.cases) own = record;
  }

  // As one campaign would have met them. Those that are not reduced or flaky
  // come last, since they make a poorer report.
  void SortByFirstCase() {
    std::map<fs::path, int64_t> first_cases;
    for (const auto& [name, record] : records_) {
      for (const Finding& entry : record.summary.findings)
        first_cases.emplace(entry.path.filename(), entry.first_case);
    }
    for (Finding& finding : offered_) {
      finding.first_case =
          first_cases.emplace(finding.path.filename(), kOfNoCampaign)
              .first->second;
    }
    std::ranges::sort(offered_, {}, [](const Finding& finding) {
      return std::tuple(!finding.reduced.has_value(), !finding.confirmed,
                        finding.first_case, finding.path.filename());
    });
  }

  absl::Status Offer(const Finding& finding) {
    auto same = std::ranges::find_if(kept(), [&](const Finding& earlier) {
      return earlier.cause == finding.cause &&
             MayRecurUnder(earlier, finding.setup);
    });
    if (same == kept().end()) {
      same = std::ranges::find_if(kept(), [&](const Finding& earlier) {
        return Explains(earlier, finding);
      });
    }
    kept_for_[finding.path.filename()] = same - kept().begin();
    if (same == kept().end()) {
      HLO_ASSIGN_OR_RETURN(Finding copy, CopyFinding(finding, out_, program_));
      kept().push_back(std::move(copy));
    } else if (same->cause != finding.cause) {
      merged_.notices.push_back(
          absl::StrCat(finding.path.string(), " is put down to ", same->cause));
    }
    return absl::OkStatus();
  }

  // Makes its findings the ones that are kept in their place.
  void Repoint(CampaignSummary& summary) {
    for (const Finding& entry : std::exchange(summary.findings, {})) {
      const auto index = kept_for_.find(entry.path.filename());
      if (index == kept_for_.end()) continue;
      const Finding& own = kept()[index->second];
      const auto listed =
          std::ranges::find(summary.findings, own.path, &Finding::path);
      if (listed != summary.findings.end()) {
        listed->count += entry.count;
        continue;
      }
      summary.findings.push_back(own);
      summary.findings.back().count = entry.count;
      summary.findings.back().first_case = entry.first_case;
    }
  }

  void AddToSum(const CampaignSummary& summary) {
    CampaignSummary& sum = merged_.sum;
    if (sum.target.empty()) {
      sum.target = summary.target;
      sum.seed = summary.seed;
      sum.recipe = summary.recipe;
      sum.build = summary.build;
    }
    sum.AddCounts(summary);
    for (const Finding& entry : summary.findings) {
      Finding& own = kept()[kept_for_.at(entry.path.filename())];
      if (own.count == 0 || entry.first_case < own.first_case)
        own.first_case = entry.first_case;
      own.count += entry.count;
    }
  }

  // A campaign drops a finding that passes now or has become known.
  void SettleUnlisted() {
    for (Finding& finding : std::exchange(kept(), {})) {
      if (finding.count == 0 && finding.of_a_campaign && !records_.empty()) {
        merged_.notices.push_back(
            finding.path.string() +
            " is kept but not counted, since no campaign lists it any more");
        continue;
      }
      finding.count = std::max<int64_t>(finding.count, 1);
      kept().push_back(std::move(finding));
    }
  }

  void NoteOddShards() {
    std::map<std::tuple<uint64_t, std::string, int64_t>, int64_t> present;
    for (const auto& [name, record] : records_) {
      const CampaignSummary& summary = record.summary;
      ++present[{summary.seed, summary.recipe, summary.shard.count}];
    }
    std::set<std::pair<uint64_t, std::string>> campaigns;
    for (const auto& [campaign, shards] : present) {
      const auto& [seed, recipe, count] = campaign;
      if (!campaigns.emplace(seed, recipe).second)
        merged_.notices.push_back(absl::StrCat(
            "seed ", seed,
            " was split in more than one way, so some cases count twice"));
      if (shards < count)
        merged_.notices.push_back(absl::StrCat(
            "seed ", seed, " has only ", shards, " of its ", count, " shards"));
    }
  }

  fs::path out_;
  std::string program_;
  // By file name.
  std::map<std::string, CampaignRecord> records_;
  // The name of a finding's folder follows from its contents.
  std::set<fs::path> seen_;
  std::vector<Finding> offered_;
  // From such a name into kept().
  std::map<fs::path, size_t> kept_for_;
  Merged merged_;
};

}  // namespace

absl::StatusOr<Merged> Merge(absl::Span<const std::string> folders,
                             const fs::path& out, const std::string& program) {
  for (const std::string& folder : folders)
    HLO_RETURN_IF_ERROR(FindingFolders(folder).status());
  HLO_ASSIGN_OR_RETURN(const auto lock, FolderLock::Take(out));
  Merger merger(out, program);
  HLO_RETURN_IF_ERROR(merger.Read(out, /*is_out=*/true));
  for (const std::string& folder : folders)
    HLO_RETURN_IF_ERROR(merger.Read(folder, /*is_out=*/false));
  return std::move(merger).Write();
}

}  // namespace hlofuzz
