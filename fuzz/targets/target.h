#ifndef HLOFUZZ_FUZZ_TARGETS_TARGET_H_
#define HLOFUZZ_FUZZ_TARGETS_TARGET_H_

#include <chrono>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "fuzz/case/outlier.h"
#include "fuzz/generator/profile.h"
#include "ir/graph/module.h"
#include "ir/literal/literal.h"
#include "reference_interp/core/budget.h"
#include "reference_interp/core/false_trip_count.h"

namespace hlofuzz {

class Jaxlib;

// $TMPDIR, or /tmp.
std::filesystem::path DefaultScratch();

struct TargetOptions {
  // As given to --target.
  std::string name = "interp";
  // The time limit for one run of the code under test.
  std::chrono::milliseconds timeout = std::chrono::seconds(20);
  // Targets make their temporary folders in this folder.
  std::filesystem::path scratch = DefaultScratch();

  // For the targets xla and xla-passes.
  std::string python = "python3";
  std::string platform = "cpu";
  std::string xla_flags;
  // For the target rewriter: the shell command that rewrites a module.
  std::string rewriter;
  // For the target cuda-host: the shell command of a C++ compiler. If empty,
  // the compiler that built hlofuzz.
  std::string host_compiler = {};
  // For the targets in stored_targets.h: the file that they read.
  std::filesystem::path file = {};
  // For xla and xla-passes: the GPU to compile for and to emulate, as a name or
  // as a file that describes it (docs/gpu.md).
  std::string gpu = {};
};

// The command-line flags that set the string fields of TargetOptions.
inline constexpr std::pair<const char*, std::string TargetOptions::*>
    kTargetFlags[] = {{"--target", &TargetOptions::name},
                      {"--python", &TargetOptions::python},
                      {"--platform", &TargetOptions::platform},
                      {"--xla-flags", &TargetOptions::xla_flags},
                      {"--rewriter", &TargetOptions::rewriter},
                      {"--host-compiler", &TargetOptions::host_compiler},
                      {"--gpu", &TargetOptions::gpu}};

// The argument of Target::Explain: a case that went wrong on the target.
struct Inquiry {
  const Module& module;
  absl::Span<const Literal> inputs;
  const Budget& budget;
  // Says whether a result is right. Returns nullopt for an error that only
  // means that the case is beyond the target.
  absl::FunctionRef<std::optional<bool>(const absl::StatusOr<Literal>&)>
      is_right;
  // Guessing which part of a stage is at fault, such as one pass, is slow. If
  // this is set, it is the only guess to try, so an empty string skips the
  // guessing. After a crash or an error, it is the only stage to look at.
  std::optional<std::string> suspect;
};

struct Explanation {
  // The first of the target's stages that went wrong.
  std::string stage;
  // How the target knows that.
  std::string evidence;
  // The module's text before and after the stage, where that exists.
  std::string before;
  std::string after;
  // The part of the stage that weaker evidence points to, if any.
  std::string guess = {};
  // The PTX of the blamed kernel, or of all kernels if none is blamed.
  std::string ptx = {};
};

// What the rest of hlofuzz must know about a target, so that generic code never
// tests a target's name.
struct TargetTraits {
  // The kind of code under test, which the generator tailors its cases to. With
  // Aim::kOwnPasses, hlofuzz's passes also run by default.
  Aim aim = Aim::kOtherPasses;
  // Whether Run executes the code under test in the calling process. Otherwise
  // the target runs that code in another process, which it watches itself.
  bool runs_in_process = false;
  // Whether calling Target::Foresee saves time.
  bool compiles_ahead = false;
  // Whether the target applies a case's XLA options (fuzz/case/xla_options.h).
  bool takes_xla_options = false;
  // Whether dots and convolutions use all bits of their operands whatever their
  // `operand_precision`. The oracle then allows no error for a lower precision.
  bool ignores_operand_precision = false;
  // Whether the target takes only modules that hlofuzz's own lowering supports
  // (docs/cuda.md).
  bool needs_lowering = false;
  // False if the target only holds the stored outcome of one module, so that no
  // variant of a case can be tried on it.
  bool runs_any_module = true;
  // Whether the target is XLA:GPU, so that the generator tailors cases to it.
  bool is_xla_gpu = false;
};

// How much of a module a target puts to the test.
struct Coverage {
  int64_t devices = 1;
  // The features that the target left out or changed, such as "layouts".
  // docs/targets.md has a list.
  std::vector<std::string> dropped = {};
};

// The result of a run on several devices, as one of them has it.
struct DeviceResult {
  int64_t device = 0;
  Literal result;
};

// A case that went wrong on a target, and the evidence that a script needs to
// show it. A crash, a hang or an error needs only `module` and `inputs`.
struct Reproduction {
  const Module& module;
  absl::Span<const Literal> inputs;
  std::optional<Outlier> outlier;
  std::optional<FalseTripCount> false_trip_count;
  // If a dynamic array has the wrong size: the right sizes of all outputs.
  std::vector<Dims> output_sizes = {};
  // False if compiling the module is enough to show the bug.
  bool needs_running = true;
  // The options of the case that the target lacks.
  std::vector<std::string> ignored_options = {};
  // The name of a file beside the script that holds `inputs`.
  std::string inputs_file = {};
};

// What a repro script prints before the value of the wrong element, and the
// message that it ends with if the result is wrong.
inline constexpr char kScriptSaysValue[] = "XLA gives";
inline constexpr char kScriptSaysWrong[] = "The result is wrong.";

// Returns an error for Target::Run that means that hlofuzz cannot drive the
// code under test. The fault is hlofuzz's own, so it is no finding, and it ends
// the command.
absl::Status CannotDrive(absl::string_view message);
bool IsCannotDrive(const absl::Status& status);

// Something that runs modules, and whose results are judged against those of
// the reference interpreter. Each worker process makes its own.
class Target {
 public:
  virtual ~Target() = default;

  virtual absl::string_view name() const = 0;

  // The version of the code under test. It is known once the target has run.
  virtual std::string version() const { return ""; }

  // True for the reference interpreter. It must keep every bit itself, so what
  // is under test with it is hlofuzz's passes. Any other target gets the
  // freedom to round and regroup that XLA has (docs/oracle.md).
  virtual bool is_reference() const { return false; }

  virtual TargetTraits traits() const;

  // Whether the target is hlofuzz's own compiler. If so, the default traits()
  // are those of cuda-host. Nothing else reads this.
  virtual bool is_own_backend() const { return false; }

  // The Python process in which the target runs XLA, if any. That process can
  // also convert files to HLO.
  virtual Jaxlib* jaxlib() { return nullptr; }

  // Returns an error that says what is missing, if the target cannot work here.
  // After this call, the process may be unfit to fork workers.
  virtual absl::Status Probe() { return absl::OkStatus(); }

  // Runs `module`, which must be valid. The code of an error says what it
  // means:
  //
  //   Unimplemented, ResourceExhausted   the case is beyond this target
  //   Aborted                            a crash
  //   DeadlineExceeded                   a hang
  //   DataLoss                           a wrong result
  //   any other                          an error, which is a finding too
  virtual absl::StatusOr<Literal> Run(const Module& module,
                                      absl::Span<const Literal> inputs,
                                      const Budget& budget) = 0;

  // Compiles `module` as Run would, but does not execute it. Errors mean the
  // same as for Run.
  virtual absl::Status CompileOnly(const Module& /*module*/) {
    return absl::OkStatus();
  }

  // Returns the result of each device that disagreed with the first device in
  // the last Run. These results must be right too.
  virtual std::vector<DeviceResult> OtherResults() const { return {}; }

  // Returns what the last Run tested of `module`, the module that it was given.
  // The default says that it ran on one device and donated no buffer.
  virtual Coverage CoverageOf(const Module& module) const;

  // Runs the code under test that Kernels, Foresee and Prepare would run on
  // `module`, such as lowering, and drops its result. It is called before them,
  // and its time counts towards a hang, which theirs does not.
  virtual void Rehearse(const Module& /*module*/) const {}

  // These may compile ahead for later runs. Foresee starts on all of `modules`
  // in the background, and Prepare works on one module until it is done. Their
  // time does not count towards a hang.
  virtual void Foresee(absl::Span<const std::unique_ptr<Module>> /*modules*/) {}
  virtual void Prepare(const Module& /*module*/) {}

  // Whether a fault has left the target unable to run more cases in this
  // process.
  virtual bool is_spent() const { return false; }

  // Returns the CUDA C++ that the target would run for the module, if any.
  virtual std::string Kernels(const Module& /*module*/) const { return ""; }

  // If the target ran a stored module in the place of the case, returns that
  // module. After Explain, returns the module that was blamed.
  virtual const Module* compiled_form() const { return nullptr; }

  // Returns those of the target's own passes that change the module it ran
  // last.
  virtual std::vector<std::string> PassesThatChangeIt() { return {}; }

  // Asks the target to note the signals (signals.h) of later runs, which takes
  // some time. Those of single passes are noted only by PassesThatChangeIt.
  virtual void CollectSignals() {}
  virtual std::vector<std::string> SignalsOfLastRun() const { return {}; }

  virtual Explanation Explain(const Inquiry& /*inquiry*/) {
    return {.stage = std::string(name())};
  }

  // Returns a Python script that shows the bug without hlofuzz, if that is
  // possible.
  virtual std::optional<std::string> ReproScript(
      const Reproduction& /*bug*/) const {
    return std::nullopt;
  }

  // Shorter scripts that may show the bug too. One uses plain jax.lax. The
  // other holds `stablehlo`, the text that ReproScript's script prints with
  // --print-stablehlo.
  virtual std::optional<std::string> JaxScript(
      const Reproduction& /*bug*/) const {
    return std::nullopt;
  }
  virtual std::optional<std::string> StableHloScript(
      const Reproduction& /*bug*/, absl::string_view /*stablehlo*/) const {
    return std::nullopt;
  }

  // Returns the name and value of each setting that may matter in a bug report.
  virtual std::vector<std::pair<std::string, std::string>> Settings() const {
    return {};
  }
};

struct TargetEntry {
  const char* name;
  std::unique_ptr<Target> (*make)(const TargetOptions&);
  // Advice for the user, in case the target does not work.
  const char* remedy;
};

absl::Span<const TargetEntry> AllTargets();
std::vector<std::string> TargetNames();

// A target that a hunt (docs/hunting.md) runs rounds of cases on.
struct HuntedTarget {
  const char* name;
  // A round on this target has 1/cost as many cases as one on the first target.
  int64_t cost;
};

// Ordered from the quickest to the most thorough. A hunt goes by the name of
// the last.
absl::Span<const HuntedTarget> HuntedTargets();

// Only constructs the target, and starts no process or device.
absl::StatusOr<std::unique_ptr<Target>> MakeTarget(
    const TargetOptions& options);

}  // namespace hlofuzz

#endif  // HLOFUZZ_FUZZ_TARGETS_TARGET_H_
