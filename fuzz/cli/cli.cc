#include "fuzz/cli/cli.h"

#include <sched.h>
#include <unistd.h>

#include <cstdio>
#include <iostream>
#include <new>

#include "CLI/CLI.hpp"
#include "base/nearest_name.h"
#include "base/status.h"
#include "base/temporaries.h"
#include "fuzz/cli/commands.h"
#include "fuzz/cli/completion.h"
#include "fuzz/cli/flag_set.h"
#include "fuzz/cli/program_reader.h"
#include "fuzz/findings/finding_json.h"
#include "fuzz/workers/janitor.h"
#include "nlohmann/json.hpp"

namespace hlofuzz {
namespace {

int AvailableCores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores)
                                                         : 1;
}

// Unwinding might need memory too. The janitor removes what this leaves.
[[noreturn]] void ExitForLackOfMemory() {
  std::fputs("hlofuzz: out of memory\n", stderr);
  std::fflush(nullptr);
  _exit(static_cast<int>(ExitCode::kCannotJudge));
}

// Declares the commands, and runs the one that is asked for.
class CommandLine {
 public:
  CommandLine()
      : app_("Fuzzing and differential testing for XLA's HLO.", "hlofuzz") {
    flags_.jobs = flags_.cores = AvailableCores();
    app_.require_subcommand(0, 1);
    app_.set_version_flag("--version", "hlofuzz " HLOFUZZ_VERSION);
    app_.footer(
        "Exit status: 0 no finding, 1 a finding or an invalid module, 2 bad "
        "usage or\nunreadable input, 3 cannot judge.\n\nExample:\n"
        "  hlofuzz fuzz --time=10s");
    DeclareJudging();
    DeclareFindings();
    DeclareModules();

    const FlagSet doctor =
        Add("doctor", "Say which targets work here, and how to get the others",
            DoctorCommand, "--python=venv/bin/python");
    doctor.AddXla();
    doctor.AddOtherTools();
    doctor.AddJson();
  }

  ExitCode Run(int argc, const char* const* argv) {
    if (argc == 3 && argv[1] == absl::string_view("--complete")) {
      for (const std::string& word : Completions(argv[2], vocabulary()))
        std::cout << word << "\n";
      return ExitCode::kOk;
    }
    if (argc == 3 && argv[1] == absl::string_view("--describe")) {
      std::cout << JsonToString(DescribeFlags(argv[2]));
      return ExitCode::kOk;
    }
    try {
      app_.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
      if (app_.exit(error) == 0) return ExitCode::kOk;
      SuggestNames();
      return ExitCode::kBadInput;
    }
    if (chosen_ == nullptr) {
      std::cerr << app_.help();
      return ExitCode::kBadInput;
    }
    flags_.setup.program = argv[0];
    const absl::StatusOr<ExitCode> code = RunChosen();
    if (!std::cout.flush())
      return Report(InvalidArgument("cannot write to standard output"));
    return code.ok() ? *code : Report(code.status());
  }

 private:
  FlagSet Add(const std::string& name, const std::string& help,
              Command* command, const std::string& example) {
    return {
        app_.add_subcommand(name, help)
            ->callback([this, command] { chosen_ = command; })
            ->footer(absl::StrCat("Example:\n  hlofuzz ", name, " ", example)),
        flags_};
  }

  void DeclareJudging() {
    const FlagSet fuzz = Add("fuzz", "Generate cases and judge them",
                             FuzzCommand, "--passes=fusion,cse --time=1m");
    fuzz.AddPasses("random ones on interp, lowering and cuda, else none");
    fuzz.AddCampaign();
    fuzz.AddHazards();
    fuzz.AddMinChanged();
    fuzz.AddTarget();
    fuzz.AddTriage("2m");
    fuzz.AddNumber(
        "--batch", flags_.batch, 1, 1024,
        absl::StrCat("Cases in one compile, on cuda and cuda-host (default: ",
                     kDefaultBatch, ")"));
    fuzz.AddSwitch("--ungrouped", flags_.ungrouped,
                   "Save every failing case, not one for each cause");
    fuzz.AddSwitch("--no-reduce", no_reduce_, "Save findings as they are");

    const FlagSet hunt =
        Add("hunt", "Find as many distinct bugs in XLA as there is time for",
            HuntCommand, "--python=venv/bin/python --time=30m");
    hunt.AddCampaign();
    hunt.AddXla();
    hunt.AddAlsoGpu();
    hunt.AddLimits();
    hunt.AddTriage("45s");

    const FlagSet check =
        Add("check", "Judge the passes and the target on given modules",
            CheckCommand, "model.hlo --inputs=in.npz --passes=standard");
    check.AddFiles()->required();
    check.AddPasses("standard on interp and cuda, else none");
    check.AddTolerances();
    check.AddInputs();
    check.AddSavedInputs();
    check.AddTarget();
    check.AddAgainst();
    check.AddActual();
    check.AddPrecision();
    check.AddMinDecided();
    check.AddTriage("2m");
    check.AddDuration(
        "--time", flags_.time,
        "Leave unjudged what is not done after this long, such as 10m");
    check.AddSwitch("--reduce", flags_.reduces,
                    "Reduce findings, as fuzz does");

    const FlagSet reduce =
        Add("reduce", "Make a failing case small", ReduceCommand,
            "model.hlo --test='grep -q tanh' --output=small.hlo");
    reduce.AddFiles()->required()->expected(1);
    reduce
        .AddOutput("The best case so far goes here, and its inputs beside it")
        ->required();
    reduce.AddPasses("standard on interp and cuda, else none");
    reduce.AddTolerances();
    reduce.AddInputs();
    reduce.AddTarget();
    reduce.AddTestCommands();
    reduce.AddAgainst()->excludes("--test", "--script");
    reduce.AddPrecision();
    reduce.AddJobs(
        "Candidates to try at once (default: one a core; with a command, 1)");
    reduce.AddNumber(
        "--repeat", flags_.repeat, 1, 10'000,
        "Runs that a candidate gets to fail in (default: as many as it takes)");
    reduce.AddDuration("--time", flags_.time,
                       "Stop after this long, such as 10m");
    reduce.AddSwitch(
        "--libfuzzer", flags_.libfuzzer,
        "The file is an input of the pipeline fuzzer, whatever its name");
  }

  void DeclareFindings() {
    const FlagSet replay =
        Add("replay", "Say which saved findings still fail", ReplayCommand,
            "findings --python=venv/bin/python");
    replay.AddFolders(
        "Findings, or folders that hold them. A flag that is left out is as "
        "each recorded it");
    replay.AddTarget();
    replay.AddJsonAndJunit();

    const FlagSet bisect = Add(
        "bisect",
        "Find the releases of jaxlib that have a bug, and flags that avoid it",
        BisectCommand, "findings/wrong-result-algsimp-0123456789ab");
    bisect.AddFolders("A finding of XLA")->expected(1);
    bisect.AddPath("--releases", flags_.releases, "A,B",
                   "Try each of these, or all, rather than bisect");
    bisect.AddPath(
        "--cache", flags_.cache, "DIR",
        "Where the releases are installed (default: ~/.cache/hlofuzz)");
    bisect.AddPython();
    bisect.AddJson();

    const FlagSet merge =
        Add("merge", "Join folders of findings, and keep one for each cause",
            MergeCommand, "shards/0 shards/1 --out=findings");
    merge.AddFolders("As given to --out, or folders that hold such");
    merge.AddOut("Where they go; what it has stays")->required();
    merge.AddJsonAndJunit();

    const FlagSet report =
        Add("report", "Write a page on the findings and campaigns in a folder",
            ReportCommand, "findings --output=report.html");
    report.AddFolders("As given to --out")->expected(1);
    report.AddOutput("The page (default: DIR/report.html)");
  }

  void DeclareModules() {
    const FlagSet run = Add("run", "Run a module", RunCommand,
                            "model.hlo --inputs=in.npz --output=out.npz");
    run.AddFiles()->required()->expected(1);
    run.AddPasses("none");
    run.AddInputs();
    run.AddTarget();
    run.AddOutput("Write the result to this .npz file rather than print it");
    run.AddSwitch(
        "--print-kernels", flags_.print_kernels,
        "First print the CUDA kernels, and the program that launches them");

    const FlagSet opt = Add("opt", "Apply passes to a module", OptCommand,
                            "model.hlo --passes=call-inliner,fusion");
    opt.AddFiles()->expected(1);
    opt.AddPython();
    opt.AddPasses("none");
    opt.AddOutput("Write the module to this file rather than print it");
    opt.AddSwitch(
        "--print-kernels", flags_.print_kernels,
        "Give its CUDA kernels and their program, in the module's place");
    opt.AddSwitch(
        "--print-jax", flags_.print_jax,
        "Give it as a Python function in jax.lax, in the module's place");
    opt.AddPath("--dump-steps", flags_.steps, "DIR",
                "Write the module here after each fusion, rule or other pass");
    opt.AddSwitch(
        "--list-passes", flags_.list_passes,
        "List the passes, and whether each keeps the bits or the range");

    const FlagSet gen = Add("gen", "Generate cases", GenCommand,
                            "--seed=7 --count=10 --out=cases");
    gen.AddSeed("Gives the cases that fuzz has with this seed (default: 0)");
    gen.AddProfile();
    gen.AddHazards();
    gen.AddPython();
    gen.AddGpu();
    gen.AddTargetName("What the cases are to suit");
    gen.AddNumber("--count", flags_.count, 1, kMaxCount,
                  "How many cases (default: 1)");
    gen.AddPath("--out", flags_.output, "DIR",
                "Write NAME.hlo and NAME.inputs.npz here");

    const FlagSet verify = Add("verify", "Check that modules are valid",
                               VerifyCommand, "model.hlo");
    verify.AddFiles()->required();
    verify.AddPython();

    const FlagSet fmt =
        Add("fmt", "Print a module as HLO text, without verifying it",
            FmtCommand, "model.hlo");
    fmt.AddFiles()->required()->expected(1);
    fmt.AddPython();

    const FlagSet dot = Add("dot", "Print a module as a graph for Graphviz",
                            DotCommand, "model.hlo | dot -Tsvg >model.svg");
    dot.AddFiles()->required()->expected(1);
    dot.AddPython();
    dot.AddOutput("Write the graph to this file rather than print it");
  }

  Vocabulary vocabulary() const {
    Vocabulary words;
    for (const CLI::App* command : app_.get_subcommands(nullptr)) {
      std::vector<std::string>& flags = words[command->get_name()];
      for (const CLI::Option* option : command->get_options()) {
        if (!option->get_positional()) flags.push_back(option->get_name());
      }
    }
    return words;
  }

  // The options of the Python package are generated from this.
  Json DescribeFlags(const std::string& name) const {
    Json flags = Json::array();
    for (const CLI::App* command : app_.get_subcommands(nullptr)) {
      for (const CLI::Option* option : command->get_options()) {
        if (command->get_name() != name || option->get_positional()) continue;
        flags.push_back({{"name", option->get_name()},
                         {"value", option->get_type_name()},
                         {"help", option->get_description()}});
      }
    }
    return flags;
  }

  // For the first word that was not understood.
  void SuggestNames() const {
    const std::vector<std::string> extra = app_.remaining(/*recurse=*/true);
    if (extra.empty()) return;
    const std::vector<CLI::App*> chosen = app_.get_subcommands();
    std::vector<std::string> names;
    for (const auto& [command, flags] : vocabulary()) {
      if (chosen.empty()) {
        names.push_back(command);
      } else if (chosen[0]->get_name() == command) {
        names = flags;
      }
    }
    const std::string nearest =
        NearestName(extra[0].substr(0, extra[0].find('=')), names);
    if (!nearest.empty()) std::cerr << "Did you mean " << nearest << "?\n";
  }

  absl::StatusOr<ExitCode> RunChosen() {
    const CLI::App& command = *app_.get_subcommands()[0];
    for (const CLI::Option* option : command.parse_order())
      flags_.given.insert(option->get_name());
    // Else the interpreter would pass a case that was meant for another target.
    const bool has_default_target =
        command.get_option_no_throw("--target") != nullptr &&
        chosen_ != ReplayCommand && !flags_.given.contains("--target");
    for (const auto& [flag, field] : kTargetFlags) {
      HLO_REQUIRE(
          !has_default_target || !flags_.given.contains(flag) ||
              (field == &TargetOptions::python && MayNeedConversion(flags_)),
          flag, " needs a --target that uses it");
    }
    if (chosen_ == FuzzCommand || chosen_ == HuntCommand)
      flags_.reduces = !no_reduce_;
    // A user's command may not bear being run twice at once.
    if (flags_.setup.command.has_value() && !flags_.given.contains("--jobs"))
      flags_.jobs = 1;
    HLO_RETURN_IF_ERROR(BeginJunit(command.get_name(), flags_));

    std::filesystem::path& scratch = flags_.setup.target.scratch;
    const Janitor janitor({flags_.setup.findings, scratch});
    const ScratchFolder own(scratch);
    scratch = own.path();
    return chosen_(flags_);
  }

  CLI::App app_;
  Command* chosen_ = nullptr;
  Flags flags_;
  bool no_reduce_ = false;
};

}  // namespace

int Main(int argc, const char* const* argv) {
  const std::new_handler outer = std::set_new_handler(ExitForLackOfMemory);
  const ExitCode code = CommandLine().Run(argc, argv);
  std::set_new_handler(outer);
  return static_cast<int>(code);
}

}  // namespace hlofuzz
