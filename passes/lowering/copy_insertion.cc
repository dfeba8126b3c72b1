// A loop's state, a branch's result and an update in place each make values
// share memory, and that may overwrite one that is still needed:
//
//   body(a, b) = (b, a)      must keep one of the two aside
//
// InsertCopies makes all that safe in any schedule, by copying at each such
// place. RemoveCopies then takes out those that the chosen schedule can do
// without.

#include <vector>

#include "passes/leaves.h"
#include "passes/lowering/alias_sets.h"
#include "passes/lowering/in_place.h"
#include "passes/lowering/stages.h"

namespace hlofuzz {
namespace {

// The copies come after `predecessor`, if there is one.
Instruction* CopyAllOf(Instruction* value, Instruction* predecessor = nullptr) {
  return MapLeaves(value, [&](Instruction* array, int64_t /*leaf*/) {
    Instruction* copy = AddCopy(array, array->shape());
    if (predecessor != nullptr) copy->AddControlPredecessor(predecessor);
    return copy;
  });
}

// The whole old state is read before any of the new one is written.
void IsolateBody(Computation& body) {
  Instruction* state = body.parameter(0);
  const std::vector<Use> uses(state->uses().begin(), state->uses().end());
  Instruction* old_state = CopyAllOf(state);
  for (const auto [user, index] : uses) user->SetOperand(index, old_state);
  body.set_root(
      CopyAllOf(state->is_root() ? old_state : body.root(), old_state));
}

}  // namespace

absl::Status InsertCopies(Lowering& lowering) {
  for (const Computation* computation :
       SequentialComputations(*lowering.module)) {
    for (Instruction* op : computation->instructions()) {
      if (op->Is(Opcode::kWhile)) {
        op->SetOperand(0, CopyAllOf(op->operand(0)));
        IsolateBody(*op->while_body());
      } else if (op->Is(Opcode::kConditional)) {
        for (const auto [role, branch] : op->callees())
          branch->set_root(CopyAllOf(branch->root()));
      }
      for (int64_t i = 0; i < UpdatedOperandCount(*op); ++i)
        op->SetOperand(i, CopyAllOf(op->operand(i)));
    }
  }
  return absl::OkStatus();
}

absl::Status RemoveCopies(Lowering& lowering) {
  const Dataflow dataflow(*lowering.module);
  AliasSets sets(lowering, dataflow);
  std::vector<Instruction*> needless;
  // Callees come first, so a copy in a loop has the better chance.
  for (const Computation* computation :
       SequentialComputations(*lowering.module)) {
    for (Instruction* op : lowering.schedule.at(computation)) {
      if (op->Is(Opcode::kCopy) && op->shape() == op->operand(0)->shape() &&
          sets.TryMerge(dataflow.ValuesOf(op)[0],
                        dataflow.ValuesOf(op->operand(0))[0])) {
        needless.push_back(op);
      }
    }
  }
  for (Instruction* copy : needless) {
    copy->parent()->ReplaceUses(copy, copy->operand(0));
    copy->parent()->Remove(copy);
  }
  for (auto& [computation, order] : lowering.schedule)
    std::erase_if(order,
                  [](const Instruction* op) { return op->is_removed(); });
  return absl::OkStatus();
}

}  // namespace hlofuzz
