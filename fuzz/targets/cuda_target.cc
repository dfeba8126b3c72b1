#include "fuzz/targets/cuda_target.h"

#include <optional>
#include <string>
#include <utility>

#include "base/status.h"
#include "base/subprocess.h"
#include "fuzz/targets/dropped.h"
#include "fuzz/targets/lowering_target.h"
#include "gpu_exec/driver/cuda_backend.h"
#include "gpu_exec/driver/ptx_backend.h"
#include "gpu_exec/host/host_backend.h"
#include "gpu_exec/runtime/executor.h"
#include "gpu_exec/runtime/running_time.h"
#include "ir/text/parser.h"

namespace hlofuzz {
namespace {

class KernelTarget final : public LoweringTarget {
 public:
  KernelTarget(TargetOptions options,
               std::function<absl::StatusOr<gpu::Backend>()> open,
               std::vector<LoweringStage> stages)
      : LoweringTarget(std::move(stages)),
        options_(std::move(options)),
        open_(std::move(open)) {}

  absl::string_view name() const override { return options_.name; }
  std::string version() const override {
    return executor_.has_value() ? executor_->description() : "";
  }
  TargetTraits traits() const override {
    return {.aim = Aim::kOwnPasses,
            .runs_in_process = true,
            .compiles_ahead = true,
            .ignores_operand_precision = true,
            .needs_lowering = true};
  }
  bool is_spent() const override { return !fault_.ok(); }

  Coverage CoverageOf(const Module& module) const override {
    // Unlike its parent, this target does test code generation.
    // NOLINTNEXTLINE(bugprone-parent-virtual-call)
    Coverage coverage = Target::CoverageOf(module);
    if (executor_.has_value() && executor_->backend().is_emulated)
      coverage.dropped.emplace_back(dropped::kHardware);
    return coverage;
  }

  // Else a broken toolchain would make a finding of every case.
  absl::Status Probe() override {
    HLO_RETURN_IF_ERROR(Open());
    const auto module =
        ParseModule("ENTRY probe { r = s32[2] iota(), iota_dimension=0 }")
            .value();
    const absl::Status runs = Run(*module, {}, {}).status();
    HLO_REQUIRE(runs.ok(), "--target=", name(),
                " cannot run the simplest kernel: ", runs.message());
    return absl::OkStatus();
  }

  void Foresee(absl::Span<const std::unique_ptr<Module>> modules) override {
    std::vector<gpu::DefinitionPtr> kernels;
    for (const std::unique_ptr<Module>& module : modules) {
      if (const auto executable = Build(*module); executable.ok())
        kernels.insert(kernels.end(), executable->kernels.begin(),
                       executable->kernels.end());
    }
    if (Open().ok()) executor_->cache().Start(kernels);
  }

  // Run meets any error again, and reports it.
  void Prepare(const Module& module) override {
    if (const auto executable = Build(module); executable.ok() && Open().ok())
      executor_->cache().Load(executable->kernels).IgnoreError();
  }

  absl::StatusOr<Literal> Run(const Module& module,
                              absl::Span<const Literal> inputs,
                              const Budget& budget) override {
    // It worked when the command began, so this is no fault of the case's.
    if (const absl::Status works = Open(); !works.ok())
      return ResourceExhausted(works.message());
    HLO_ASSIGN_OR_RETURN(const gpu::Executable executable, Build(module));
    if (executable.bytes > budget.bytes)
      return OutOfMemory(budget, "the buffers of the kernels");
    int64_t trips = budget.trips;
    // Estimated rather than timed, so that a case stops at the same point
    // everywhere.
    std::chrono::duration<double> time = {};
    const auto meter = [&](const Step& step) {
      if (step.kind == Step::Kind::kLoop && --trips < 0)
        return OutOfTrips(budget, Describe(*step.op));
      time += gpu::RunningTime(step, executable, executor_->backend());
      return time < options_.timeout
                 ? absl::OkStatus()
                 : ResourceExhausted(
                       "its kernels may take longer than --timeout, from ",
                       Describe(*step.op), " on");
    };
    // After a fault every call to the driver fails, and says less about it.
    HLO_RETURN_IF_ERROR(fault_);
    absl::StatusOr<Literal> result = executor_->Run(executable, inputs, meter);
    if (absl::IsAborted(result.status())) fault_ = result.status();
    return result;
  }

 private:
  absl::Status Open() {
    if (executor_.has_value()) return absl::OkStatus();
    LimitDataRatherThanAddressSpace();
    HLO_ASSIGN_OR_RETURN(gpu::Backend backend, open_());
    executor_.emplace(std::move(backend));
    return absl::OkStatus();
  }

  TargetOptions options_;
  std::function<absl::StatusOr<gpu::Backend>()> open_;
  std::optional<gpu::Executor> executor_;
  absl::Status fault_;
};

}  // namespace

std::unique_ptr<Target> MakeKernelTarget(
    const TargetOptions& options,
    std::function<absl::StatusOr<gpu::Backend>()> open,
    std::vector<LoweringStage> stages) {
  return std::make_unique<KernelTarget>(options, std::move(open),
                                        std::move(stages));
}

std::unique_ptr<Target> MakeCudaTarget(const TargetOptions& options) {
  return MakeKernelTarget(options, []() -> absl::StatusOr<gpu::Backend> {
    absl::StatusOr<gpu::Backend> backend = gpu::OpenCudaBackend();
    HLO_REQUIRE(backend.ok(), "--target=cuda does not work here: ",
                backend.status().message(),
                "\n--target=cuda-host runs the same kernels on the CPU");
    return backend;
  });
}

std::unique_ptr<Target> MakeCudaPtxTarget(const TargetOptions& options) {
  return MakeKernelTarget(options, []() -> absl::StatusOr<gpu::Backend> {
    absl::StatusOr<gpu::Backend> backend = gpu::OpenPtxBackend();
    HLO_REQUIRE(backend.ok(), "--target=cuda-ptx does not work here: ",
                backend.status().message());
    return backend;
  });
}

std::unique_ptr<Target> MakeCudaCompareTarget(const TargetOptions& options) {
  return MakeKernelTarget(options, []() -> absl::StatusOr<gpu::Backend> {
    absl::StatusOr<gpu::Backend> backend = gpu::OpenCudaBackendForPtx();
    HLO_REQUIRE(backend.ok(), "--target=cuda-compare does not work here: ",
                backend.status().message());
    return gpu::BesideInterpreter(*std::move(backend));
  });
}

std::unique_ptr<Target> MakeCudaHostTarget(const TargetOptions& options) {
  return MakeKernelTarget(options, [options]() -> absl::StatusOr<gpu::Backend> {
    absl::StatusOr<gpu::Backend> backend = gpu::OpenHostBackend(
        options.host_compiler.empty() ? gpu::DefaultHostCompiler()
                                      : options.host_compiler,
        options.scratch);
    HLO_REQUIRE(backend.ok(), "--target=cuda-host does not work here: ",
                backend.status().message(),
                "\nname a Clang or a GCC with --host-compiler");
    return backend;
  });
}

}  // namespace hlofuzz
