#include "fuzz/cli/flag_set.h"

#include <cmath>
#include <filesystem>
#include <limits>

#include "CLI/CLI.hpp"
#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_join.h"
#include "absl/strings/strip.h"
#include "absl/time/time.h"
#include "base/nearest_name.h"
#include "fuzz/oracle/precision.h"
#include "fuzz/targets/xla_gpu/descriptions.h"

namespace hlofuzz {
namespace {

// Decimal only: CLI11 would read 010 as eight, and -1 as a huge seed.
template <typename Number>
Number ParseNumber(const std::string& flag, const std::string& text, Number low,
                   Number high) {
  Number number = 0;
  if (!absl::SimpleAtoi(text, &number) || number < low || number > high) {
    throw CLI::ValidationError(
        flag,
        absl::StrCat(text, " is not a whole number from ", low, " to ", high));
  }
  return number;
}

double ParseTolerance(const std::string& flag, const std::string& text) {
  double number = 0;
  if (!absl::SimpleAtod(text, &number) || !std::isfinite(number) ||
      number < 0) {
    throw CLI::ValidationError(
        flag, text + " is not a finite number of at least 0, such as 1e-5");
  }
  return number;
}

// 500, 2k, 2kB or 1.5GiB, in either case.
int64_t ParseSize(const std::string& flag, const std::string& text) {
  const std::string lower = absl::AsciiStrToLower(text);
  absl::string_view number = absl::StripSuffix(lower, "b");
  const double base = absl::ConsumeSuffix(&number, "i") ? 1024 : 1000;
  constexpr absl::string_view kPrefixes = "kmgtpe";
  const size_t power = number.empty() ? 0 : kPrefixes.find(number.back()) + 1;
  if (power > 0) number.remove_suffix(1);
  double bytes = 0;
  const bool is_number = absl::SimpleAtod(number, &bytes);
  bytes *= std::pow(base, power);
  if (!is_number || !(bytes >= 1 && bytes <= kMaxCount)) {
    throw CLI::ValidationError(
        flag, text + " is not a size from 1B to 1EiB, such as 500MB or 1.5GiB");
  }
  return static_cast<int64_t>(bytes);
}

CLI::Option* DashIsStandardInput(CLI::Option* option) {
  return option->transform([](const std::string& path) {
    return path == "-" ? "/dev/stdin" : path;
  });
}

std::chrono::milliseconds ParseTime(const std::string& flag,
                                    const std::string& text) {
  absl::Duration time;
  if (!(absl::ParseDuration(text, &time) ||
        absl::ParseDuration(text + "s", &time)) ||
      time < absl::Milliseconds(1) || time > absl::Hours(24 * 365)) {
    throw CLI::ValidationError(
        flag,
        text + " is not a time from 1ms to a year, such as 30s, 10m or 1h30m");
  }
  return absl::ToChronoMilliseconds(time);
}

CLI::Option* AddRead(CLI::App* command, const std::string& name,
                     const char* type, const std::string& help,
                     const std::function<void(const std::string&)>& read) {
  return command->add_option_function<std::string>(name, read, help)
      ->type_name(type);
}

double ParseShare(const char* flag, const std::string& text) {
  double share = 0;
  if (absl::SimpleAtod(text, &share) && share >= 0 && share <= 1) return share;
  throw CLI::ValidationError(flag,
                             text + " is not a share from 0 to 1, such as 0.9");
}

}  // namespace

void FlagSet::AddSwitch(const std::string& name, bool& field,
                        const std::string& help) const {
  command_->add_flag(name, field, help);
}

void FlagSet::AddInteger(const std::string& name, int64_t low, int64_t high,
                         const std::string& help,
                         const std::function<void(int64_t)>& store) const {
  AddRead(command_, name, "N", help, [=](const std::string& text) {
    store(ParseNumber(name, text, low, high));
  });
}

void FlagSet::AddTime(
    const std::string& name, const std::string& help,
    const std::function<void(std::chrono::milliseconds)>& store) const {
  AddRead(command_, name, "TIME", help,
          [=](const std::string& text) { store(ParseTime(name, text)); });
}

CLI::Option* FlagSet::AddPath(const std::string& name,
                              std::optional<std::string>& field,
                              const char* type, const std::string& help) const {
  return command_->add_option(name, field, help)->type_name(type);
}

void FlagSet::AddText(const char* name, std::string& field, const char* type,
                      const std::string& help) const {
  command_->add_option(name, field, help)
      ->type_name(type)
      ->capture_default_str();
}

CLI::Option* FlagSet::AddFiles() const {
  return DashIsStandardInput(
             command_->add_option("file", flags_->files,
                                  "HLO text or protos, StableHLO, jax.export, "
                                  "a dump folder, or - for standard input"))
      ->type_name("FILE");
}

CLI::Option* FlagSet::AddFolders(const std::string& help) const {
  return command_->add_option("folder", flags_->files, help)
      ->type_name("DIR")
      ->required();
}

CLI::Option* FlagSet::AddOutput(const std::string& help) const {
  return AddPath("--output", flags_->output, "FILE", help);
}

CLI::Option* FlagSet::AddOut(const std::string& help) const {
  return command_->add_option("--out", flags_->setup.findings, help)
      ->type_name("DIR");
}

CLI::Option* FlagSet::AddSeed(const std::string& help) const {
  return AddRead(command_, "--seed", "N", help,
                 [flags = flags_](const std::string& text) {
                   flags->seed = ParseNumber<uint64_t>(
                       "--seed", text, 0, std::numeric_limits<uint64_t>::max());
                 });
}

void FlagSet::AddPasses(const std::string& fallback) const {
  AddPath("--passes", flags_->passes, "A,B",
          "Pass names, standard or none (default: " + fallback + ")");
}

void FlagSet::AddJobs(const std::string& help) const {
  AddNumber("--jobs", flags_->jobs, 1, 1024, help);
}

void FlagSet::AddJson() const {
  AddSwitch("--json", flags_->json, "Print one JSON object");
}

void FlagSet::AddTargetName(const std::string& help) const {
  AddText("--target", flags_->setup.target.name, "NAME",
          absl::StrCat(help, ": ", absl::StrJoin(TargetNames(), ", ")));
}

void FlagSet::AddInputs() const {
  CLI::Option* inputs = AddPath("--inputs", flags_->inputs, "FILE",
                                "The arguments, as np.savez writes them");
  DashIsStandardInput(inputs)->excludes(
      AddSeed("For random arguments (default: 0)"));
}

void FlagSet::AddSavedInputs() const {
  command_
      ->add_flag("--saved-inputs", flags_->saved_inputs,
                 "Take the arguments of each NAME.hlo from NAME.inputs.npz")
      ->excludes("--inputs", "--seed");
}

void FlagSet::AddTolerances() const {
  const auto add = [&](const char* name, double Tolerance::* part,
                       const char* help) {
    const auto read = [flags = flags_, name, part](const std::string& text) {
      Tolerance tolerance = flags->setup.tolerance.value_or(Tolerance());
      tolerance.*part = ParseTolerance(name, text);
      flags->setup.tolerance = tolerance;
    };
    AddRead(command_, name, "FLOAT", help, read);
  };
  add("--rtol", &Tolerance::relative,
      "Compare with a relative tolerance, not ranges");
  add("--atol", &Tolerance::absolute, "The same, with an absolute one");
}

void FlagSet::AddPrecision() const {
  const auto read = [flags = flags_](const std::string& name) {
    if (std::ranges::count(PrecisionNames(), name) == 0) {
      throw CLI::ValidationError(
          "--precision", NoSuchName("precision", name, PrecisionNames()));
    }
    flags->setup.precision = name;
  };
  AddRead(command_, "--precision", "TYPE",
          "What the device rounds the operands of f32 dots and convolutions "
          "to: f32 (the default), bf16x3, tf32 as a GPU does, or bf16 as a TPU "
          "does",
          read);
}

void FlagSet::AddMinDecided() const {
  AddRead(command_, "--min-decided", "SHARE",
          "With fewer elements decided, it cannot judge (default: 0.5)",
          [flags = flags_](const std::string& text) {
            flags->min_decided = ParseShare("--min-decided", text);
          });
}

void FlagSet::AddMinChanged() const {
  AddRead(command_, "--min-changed", "SHARE",
          "Exit with 3 if a pass changed less than SHARE of its cases, or if "
          "one of its rules never fired",
          [flags = flags_](const std::string& text) {
            flags->min_changed = ParseShare("--min-changed", text);
          });
}

CLI::Option* FlagSet::AddAgainst() const {
  return AddPath("--against", flags_->against, "FILE",
                 "Judge this module as a compiled form of the given one")
      ->excludes("--target", "--passes")
      ->check([](const std::string& path) {
        std::error_code ignored;
        return std::filesystem::is_directory(path, ignored)
                   ? path +
                         " is a folder; name one dump in it, or check the "
                         "folder itself"
                   : "";
      });
}

void FlagSet::AddActual() const {
  AddPath("--actual", flags_->actual, "FILE",
          "Judge this result from elsewhere, as np.savez writes it")
      ->excludes("--target", "--passes", "--against");
}

void FlagSet::AddTestCommands() const {
  const auto add = [&](const char* name, bool succeeds_on_bug,
                       const char* help) {
    const auto read = [=, flags = flags_](const std::string& line) {
      flags->setup.command = {line, succeeds_on_bug};
    };
    return AddRead(command_, name, "CMD", help, read)
        ->excludes("--target", "--passes");
  };
  add("--test", true, "Gets a file, and exits with 0 if the bug is there")
      ->excludes(
          add("--script", false, "Gets a file, and exits with 0 if it is not"));
}

void FlagSet::AddProfile() const {
  AddPath("--corpus", flags_->corpus, "DIR",
          "Splice and mutate the modules in this folder");
  AddNumber("--size", flags_->size, 1, 1'000'000,
            absl::StrCat("About this many instructions (default: ",
                         kDefaultCaseSize, ")"));
  AddNumber("--devices", flags_->devices, 1, 64,
            "Shard each case over up to this many devices (default: 1, but 8 "
            "in half of the rounds of a hunt)");
  AddRead(command_, "--models", "SHARE",
          "The share of cases that are small neural networks (default: a few "
          "on XLA, and else none)",
          [flags = flags_](const std::string& text) {
            flags->model_share = ParseShare("--models", text);
          });
}

void FlagSet::AddHazards() const {
  AddRead(command_, "--hazards", "SHARE",
          "The share of cases that test the limits of passes, as with calls "
          "that double at each of 40 levels (default: 0)",
          [flags = flags_](const std::string& text) {
            flags->hazard_share = ParseShare("--hazards", text);
          });
}

void FlagSet::AddJsonAndJunit() const {
  AddJson();
  AddPath("--junit", flags_->junit, "FILE",
          "Also write the results as JUnit XML");
}

void FlagSet::AddPython() const {
  AddText("--python", flags_->setup.target.python, "PATH",
          "A Python that has jaxlib, to run XLA and to read other forms than "
          "HLO text");
}

void FlagSet::AddGpu() const {
  AddText("--gpu", flags_->setup.target.gpu, "NAME",
          absl::StrCat(
              "Test XLA:GPU in emulation: ", absl::StrJoin(GpuNames(), ", "),
              ", or a file that describes a GPU"));
}

void FlagSet::AddAlsoGpu() const {
  AddText("--also-gpu", flags_->also_gpu, "NAME",
          "Spend some of the rounds on XLA:GPU, in emulation of this GPU");
  AddText("--gpu-python", flags_->gpu_python, "PATH",
          "For --also-gpu: a Python that has JAX's CUDA plugin (default: "
          "--python)");
}

void FlagSet::AddXla() const {
  TargetOptions& target = flags_->setup.target;
  AddPython();
  AddText("--platform", target.platform, "NAME", "Any platform that JAX knows");
  AddGpu();
  AddText("--xla-flags", target.xla_flags, "FLAGS", "Added to XLA_FLAGS");
}

void FlagSet::AddOtherTools() const {
  TargetOptions& target = flags_->setup.target;
  AddText("--rewriter", target.rewriter, "CMD",
          "For rewriter: gets a file, and prints HLO");
  AddText("--host-compiler", target.host_compiler, "CMD",
          "For cuda-host (default: the one that built hlofuzz)");
}

void FlagSet::AddLimits() const {
  Setup& setup = flags_->setup;
  AddDuration("--timeout", setup.target.timeout,
              "A pass or a target that takes longer hangs (default: 20s)");
  AddNumber("--max-steps", setup.budget.steps, 1, kMaxCount,
            absl::StrCat("The interpreter's budget of steps (default: ",
                         setup.budget.steps, ")"));
  AddRead(command_, "--max-memory", "SIZE",
          "The interpreter's budget of memory (default: 4GiB)",
          [&setup](const std::string& text) {
            setup.budget.bytes = ParseSize("--max-memory", text);
          });
}

void FlagSet::AddTarget() const {
  AddTargetName("What runs the module");
  AddXla();
  AddOtherTools();
  AddSwitch("--strict", flags_->setup.strict,
            "Also report a pass that declines a module, makes one that cannot "
            "run, changes the body of a custom fusion or the like, drops a "
            "barrier or an accuracy, or gives a false trip count to a loop "
            "that does not run");
  AddLimits();
}

void FlagSet::AddTriage(const std::string& reduce_time) const {
  AddOut("Where findings go (default: findings)");
  DashIsStandardInput(AddPath("--known", flags_->known, "FILE",
                              "Causes that are no finding, one on each line"));
  AddDuration(
      "--reduce-time", flags_->reduce_time,
      "The time to reduce one finding in (default: " + reduce_time + ")");
  AddJsonAndJunit();
}

void FlagSet::AddCampaign() const {
  AddSeed("Fixes the cases (default: of a campaign to resume, or random)");
  AddNumber("--runs", flags_->runs, 1, kMaxCount,
            "End at this many cases, with earlier runs and other shards");
  AddDuration("--time", flags_->time, "Stop after this long, such as 10m");
  AddJobs("Worker processes (default: one a core)");
  AddRead(command_, "--shard", "I/N", "Take only the Ith of every N cases",
          [flags = flags_](const std::string& text) {
            const absl::StatusOr<Shard> shard = Shard::Parse(text);
            if (!shard.ok()) {
              throw CLI::ValidationError("--shard",
                                         std::string(shard.status().message()));
            }
            flags->shard = *shard;
          });
  AddSwitch("--restart", flags_->restarts,
            "Start over, though --out has a campaign to resume");
  AddProfile();
}

}  // namespace hlofuzz
