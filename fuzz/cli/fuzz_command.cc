
#include <iostream>
#include <random>

#include "absl/strings/str_format.h"
#include "fuzz/campaign/campaign.h"
#include "fuzz/campaign/hunt.h"
#include "fuzz/campaign/json.h"
#include "fuzz/campaign/summaries.h"
#include "fuzz/cli/commands.h"
#include "ir/base/files.h"
#include "ir/base/status.h"

namespace hlofuzz {
namespace {

constexpr std::chrono::seconds kProgressInterval(5);
constexpr std::chrono::seconds kReduceTimeOfAHunt(45);

std::string Progress(const CampaignSummary& summary) {
  return absl::StrFormat(
      "%d cases in %.1f s, %d unjudged, %.1f%% of elements decided, %d "
      "findings",
      summary.cases, summary.elapsed.count(), summary.unjudged,
      100 * summary.decided_fraction(), summary.findings.size());
}

void PrintSummary(const CampaignSummary& summary) {
  if (!summary.passes.empty())
    std::cout << absl::StrFormat("%-28s %10s %10s\n", "pass", "cases",
                                 "changed");
  for (const auto& [name, tally] : summary.passes) {
    const double share = static_cast<double>(tally.changed) /
                         static_cast<double>(std::max<int64_t>(tally.ran, 1));
    std::cout << absl::StrFormat("%-28s %10d %9.1f%%\n", name, tally.ran,
                                 100 * share);
  }
  if (!summary.rules.empty()) {
    std::cout << std::ranges::count_if(
                     summary.rules,
                     [](const auto& rule) { return rule.second > 0; })
              << " of " << summary.rules.size() << " rules fired\n";
  }
  if (summary.surveyed > 0)
    std::cout << summary.target_passes.size()
              << " of the target's passes changed one of " << summary.surveyed
              << " cases\n";
  std::multimap<int64_t, std::string, std::greater<>> reasons;
  for (const auto& [reason, count] : summary.unjudged_reasons)
    reasons.emplace(count, reason);
  while (reasons.size() > 5) reasons.erase(std::prev(reasons.end()));
  for (const auto& [count, reason] : reasons)
    std::cout << count << " unjudged: " << reason << "\n";
  for (const auto& [cause, count] : summary.known)
    std::cout << count << " known: " << cause << "\n";
  for (const Finding& finding : summary.findings) {
    std::cout << "\n"
              << Describe(finding) << "\n  cases:  " << finding.count << "\n";
  }
  std::cout << "\nseed " << summary.seed << ": " << Progress(summary) << "\n";
}

absl::StatusOr<CampaignOptions> CampaignOptionsFor(const Flags& flags) {
  CampaignOptions options = {
      .setup = flags.setup,
      .seed = flags.seed.value_or(std::random_device()()),
      .runs = flags.runs,
      .time = flags.time,
      .jobs = flags.jobs,
      .batch = flags.batch,
      .batches_ahead = std::clamp(flags.cores / flags.jobs, 2, 16)};
  HLO_ASSIGN_OR_RETURN(options.triage, TriageOptionsFor(flags));
  HLO_ASSIGN_OR_RETURN(const bool own_passes, TestsOwnPasses(flags));
  HLO_ASSIGN_OR_RETURN(options.profile, ProfileFor(flags));
  if (flags.passes.has_value() || !own_passes) {
    HLO_ASSIGN_OR_RETURN(options.pipeline,
                         ParsePipeline(flags.passes.value_or("")));
  }
  return options;
}

absl::StatusOr<ExitCode> Conduct(absl::string_view command,
                                 decltype(RunHunt) run,
                                 const CampaignOptions& options,
                                 const Flags& flags) {
  std::cerr << "fuzzing with --seed=" << options.seed
            << " --jobs=" << options.jobs
            << (flags.runs.has_value() || flags.time.has_value()
                    ? "\n"
                    : " until Ctrl-C\n");
  CatchInterrupts();

  size_t announced = 0;
  std::chrono::duration<double> next_progress = kProgressInterval;
  const auto observe = [&](const CampaignSummary& so_far) {
    for (; announced < so_far.findings.size(); ++announced) {
      const Finding& finding = so_far.findings[announced];
      std::cerr << "found " << finding.cause << ": " << finding.path.string()
                << finding.saved.message() << "\n";
    }
    if (so_far.elapsed >= next_progress) {
      std::cerr << Progress(so_far) << "\n";
      next_progress = so_far.elapsed + kProgressInterval;
    }
    return !WasInterrupted();
  };
  HLO_ASSIGN_OR_RETURN(const CampaignSummary summary, run(options, observe));

  if (const absl::Status saved = SaveSummary(summary, options, command);
      !saved.ok())
    Report(saved);
  if (flags.json) {
    std::cout << SummaryToJson(summary);
  } else {
    PrintSummary(summary);
  }
  if (!summary.findings.empty()) return ExitCode::kFinding;
  return summary.decided > 0 || !summary.known.empty() ? ExitCode::kOk
                                                       : ExitCode::kCannotJudge;
}

}  // namespace

absl::StatusOr<ExitCode> FuzzCommand(const Flags& flags) {
  HLO_ASSIGN_OR_RETURN(const CampaignOptions options,
                       CampaignOptionsFor(flags));
  return Conduct("fuzz", RunCampaign, options, flags);
}

absl::StatusOr<ExitCode> HuntCommand(const Flags& flags) {
  Flags on_xla = flags;
  on_xla.setup.target.name = "xla";
  on_xla.reduce_time = flags.reduce_time.value_or(kReduceTimeOfAHunt);
  HLO_ASSIGN_OR_RETURN(const CampaignOptions options,
                       CampaignOptionsFor(on_xla));
  // Steering reads the findings back.
  HLO_RETURN_IF_ERROR(MakeDirectories(flags.setup.findings));
  return Conduct("hunt", RunHunt, options, flags);
}

}  // namespace hlofuzz
