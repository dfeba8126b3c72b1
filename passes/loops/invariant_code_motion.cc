// Computes once, before a loop, what is the same on every trip:
//
//   while (...) { x = x + exp(k) }   =>   e = exp(k); while (...) { x = x + e }
//
// The value rides along in the state. Broadcasts stay inside, since they would
// only make the state larger.

#include <algorithm>
#include <vector>

#include "ir/graph/cloner.h"
#include "passes/loops/tuple_loop.h"
#include "passes/pass.h"
#include "passes/rewriter.h"

namespace hlofuzz {
namespace {

// In this order, an instruction is at least what its operands are.
enum class Kind : uint8_t { kFreeInvariant, kCostlyInvariant, kVarying };

bool CostsNothing(const Instruction& instruction) {
  using enum Opcode;
  constexpr Opcode kFreeOps[] = {kConstant, kIota,  kBroadcast,      kReshape,
                                 kBitcast,  kTuple, kGetTupleElement};
  return std::ranges::count(kFreeOps, instruction.opcode()) > 0;
}

// By instruction id.
std::vector<Kind> Classify(const TupleLoop& loop, InstructionSpan post_order,
                           Effects& effects) {
  std::vector<Kind> kinds(loop.body().id_limit());
  for (const Instruction* instruction : post_order) {
    Kind& kind = kinds[instruction->id()];
    if (const auto index = TupleLoop::ElementRead(*instruction)) {
      kind = loop.IsInvariant(*index) ? Kind::kFreeInvariant : Kind::kVarying;
    } else if (instruction->Is(Opcode::kParameter) || instruction->is_root() ||
               instruction->Is(Opcode::kOptBarrier) ||
               !effects.CanSpeculate(*instruction)) {
      kind = Kind::kVarying;
    } else {
      kind = CostsNothing(*instruction) ? Kind::kFreeInvariant
                                        : Kind::kCostlyInvariant;
      for (const Instruction* operand : instruction->operands()) {
        kind = std::max(kind, kinds[operand->id()]);
      }
    }
  }
  return kinds;
}

// The costly invariants that are nearest to the body's results.
InstructionList ValuesToHoist(const TupleLoop& loop, Effects& effects) {
  const std::vector<Instruction*> order = loop.body().PostOrder();
  const std::vector<Kind> kinds = Classify(loop, order, effects);
  std::vector<char> needed(kinds.size());
  InstructionList values;
  for (size_t i = order.size(); i-- > 0;) {
    Instruction* value = order[i];
    if (!needed[value->id()] && !value->is_root() &&
        !effects.IsPinned(*value)) {
      continue;
    }
    if (kinds[value->id()] == Kind::kCostlyInvariant &&
        value->shape().is_array() && !value->Is(Opcode::kBroadcast)) {
      values.push_back(value);
      continue;
    }
    for (const Instruction* operand : value->operands())
      needed[operand->id()] = true;
  }
  return values;
}

bool HoistInvariants(const TupleLoop& loop, Rewriter& rewriter) {
  // Each caller of a shared body gets a copy of what is hoisted, and may be in
  // such a body itself.
  if (!IsCheapToInline(loop.body())) return false;
  const InstructionList values = ValuesToHoist(loop, rewriter.effects());
  if (values.empty() || !loop.MayRebuild(rewriter.effects())) return false;
  Cloner before_loop(loop.body(), *loop.instruction().parent());
  for (const auto [read, operand_index] : loop.body().parameter(0)->uses()) {
    const int64_t index = read->Get(attr::kIndex);
    if (loop.IsInvariant(index)) before_loop.Map(read, loop.Initial(index));
  }
  std::vector<TupleLoop::Hoisted> hoisted;
  for (const Instruction* value : values) {
    hoisted.push_back({value, before_loop.CloneExpression(value)});
  }
  loop.Rebuild(Sequence(loop.size()), hoisted, rewriter);
  return true;
}

bool MoveInvariantCode(Module& module) {
  Rewriter rewriter(module);
  return rewriter.RewriteEach([&](Instruction* instruction) {
    const std::optional<TupleLoop> loop = TupleLoop::Match(instruction);
    return loop.has_value() && HoistInvariants(*loop, rewriter);
  });
}

const PassRegistration kInvariantCodeMotion({
    .name = "while-invariant-code-motion",
    .description = "Moves what is the same on every trip out of a loop",
    .run = MoveInvariantCode,
});

}  // namespace
}  // namespace hlofuzz
