#include "fuzz/targets/lowering_target.h"

#include "base/status.h"
#include "fuzz/generator/hazards/hazards.h"
#include "fuzz/targets/dropped.h"
#include "fuzz/targets/interp_target.h"
#include "fuzz/targets/stage_search.h"
#include "ir/text/printer.h"
#include "reference_interp/core/cost.h"
#include "reference_interp/core/runnable.h"
#include "reference_interp/exact/exact_domain.h"

namespace hlofuzz {
namespace {

// The kernels are not run, so this stands in for the time limit. It compares
// the steps of one thread with those of evaluating each op of the module once.
absl::Status CheckWorkOf(const gpu::Executable& executable) {
  constexpr double kFactor = 10'000;
  constexpr double kStepsToSpare = 1e9;
  const ExactDomain domain;
  double of_ops = 0;
  for (const Computation* computation :
       executable.lowering.module->computations()) {
    for (const Instruction* op : computation->instructions())
      of_ops += CostOf(*op, domain).steps;
  }
  for (const auto& [op, launch] : executable.launches) {
    for (const gpu::Kernel& kernel : launch.kernels) {
      if (kernel.code->steps > kFactor * of_ops + kStepsToSpare)
        return absl::DeadlineExceededError(
            "a kernel takes far more steps than all ops of the module");
    }
  }
  return absl::OkStatus();
}

}  // namespace

// Cases need not suit lowering, since it is also tested on what it must
// decline.
TargetTraits LoweringTarget::traits() const {
  return {.aim = Aim::kOwnPasses,
          .runs_in_process = true,
          .ignores_operand_precision = true};
}

Coverage LoweringTarget::CoverageOf(const Module& module) const {
  Coverage coverage = Target::CoverageOf(module);
  coverage.dropped.emplace_back(dropped::kCodeGeneration);
  return coverage;
}

absl::StatusOr<gpu::Executable> LoweringTarget::Build(
    const Module& module) const {
  HLO_RETURN_IF_ERROR(CheckRunnable(module));
  HLO_ASSIGN_OR_RETURN(Lowering lowering,
                       Lower(module, gpu::CudaLoweringOptions(), stages_));
  return gpu::Emit(std::move(lowering));
}

absl::StatusOr<Literal> LoweringTarget::Run(const Module& module,
                                            absl::Span<const Literal> inputs,
                                            const Budget& budget) {
  HLO_ASSIGN_OR_RETURN(const gpu::Executable executable, Build(module));
  if (HasGrowthHazard(module)) HLO_RETURN_IF_ERROR(CheckWorkOf(executable));
  return InterpTarget().Run(*executable.lowering.module, inputs, budget);
}

std::string LoweringTarget::Kernels(const Module& module) const {
  const auto executable = Build(module);
  return executable.ok() ? gpu::Listing(*executable) : "";
}

// The module is valid HLO between the stages, so the interpreter can judge
// each.
Explanation LoweringTarget::Explain(const Inquiry& inquiry) {
  StageSearch search(inquiry, PrintModule(inquiry.module));
  std::string running;
  // It is told of each stage as that starts.
  const auto observe = [&](absl::string_view next, const Module& so_far) {
    search.Show(
        std::exchange(running, std::string(next)), PrintModule(so_far), [&] {
          return InterpTarget().Run(so_far, inquiry.inputs, inquiry.budget);
        });
  };
  const auto lowering =
      Lower(inquiry.module, gpu::CudaLoweringOptions(), stages_, observe);
  if (lowering.ok()) observe("codegen", *lowering->module);
  return search.culprit().value_or(Explanation{
      .stage = running,
      .evidence = lowering.ok()
                      ? "the lowered module is right, and its checkers hold"
                      : "a checker fails after it",
      .before = search.last_text()});
}

}  // namespace hlofuzz
