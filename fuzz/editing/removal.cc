#include "fuzz/editing/removal.h"

#include "ir/directives/directives.h"

namespace hlofuzz {

void KeepOperands(Instruction& op, DimSpan kept) {
  if (kept.size() == op.operand_count()) return;
  for (int64_t i = 0; i < kept.size(); ++i)
    op.SetOperand(i, op.operand(kept[i]));
  while (op.operand_count() > kept.size())
    op.RemoveOperand(op.operand_count() - 1);
  // It names operands by their positions.
  op.mutable_attributes().RemoveOpaque(directive::kAliasing);
}

void KeepParameters(Computation& computation, DimSpan kept) {
  for (int64_t i = 0; i < kept.size(); ++i) {
    if (kept[i] == i) continue;
    Instruction* from = computation.parameter(kept[i]);
    Instruction* to = computation.parameter(i);
    to->set_shape(from->shape());
    to->set_name(from->name());
    to->mutable_attributes() = from->attributes();
    to->mutable_attributes().Set(attr::kParameterNumber, i);
    to->ClearControlPredecessors();
    computation.ReplaceUses(from, to);
  }
  while (computation.parameters().size() > kept.size())
    computation.RemoveParameter(std::ssize(computation.parameters()) - 1);
  for (Instruction* caller : computation.caller_instructions())
    KeepOperands(*caller, kept);
}

}  // namespace hlofuzz
