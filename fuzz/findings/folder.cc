#include "fuzz/findings/folder.h"

#include <algorithm>
#include <cstdlib>
#include <system_error>

#include "absl/strings/ascii.h"
#include "absl/strings/str_split.h"
#include "base/files.h"
#include "base/hash.h"
#include "base/status.h"
#include "base/temporaries.h"
#include "fuzz/case/files.h"
#include "fuzz/findings/bug_report.h"
#include "fuzz/findings/cause.h"
#include "fuzz/findings/finding_json.h"
#include "fuzz/findings/scripts.h"
#include "fuzz/findings/stage_diff.h"
#include "fuzz/findings/workaround.h"
#include "fuzz/targets/stored_targets.h"
#include "fuzz/workers/judge_pool.h"

namespace hlofuzz {
namespace {

namespace fs = std::filesystem;

constexpr char kRecord[] = "finding.json";
// The extension of a folder that was set aside.
constexpr char kDamaged[] = ".damaged";

Finding::SavedCase Summary(const Candidate& candidate) {
  return {PipelineToString(candidate.pipeline),
          candidate.test_case.module->instruction_count()};
}

// XLA has read $XLA_FLAGS too, and whoever repeats the finding may not have
// them.
Setup WithFlagsOfTheEnvironment(Setup setup) {
  const char* variable = std::getenv("XLA_FLAGS");
  const auto target = MakeTarget(setup.target);
  if (variable == nullptr || !target.ok() || (*target)->jaxlib() == nullptr)
    return setup;
  std::vector<std::string> flags =
      absl::StrSplit(variable, ' ', absl::SkipEmpty());
  std::erase_if(flags, [](const std::string& flag) {
    return flag.starts_with("--xla_dump_") ||
           flag.starts_with("--xla_force_host_platform_device_count");
  });
  if (!setup.target.xla_flags.empty()) flags.push_back(setup.target.xla_flags);
  setup.target.xla_flags = absl::StrJoin(flags, " ");
  return setup;
}

std::string FolderName(const Dossier& dossier, const Setup& setup) {
  // What a stored target read is told by the error in it, and not by its path.
  uint64_t hash = HashCombine(
      dossier.original.Hash(),
      HashBytes(setup.target.file.empty() ? FlagsOf(setup, "")
                                          : dossier.verdict.detail));
  if (dossier.reduced.has_value())
    hash = HashCombine(hash, dossier.reduced->Hash());
  std::string name = absl::StrCat(dossier.verdict.kind, "-",
                                  dossier.verdict.stage.substr(0, 100), "-",
                                  absl::Hex(hash >> 16, absl::kZeroPad12));
  std::ranges::replace_if(
      name, [](char c) { return !absl::ascii_isalnum(c) && c != '-'; }, '_');
  return name;
}

// The exhibits hold the result or the module that a stored target read, so the
// finding outlives the user's file.
void UseOwnCopyOfStoredFile(Finding& finding) {
  TargetOptions& target = finding.setup.target;
  if (target.name == stored::kDumps) target.name = stored::kAgainst;
  if (target.name == stored::kAgainst) target.file = finding.path / "after.hlo";
  if (target.name == stored::kActual) target.file = finding.path / "actual.npz";
}

// Makes the finding's folder out of the files in `source` and those that `add`
// writes. It appears whole or not at all.
absl::Status Publish(const Finding& finding, const fs::path& source,
                     absl::FunctionRef<absl::Status(const fs::path&)> add) {
  std::error_code error;
  if (fs::exists(finding.path, error)) {
    const absl::Status earlier = ReadFinding(finding.path).status();
    if (earlier.ok()) return earlier;
    SetAside(finding.path, earlier);
  }
  const ScratchFolder draft(finding.path.parent_path());
  HLO_RETURN_IF_ERROR(draft.Make());
  fs::copy(source, draft.path(), fs::copy_options::recursive, error);
  HLO_REQUIRE(!error, "cannot write ", finding.path.string(), ": ",
              error.message());
  HLO_RETURN_IF_ERROR(add(draft.path()));
  HLO_RETURN_IF_ERROR(
      WriteFile(draft.path() / kRecord, FindingToJson(finding)));
  fs::rename(draft.path(), finding.path, error);
  HLO_REQUIRE(!error, "cannot write ", finding.path.string(), ": ",
              error.message());
  return absl::OkStatus();
}

// `folder` has the finding's other files.
absl::Status WriteReport(const Finding& finding, const Case& smallest,
                         const fs::path& folder, const fs::path& scratch) {
  std::optional<std::string> script;
  if (finding.script == kJaxScript || finding.script == kStableHloScript) {
    HLO_ASSIGN_OR_RETURN(script, ReadFile(folder / finding.script));
  }
  const ScratchFolder for_diff(scratch);
  HLO_RETURN_IF_ERROR(for_diff.Make());
  const std::string diff =
      DiffOfStage(folder, /*context=*/3, for_diff.path()).value_or("");
  return WriteFile(folder / "report.md",
                   BugReport(finding, smallest, script, diff));
}

absl::Status WriteCasesAndReports(const fs::path& draft, const Dossier& dossier,
                                  Finding& finding) {
  HLO_RETURN_IF_ERROR(
      WriteCase(draft / "case.hlo", dossier.original.test_case));
  if (dossier.reduced.has_value())
    HLO_RETURN_IF_ERROR(
        WriteCase(draft / "reduced.hlo", dossier.reduced->test_case));
  HLO_ASSIGN_OR_RETURN(finding.script,
                       WriteScripts(finding, dossier.smallest(), draft));
  return WriteReport(finding, dossier.smallest().test_case, draft,
                     finding.setup.target.scratch);
}

}  // namespace

absl::StatusOr<Finding> ConfirmAndSave(const Dossier& dossier,
                                       const Setup& setup,
                                       absl::FunctionRef<bool()> may_retry) {
  Finding finding = {.verdict = dossier.verdict,
                     .cause = dossier.cause,
                     .setup = WithFlagsOfTheEnvironment(setup),
                     .version = HLOFUZZ_VERSION,
                     .original = Summary(dossier.original),
                     .first_wrong = dossier.first_wrong,
                     .confirmed = false,
                     .of_a_campaign = dossier.of_a_campaign,
                     .path = setup.findings / FolderName(dossier, setup),
                     .patterns = dossier.patterns};
  if (dossier.reduced.has_value()) finding.reduced = Summary(*dossier.reduced);
  const Candidate& smallest = dossier.smallest();

  const ScratchFolder exhibits(setup.target.scratch);
  finding.saved = exhibits.Make();
  // The original's wrong element is not one of the reduced case, which may
  // never fail again.
  if (dossier.reduced.has_value()) finding.verdict.outlier.reset();
  // A flaky case gets more runs here, since only one that fails leaves its
  // files.
  for (int run = 0; run == 0 || (run < 3 * dossier.repeat && may_retry());
       ++run) {
    HLO_ASSIGN_OR_RETURN(
        const Verdict again,
        JudgeIsolated({smallest.test_case, smallest.pipeline, std::nullopt,
                       exhibits.path(), NeedsEstimates(dossier.verdict)},
                      setup));
    if (!StillShows(again, dossier.verdict)) continue;
    finding.verdict = again;
    // These tell of the original, whose instructions the user knows.
    finding.verdict.first_wrong = dossier.verdict.first_wrong;
    finding.verdict.errors = dossier.verdict.errors;
    finding.verdict.suspects = dossier.verdict.suspects;
    finding.confirmed = dossier.repeat == 1 && run == 0;
    break;
  }
  RemoveTemporariesOfTheDead(exhibits.path());
  // Each run of a hang would take the whole time limit.
  if (finding.confirmed && finding.verdict.kind != kind::kHang)
    finding.workaround =
        ObviousWorkaround(dossier.original, finding.verdict, setup);
  UseOwnCopyOfStoredFile(finding);
  finding.command =
      CheckCommandLine(finding.smallest_file(), smallest.test_case.has_inputs(),
                       finding.setup, finding.smallest().passes);
  if (finding.saved.ok()) {
    finding.saved =
        Publish(finding, exhibits.path(), [&](const fs::path& draft) {
          return WriteCasesAndReports(draft, dossier, finding);
        });
  }
  if (!finding.saved.ok()) finding.path = finding.command = "";
  return finding;
}

absl::StatusOr<Finding> CopyFinding(const Finding& finding, const fs::path& out,
                                    const std::string& program) {
  Finding copy = finding;
  copy.path = out / finding.path.filename();
  copy.setup.program = program;
  UseOwnCopyOfStoredFile(copy);
  std::error_code ignored;
  copy.command =
      CheckCommandLine(copy.smallest_file(),
                       fs::exists(InputsPath(finding.smallest_file()), ignored),
                       copy.setup, copy.smallest().passes);
  HLO_RETURN_IF_ERROR(Publish(
      copy, finding.path, [](const fs::path&) { return absl::OkStatus(); }));
  return copy;
}

absl::Status UpdateFinding(const Finding& finding, const fs::path& scratch) {
  HLO_ASSIGN_OR_RETURN(const Case smallest, ReadCase(finding.smallest_file()));
  HLO_RETURN_IF_ERROR(
      WriteFile(finding.path / kRecord, FindingToJson(finding)));
  return WriteReport(finding, smallest, finding.path, scratch);
}

absl::StatusOr<Finding> ReadFinding(const fs::path& folder) {
  HLO_ASSIGN_OR_RETURN(const std::string text, ReadFile(folder / kRecord));
  absl::StatusOr<Finding> finding = FindingFromJson(text);
  const absl::StatusOr<Cause> cause =
      finding.ok() ? Cause::Parse(finding->cause) : finding.status();
  const absl::Status& status = cause.status();
  HLO_REQUIRE(status.ok(), (folder / kRecord).string(), " cannot be read: ",
              text.empty() ? "it is empty" : status.message());
  finding->path = folder;
  finding->verdict.stage = cause->stage;
  // Findings of older releases have at most this script, and do not name it.
  if (std::error_code ignored;
      finding->script.empty() && fs::exists(folder / kFullScript, ignored))
    finding->script = kFullScript;
  UseOwnCopyOfStoredFile(*finding);
  return finding;
}

std::string SetAside(const fs::path& folder, const absl::Status& damage) {
  std::error_code error;
  fs::path aside = folder.string() + kDamaged;
  for (int copy = 2; fs::exists(aside, error); ++copy)
    aside = absl::StrCat(folder.string(), ".", copy, kDamaged);
  fs::rename(folder, aside, error);
  return absl::StrCat(damage.message(), "\nThe finding is left out, ",
                      error
                          ? "and its folder cannot be moved: " + error.message()
                          : "and set aside as " + aside.string());
}

absl::StatusOr<std::vector<fs::path>> FindingFolders(const fs::path& path) {
  std::error_code error;
  std::vector<fs::path> folders;
  for (fs::recursive_directory_iterator
           entry(path, fs::directory_options::follow_directory_symlink, error),
       end;
       !error && entry != end; entry.increment(error)) {
    if (IsTemporary(entry->path()) || entry->path().extension() == kDamaged)
      entry.disable_recursion_pending();
    if (entry->path().filename() == kRecord)
      folders.push_back(entry->path().parent_path());
  }
  HLO_REQUIRE(!error, "cannot read the folder ", path.string(), ": ",
              error.message());
  std::ranges::sort(folders);
  return folders;
}

}  // namespace hlofuzz
