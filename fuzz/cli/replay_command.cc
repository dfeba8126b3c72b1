#include <iostream>

#include "fuzz/campaign/json.h"
#include "fuzz/case/files.h"
#include "fuzz/cli/commands.h"
#include "fuzz/findings/folder.h"
#include "fuzz/workers/judge_pool.h"
#include "ir/base/status.h"

namespace hlofuzz {
namespace {

namespace fs = std::filesystem;

constexpr int kRunsOfAFlakyCase = 20;

// As the finding was made, but for the flags that the user gave.
Setup SetupFor(const Finding& finding, const Flags& flags) {
  Setup setup = finding.setup;
  const TargetOptions& asked = flags.setup.target;
  setup.target.scratch = asked.scratch;
  for (const auto& [flag, field] : kTargetFlags) {
    if (flags.given.contains(flag)) setup.target.*field = asked.*field;
  }
  setup.strict |= flags.setup.strict;
  if (flags.given.contains("--timeout")) setup.target.timeout = asked.timeout;
  if (flags.given.contains("--max-steps"))
    setup.budget.steps = flags.setup.budget.steps;
  if (flags.given.contains("--max-memory"))
    setup.budget.bytes = flags.setup.budget.bytes;
  return setup;
}

absl::StatusOr<Verdict> Rerun(const fs::path& file, const std::string& passes,
                              int runs, const Setup& setup) {
  HLO_ASSIGN_OR_RETURN(const Case test_case, ReadCase(file));
  HLO_ASSIGN_OR_RETURN(const Pipeline pipeline, ParsePipeline(passes));
  while (true) {
    HLO_ASSIGN_OR_RETURN(Verdict verdict,
                         JudgeIsolated({test_case, pipeline}, setup));
    if (--runs == 0 || verdict.outcome != Verdict::Outcome::kAgrees)
      return verdict;
  }
}

// A fix may cure the reduced case alone, so the original has the last word.
absl::StatusOr<Verdict> Replay(const fs::path& folder, const Flags& flags,
                               std::optional<Finding>& failing) {
  HLO_ASSIGN_OR_RETURN(Finding finding, ReadFinding(folder));
  const Setup setup = SetupFor(finding, flags);
  HLO_RETURN_IF_ERROR(ProbeIsolated(setup));
  const int runs = finding.confirmed ? 1 : kRunsOfAFlakyCase;
  HLO_ASSIGN_OR_RETURN(
      Verdict verdict,
      Rerun(finding.smallest_file(), finding.smallest().passes, runs, setup));
  if (verdict.outcome != Verdict::Outcome::kFinding &&
      finding.reduced.has_value()) {
    HLO_ASSIGN_OR_RETURN(
        const Verdict original,
        Rerun(folder / "case.hlo", finding.original.passes, runs, setup));
    if (original.outcome != Verdict::Outcome::kUnjudged) verdict = original;
  }
  // To end at all is to pass, if that is what the case failed to do.
  if (verdict.outcome == Verdict::Outcome::kUnjudged && verdict.has_result &&
      finding.verdict.kind != kind::kWrongResult)
    verdict.outcome = Verdict::Outcome::kAgrees;
  if (verdict.outcome != Verdict::Outcome::kFinding) return verdict;
  finding.verdict = verdict;
  failing = std::move(finding);
  return verdict;
}

}  // namespace

absl::StatusOr<ExitCode> ReplayCommand(const Flags& flags) {
  std::vector<fs::path> folders;
  for (const std::string& path : flags.files) {
    HLO_ASSIGN_OR_RETURN(const std::vector<fs::path> found,
                         FindingFolders(path));
    folders.insert(folders.end(), found.begin(), found.end());
  }
  std::ostream& out = flags.json ? std::cerr : std::cout;
  ExitCode code = ExitCode::kOk;
  std::vector<CheckedFile> checked;
  int failing = 0;
  size_t judged = 0;
  for (const fs::path& folder : folders) {
    CheckedFile& entry =
        checked.emplace_back(CheckedFile{folder, Verdict(), {}});
    entry.verdict = Replay(folder, flags, entry.finding);
    if (!entry.verdict.ok()) {
      code = Worst(code, Report(entry.verdict.status()));
      continue;
    }
    code = Worst(code, ExitCodeFor(*entry.verdict));
    failing += entry.finding.has_value() ? 1 : 0;
    const bool passes = entry.verdict->outcome == Verdict::Outcome::kAgrees;
    judged += passes || entry.finding.has_value() ? 1 : 0;
    out << entry.file << ": "
        << (passes                      ? "passes now: "
            : entry.finding.has_value() ? "still fails: "
                                        : "")
        << Describe(*entry.verdict) << "\n";
  }
  out << failing << " of " << folders.size() << " findings still fail";
  if (judged < folders.size())
    out << ", and " << folders.size() - judged << " could not be judged";
  out << "\n";
  if (flags.json) std::cout << ChecksToJson(checked);
  return code;
}

}  // namespace hlofuzz
