#include <algorithm>
#include <iostream>
#include <random>
#include <utility>

#include "base/status.h"
#include "fuzz/campaign/campaign.h"
#include "fuzz/campaign/folder_lock.h"
#include "fuzz/campaign/hunt.h"
#include "fuzz/campaign/resume.h"
#include "fuzz/cli/commands.h"
#include "fuzz/cli/progress.h"
#include "fuzz/targets/xla/sharded_module.h"

namespace hlofuzz {
namespace {

constexpr std::chrono::seconds kReduceTimeOfAHunt(45);
constexpr int64_t kDevicesOfAHunt = 8;

absl::StatusOr<CampaignOptions> CampaignOptionsFor(absl::string_view command,
                                                   const Flags& flags) {
  HLO_REQUIRE(flags.shard.count == 1 || flags.seed.has_value(),
              "--shard needs a --seed, the same for all shards");
  CampaignOptions options = {
      .setup = flags.setup,
      .seed = flags.seed.value_or(std::random_device()()),
      .shard = flags.shard,
      .runs = flags.runs,
      .time = flags.time,
      .jobs = flags.jobs,
      .batch = flags.batch,
      .batches_ahead = std::clamp(flags.cores / flags.jobs, 2, 16)};
  HLO_ASSIGN_OR_RETURN(options.triage, TriageOptionsFor(flags));
  HLO_ASSIGN_OR_RETURN(const WorkingTarget target, WorkingTargetFor(flags));
  HLO_ASSIGN_OR_RETURN(options.profile, ProfileFor(flags));
  options.profile.named_shardings = TakesNamedShardings(target.version);
  // Only the CPU has as many devices as are asked for.
  if (command == "hunt" && !flags.devices.has_value() &&
      flags.setup.target.platform == "cpu")
    options.devices_of_some_rounds = kDevicesOfAHunt;
  if (flags.passes.has_value() || !target.tests_own_passes) {
    HLO_ASSIGN_OR_RETURN(options.pipeline,
                         ParsePipeline(flags.passes.value_or("")));
  }
  HLO_REQUIRE(!flags.min_changed.has_value() || !options.pipeline.has_value() ||
                  !options.pipeline->empty(),
              "--min-changed is for hlofuzz's own passes, and this campaign "
              "runs none; name some with --passes");
  std::string versions = target.version;
  if (!flags.also_gpu.empty()) {
    Setup on_gpu = flags.setup;
    on_gpu.target.gpu = flags.also_gpu;
    if (!flags.gpu_python.empty()) on_gpu.target.python = flags.gpu_python;
    HLO_ASSIGN_OR_RETURN(const std::string version, ProbeIsolated(on_gpu));
    options.profile.named_shardings &= TakesNamedShardings(version);
    options.gpu_of_some_rounds = on_gpu.target;
    absl::StrAppend(&versions, " and ", version);
  }
  // Without its sharded rounds, a hunt is another campaign.
  const bool is_unsharded_hunt = command == "hunt" && flags.devices == 1;
  options.recipe = RecipeOf(
      options, is_unsharded_hunt ? "hunt --devices=1" : command, versions);
  options.build = HashOfThisProgram();
  return options;
}

absl::Status ResumeIfAny(absl::Span<const CampaignRecord> records,
                         const Flags& flags, CampaignOptions& options) {
  if (flags.restarts) return absl::OkStatus();
  std::vector<std::string> notices;
  if (const CampaignSummary* stored =
          FindUnfinished(records, options, flags.seed, notices)) {
    std::cerr
        << "resuming after " << stored->cases << " cases, with "
        << stored->findings.size()
        << " findings to replay; --restart would judge those cases again\n";
    HLO_ASSIGN_OR_RETURN(options.earlier, Revive(*stored, options, notices));
    options.seed = stored->seed;
  }
  for (const std::string& notice : notices) std::cerr << notice << "\n";
  return absl::OkStatus();
}

// A look at a campaign's first cases must not undo the rest of its work.
bool HasGoneFurther(absl::Span<const CampaignRecord> records,
                    const CampaignOptions& options) {
  return std::ranges::any_of(records, [&](const CampaignRecord& record) {
    return FileNameOf(record.summary) == FileNameOf(options.Begin()) &&
           record.resumable().cases > options.own_runs();
  });
}

absl::StatusOr<ExitCode> Conduct(absl::string_view command,
                                 decltype(RunHunt) run, const Flags& flags) {
  const std::filesystem::path& folder = flags.setup.findings;
  HLO_ASSIGN_OR_RETURN(CampaignOptions options,
                       CampaignOptionsFor(command, flags));
  HLO_ASSIGN_OR_RETURN(const auto lock, FolderLock::Take(folder));
  std::vector<absl::Status> damaged;
  const std::vector<CampaignRecord> records = ReadRecords(folder, damaged);
  for (const absl::Status& error : damaged) Report(error);
  HLO_RETURN_IF_ERROR(ResumeIfAny(records, flags, options));
  const bool keeps_record = flags.restarts || !HasGoneFurther(records, options);
  if (keeps_record)
    options.memory =
        (folder / FileNameOf(options.Begin())).replace_extension(".learnt");
  CatchInterrupts();
  std::cerr << "fuzzing with --seed=" << options.seed
            << " --jobs=" << options.jobs
            << (flags.runs.has_value() || flags.time.has_value()
                    ? "\n"
                    : " until Ctrl-C\n");

  CampaignRecord record;
  absl::Status saved;
  options.on_checkpoint = [&](const CampaignSummary& so_far) {
    record.checkpoint = so_far;
    if (keeps_record) saved.Update(SaveRecord({so_far}, folder));
  };
  {
    Progress progress(options);
    HLO_ASSIGN_OR_RETURN(record.summary,
                         run(options, [&](const CampaignSummary& so_far) {
                           progress.Show(so_far);
                           if (!so_far.findings.empty())
                             saved.Update(so_far.findings.back().saved);
                           return saved.ok() && !WasInterrupted();
                         }));
  }
  const CampaignSummary& summary = record.summary;
  if (record.checkpoint.has_value() &&
      record.checkpoint->cases == summary.cases)
    record.checkpoint.reset();
  if (keeps_record) saved.Update(SaveRecord(record, folder));

  const bool has_no_cases = options.own_runs() == 0;
  const bool has_failed =
      !summary.findings.empty() || !summary.generator_faults.empty();
  ExitCode code = has_failed ? ExitCode::kFinding
                  : summary.has_judged() || has_no_cases
                      ? ExitCode::kOk
                      : ExitCode::kCannotJudge;
  const std::vector<std::string> idle =
      flags.min_changed.has_value() && !has_no_cases
          ? IdleParts(summary, *flags.min_changed)
          : std::vector<std::string>();
  code = Worst(code, Present(command, summary,
                             absl::StrCat("seed ", summary.seed), flags, idle));
  for (const std::string& part : idle) {
    std::cerr << "hlofuzz: too little was tested: " << part << "\n";
    code = Worst(code, ExitCode::kCannotJudge);
  }
  if (saved.ok()) return code;
  return Worst(code, Report(InvalidArgument(
                         saved.message(),
                         "\nOnce that is mended, the same command resumes.")));
}

}  // namespace

absl::StatusOr<ExitCode> FuzzCommand(const Flags& flags) {
  return Conduct("fuzz", RunCampaign, flags);
}

absl::StatusOr<ExitCode> HuntCommand(const Flags& flags) {
  HLO_REQUIRE(flags.also_gpu.empty() || flags.setup.target.gpu.empty(),
              "--gpu puts all rounds on the GPU, and --also-gpu only some, so "
              "give one of the two");
  HLO_REQUIRE(flags.gpu_python.empty() || !flags.also_gpu.empty(),
              "--gpu-python is only for --also-gpu");
  Flags hunting = flags;
  hunting.setup.target.name = HuntedTargets().back().name;
  hunting.reduce_time = flags.reduce_time.value_or(kReduceTimeOfAHunt);
  return Conduct("hunt", RunHunt, hunting);
}

}  // namespace hlofuzz
