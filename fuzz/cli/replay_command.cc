#include <iostream>

#include "base/status.h"
#include "fuzz/campaign/json.h"
#include "fuzz/cli/commands.h"
#include "fuzz/findings/folder.h"
#include "fuzz/findings/replay.h"
#include "fuzz/workers/judge_pool.h"

namespace hlofuzz {
namespace {

namespace fs = std::filesystem;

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

absl::StatusOr<Verdict> ReplayFolder(const fs::path& folder, const Flags& flags,
                                     std::optional<Finding>& failing) {
  HLO_ASSIGN_OR_RETURN(Finding finding, ReadFinding(folder));
  const Setup setup = SetupFor(finding, flags);
  HLO_RETURN_IF_ERROR(ProbeIsolated(setup).status());
  HLO_ASSIGN_OR_RETURN(Verdict verdict, Replay(finding, setup));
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
    entry.verdict = ReplayFolder(folder, flags, entry.finding);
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
  return Worst(code, Present("replay", checked, flags));
}

}  // namespace hlofuzz
