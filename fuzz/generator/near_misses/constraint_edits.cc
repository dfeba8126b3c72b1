// Edits that leave every value as it is, but limit what a pass may do. Only
// cases for hlofuzz's own passes get these edits, because it is the checkers of
// those passes that see a broken constraint (passes/annotations.h and
// fuzz/oracle/protected_ops.h).

#include <algorithm>

#include "fuzz/generator/near_misses/editor.h"
#include "fuzz/generator/rules.h"
#include "ir/directives/directives.h"
#include "ir/directives/replica_groups.h"
#include "passes/inserter.h"

namespace hlofuzz {
namespace {

// Gives `op` a control edge or a sharding.
bool AddConstraint(Editor& editor, Instruction* op) {
  if (op->Is(Opcode::kParameter)) return false;
  if (editor.choices().Percent(35)) {
    op->mutable_attributes().SetOpaque(directive::kSharding,
                                       Sharding().ToString());
    return true;
  }
  Instruction* earlier =
      editor.EarlierValue(*op, [](const Instruction&) { return true; });
  if (earlier == nullptr) return false;
  op->AddControlPredecessor(earlier);
  return true;
}

// Makes `op` read an operand through a collective that sends it from the only
// device to that same device. Passes must keep collectives in their order.
bool AddCollective(Editor& editor, Instruction* op) {
  if (editor.features().lowerable || op->operands().empty()) return false;
  const int64_t index = editor.choices().Below(op->operand_count());
  Instruction* value = op->operand(index);
  if (!value->shape().is_array() || !RunsInSequence(*op)) return false;
  // A channel of its own tells a copy of the collective from the others.
  Attributes attributes(attr::kChannelId, op->parent()->id_limit());
  attributes.SetOpaque(kSourceTargetPairs, ReplicaGroupsToString({{0, 0}}));
  op->SetOperand(
      index, Inserter(*op).Shaped(Opcode::kCollectivePermute, value->shape(),
                                  {value}, attributes));
  return true;
}

// Asks for the most accurate form of a function or a dot.
bool AskForAccuracy(Editor& editor, Instruction* op) {
  // Lowering has only one form of each.
  if (editor.features().lowerable) return false;
  if (std::ranges::count(kFunctionsWithAccuracy, op->opcode()) > 0) {
    op->mutable_attributes().SetOpaque(directive::kResultAccuracy,
                                       "{mode=highest}");
    return true;
  }
  const auto is_f32 = [](const Instruction* value) {
    return value->shape().type() == ElementType::kF32;
  };
  if (!op->Is(Opcode::kDot) || !is_f32(op) ||
      !std::ranges::all_of(op->operands(), is_f32))
    return false;
  op->mutable_attributes().SetOpaque(directive::kAlgorithm, "dot_f32_f32_f32");
  return true;
}

// Every rewrite must look for constraints on each op that it touches, and no
// constraint spoils another. So these edits nearly always spread.
constexpr Edit kConstraintEdits[] = {
    {AddConstraint, 14, 85}, {AddCollective, 4, 100}, {AskForAccuracy, 4, 100}};

}  // namespace

absl::Span<const Edit> ConstraintEdits() { return kConstraintEdits; }

}  // namespace hlofuzz
