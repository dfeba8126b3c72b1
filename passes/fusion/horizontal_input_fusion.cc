// Makes one launch of reductions over arrays of the same sizes, if neither
// depends on the other:
//
//   a = reduce(x); b = reduce(y)  =>  (a, b) = fusion(x, y), kind=kInput

#include <algorithm>
#include <map>

#include "passes/fusion/cycle_guard.h"
#include "passes/fusion/fusible.h"
#include "passes/pass.h"
#include "passes/steps.h"

namespace hlofuzz {
namespace {

bool FuseReductionsSideBySide(Computation& computation, Effects& effects) {
  CycleGuard guard(computation, &effects);
  std::map<Dims, Instruction*> latest_by_sizes;
  bool changed = false;
  for (Instruction* kernel : computation.PostOrder()) {
    if (kernel->is_removed() || !IsKernel(*kernel, effects) ||
        !HeroOf(*kernel).Is(Opcode::kReduce))
      continue;
    Instruction*& latest = latest_by_sizes[LoopSizesOf(*kernel)];
    Instruction* fusion = nullptr;
    if (latest != nullptr &&
        std::ranges::count(kernel->operands(), latest, SourceOf) == 0 &&
        std::ranges::count(latest->operands(), kernel, SourceOf) == 0) {
      fusion = guard.TryToFuse(latest, kernel);
    }
    latest = fusion == nullptr ? kernel : fusion;
    if (fusion == nullptr) continue;
    ReportStep(*computation.parent(), "side-by-side");
    changed = true;
  }
  return changed;
}

const PassRegistration kHorizontalInputFusion({
    .name = "horizontal-input-fusion",
    .description =
        "Makes one kernel of independent reductions of the same sizes",
    .run =
        [](Module& module) {
          return FuseInEach(module, FuseReductionsSideBySide);
        },
});

}  // namespace
}  // namespace hlofuzz
