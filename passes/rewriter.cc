#include "passes/rewriter.h"

#include <algorithm>

#include "absl/container/flat_hash_set.h"
#include "absl/container/inlined_vector.h"
#include "base/status.h"
#include "ir/directives/directives.h"
#include "ir/limits.h"

namespace hlofuzz {
namespace {

bool HasUnknownRules(const Instruction& caller) {
  if (caller.Is(Opcode::kFusion))
    return caller.Get(attr::kFusionKind) == FusionKind::kCustom;
  return caller.Is(Opcode::kOpaque) || caller.Is(Opcode::kCustomCall) ||
         caller.Is(Opcode::kAsyncStart) || caller.Is(Opcode::kScan);
}

}  // namespace

bool IsRewritable(const Computation& computation) {
  absl::InlinedVector<const Computation*, 4> pending = {&computation};
  // Nested fusions that share their computations have exponentially many paths.
  absl::flat_hash_set<const Computation*> seen;
  while (!pending.empty()) {
    const Computation* next = pending.back();
    pending.pop_back();
    if (next->is_removed()) return false;
    for (const auto& site : next->call_sites()) {
      const Instruction& caller = *site.member;
      if (HasUnknownRules(caller)) return false;
      // A rewrite of a fusion may drop an operand, and so change its parent
      // too.
      if (caller.Is(Opcode::kFusion) && seen.insert(caller.parent()).second)
        pending.push_back(caller.parent());
    }
  }
  return true;
}

bool IsPlaced(const Instruction& instruction) {
  const Directives& directives = instruction.directives();
  return directives.sharding.has_value() ||
         directives.frontend.Get("_xla_compute_type").has_value();
}

bool IsFree(const Instruction& instruction) {
  // Rewrites pad and mask with zeros, which f8e8m0fnu lacks.
  const auto is_awkward = [](const Instruction* value) {
    return value->shape().is_dynamic() ||
           value->shape().type() == ElementType::kF8E8M0FNU;
  };
  return !instruction.has_control_edges() && !IsPlaced(instruction) &&
         !is_awkward(&instruction) &&
         std::ranges::none_of(instruction.operands(), is_awkward);
}

bool HasChosenAccuracy(const Instruction& instruction) {
  return instruction.directives().algorithm != DotAlgorithm::kUnset ||
         instruction.directives().result_accuracy.has_value();
}

void Rewriter::TidyFusion(Instruction& fusion) {
  Computation& fused = *fusion.callee();
  for (Instruction* op : fused.instructions()) {
    if (!op->is_removed() && IsDead(*op)) Erase(op);
  }
  // That refers to operands by their numbers.
  if (!fusion.directives().aliasing.empty()) return;
  Dims unused;
  for (int64_t i = 0; i < fusion.operand_count(); ++i) {
    const Instruction& parameter = *fused.parameter(i);
    if (parameter.uses().empty() && !parameter.is_root() &&
        !parameter.has_control_edges())
      unused.push_back(i);
  }
  fused.RemoveParameters(unused);
  fusion.RemoveOperands(unused);
}

bool Rewriter::RewriteEach(absl::FunctionRef<bool(Instruction*)> rewrite) {
  bool changed = false;
  for (const Computation* computation : module_.PostOrder()) {
    if (!IsRewritable(*computation)) continue;
    for (Instruction* instruction : computation->PostOrder()) {
      if (!instruction->is_removed()) changed |= rewrite(instruction);
    }
    Instruction* fusion = computation->UniqueCaller(Opcode::kFusion);
    if (changed && fusion != nullptr && computation->has_single_call_site())
      TidyFusion(*fusion);
  }
  return changed;
}

void Rewriter::Replace(Instruction* old_value, Instruction* new_value) {
  old_value->parent()->ReplaceUses(old_value, new_value);
  Erase(old_value);
  if (!new_value->is_removed() && IsDead(*new_value)) Erase(new_value);
}

void Rewriter::Erase(Instruction* instruction) {
  InstructionList doomed = {instruction};
  while (!doomed.empty()) {
    Instruction* next = doomed.back();
    doomed.pop_back();
    if (next->is_removed()) continue;
    const InstructionList operands = next->spec().operands;
    const CalleeList callees = next->spec().callees;
    next->parent()->Remove(next);
    for (const auto [role, callee] : callees) module_.RemoveIfUncalled(callee);
    for (Instruction* operand : operands) {
      if (IsDead(*operand)) doomed.push_back(operand);
    }
  }
}

bool Rewriter::IsDead(const Instruction& instruction) {
  return instruction.uses().empty() && !instruction.is_root() &&
         !instruction.Is(Opcode::kParameter) && !effects_.IsPinned(instruction);
}

bool IsCheapToInline(const Computation& callee) {
  constexpr int64_t kMaxRepeatedInstructions = 500;
  return callee.has_single_call_site() ||
         callee.instruction_count() <= kMaxRepeatedInstructions;
}

absl::Status CheckExpandedSize(
    const Module& module, absl::FunctionRef<bool(const Instruction&)> expands) {
  // Doubles, since copies can double at each level of calls.
  std::vector<double> copies(module.id_limit());
  double size = 0;
  std::vector<Computation*> callers_first = module.PostOrder();
  std::ranges::reverse(callers_first);
  for (const Computation* computation : callers_first) {
    double& own_copies = copies[computation->id()];
    for (const auto [caller, slots] : computation->call_sites()) {
      if (expands(*caller) || caller->callees()[0].role == CalleeRole::kCalls) {
        own_copies +=
            static_cast<double>(slots) * copies[caller->parent()->id()];
      }
    }
    own_copies = std::max(own_copies, 1.0);
    size += own_copies * static_cast<double>(computation->instruction_count());
  }
  if (size <= kMaxExpandedInstructions) return absl::OkStatus();
  return ResourceExhausted("the module would grow past the limit of ",
                           kMaxExpandedInstructions, " instructions");
}

absl::Status CheckSizeWithOwnFusions(const Module& module) {
  return WithContext(
      CheckExpandedSize(module, [](const Instruction&) { return false; }),
      "if no two fusions shared a computation");
}

}  // namespace hlofuzz
