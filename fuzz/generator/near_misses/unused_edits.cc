// Edits that leave instructions which nothing uses. A pass may remove such dead
// code, unless it has a side effect. Only cases for hlofuzz's own passes get
// these edits, because XLA does not know the custom-call that they add.

#include <vector>

#include "fuzz/generator/near_misses/editor.h"
#include "fuzz/generator/rules.h"
#include "ir/graph/call_context.h"
#include "passes/inserter.h"

namespace hlofuzz {
namespace {

// A reducer or the like may run any number of times, but a fusion runs once.
bool MayHaveSideEffect(const Instruction& op) {
  const Instruction* fusion = op.parent()->UniqueCaller(Opcode::kFusion);
  return fusion != nullptr ? MayHaveSideEffect(*fusion) : RunsInSequence(op);
}

// Adds a side effect that reads `op`, which may be a parameter or a root.
bool AddSideEffect(Editor& editor, Instruction* op) {
  const bool is_fused = IsFused(*op->parent());
  if (!MayHaveSideEffect(*op) || (is_fused && editor.features().lowerable))
    return false;
  const std::vector<Use> readers(op->uses().begin(), op->uses().end());
  const Inserter add(*op);
  Instruction* effect =
      add.Shaped(Opcode::kCustomCall, Shape::Tuple({op->shape()}), {op},
                 SideEffectAttributes());
  if (!is_fused) return true;
  // A fusion may hold no unused instruction, so the readers get the result.
  Instruction* result = add.Element(effect, 0);
  for (const auto [reader, index] : readers) reader->SetOperand(index, result);
  if (op->is_root()) op->parent()->set_root(result);
  return true;
}

// A callee has few instructions beside the entry's, but its side effects matter
// to more passes. So this gives one to about half of the callees.
bool AddSideEffectsToCallees(Editor& editor, Instruction* op) {
  Choices& choices = editor.choices();
  bool has_added = false;
  for (const Computation* callee : op->parent()->parent()->computations()) {
    if (callee->is_entry() || !editor.MayEdit(*callee) || choices.Percent(50))
      continue;
    Instruction* read = choices.Percent(30)
                            ? callee->root()
                            : choices.OneOf(callee->instructions());
    if (IsOrdinary(*read)) has_added |= AddSideEffect(editor, read);
  }
  return has_added;
}

// Returns fewer results from the entry, and keeps all that computed the others.
bool DropResults(Editor& editor, Instruction* op) {
  Computation& entry = *op->parent()->parent()->entry();
  Instruction* root = entry.root();
  if (!root->Is(Opcode::kTuple) || root->operand_count() < 2) return false;
  InstructionList results = {root->operand(0)};
  for (Instruction* result : root->operands().subspan(1)) {
    editor.KeepDead(result);
    if (editor.choices().Percent(50)) results.push_back(result);
  }
  entry.set_root(Inserter(*root).Tuple(results));
  return true;
}

constexpr Edit kUnusedEdits[] = {{AddSideEffect, 2},
                                 {AddSideEffectsToCallees, 6, kNeverSpreads},
                                 {DropResults, 3, kNeverSpreads}};

}  // namespace

absl::Span<const Edit> UnusedEdits() { return kUnusedEdits; }

}  // namespace hlofuzz
