#include "passes/lowering/lowering.h"

#include "base/status.h"
#include "ir/check/invariants.h"
#include "ir/graph/call_context.h"
#include "passes/annotations.h"
#include "passes/lowering/stages.h"

namespace hlofuzz {
namespace {

// Without reuse, only a missing copy can make one value overwrite another.
absl::Status CheckCopies(const Lowering& lowering) {
  HLO_RETURN_IF_ERROR(CheckLayouts(lowering));
  HLO_RETURN_IF_ERROR(CheckSchedule(lowering));
  return CheckBuffers(lowering, AssignBuffers(lowering, Reuse::kNone));
}

}  // namespace

std::vector<LoweringStage> LoweringStages() {
  return {
      {"legalization", Legalize, CheckLegality},
      {"layout-assignment", AssignLayouts, CheckLayouts},
      {"copy-insertion", InsertCopies, CheckLayouts},
      {"scheduling", ScheduleForMemory, CheckSchedule},
      {"copy-removal", RemoveCopies, CheckCopies},
      {"buffer-assignment",
       [](Lowering& lowering) {
         lowering.buffers = AssignBuffers(lowering, Reuse::kAll);
         return absl::OkStatus();
       },
       [](const Lowering& lowering) {
         return CheckBuffers(lowering, lowering.buffers);
       }},
  };
}

absl::StatusOr<Lowering> Lower(
    const Module& module, const LoweringOptions& options,
    absl::Span<const LoweringStage> stages,
    const std::function<void(absl::string_view, const Module&)>& observer) {
  Lowering lowering = {options, module.Clone()};
  for (const LoweringStage& stage : stages) {
    if (observer) observer(stage.name, *lowering.module);
    const Annotations before(*lowering.module);
    absl::Status status = stage.run(lowering);
    if (Declines(status)) return WithContext(status, stage.name);
    if (status.ok()) status = CheckInvariants(*lowering.module);
    // Once there is a schedule, it holds the order, and the edges may go.
    if (status.ok() && lowering.schedule.empty())
      status = Annotations(*lowering.module).CheckKeepsOrder(before);
    if (status.ok() && stage.check != nullptr) status = stage.check(lowering);
    if (!status.ok())
      return Internal("after ", stage.name, ": ", status.message());
  }
  return lowering;
}

std::vector<Computation*> SequentialComputations(const Module& module) {
  const std::vector<CallContext> contexts = CallContexts(module);
  std::vector<Computation*> sequential = module.PostOrder();
  std::erase_if(sequential, [&](const Computation* computation) {
    return contexts[computation->id()] != kSequential;
  });
  return sequential;
}

}  // namespace hlofuzz
