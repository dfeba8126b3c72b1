#include "fuzz/targets/xla/xla_target.h"

#include <algorithm>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/match.h"
#include "base/status.h"
#include "fuzz/case/xla_options.h"
#include "fuzz/targets/dropped.h"
#include "fuzz/targets/dump_interpreter.h"
#include "fuzz/targets/signals.h"
#include "fuzz/targets/stage_search.h"
#include "fuzz/targets/xla/jaxlib.h"
#include "fuzz/targets/xla/short_scripts.h"
#include "fuzz/targets/xla/xla_repro.h"
#include "fuzz/targets/xla_gpu/emulation.h"
#include "ir/graph/collectives.h"
#include "ir/text/parser.h"

namespace hlofuzz {
namespace {

constexpr char kPartitioner[] = "spmd-partitioning";

class XlaTarget final : public Target {
 public:
  XlaTarget(const TargetOptions& options, bool generates_code)
      : options_(options), jaxlib_(options), generates_code_(generates_code) {}

  absl::string_view name() const override {
    return generates_code_ ? "xla" : "xla-passes";
  }
  std::string version() const override {
    if (!has_gpu() || jaxlib_.version().empty()) return jaxlib_.version();
    return absl::StrCat(jaxlib_.version(), ", emulated ", options_.gpu);
  }
  TargetTraits traits() const override {
    return {
        .aim = generates_code_ ? Aim::kCodeGenerators : Aim::kOtherPasses,
        .takes_xla_options = options_.platform == "cpu",
        .ignores_operand_precision = options_.platform == "cpu" && !has_gpu(),
        .is_xla_gpu = has_gpu()};
  }
  Jaxlib* jaxlib() override { return &jaxlib_; }

  absl::Status Probe() override { return jaxlib_.Start(); }

  absl::StatusOr<Literal> Run(const Module& module,
                              absl::Span<const Literal> inputs,
                              const Budget& budget) override {
    gpu_executable_.reset();
    HLO_RETURN_IF_ERROR(jaxlib_.Load(module, inputs));
    on_one_device_ = false;
    signals_.clear();
    absl::StatusOr<Literal> result = RunLoaded(
        {.describes_executable = collects_signals_}, module, inputs, budget);
    hung_ = absl::IsDeadlineExceeded(result.status());
    return result;
  }

  absl::Status CompileOnly(const Module& module) override {
    HLO_RETURN_IF_ERROR(jaxlib_.Load(module, {}));
    on_one_device_ = false;
    absl::Status status =
        executes() ? jaxlib_.Compile({}) : jaxlib_.Optimize({}).status();
    compiled_ = status.ok();
    return status;
  }

  std::vector<DeviceResult> OtherResults() const override {
    return executes() && !has_gpu() ? jaxlib_.other_results() : other_versions_;
  }
  Coverage CoverageOf(const Module& /*module*/) const override {
    Coverage coverage = jaxlib_.coverage();
    if (has_gpu()) coverage.dropped.emplace_back(dropped::kHardware);
    if (has_gpu() && !executes())
      coverage.dropped.emplace_back(dropped::kCodeGeneration);
    if (gpu_executable_.has_value() && gpu_executable_->CallsLibraries())
      coverage.dropped.emplace_back(dropped::kLibraries);
    return coverage;
  }

  Explanation Explain(const Inquiry& inquiry) override {
    // Wrong code may have written anywhere, and a later case would get the
    // blame.
    if (executes() && compiled_ && !has_gpu()) jaxlib_.Renew();
    Explanation explanation = !compiled_ ? ExplainFailure(inquiry)
                              : jaxlib_.coverage().devices > 1
                                  ? ExplainShardedResult(inquiry)
                                  : ExplainResult(inquiry);
    absl::StrAppend(&explanation.evidence, " (", version(), ")");
    return explanation;
  }

  std::optional<std::string> ReproScript(
      const Reproduction& bug) const override {
    return XlaReproScript(bug, options_);
  }
  std::optional<std::string> JaxScript(const Reproduction& bug) const override {
    return XlaJaxScript(bug, options_);
  }
  std::optional<std::string> StableHloScript(
      const Reproduction& bug, absl::string_view stablehlo) const override {
    return XlaStableHloScript(bug, options_, stablehlo);
  }

  std::vector<std::pair<std::string, std::string>> Settings() const override {
    std::vector<std::pair<std::string, std::string>> settings = {
        {"Platform", has_gpu() ? "cuda" : options_.platform}};
    if (has_gpu())
      settings.emplace_back("Emulated GPU, not confirmed on hardware",
                            options_.gpu);
    if (!options_.xla_flags.empty())
      settings.emplace_back("XLA flags", options_.xla_flags);
    return settings;
  }

  std::vector<std::string> PassesThatChangeIt() override {
    jaxlib_.Survey().IgnoreError();
    std::set<std::string> passes;
    std::unique_ptr<Module> before;
    for (const Dump& dump : jaxlib_.dumps()) {
      const bool is_of_a_pass = !dump.after.empty() && dump.after != "import";
      if (is_of_a_pass) passes.insert(dump.after);
      if (!collects_signals_) continue;
      std::unique_ptr<Module> after =
          ParseModule(TextOf(dump)).value_or(nullptr);
      if (is_of_a_pass && before != nullptr && after != nullptr)
        AddSignalsOfPass(dump.after, *before, *after, signals_);
      before = std::move(after);
    }
    return {passes.begin(), passes.end()};
  }

  void CollectSignals() override { collects_signals_ = true; }
  std::vector<std::string> SignalsOfLastRun() const override {
    return {signals_.begin(), signals_.end()};
  }

 private:
  void NoteCompiled(absl::string_view text) {
    if (!collects_signals_) return;
    if (const auto compiled = ParseModule(text); compiled.ok())
      AddSignalsOfCompiled(**compiled, signals_);
  }

  bool has_gpu() const { return !options_.gpu.empty(); }
  // The interpreter has no buffers, so even xla-passes executes a case that has
  // donations.
  bool executes() const { return generates_code_ || jaxlib_.needs_running(); }

  absl::StatusOr<Literal> RunLoaded(Jaxlib::Request request,
                                    const Module& module,
                                    absl::Span<const Literal> inputs,
                                    const Budget& budget) {
    request.on_one_device = on_one_device_;
    gpu_executable_.reset();
    if (executes() && has_gpu())
      return Emulate(request, module, inputs, budget);
    if (executes()) {
      absl::StatusOr<Literal> result = jaxlib_.Execute(request);
      compiled_ = jaxlib_.phase() == "execute";
      if (result.ok() && request.describes_executable)
        NoteCompiled(jaxlib_.OptimizedText().value_or(""));
      return result;
    }
    // The dump before the partitioner says how the inputs and outputs are
    // split.
    const bool is_sharded = jaxlib_.coverage().devices > 1 && !on_one_device_;
    if (is_sharded && request.dumped_passes.empty())
      request.dumped_passes = kPartitioner;
    const absl::StatusOr<std::string> text = jaxlib_.Optimize(request);
    compiled_ = text.ok();
    other_versions_.clear();
    HLO_RETURN_IF_ERROR(text.status());
    NoteCompiled(*text);
    DumpInterpreter interpreter(module, inputs, budget);
    for (const Dump& dump :
         is_sharded ? jaxlib_.dumps() : std::vector<Dump>()) {
      if (dump.before == kPartitioner) interpreter.Skip(TextOf(dump));
    }
    return FirstOf(interpreter.Interpret(*text));
  }

  absl::StatusOr<Literal> Emulate(const Jaxlib::Request& request,
                                  const Module& module,
                                  absl::Span<const Literal> inputs,
                                  const Budget& budget) {
    const auto folder = jaxlib_.CompileForGpu(request);
    compiled_ = folder.ok();
    other_versions_.clear();
    // An autotuner would never try tiles that are far too large for their
    // warps.
    if (absl::IsDeadlineExceeded(folder.status()) &&
        std::ranges::count(XlaOptionsOf(module), kTritonTilesOption,
                           &OpaqueAttribute::name) > 0)
      return ResourceExhausted(
          "XLA is too slow with the tiles that the case asks for");
    HLO_RETURN_IF_ERROR(folder.status());
    HLO_ASSIGN_OR_RETURN(gpu_executable_, xla_gpu::Executable::Read(*folder));
    if (collects_signals_)
      AddSignalsOfCompiled(gpu_executable_->module(), signals_);
    return FirstOf(
        xla_gpu::Emulate(*gpu_executable_, module, inputs, budget).versions);
  }

  // Keeps the others for OtherResults.
  absl::StatusOr<Literal> FirstOf(
      const absl::StatusOr<std::vector<DeviceResult>>& versions) {
    HLO_RETURN_IF_ERROR(versions.status());
    other_versions_.assign(versions->begin() + 1, versions->end());
    return versions->front().result;
  }

  // The compiler died, hung or gave an error. The last dump says where.
  Explanation ExplainFailure(const Inquiry& inquiry) {
    const std::string suspect = inquiry.suspect.value_or("");
    const absl::StatusOr<Literal> again = RunLoaded(
        {.dumped_passes = suspect.empty() ? Jaxlib::kEveryPass
                                          : absl::StrCat("^", suspect, "$")},
        inquiry.module, inquiry.inputs, inquiry.budget);
    if (compiled_)
      return {.stage = std::string(name()),
              .evidence = "it did not fail a second time"};
    const std::vector<Dump> dumps = jaxlib_.dumps();
    if (dumps.empty()) {
      return {"import", "it failed before XLA had an HLO module to dump",
              jaxlib_.loaded_text(), ""};
    }
    const Dump& last = dumps.back();
    if (jaxlib_.finished_passes()) {
      return {"codegen", "it failed after the last HLO pass", TextOf(last), ""};
    }
    // XLA verifies a pass's output only after it has dumped it.
    if (last.after == kPartitioner &&
        absl::StrContains(again.status().message(),
                          "Failed after " + last.after))
      return {last.after, "XLA's verifier refuses what this pass has made",
              TextOf(dumps[std::max<size_t>(dumps.size(), 2) - 2]),
              TextOf(last)};
    // A dump names the next pass even if that is turned off.
    const XlaOptions options = XlaOptionsOf(inquiry.module);
    if (!last.before.empty() &&
        std::ranges::count(options, last.before, &OpaqueAttribute::text) == 0)
      return {last.before, "it failed while this pass ran", TextOf(last), ""};
    return {std::string(name()),
            "it failed between passes, after " + last.after, TextOf(last), ""};
  }

  Explanation ExplainShardedResult(const Inquiry& inquiry) {
    // Its collectives would have no partners on one device.
    if (Communicates(inquiry.module)) return ExplainResult(inquiry);
    on_one_device_ = true;
    const std::optional<bool> right_unsharded = inquiry.is_right(
        RunLoaded({}, inquiry.module, inquiry.inputs, inquiry.budget));
    // Then the shardings are not to blame, and it goes with the same bug in
    // other cases.
    if (right_unsharded == false && compiled_) return ExplainResult(inquiry);
    on_one_device_ = false;
    Explanation explanation = ExplainResult(inquiry);
    if (right_unsharded == true)
      explanation.evidence += "; the module is right on one device";
    return explanation;
  }

  Explanation ExplainResult(const Inquiry& inquiry) {
    const Jaxlib::Request dumping = {.dumped_passes = Jaxlib::kChanges,
                                     .on_one_device = on_one_device_};
    // Only the dumps are wanted, and a program that hangs need not run again.
    jaxlib_.Optimize(dumping).IgnoreError();
    StageSearch early(inquiry, jaxlib_.loaded_text());
    early.Show(jaxlib_.dumps());
    if (early.culprit().has_value()) return *early.culprit();
    if (has_gpu() && executes()) return ExplainKernels(inquiry, early);
    if (inquiry.suspect == "" || inquiry.suspect == "codegen")
      return GuessByTurningPassesOff(inquiry, early);
    // The last passes can be dumped only at the price of generating code, so
    // they are grouped with that.
    jaxlib_.Compile(dumping).IgnoreError();
    StageSearch whole(inquiry, jaxlib_.loaded_text());
    whole.Show(jaxlib_.dumps());
    std::optional<Explanation> culprit = whole.culprit();
    if (!culprit.has_value()) return GuessByTurningPassesOff(inquiry, whole);
    culprit->guess = std::exchange(culprit->stage, "codegen");
    return *culprit;
  }

  Explanation ExplainKernels(const Inquiry& inquiry,
                             const StageSearch& search) {
    // The last run may have been of the case on one device.
    if (jaxlib_.coverage().devices > 1)
      RunLoaded({}, inquiry.module, inquiry.inputs, inquiry.budget)
          .IgnoreError();
    if (!gpu_executable_.has_value())
      return {.stage = std::string(name()),
              .evidence = "it did not compile a second time"};
    Explanation explanation = xla_gpu::BlameKernel(*gpu_executable_, inquiry);
    if (search.last_is_right()) return explanation;
    // Wrong HLO, too, stays wrong when it replaces the kernels.
    if (explanation.stage == "thunks")
      explanation.evidence =
          "weak: no kernel is at fault, which leaves the HLO, the buffers and "
          "the schedule";
    explanation.evidence += ". The last dumps could not be interpreted";
    return explanation;
  }

  // For a failure of which `search` found no trace in the dumps.
  Explanation GuessByTurningPassesOff(const Inquiry& inquiry,
                                      const StageSearch& search) {
    const std::string dumps_say =
        search.last_is_right() ? "no dump is wrong"
                               : "the last dumps could not be interpreted";
    // Each guess that does not cure a hang would take the whole time limit.
    if (hung_) return {"codegen", dumps_say, search.last_text(), ""};
    // The latest first, since an early pass may only prepare the way.
    std::vector<Explanation> suspects(search.stages().rbegin(),
                                      search.stages().rend());
    // No compile can do without these.
    std::vector<std::string> tried = {"import", "shardy-xla", kPartitioner};
    for (Explanation& suspect : suspects) {
      if (std::ranges::count(tried, suspect.stage) > 0 ||
          inquiry.suspect.value_or(suspect.stage) != suspect.stage)
        continue;
      tried.push_back(suspect.stage);
      if (inquiry.is_right(RunLoaded({.disabled_pass = suspect.stage},
                                     inquiry.module, inquiry.inputs,
                                     inquiry.budget)) == true) {
        suspect.evidence =
            "weak: " + dumps_say +
            ", but the result is right with this pass turned off, so the fault "
            "may lie in the code that is generated for its output";
        suspect.guess = std::exchange(suspect.stage, "codegen");
        return suspect;
      }
    }
    return {"codegen",
            inquiry.suspect.has_value()
                ? dumps_say
                : dumps_say + ", and turning off any one pass does not help",
            search.last_text(), ""};
  }

  TargetOptions options_;
  Jaxlib jaxlib_;
  bool generates_code_;
  // Whether runs ignore the case's shardings.
  bool on_one_device_ = false;
  bool collects_signals_ = false;
  // Whether the last call of Run ran past its time limit.
  bool hung_ = false;
  // Of the last run.
  Signals signals_;
  bool compiled_ = false;
  // If it was interpreted: the results of the devices that disagree with the
  // first.
  std::vector<DeviceResult> other_versions_;
  // If it was emulated.
  std::optional<xla_gpu::Executable> gpu_executable_;
};

}  // namespace

std::unique_ptr<Target> MakeXlaTarget(const TargetOptions& options) {
  return std::make_unique<XlaTarget>(options, /*generates_code=*/true);
}

std::unique_ptr<Target> MakeXlaPassesTarget(const TargetOptions& options) {
  return std::make_unique<XlaTarget>(options, /*generates_code=*/false);
}

}  // namespace hlofuzz
