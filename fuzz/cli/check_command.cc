#include <iostream>
#include <utility>

#include "base/status.h"
#include "fuzz/campaign/json.h"
#include "fuzz/cli/commands.h"
#include "fuzz/cli/dump_folder.h"
#include "fuzz/cli/program_reader.h"
#include "fuzz/findings/triage.h"

namespace hlofuzz {
namespace {

// XLA takes a while to start and has a process of its own, so one worker serves
// all files. On other targets each gets a fresh one, which no earlier file has
// harmed.
absl::StatusOr<Verdict> JudgeFile(const Task& task, const Setup& setup,
                                  JudgePool* lasting) {
  if (lasting == nullptr) return JudgeIsolated(task, setup);
  HLO_ASSIGN_OR_RETURN(const std::vector<Verdict> verdicts,
                       lasting->Judge({task}));
  return verdicts[0];
}

// A failure of a known cause has a verdict, but no finding.
absl::StatusOr<Verdict> Check(const Candidate& candidate, const Flags& flags,
                              const TriageOptions& options, JudgePool* lasting,
                              std::optional<Finding>& finding) {
  HLO_ASSIGN_OR_RETURN(Verdict verdict,
                       JudgeFile({candidate.test_case, candidate.pipeline, ""},
                                 flags.setup, lasting));
  if (verdict.outcome != Verdict::Outcome::kFinding) return verdict;
  Triage triage(flags.setup, options, [] { return true; });
  HLO_RETURN_IF_ERROR(triage.Add(candidate, verdict));
  if (!triage.findings().empty()) finding = triage.findings()[0];
  return verdict;
}

}  // namespace

absl::StatusOr<ExitCode> CheckCommand(const Flags& flags) {
  HLO_ASSIGN_OR_RETURN(const auto target, MakeTarget(flags.setup.target));
  ProgramReader reader(flags);
  JudgePool* lasting = target->jaxlib() != nullptr ? &reader.pool() : nullptr;
  HLO_RETURN_IF_ERROR(
      (lasting != nullptr ? lasting->Probe() : ProbeIsolated(flags.setup))
          .status());
  HLO_ASSIGN_OR_RETURN(
      const Pipeline pipeline,
      ParsePipeline(flags.passes.value_or(
          target->traits().aim == Aim::kOwnPasses ? "standard" : "")));
  HLO_ASSIGN_OR_RETURN(const TriageOptions options, TriageOptionsFor(flags));
  ExitCode code = ExitCode::kOk;
  std::vector<CheckedFile> checked;
  for (const std::string& file : ListModuleFiles(flags.files)) {
    CheckedFile& entry = checked.emplace_back(CheckedFile{file, Verdict(), {}});
    absl::StatusOr<Case> test_case = reader.ReadCase(file);
    entry.verdict = test_case.ok()
                        ? Check({*std::move(test_case), pipeline}, flags,
                                options, lasting, entry.finding)
                        : test_case.status();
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
