#include "passes/fusion/cycle_guard.h"

#include <algorithm>

#include "absl/container/flat_hash_set.h"
#include "passes/fusion/fuse_together.h"
#include "passes/fusion/fusible.h"

namespace hlofuzz {
namespace {

// These keep the passes near linear.
constexpr size_t kMaxSearched = 1000;
constexpr int64_t kMaxLevelsApart = 32;

}  // namespace

CycleGuard::CycleGuard(const Computation& computation, Effects* effects)
    : levels_(computation.id_limit()) {
  Effects own;
  if (effects == nullptr) effects = &own;
  for (const Instruction* op : computation.PostOrder()) {
    collectives_ += effects->Communicates(*op) ? 1 : 0;
    for (const InstructionSpan inputs :
         {op->operands(), op->control_predecessors()}) {
      for (const Instruction* input : inputs)
        levels_[op->id()] =
            std::max(levels_[op->id()], levels_[input->id()] + 1);
    }
  }
}

Instruction* CycleGuard::TryToFuse(Instruction* first, Instruction* second) {
  const auto [low, high] =
      std::minmax({levels_[first->id()], levels_[second->id()]});
  if (collectives_ > 1 || high - low > kMaxLevelsApart ||
      !FitInOneKernel({first, second}) || MayReachIndirectly(first, second) ||
      MayReachIndirectly(second, first)) {
    return nullptr;
  }
  Instruction* fusion = FuseTogether({first, second});
  levels_.resize(fusion->parent()->id_limit(), -1);
  Raise(fusion, high);
  return fusion;
}

bool CycleGuard::MayReachIndirectly(const Instruction* from,
                                    const Instruction* to) const {
  std::vector<const Instruction*> pending;
  for (Instruction* operand : to->operands()) {
    if (SourceOf(operand) != from) pending.push_back(operand);
  }
  absl::flat_hash_set<const Instruction*> seen;
  while (!pending.empty()) {
    const Instruction* next = pending.back();
    pending.pop_back();
    if (next == from || seen.size() > kMaxSearched) return true;
    if (levels_[next->id()] < levels_[from->id()] || !seen.insert(next).second)
      continue;
    for (const InstructionSpan inputs :
         {next->operands(), next->control_predecessors()}) {
      if (inputs.size() > kMaxSearched) return true;
      pending.insert(pending.end(), inputs.begin(), inputs.end());
    }
  }
  return false;
}

void CycleGuard::Raise(Instruction* instruction, int64_t level) {
  InstructionList pending = {instruction};
  while (!pending.empty()) {
    Instruction* next = pending.back();
    pending.pop_back();
    if (levels_[next->id()] >= level) continue;
    levels_[next->id()] = level;
    for (const auto [user, index] : next->uses()) pending.push_back(user);
    for (Instruction* successor : next->control_successors())
      pending.push_back(successor);
  }
}

}  // namespace hlofuzz
