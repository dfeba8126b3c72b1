#ifndef HLOFUZZ_FUZZ_TARGETS_LOWERING_TARGET_H_
#define HLOFUZZ_FUZZ_TARGETS_LOWERING_TARGET_H_

#include <string>
#include <utility>
#include <vector>

#include "fuzz/targets/target.h"
#include "gpu_exec/executable.h"
#include "passes/lowering/lowering.h"

namespace hlofuzz {

// The target `lowering`, which tests hlofuzz's own back end up to the source of
// its kernels. It compiles no kernel, and instead gives the lowered module to
// the interpreter. The CUDA targets derive from it, and run the kernels.
class LoweringTarget : public Target {
 public:
  static constexpr char kName[] = "lowering";

  explicit LoweringTarget(std::vector<LoweringStage> stages = LoweringStages())
      : stages_(std::move(stages)) {}

  absl::string_view name() const override { return kName; }
  TargetTraits traits() const override;
  bool is_own_backend() const override { return true; }
  Coverage CoverageOf(const Module& module) const override;
  absl::StatusOr<Literal> Run(const Module& module,
                              absl::Span<const Literal> inputs,
                              const Budget& budget) override;
  // Kernels lowers the module and prints it, so it covers both.
  void Rehearse(const Module& module) const override { Kernels(module); }
  std::string Kernels(const Module& module) const override;
  Explanation Explain(const Inquiry& inquiry) override;

 protected:
  absl::StatusOr<gpu::Executable> Build(const Module& module) const;

 private:
  std::vector<LoweringStage> stages_;
};

}  // namespace hlofuzz

#endif  // HLOFUZZ_FUZZ_TARGETS_LOWERING_TARGET_H_
