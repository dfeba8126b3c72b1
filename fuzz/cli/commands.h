#ifndef HLOFUZZ_FUZZ_CLI_COMMANDS_H_
#define HLOFUZZ_FUZZ_CLI_COMMANDS_H_

#include <chrono>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "fuzz/campaign/campaign.h"
#include "fuzz/campaign/json.h"
#include "fuzz/case/case.h"
#include "fuzz/findings/triage.h"
#include "fuzz/generator/generator.h"
#include "fuzz/workers/setup.h"

namespace hlofuzz {

enum class ExitCode : uint8_t {
  kOk = 0,
  kFinding = 1,
  kBadInput = 2,
  kCannotJudge = 3
};

// The flags of all commands. Each command reads only its own.
struct Flags {
  std::vector<std::string> files;
  Setup setup;
  std::optional<std::string> passes;
  std::optional<std::string> inputs;
  std::optional<std::string> output;
  std::optional<std::string> steps;
  std::optional<uint64_t> seed;
  Shard shard;
  bool restarts = false;
  std::optional<int64_t> runs;
  std::optional<std::chrono::milliseconds> time;
  int jobs = 1;
  int cores = 1;
  int batch = kDefaultBatch;
  int64_t size = kDefaultCaseSize;
  int64_t count = 1;
  std::optional<std::string> corpus;
  std::optional<std::string> known;
  std::optional<std::chrono::milliseconds> reduce_time;
  bool reduces = false;
  std::optional<int> repeat;
  bool libfuzzer = false;
  bool json = false;
  std::optional<std::string> junit;
  bool ungrouped = false;
  bool list_passes = false;
  bool print_kernels = false;
  // The names of the flags that the user gave, such as "--python".
  std::set<std::string> given;
  std::optional<std::string> against;
  std::optional<std::string> actual;
  double min_decided = 0.5;
  std::optional<double> min_changed;
  std::optional<double> model_share;
  std::optional<int64_t> devices;
  bool saved_inputs = false;
  bool print_jax = false;
  std::optional<std::string> releases;
  std::optional<std::string> cache;
  std::string also_gpu;
  std::string gpu_python;
  double hazard_share = 0;
};

// A command prints its results to standard output. If it returns an error, the
// caller reports that.
using Command = absl::StatusOr<ExitCode>(const Flags& flags);

// Each of these is defined in a file named after it, such as fuzz_command.cc.
Command FuzzCommand, CheckCommand, ReduceCommand, ReplayCommand, MergeCommand,
    DoctorCommand, BisectCommand;

// Implements `reduce --against`, in reduce_pair.cc.
Command ReducePairCommand;

// fuzz_command.cc
Command HuntCommand;
// picture_commands.cc
Command DotCommand, ReportCommand;

// module_commands.cc
Command RunCommand, OptCommand, GenCommand, VerifyCommand, FmtCommand;

// Prints an error, and returns the exit code for it.
ExitCode Report(const absl::Status& error);

// Combines the exit codes of two files. A finding outranks bad input, which
// outranks kCannotJudge.
ExitCode Worst(ExitCode a, ExitCode b);

ExitCode ExitCodeFor(const Verdict& verdict);

// After this, the first Ctrl-C, SIGTERM or SIGHUP only makes WasInterrupted
// true.
void CatchInterrupts();
bool WasInterrupted();

// Fails if `output`, the value of `flag`, is a file that the command reads.
absl::Status CheckKeepsInputs(absl::string_view flag, const std::string& output,
                              const Flags& flags);

// Writes an "unfinished" report to the --junit file. So a bad path is refused
// at once, and the report of an earlier run cannot outlast a failure.
absl::Status BeginJunit(absl::string_view command, const Flags& flags);

// These write the results in the forms that the flags ask for, and return kOk
// if that worked. `title` starts the last line of the text form.
ExitCode Present(absl::string_view command, const CampaignSummary& summary,
                 absl::string_view title, const Flags& flags,
                 absl::Span<const std::string> idle_parts = {});
ExitCode Present(absl::string_view command, absl::Span<const CheckedFile> files,
                 const Flags& flags);

absl::StatusOr<TriageOptions> TriageOptionsFor(const Flags& flags);

// Returns the generator's settings for these flags. They suit the target, and
// include the pieces of any --corpus.
absl::StatusOr<Profile> ProfileFor(const Flags& flags);

struct WorkingTarget {
  // Whether hlofuzz's own passes run by default with this target.
  bool tests_own_passes = false;
  std::string version;
};

// Checks that the target can run here. An error says what is missing.
absl::StatusOr<WorkingTarget> WorkingTargetFor(const Flags& flags);

absl::StatusOr<std::unique_ptr<Module>> ReadValidModule(
    const std::string& file);

// Returns the inputs from --inputs or --saved-inputs, or else random ones from
// --seed.
absl::StatusOr<std::vector<Literal>> InputsFor(const std::string& file,
                                               const Module& module,
                                               const Flags& flags);

// See ProgramReader::ReadCase.
absl::StatusOr<Case> CaseFor(const std::string& file, const Flags& flags);

}  // namespace hlofuzz

#endif  // HLOFUZZ_FUZZ_CLI_COMMANDS_H_
