// Edits that add a *twin*: a second instruction that differs from the first in
// one place. A pass must not take one for the other, nor change a computation
// that they share to suit only one of them.

#include <utility>
#include <vector>

#include "fuzz/generator/near_misses/editor.h"
#include "fuzz/generator/near_misses/refit.h"
#include "ir/graph/cloner.h"
#include "ir/ops/op_table.h"
#include "passes/inserter.h"

namespace hlofuzz {
namespace {

// Makes `op` call a copy of a callee, which differs from the original in one
// place: in itself, or in a computation that it calls in turn.
bool VaryCallee(Editor& editor, Instruction* op) {
  Choices& choices = editor.choices();
  const int64_t slot = choices.Below(op->callee_count());
  // No two fusions share a computation, so a twin's is a copy already.
  if (!op->Is(Opcode::kFusion))
    op->SetCallee(slot, CloneComputation(*op->callee(slot)));
  InstructionList callers;
  for (Instruction* inner : op->callee(slot)->instructions()) {
    if (!inner->callees().empty() && IsOrdinary(*inner))
      callers.push_back(inner);
  }
  return !callers.empty() && choices.Percent(50)
             ? VaryCallee(editor, choices.OneOf(callers))
             : editor.EditIn(*op->callee(slot));
}

// Gives `op` an operand in which one constant is different. The constant may
// lie behind tuples and broadcasts, which are then copied.
bool VaryConstant(Editor& editor, Instruction* op) {
  for (const int64_t i : editor.choices().Permutation(op->operand_count())) {
    const Instruction& operand = *op->operand(i);
    const Shape& shape = operand.shape();
    if (operand.Is(Opcode::kConstant) && shape.is_array() &&
        shape.element_count() > 0) {
      op->SetOperand(i, Inserter(*op).Constant(Nudged(operand.Get(attr::kValue),
                                                      editor.choices())));
      return true;
    }
    if (!operand.Is(Opcode::kTuple) && !operand.Is(Opcode::kBroadcast))
      continue;
    Instruction* copy = op->parent()->Add(operand.spec());
    if (VaryConstant(editor, copy)) {
      op->SetOperand(i, copy);
      return true;
    }
  }
  return false;
}

// Attributes and callees are what a comparison of two ops may overlook.
bool HasMoreThanOperands(const Instruction& op) {
  return !op.callees().empty() ||
         (!op.attributes().entries().empty() && !op.operands().empty() &&
          !op.Is(Opcode::kGetTupleElement) && !op.Is(Opcode::kBroadcast));
}

void MakeTwin(Editor& editor, Instruction* op) {
  Choices& choices = editor.choices();
  Instruction* twin = op->parent()->Add(op->spec());
  if (op->Is(Opcode::kFusion))
    twin->SetCallee(0, CloneComputation(*op->callee()));
  // A dead caller must stay if anything that it calls has a side effect.
  if (!op->callees().empty() && choices.Percent(12) && RunsInSequence(*op))
    return editor.KeepDead(twin);
  // The edit may replace the twin, so the twin gets its users first.
  editor.Use(twin);
  if (choices.Percent(20) && VaryConstant(editor, twin)) return;
  if (!op->callees().empty() && choices.Percent(65) && VaryCallee(editor, twin))
    return;
  editor.EditAt(twin);
}

bool AddTwin(Editor& editor, Instruction* op) {
  if (op->Is(Opcode::kParameter) || op->Is(Opcode::kTuple) ||
      (!HasMoreThanOperands(*op) && editor.choices().Percent(70)))
    return false;
  MakeTwin(editor, op);
  return true;
}

// Twins seldom get in each other's way, and hlofuzz's own passes are so quick
// that a case may as well have many.
bool AddManyTwins(Editor& editor, Instruction* op) {
  if (!editor.features().beyond_xla) return false;
  std::vector<Instruction*> originals =
      op->parent()->parent()->entry()->instructions();
  std::erase_if(originals, [&](const Instruction* each) {
    return !IsOrdinary(*each) || !HasMoreThanOperands(*each) ||
           editor.choices().Percent(each->callees().empty() ? 50 : 10);
  });
  for (Instruction* original : originals) MakeTwin(editor, original);
  return !originals.empty();
}

// Calls one of the computations of `op` from a second place, as a function.
bool AddCaller(Editor& editor, Instruction* op) {
  if (op->callees().empty() || op->Is(Opcode::kFusion) || !RunsInSequence(*op))
    return false;
  Computation* callee = op->callee(editor.choices().Below(op->callee_count()));
  const Inserter add(*op);
  InstructionList arguments;
  for (const Instruction* parameter : callee->parameters()) {
    const Shape& shape = parameter->shape();
    Instruction* argument = editor.EarlierValue(
        *op, [&](const Instruction& value) { return value.shape() == shape; });
    if (argument == nullptr && !shape.is_array()) return false;
    arguments.push_back(
        argument != nullptr ? argument : Fitted(add.Splat(1, shape), shape));
  }
  Instruction* call = add.Op(Opcode::kCall, arguments, {}, {callee});
  if (editor.choices().Percent(70)) VaryConstant(editor, call);
  editor.Use(call);
  return true;
}

constexpr Edit kTwinEdits[] = {
    {AddTwin, 8}, {AddManyTwins, 10, kNeverSpreads}, {AddCaller, 4}};

}  // namespace

absl::Span<const Edit> TwinEdits() { return kTwinEdits; }

}  // namespace hlofuzz
