#include "fuzz/campaign/resume.h"

#include <algorithm>
#include <system_error>
#include <utility>

#include "base/files.h"
#include "base/hash.h"
#include "base/status.h"
#include "fuzz/case/files.h"
#include "fuzz/findings/folder.h"
#include "fuzz/findings/replay.h"
#include "ir/text/printer.h"

namespace hlofuzz {
namespace {

bool PassesNow(const Finding& finding, const CampaignOptions& options) {
  // A hunt has several targets.
  const TargetOptions& found_on = finding.setup.target;
  Setup setup = options.setup;
  if (!found_on.gpu.empty())
    setup.target = options.gpu_of_some_rounds.value_or(setup.target);
  setup.target.name = found_on.name;
  if (!finding.confirmed) return false;
  const absl::StatusOr<Verdict> verdict = Replay(finding, setup);
  return verdict.ok() && verdict->outcome == Verdict::Outcome::kAgrees;
}

// Why to go on from it could hide a finding. Empty if it could not.
std::string Objection(const CampaignSummary& stored,
                      const CampaignOptions& options) {
  // With --runs, each of those cases is asked for.
  if (options.runs.has_value() && stored.build != options.build)
    return "another build of this program ran it";
  for (const auto& [cause, count] : stored.known) {
    if (std::ranges::count(options.triage.known, cause, &Cause::ToString) == 0)
      return absl::StrCat("it took \"", cause, "\" as known");
  }
  return "";
}

}  // namespace

std::string HashOfThisProgram() {
  return absl::StrCat(
      absl::Hex(HashBytes(ReadFile("/proc/self/exe").value_or("")) >> 32,
                absl::kZeroPad8));
}

std::string RecipeOf(const CampaignOptions& options, absl::string_view driver,
                     absl::string_view target_version) {
  const std::string passes =
      options.pipeline.has_value()
          ? PipelineToString(*options.pipeline)
          : absl::StrCat("any of ", PipelineToString(AllPasses()));
  uint64_t hash = HashBytes(
      absl::StrCat(driver, " ", HLOFUZZ_VERSION, " ", target_version,
                   FlagsOf(options.setup, passes), " ", options.profile.size,
                   options.triage.ungrouped ? " ungrouped" : "",
                   options.triage.reduce_time.has_value() ? "" : " unreduced"));
  // Records of campaigns that ran before there were models still resume.
  if (const double share = options.profile.model_share;
      share != 0 && share != UsualModelShare(options.profile.aim))
    hash = HashCombine(hash, HashBytes(absl::StrCat(share)));
  if (const double share = options.profile.hazard_share; share != 0)
    hash = HashCombine(hash, HashBytes(absl::StrCat("hazards ", share)));
  if (options.profile.devices > 1)
    hash = HashCombine(hash, options.profile.devices);
  for (const auto& piece : options.profile.pieces)
    hash = HashCombine(hash, HashBytes(PrintModule(*piece)));
  return absl::StrCat(absl::Hex(hash >> 32, absl::kZeroPad8));
}

const CampaignSummary* FindUnfinished(absl::Span<const CampaignRecord> records,
                                      const CampaignOptions& options,
                                      std::optional<uint64_t> seed,
                                      std::vector<std::string>& notices) {
  const CampaignSummary* furthest = nullptr;
  for (const CampaignRecord& record : records) {
    const CampaignSummary& stored = record.resumable();
    if (stored.recipe != options.recipe || stored.shard != options.shard ||
        stored.seed != seed.value_or(stored.seed) ||
        stored.cases >= options.own_runs())
      continue;
    if (const std::string objection = Objection(stored, options);
        !objection.empty()) {
      notices.push_back(absl::StrCat("seed ", stored.seed,
                                     " is not resumed, since ", objection));
    } else if (furthest == nullptr || stored.cases > furthest->cases) {
      furthest = &stored;
    }
  }
  return furthest;
}

absl::StatusOr<CampaignSummary> Revive(CampaignSummary stored,
                                       const CampaignOptions& options,
                                       std::vector<std::string>& notices) {
  const std::vector<Cause>& known = options.triage.known;
  for (const Finding& entry : std::exchange(stored.findings, {})) {
    if (std::error_code ignored;
        !std::filesystem::exists(entry.path, ignored)) {
      notices.push_back(entry.path.string() + " is gone");
      continue;
    }
    absl::StatusOr<Finding> read = ReadFinding(entry.path);
    const absl::StatusOr<std::unique_ptr<Module>> smallest =
        read.ok() ? ReadModule(read->smallest_file()) : read.status();
    const absl::Status& whole = smallest.status();
    if (!whole.ok()) {
      notices.push_back(absl::StrCat(SetAside(entry.path, whole),
                                     "; --restart would find it again"));
      continue;
    }
    Finding finding = *std::move(read);
    HLO_ASSIGN_OR_RETURN(const Cause cause, Cause::Parse(finding.cause));
    const Cause as_released = Cause::InFormat1(
        finding.verdict,
        finding.reduced.has_value() ? smallest->get() : nullptr);
    const auto line = std::ranges::find_if(known, [&](const Cause& other) {
      return other == as_released ||
             (other.Covers(cause) &&
              (other.ops.empty() || other.ops == cause.ops));
    });
    if (line != known.end()) {
      stored.known[line->ToString()] += entry.count;
      notices.push_back(entry.path.string() + " is known now");
    } else if (PassesNow(finding, options)) {
      notices.push_back(entry.path.string() + " passes now");
    } else {
      finding.count = entry.count;
      finding.first_case = entry.first_case;
      finding.setup.program = options.setup.program;
      finding.command = CommandThatRepeats(finding);
      stored.findings.push_back(std::move(finding));
    }
  }
  return stored;
}

}  // namespace hlofuzz
