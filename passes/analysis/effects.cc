#include "passes/analysis/effects.h"

#include "ir/graph/collectives.h"

namespace hlofuzz {

Effects::Summary Effects::Of(const Instruction& instruction) {
  // Nothing is known of when an unmodelled op fails. A dynamic size may be past
  // its bound, or may differ from a size that is declared static.
  Summary summary = {
      .side_effects = HasOwnSideEffects(instruction),
      .may_not_finish = instruction.Is(Opcode::kCustomCall) ||
                        instruction.Is(Opcode::kOpaque) ||
                        instruction.Is(Opcode::kWhile) ||
                        instruction.Is(Opcode::kSetDimensionSize) ||
                        instruction.shape().is_dynamic(),
      .hides_its_value = HasTrait(instruction.opcode(), kDependsOnDevice) ||
                         instruction.Is(Opcode::kOptBarrier),
      .communicates = CommunicatesItself(instruction)};
  for (const auto [role, callee] : instruction.callees()) {
    summary.Include(Of(*callee));
  }
  return summary;
}

Effects::Summary Effects::Of(const Computation& computation) {
  const auto found = summaries_.find(&computation);
  if (found != summaries_.end()) return found->second;
  Summary summary;
  for (const Instruction* instruction : computation.instructions()) {
    summary.Include(Of(*instruction));
  }
  return summaries_[&computation] = summary;
}

}  // namespace hlofuzz
