#include <iostream>
#include <utility>

#include "base/status.h"
#include "fuzz/campaign/json.h"
#include "fuzz/cli/commands.h"
#include "fuzz/findings/triage.h"

namespace hlofuzz {
namespace {

// A failure of a known cause has a verdict, but no finding.
absl::StatusOr<Verdict> Check(const std::string& file, const Pipeline& pipeline,
                              const Flags& flags, const TriageOptions& options,
                              std::optional<Finding>& finding) {
  Candidate candidate = {.pipeline = pipeline};
  HLO_ASSIGN_OR_RETURN(candidate.test_case, CaseFor(file, flags));
  HLO_ASSIGN_OR_RETURN(
      Verdict verdict,
      JudgeIsolated({candidate.test_case, pipeline, ""}, flags.setup));
  if (verdict.outcome != Verdict::Outcome::kFinding) return verdict;
  Triage triage(flags.setup, options, [] { return true; });
  HLO_RETURN_IF_ERROR(triage.Add(candidate, verdict));
  if (!triage.findings().empty()) finding = triage.findings()[0];
  return verdict;
}

}  // namespace

absl::StatusOr<ExitCode> CheckCommand(const Flags& flags) {
  HLO_ASSIGN_OR_RETURN(const WorkingTarget target, WorkingTargetFor(flags));
  HLO_ASSIGN_OR_RETURN(const Pipeline pipeline,
                       ParsePipeline(flags.passes.value_or(
                           target.tests_own_passes ? "standard" : "")));
  HLO_ASSIGN_OR_RETURN(const TriageOptions options, TriageOptionsFor(flags));
  ExitCode code = ExitCode::kOk;
  std::vector<CheckedFile> checked;
  for (const std::string& file : flags.files) {
    CheckedFile& entry = checked.emplace_back(CheckedFile{file, Verdict(), {}});
    entry.verdict = Check(file, pipeline, flags, options, entry.finding);
    if (!entry.verdict.ok()) {
      code = Worst(code, Report(entry.verdict.status()));
      continue;
    }
    const ExitCode own_code = ExitCodeFor(*entry.verdict);
    const bool is_known =
        own_code == ExitCode::kFinding && !entry.finding.has_value();
    if (!is_known) code = Worst(code, own_code);
    (flags.json || own_code == ExitCode::kCannotJudge ? std::cerr : std::cout)
        << file << (is_known ? ": known: " : ": ")
        << (entry.finding.has_value() ? Describe(*entry.finding)
                                      : Describe(*entry.verdict))
        << "\n";
  }
  return Worst(code, Present("check", checked, flags));
}

}  // namespace hlofuzz
