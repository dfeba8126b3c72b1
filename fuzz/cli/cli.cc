#include "fuzz/cli/cli.h"

#include <sched.h>

#include <iostream>
#include <limits>

#include "CLI/CLI.hpp"
#include "absl/strings/numbers.h"
#include "absl/time/time.h"
#include "fuzz/cli/commands.h"
#include "ir/base/status.h"
#include "ir/base/subprocess.h"

namespace hlofuzz {
namespace {

constexpr int64_t kMaxCount = int64_t{1} << 60;

int AvailableCores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores)
                                                         : 1;
}

// Declares the commands, and the flags that each takes.
class CommandLine {
 public:
  CommandLine()
      : app_("Fuzzing and differential testing for XLA's HLO.", "hlofuzz") {
    flags_.jobs = flags_.cores = AvailableCores();
    app_.require_subcommand(0, 1);
    app_.set_version_flag("--version", "hlofuzz " HLOFUZZ_VERSION);
    app_.footer(
        "Exit status: 0 no finding, 1 a finding or an invalid module, 2 bad "
        "usage or\n"
        "unreadable input, 3 cannot judge.");

    Begin("fuzz", "Generate cases and judge them", FuzzCommand);
    AddPasses("random ones on interp and cuda, else none");
    AddCampaign();
    AddNumber(
        "--batch", flags_.batch, 1, 1024,
        absl::StrCat("Cases in one compile, on cuda and cuda-host (default: ",
                     kDefaultBatch, ")"));
    command_->add_flag("--ungrouped", flags_.ungrouped,
                       "Save every failing case, not one for each cause");
    command_->add_flag("--no-reduce", no_reduce_, "Save findings as they are");

    Begin("hunt", "Find as many distinct bugs in XLA as there is time for",
          HuntCommand);
    AddCampaign();
    for (const char* flag :
         {"--target", "--rewriter", "--host-compiler", "--strict"})
      command_->remove_option(command_->get_option(flag));
    command_->get_option("--reduce-time")
        ->description("The time to reduce one finding in (default: 45s)");

    Begin("check", "Judge the passes and the target on given modules",
          CheckCommand);
    AddFiles()->required();
    AddPasses("standard on interp and cuda, else none");
    AddTolerances();
    AddInputs();
    AddJudging();
    command_->add_flag("--reduce", flags_.reduces,
                       "Reduce findings, as fuzz does");

    Begin("reduce", "Make a failing case small", ReduceCommand);
    AddFiles()->required()->expected(1);
    AddOutput("The best case so far goes here, and its inputs beside it")
        ->required();
    AddPasses("standard on interp and cuda, else none");
    AddTolerances();
    AddInputs();
    AddTarget();
    AddTestCommands();
    AddJobs(
        "Candidates to try at once (default: one a core; with a command, 1)");
    AddNumber(
        "--repeat", flags_.repeat, 1, 10'000,
        "Runs that a candidate gets to fail in (default: as many as it takes)");
    AddDuration("--time", flags_.time, "Stop after this long, such as 10m");
    command_->add_flag(
        "--libfuzzer", flags_.libfuzzer,
        "The file is an input of the pipeline fuzzer, whatever its name");

    Begin("replay", "Say which saved findings still fail", ReplayCommand);
    AddFolders("Findings, or folders that hold them");
    AddTarget();
    AddJson();
    command_->footer("A flag that is left out is as the finding recorded it.");

    Begin("report", "Write a page on the findings and campaigns in a folder",
          ReportCommand);
    AddFolders("As given to --out")->expected(1);
    AddOutput("The page (default: DIR/report.html)");

    Begin("run", "Run a module", RunCommand);
    AddFiles()->required()->expected(1);
    AddPasses("none");
    AddInputs();
    AddTarget();
    AddOutput("Write the result to this .npz file rather than print it");
    command_->add_flag(
        "--print-kernels", flags_.print_kernels,
        "First print the CUDA kernels, and the program that launches them");

    Begin("opt", "Apply passes to a module", OptCommand);
    AddFiles()->expected(1);
    AddPasses("none");
    AddOutput("Write the module to this file rather than print it");
    command_->add_flag(
        "--print-kernels", flags_.print_kernels,
        "Give its CUDA kernels and their program, in the module's place");
    command_
        ->add_option(
            "--dump-steps", flags_.steps,
            "Write the module here after each fusion, rule or other pass")
        ->type_name("DIR");
    command_->add_flag(
        "--list-passes", flags_.list_passes,
        "List the passes, and whether each keeps the bits or the range");

    Begin("gen", "Generate cases", GenCommand);
    AddSeed("Gives the cases that fuzz has with this seed (default: 0)");
    AddProfile();
    command_
        ->add_option("--target", flags_.setup.target.name,
                     "What the cases are to suit")
        ->type_name("NAME")
        ->capture_default_str();
    AddNumber("--count", flags_.count, 1, kMaxCount,
              "How many cases (default: 1)");
    command_
        ->add_option("--out", flags_.output,
                     "Write NAME.hlo and NAME.inputs.npz here")
        ->type_name("DIR");

    Begin("verify", "Check that modules are valid", VerifyCommand);
    AddFiles()->required();

    Begin("fmt", "Print a module, without verifying it", FmtCommand);
    AddFiles()->required()->expected(1);

    Begin("dot", "Print a module as a graph for Graphviz", DotCommand);
    AddFiles()->required()->expected(1);
    AddOutput("Write the graph to this file rather than print it");
  }

  ExitCode Run(int argc, const char* const* argv) {
    try {
      app_.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
      return app_.exit(error) == 0 ? ExitCode::kOk : ExitCode::kBadInput;
    }
    if (chosen_ == nullptr) {
      std::cerr << app_.help();
      return ExitCode::kBadInput;
    }
    flags_.setup.program = argv[0];
    for (const CLI::Option* option : app_.get_subcommands()[0]->parse_order())
      flags_.given.insert(option->get_name());
    // Else the interpreter would pass a case that was meant for another target.
    for (const auto& [flag, field] : kTargetFlags) {
      if (chosen_ != ReplayCommand && chosen_ != HuntCommand &&
          flags_.given.contains(flag) && !flags_.given.contains("--target"))
        return Report(InvalidArgument(flag, " needs a --target that uses it"));
    }
    if (chosen_ == FuzzCommand || chosen_ == HuntCommand)
      flags_.reduces = !no_reduce_;
    // A user's command may not bear being run twice at once.
    if (flags_.setup.command.has_value() && !flags_.given.contains("--jobs"))
      flags_.jobs = 1;
    // A worker that is killed cannot clean up after itself.
    const ScratchFolder scratch(flags_.setup.target.scratch);
    flags_.setup.target.scratch = scratch.path();
    const absl::StatusOr<ExitCode> code = chosen_(flags_);
    if (!std::cout.flush())
      return Report(InvalidArgument("cannot write to standard output"));
    return code.ok() ? *code : Report(code.status());
  }

 private:
  void Begin(const std::string& name, const std::string& help,
             Command* command) {
    command_ = app_.add_subcommand(name, help);
    command_->callback([this, command] { chosen_ = command; });
  }

  // Decimal only: CLI11 would read 010 as eight, and -1 as a huge seed.
  template <typename Number, typename Field>
  CLI::Option* AddNumberOf(const std::string& name, Field& field, Number low,
                           Number high, const std::string& help) {
    const auto read = [=, &field](const std::string& text) {
      Number number = 0;
      if (!absl::SimpleAtoi(text, &number) || number < low || number > high) {
        throw CLI::ValidationError(
            name, absl::StrCat(text, " is not a whole number from ", low,
                               " to ", high));
      }
      field = number;
    };
    return command_->add_option_function<std::string>(name, read, help)
        ->type_name("N");
  }

  template <typename Field>
  void AddNumber(const std::string& name, Field& field, int64_t low,
                 int64_t high, const std::string& help) {
    AddNumberOf<int64_t>(name, field, low, high, help);
  }

  template <typename Field>
  void AddDuration(const std::string& name, Field& field,
                   const std::string& help) {
    const auto read = [=, &field](const std::string& text) {
      absl::Duration time;
      if (!(absl::ParseDuration(text, &time) ||
            absl::ParseDuration(text + "s", &time)) ||
          time < absl::Milliseconds(1) || time > absl::Hours(24 * 365)) {
        throw CLI::ValidationError(
            name,
            text +
                " is not a time from 1ms to a year, such as 30s, 10m or 1h30m");
      }
      field = absl::ToChronoMilliseconds(time);
    };
    command_->add_option_function<std::string>(name, read, help)
        ->type_name("TIME");
  }

  CLI::Option* AddFiles() {
    return command_->add_option("file", flags_.files, "HLO text")
        ->type_name("FILE");
  }

  CLI::Option* AddFolders(const std::string& help) {
    return command_->add_option("folder", flags_.files, help)
        ->type_name("DIR")
        ->required();
  }

  CLI::Option* AddOutput(const std::string& help) {
    return command_->add_option("--output", flags_.output, help)
        ->type_name("FILE");
  }

  void AddCampaign() {
    AddSeed("Fixes the cases (default: random)");
    AddNumber("--runs", flags_.runs, 1, kMaxCount,
              "Stop after this many cases");
    AddDuration("--time", flags_.time, "Stop after this long, such as 10m");
    AddJobs("Worker processes (default: one a core)");
    AddProfile();
    AddJudging();
  }

  void AddJobs(const std::string& help) {
    AddNumber("--jobs", flags_.jobs, 1, 1024, help);
  }

  void AddJson() {
    command_->add_flag("--json", flags_.json, "Print one JSON object");
  }

  void AddTestCommands() {
    const auto add = [&](const char* name, bool succeeds_on_bug,
                         const char* help) {
      const auto read = [=, this](const std::string& line) {
        flags_.setup.command = {line, succeeds_on_bug};
      };
      return command_->add_option_function<std::string>(name, read, help)
          ->type_name("CMD")
          ->excludes("--target", "--passes");
    };
    add("--test", true, "Gets a file, and exits with 0 if the bug is there")
        ->excludes(add("--script", false,
                       "Gets a file, and exits with 0 if it is not"));
  }

  void AddTolerances() {
    AddTolerance("--rtol", &Tolerance::relative,
                 "Compare with a relative tolerance, not ranges");
    AddTolerance("--atol", &Tolerance::absolute,
                 "The same, with an absolute one");
  }

  void AddPasses(const std::string& fallback) {
    command_
        ->add_option("--passes", flags_.passes,
                     "Pass names, standard or none (default: " + fallback + ")")
        ->type_name("A,B");
  }

  CLI::Option* AddSeed(const std::string& help) {
    return AddNumberOf<uint64_t>("--seed", flags_.seed, 0,
                                 std::numeric_limits<uint64_t>::max(), help);
  }

  void AddTolerance(const std::string& name, double Tolerance::* part,
                    const std::string& help) {
    const auto read = [this, part](double value) {
      Tolerance tolerance = flags_.setup.tolerance.value_or(Tolerance());
      tolerance.*part = value;
      flags_.setup.tolerance = tolerance;
    };
    command_->add_option_function<double>(name, read, help)
        ->check(CLI::Range(0.0, 1e300).description(""));
  }

  void AddProfile() {
    command_
        ->add_option("--corpus", flags_.corpus,
                     "Splice and mutate the modules in this folder")
        ->type_name("DIR");
    AddNumber("--size", flags_.size, 1, 1'000'000,
              absl::StrCat("About this many instructions (default: ",
                           kDefaultCaseSize, ")"));
  }

  void AddInputs() {
    CLI::Option* inputs = command_->add_option(
        "--inputs", flags_.inputs, "The arguments, as np.savez writes them");
    inputs->type_name("FILE")->excludes(
        AddSeed("For random arguments (default: 0)"));
  }

  void AddTarget() {
    Setup& setup = flags_.setup;
    const auto add = [&](const char* name, std::string& field, const char* type,
                         const char* help) {
      command_->add_option(name, field, help)
          ->type_name(type)
          ->capture_default_str();
    };
    add("--target", setup.target.name, "NAME",
        "What runs the module: interp, cuda, cuda-host, xla, xla-passes or "
        "rewriter");
    add("--python", setup.target.python, "PATH",
        "A Python that has jaxlib, for xla and xla-passes");
    add("--platform", setup.target.platform, "NAME",
        "Any platform that JAX knows");
    add("--xla-flags", setup.target.xla_flags, "FLAGS", "Added to XLA_FLAGS");
    add("--rewriter", setup.target.rewriter, "CMD",
        "For rewriter: gets a file, and prints HLO");
    add("--host-compiler", setup.target.host_compiler, "CMD",
        "For cuda-host (default: the one that built hlofuzz)");
    command_->add_flag("--strict", setup.strict,
                       "A pass that declines a module has an error");
    AddDuration("--timeout", setup.target.timeout,
                "A pass or a target that takes longer hangs (default: 20s)");
    AddNumber("--max-steps", setup.budget.steps, 1, kMaxCount,
              absl::StrCat("The interpreter's budget of steps (default: ",
                           setup.budget.steps, ")"));
    command_
        ->add_option("--max-memory", setup.budget.bytes,
                     "The interpreter's budget of memory (default: 4GiB)")
        ->transform(CLI::AsSizeValue(/*kb_is_1000=*/true).description(""))
        ->check(CLI::Range(int64_t{1}, kMaxCount).description(""))
        ->type_name("SIZE");
  }

  void AddJudging() {
    AddTarget();
    command_
        ->add_option("--out", flags_.setup.findings,
                     "Where findings go (default: findings)")
        ->type_name("DIR");
    command_
        ->add_option("--known", flags_.known,
                     "Causes that are no finding, one on each line")
        ->type_name("FILE");
    AddDuration("--reduce-time", flags_.reduce_time,
                "The time to reduce one finding in (default: 2m)");
    AddJson();
  }

  CLI::App app_;
  // The one whose flags are being declared.
  CLI::App* command_ = nullptr;
  Command* chosen_ = nullptr;
  Flags flags_;
  bool no_reduce_ = false;
};

}  // namespace

int Main(int argc, const char* const* argv) {
  return static_cast<int>(CommandLine().Run(argc, argv));
}

}  // namespace hlofuzz
