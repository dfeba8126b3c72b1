// hlofuzz_benchmarks [benchmark flags] [FILE.hlo...]
//
// Without files: the rate of whole cases, and how each stage scales. With them:
// parsing and evaluating each, for compare.py to set beside XLA's times.

#include <filesystem>
#include <functional>
#include <map>
#include <set>

#include "base/files.h"
#include "base/status.h"
#include "benchmark/benchmark.h"
#include "fuzz/campaign/campaign.h"
#include "fuzz/case/files.h"
#include "fuzz/case/npz.h"
#include "fuzz/generator/features.h"
#include "fuzz/generator/generator.h"
#include "fuzz/oracle/judge.h"
#include "fuzz/targets/interp_target.h"
#include "gpu_exec/driver/nvrtc.h"
#include "gpu_exec/executable.h"
#include "gpu_exec/host/host_backend.h"
#include "ir/check/invariants.h"
#include "ir/check/verifier.h"
#include "ir/text/parser.h"
#include "ir/text/printer.h"
#include "reference_interp/interpreter.h"
#include "tests/benchmarks/heap_meter.h"
#include "tests/benchmarks/large_graphs.h"

namespace hlofuzz {
namespace {

using benchmark::Counter;

// All that a worker does for a case, with the checkers on.
void Cases(benchmark::State& state) {
  InterpTarget target;
  int64_t index = 0;
  int64_t instructions = 0;
  while (state.KeepRunning()) {
    Choices choices = ChoicesForCase(0, index++);
    const Case generated = GenerateCase(choices, {.size = state.range()});
    instructions += generated.module->instruction_count();
    HLO_CHECK(Judge(generated, GeneratePipeline(choices), target).kind.empty());
  }
  state.counters["cases"] =
      Counter(static_cast<double>(index), Counter::kIsRate);
  state.counters["instructions"] =
      Counter(static_cast<double>(instructions), Counter::kAvgIterations);
}

// The kernels of one batch of cases, in compiles of `state.range()` cases each.
// Equal kernels are compiled once either way.
void Compiles(benchmark::State& state, const gpu::Compiler& compile) {
  std::vector<std::string> sources;
  std::vector<gpu::DefinitionPtr> kernels;
  std::set<std::string> seen;
  for (int i = 1; i <= kDefaultBatch; ++i) {
    Choices choices = ChoicesForCase(0, i);
    const Case generated = GenerateCase(choices, {.lowerable = true});
    HLO_CHECK(RunPipeline(GeneratePipeline(choices), *generated.module).ok());
    const gpu::Executable executable =
        gpu::MakeExecutable(*generated.module).value();
    for (const gpu::DefinitionPtr& kernel : executable.kernels) {
      if (seen.insert(kernel->name).second) kernels.push_back(kernel);
    }
    if (i % state.range() == 0)
      sources.push_back(gpu::SourceOf(std::exchange(kernels, {})));
  }
  while (state.KeepRunningBatch(kDefaultBatch)) {
    for (const std::string& source : sources)
      HLO_CHECK_OK(compile(source).status());
  }
}

void RegisterCompiles(const std::string& name, const gpu::Compiler& compile) {
  benchmark::RegisterBenchmark(("compiles/" + name).c_str(), Compiles, compile)
      ->Arg(1)
      ->Arg(kDefaultBatch)
      ->Iterations(kDefaultBatch);
}

// So that every pass has work to do.
Choices ChoicesWithAllFamilies() {
  for (uint64_t index = 0;; ++index) {
    Choices trial = ChoicesForCase(0, index);
    if ((Features::Choose(trial).families | kDynamicFamily | kOrderingFamily) ==
        kAllFamilies)
      return ChoicesForCase(0, index);
  }
}

const std::string& LargeText(int64_t size) {
  static auto* const kTexts = new std::map<int64_t, std::string>;
  std::string& text = (*kTexts)[size];
  if (text.empty()) {
    Choices choices = ChoicesWithAllFamilies();
    text = PrintModule(
        *GenerateCase(choices, {.size = size, .lowerable = true}).module);
  }
  return text;
}

using Stage = std::function<void(const std::string& text, Module& module)>;

void Scaling(benchmark::State& state, const Stage& stage) {
  const std::string& text = LargeText(state.range());
  std::unique_ptr<Module> module;
  while (state.KeepRunning()) {
    state.PauseTiming();
    module = ParseModule(text).value();
    state.ResumeTiming();
    stage(text, *module);
  }
  module = ParseModule(text).value();
  state.counters["instructions"] =
      static_cast<double>(module->instruction_count());
  state.counters["peak_bytes"] =
      static_cast<double>(PeakHeapBytes([&] { stage(text, *module); }));
}

void OnLargeGraph(benchmark::State& state, const LargeGraph& graph,
                  const Stage& stage) {
  const std::string text = graph.text(static_cast<int>(state.range()));
  const std::unique_ptr<Module> module = ParseModule(text).value();
  while (state.KeepRunning()) stage(text, *module);
}

void RegisterScaling(const std::string& name, const Stage& stage) {
  benchmark::RegisterBenchmark(("scaling/" + name).c_str(), Scaling, stage)
      ->Arg(10'000)
      ->Arg(100'000)
      ->Iterations(2)
      ->Unit(benchmark::kMillisecond);
  for (const LargeGraph& graph : LargeGraphs()) {
    benchmark::RegisterBenchmark(
        absl::StrCat("graphs/", name, "/", graph.name).c_str(), OnLargeGraph,
        graph, stage)
        ->Arg(2'000)
        ->Arg(20'000)
        ->Iterations(1)
        ->Unit(benchmark::kMillisecond);
  }
}

void RegisterOwnBenchmarks() {
  benchmark::RegisterBenchmark("cases", Cases)
      ->Arg(30)
      ->Arg(kDefaultCaseSize)
      ->Iterations(10'000);
  RegisterCompiles(
      "host", gpu::OpenHostBackend(gpu::DefaultHostCompiler(), DefaultScratch())
                  ->compiler);
  if (const auto nvrtc = gpu::Nvrtc::Load(); nvrtc.ok()) {
    RegisterCompiles("nvrtc", [nvrtc](const std::string& source) {
      return nvrtc->Compile(source, 90);
    });
  }
  RegisterScaling("parser", [](const std::string& text, Module&) {
    HLO_CHECK(ParseModule(text).ok());
  });
  RegisterScaling("verifier", [](const std::string&, Module& module) {
    HLO_CHECK_OK(Verify(module));
  });
  RegisterScaling("checkers", [](const std::string&, Module& module) {
    HLO_CHECK_OK(CheckInvariants(module));
  });
  for (const Pass* pass : AllPasses()) {
    RegisterScaling(pass->name, [pass](const std::string&, Module& module) {
      HLO_CHECK_OK(pass->run(module).status());
    });
  }
}

void ParseFile(benchmark::State& state, const std::string& file) {
  const std::string text = ReadFile(file).value();
  while (state.KeepRunning()) HLO_CHECK(ParseModule(text).ok());
}

void EvaluateFile(benchmark::State& state, const std::string& file) {
  const std::unique_ptr<Module> module = ReadModule(file).value();
  std::vector<Literal> inputs;
  if (!module->entry()->parameters().empty()) {
    inputs =
        ReadInputs(std::filesystem::path(file).replace_extension(".inputs.npz"),
                   *module)
            .value();
  }
  while (state.KeepRunning()) HLO_CHECK(Evaluate(*module, inputs).ok());
}

}  // namespace
}  // namespace hlofuzz

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  if (argc == 1) hlofuzz::RegisterOwnBenchmarks();
  for (const std::string& file :
       std::vector<std::string>(argv + 1, argv + argc)) {
    benchmark::RegisterBenchmark(("parse/" + file).c_str(), hlofuzz::ParseFile,
                                 file);
    benchmark::RegisterBenchmark(("evaluate/" + file).c_str(),
                                 hlofuzz::EvaluateFile, file);
  }
  benchmark::RunSpecifiedBenchmarks();
}
