#include "fuzz/cli/commands.h"

#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <iostream>
#include <tuple>

#include "base/files.h"
#include "base/status.h"
#include "fuzz/case/files.h"
#include "fuzz/case/npz.h"
#include "fuzz/cli/program_reader.h"
#include "fuzz/corpus/pieces.h"
#include "fuzz/generator/seeded_inputs.h"
#include "fuzz/report/junit.h"
#include "fuzz/workers/judge_pool.h"
#include "ir/check/verifier.h"
#include "reference_interp/core/runnable.h"

namespace hlofuzz {

namespace {

constexpr std::chrono::minutes kDefaultReduceTime(2);

volatile std::sig_atomic_t interrupted = 0;

void StopAtSignal(int signal) {
  interrupted = 1;
  constexpr absl::string_view kNotice =
      "\nstopping; a second Ctrl-C stops at once, and may lose work\n";
  // Streams are not safe in a handler, and Ctrl-C also ends a pipe's reader.
  if (isatty(STDERR_FILENO) != 0)
    std::ignore = write(STDERR_FILENO, kNotice.data(), kNotice.size());
  std::signal(signal, SIG_DFL);
}

ExitCode WriteJunit(const std::string& file, absl::string_view xml) {
  const absl::Status status = WriteFile(file, xml);
  return status.ok() ? ExitCode::kOk : Report(status);
}

}  // namespace

ExitCode Report(const absl::Status& error) {
  std::cerr << "hlofuzz: " << error.message() << "\n";
  if (Declines(error)) return ExitCode::kCannotJudge;
  return absl::IsInvalidArgument(error) ? ExitCode::kBadInput
                                        : ExitCode::kFinding;
}

ExitCode Worst(ExitCode a, ExitCode b) {
  return a == ExitCode::kOk || (b != ExitCode::kOk && b < a) ? b : a;
}

ExitCode ExitCodeFor(const Verdict& verdict) {
  constexpr ExitCode kByOutcome[] = {ExitCode::kOk, ExitCode::kFinding,
                                     ExitCode::kCannotJudge};
  return kByOutcome[static_cast<int>(verdict.outcome)];
}

void CatchInterrupts() {
  std::signal(SIGINT, StopAtSignal);
  std::signal(SIGTERM, StopAtSignal);
  // Under nohup it stays ignored.
  if (std::signal(SIGHUP, StopAtSignal) == SIG_IGN)
    std::signal(SIGHUP, SIG_IGN);
}

bool WasInterrupted() { return interrupted != 0; }

absl::Status CheckKeepsInputs(absl::string_view flag, const std::string& output,
                              const Flags& flags) {
  std::vector<std::string> inputs = {
      flags.inputs.value_or(""), flags.known.value_or(""),
      flags.against.value_or(""), flags.actual.value_or("")};
  for (const std::string& file : flags.files)
    inputs.insert(inputs.end(), {file, InputsPath(file).string()});
  std::error_code either_is_missing;
  for (const std::string& input : inputs) {
    HLO_REQUIRE(!std::filesystem::equivalent(output, input, either_is_missing),
                flag, " would overwrite ", input);
  }
  return absl::OkStatus();
}

absl::Status BeginJunit(absl::string_view command, const Flags& flags) {
  if (!flags.junit.has_value()) return absl::OkStatus();
  const std::filesystem::path file = *flags.junit;
  HLO_RETURN_IF_ERROR(CheckKeepsInputs("--junit", file, flags));
  // A pipe or a device takes only one document.
  if (std::error_code is_new; std::filesystem::is_other(file, is_new))
    return absl::OkStatus();
  HLO_RETURN_IF_ERROR(MakeDirectories("." / file.parent_path()));
  return WriteFile(file, UnfinishedJunit(command));
}

ExitCode Present(absl::string_view command, const CampaignSummary& summary,
                 absl::string_view title, const Flags& flags,
                 absl::Span<const std::string> idle_parts) {
  if (flags.json) {
    std::cout << SummaryToJson(summary);
  } else {
    std::cout << Details(summary) << "\n"
              << title << ": " << Headline(summary) << "\n";
  }
  return flags.junit.has_value()
             ? WriteJunit(*flags.junit,
                          SummaryToJunit(command, summary, idle_parts))
             : ExitCode::kOk;
}

ExitCode Present(absl::string_view command, absl::Span<const CheckedFile> files,
                 const Flags& flags) {
  if (flags.json) std::cout << ChecksToJson(files);
  return flags.junit.has_value()
             ? WriteJunit(*flags.junit, ChecksToJunit(command, files))
             : ExitCode::kOk;
}

absl::StatusOr<TriageOptions> TriageOptionsFor(const Flags& flags) {
  TriageOptions options = {.ungrouped = flags.ungrouped};
  if (flags.reduces)
    options.reduce_time = flags.reduce_time.value_or(kDefaultReduceTime);
  if (flags.known.has_value()) {
    HLO_ASSIGN_OR_RETURN(options.known, ReadKnownCauses(*flags.known));
  }
  return options;
}

absl::StatusOr<Profile> ProfileFor(const Flags& flags) {
  HLO_ASSIGN_OR_RETURN(const auto target, MakeTarget(flags.setup.target));
  Profile profile = {.size = flags.size,
                     .aim = target->traits().aim,
                     .xla_options = target->traits().takes_xla_options,
                     .lowerable = target->traits().needs_lowering,
                     .gpu = target->traits().is_xla_gpu};
  const bool wants_models = target->jaxlib() != nullptr &&
                            !flags.corpus.has_value() &&
                            !flags.given.contains("--size");
  profile.model_share = flags.model_share.value_or(
      wants_models ? UsualModelShare(profile.aim) : 0);
  profile.devices = flags.devices.value_or(1);
  profile.hazard_share = flags.hazard_share;
  HLO_REQUIRE(
      profile.hazard_share == 0 || (profile.aim == Aim::kOwnPasses &&
                                    !profile.lowerable && profile.devices == 1),
      "--hazards works only with --target=interp or lowering, on one device");
  if (!flags.corpus.has_value()) return profile;
  std::vector<std::string> notices;
  ProgramReader reader(flags);
  absl::StatusOr<Pieces> pieces = ReadPiecesWith(
      [&](const std::string& file) { return reader.ReadModule(file); },
      *flags.corpus, std::max<int64_t>(flags.size / 2, 1), notices);
  for (const std::string& notice : notices)
    std::cerr << "hlofuzz: left out of the corpus: " << notice << "\n";
  HLO_ASSIGN_OR_RETURN(profile.pieces, std::move(pieces));
  return profile;
}

absl::StatusOr<WorkingTarget> WorkingTargetFor(const Flags& flags) {
  HLO_ASSIGN_OR_RETURN(const auto target, MakeTarget(flags.setup.target));
  HLO_ASSIGN_OR_RETURN(const std::string version, ProbeIsolated(flags.setup));
  return WorkingTarget{target->traits().aim == Aim::kOwnPasses, version};
}

absl::StatusOr<std::unique_ptr<Module>> ReadValidModule(
    const std::string& file) {
  HLO_ASSIGN_OR_RETURN(std::unique_ptr<Module> module, ReadModule(file));
  HLO_RETURN_IF_ERROR(WithContext(Verify(*module), file));
  return module;
}

absl::StatusOr<std::vector<Literal>> InputsFor(const std::string& file,
                                               const Module& module,
                                               const Flags& flags) {
  if (!flags.inputs.has_value() && !flags.saved_inputs) {
    std::error_code ignored;
    if (!flags.seed.has_value() && !module.entry()->parameters().empty() &&
        std::filesystem::exists(InputsPath(file), ignored)) {
      std::cerr << "hlofuzz: the arguments are random; to use "
                << InputsPath(file).string() << ", give it as --inputs\n";
    }
    return SeededInputsIfTheyFit(module, flags.seed.value_or(0),
                                 flags.setup.budget);
  }
  // A module without parameters is saved without such a file.
  if (flags.saved_inputs && module.entry()->parameters().empty())
    return std::vector<Literal>();
  HLO_RETURN_IF_ERROR(CheckInputsFit(module, flags.setup.budget));
  std::string notice;
  absl::StatusOr<std::vector<Literal>> inputs =
      ReadInputs(flags.inputs.value_or(InputsPath(file)), module, &notice);
  if (!notice.empty()) std::cerr << "hlofuzz: " << notice << "\n";
  return inputs;
}

absl::StatusOr<Case> CaseFor(const std::string& file, const Flags& flags) {
  return ProgramReader(flags).ReadCase(file);
}

}  // namespace hlofuzz
