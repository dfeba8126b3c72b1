// Each instruction is scheduled once, after all that it depends on.

#include "absl/container/flat_hash_set.h"
#include "base/status.h"
#include "passes/lowering/stages.h"

namespace hlofuzz {
namespace {

absl::Status CheckOrder(const Computation& computation, InstructionSpan order) {
  absl::flat_hash_set<const Instruction*> done;
  for (const Instruction* op : order) {
    HLO_REQUIRE(op->parent() == &computation && !op->is_removed(),
                Describe(*op), " is not in %", computation.name());
    for (const InstructionSpan inputs :
         {op->operands(), op->control_predecessors()}) {
      for (const Instruction* input : inputs) {
        HLO_REQUIRE(done.contains(input), Describe(*op), " comes before %",
                    input->name());
      }
    }
    HLO_REQUIRE(done.insert(op).second, Describe(*op), " comes twice");
  }
  for (const Instruction* op : computation.instructions())
    HLO_REQUIRE(done.contains(op), Describe(*op), " is left out");
  return absl::OkStatus();
}

}  // namespace

absl::Status CheckSchedule(const Lowering& lowering) {
  for (const Computation* computation :
       SequentialComputations(*lowering.module)) {
    const auto found = lowering.schedule.find(computation);
    HLO_REQUIRE(found != lowering.schedule.end(), "schedule: %",
                computation->name(), " has none");
    HLO_RETURN_IF_ERROR(
        WithContext(CheckOrder(*computation, found->second), "schedule"));
  }
  return absl::OkStatus();
}

}  // namespace hlofuzz
