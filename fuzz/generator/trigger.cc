#include "fuzz/generator/trigger.h"

#include <algorithm>

#include "absl/strings/match.h"
#include "fuzz/case/op_forms.h"
#include "fuzz/editing/shardings.h"
#include "ir/ops/op_table.h"

namespace hlofuzz {
namespace {

// How many operands back an op may be.
constexpr int kReach = 3;

// Calls and the like come and go with no effect on most bugs.
bool IsTelling(const Instruction& op) {
  using enum Opcode;
  constexpr Opcode kSilent[] = {kParameter,       kConstant, kTuple,
                                kGetTupleElement, kCall,     kFusion,
                                kBroadcast};
  return std::ranges::count(kSilent, op.opcode()) == 0 && !IsShardingCall(op);
}

bool IsConstant(const Instruction* value) {
  const bool passes_on =
      value->Is(Opcode::kBroadcast) || value->Is(Opcode::kCall);
  return value->Is(Opcode::kConstant) ||
         (passes_on && std::ranges::all_of(value->operands(), IsConstant));
}

bool ReadsTwice(const Instruction& op) {
  return std::ranges::any_of(op.operands(), [&](const Instruction* operand) {
    return std::ranges::count(op.operands(), operand) > 1;
  });
}

std::optional<Direction> DirectionOf(const Instruction& op) {
  if (!op.Is(Opcode::kCompare)) return std::nullopt;
  return std::min(op.Get(attr::kDirection), Mirrored(op.Get(attr::kDirection)));
}

// The reducer leaves another type than s32 or f32 only if the bug needs it.
TypeKinds KindsThatMatter(const Instruction& op) {
  for (const Instruction* operand : op.operands()) {
    const ElementType type = operand->shape().type();
    if (type != ElementType::kS32 && type != ElementType::kF32)
      return InfoOf(type).kind;
  }
  if (op.operands().empty()) return 0;
  return IsFloat(op.operand(0)->shape().type()) ? kInexactKinds : kIntegerKinds;
}

void CollectCallees(const Instruction& op,
                    std::vector<const Instruction*>& near) {
  for (const auto [role, callee] : op.callees()) {
    for (const Instruction* inner : callee->instructions()) {
      near.push_back(inner);
      CollectCallees(*inner, near);
    }
  }
}

void CollectNear(const Instruction& op, int reach,
                 std::vector<const Instruction*>& near) {
  near.push_back(&op);
  CollectCallees(op, near);
  if (reach == 0) return;
  for (const Instruction* operand : op.operands())
    CollectNear(*operand, reach - 1, near);
}

}  // namespace

bool Trigger::Mark::Fits(const Instruction* op) const {
  const auto has_kind = [&](const Instruction* operand) {
    return IsKind(operand->shape().type(), kinds);
  };
  return (opcode.has_value() ? op->Is(*opcode)
                             : HasTrait(op->opcode(), kElementwise)) &&
         (kinds == 0 || std::ranges::any_of(op->operands(), has_kind)) &&
         (!reads_constant || std::ranges::any_of(op->operands(), IsConstant)) &&
         (!reads_twice || ReadsTwice(*op)) &&
         (!direction.has_value() || direction == DirectionOf(*op)) &&
         crops == Crops(*op) && dilates == Dilates(*op);
}

Trigger Trigger::Of(const Module& reduced) {
  Trigger trigger;
  for (const Computation* computation : reduced.computations()) {
    for (const Instruction* op : computation->instructions()) {
      if (!IsTelling(*op)) continue;
      // Only in the entry could the reducer have made a constant a parameter.
      const Mark mark = {op->opcode(),
                         KindsThatMatter(*op),
                         computation->is_entry() &&
                             std::ranges::any_of(op->operands(), IsConstant),
                         ReadsTwice(*op),
                         DirectionOf(*op),
                         Crops(*op),
                         Dilates(*op)};
      // A longer chain of equal ops would be out of reach.
      if (std::ranges::count(trigger.marks_, mark) < kReach)
        trigger.marks_.push_back(mark);
    }
  }
  return trigger;
}

Trigger Trigger::Of(absl::Span<const std::string> ops) {
  Trigger trigger;
  for (const std::string& label : ops) {
    if (label.ends_with("-elementwise")) {
      trigger.marks_.push_back(
          {std::nullopt, label.starts_with("complex") ? kComplexKind
                         : label.starts_with("float") ? kFloatKind
                                                      : kBitKinds});
    } else if (label == "pad-cropping") {
      trigger.marks_.push_back({.opcode = Opcode::kPad, .crops = true});
    } else {
      trigger.marks_.push_back(
          {.opcode = label.starts_with("while")
                         ? Opcode::kWhile
                         : OpcodeNamed(label.substr(0, label.find('+'))),
           .crops = absl::StrContains(label, "+negative"),
           .dilates = absl::StrContains(label, "+dilated")});
    }
  }
  return trigger;
}

bool Trigger::HoldsAt(const Instruction& op) const {
  if (std::ranges::none_of(marks_,
                           [&](const Mark& mark) { return mark.Fits(&op); }))
    return false;
  std::vector<const Instruction*> near;
  CollectNear(op, kReach, near);
  std::ranges::sort(near);
  near.erase(std::ranges::unique(near).begin(), near.end());
  // Each mark needs an op of its own, because a bug that needs two ops of one
  // kind is no reason to avoid a single one. A mark may take an op from another
  // mark that can move on to a third.
  std::vector<const Mark*> holders(near.size());
  std::vector<bool> tried;
  const auto place = [&](const auto& self, const Mark& mark) -> bool {
    for (size_t i = 0; i < near.size(); ++i) {
      if (tried[i] || !mark.Fits(near[i])) continue;
      tried[i] = true;
      if (holders[i] != nullptr && !self(self, *holders[i])) continue;
      holders[i] = &mark;
      return true;
    }
    return false;
  };
  return std::ranges::all_of(marks_, [&](const Mark& mark) {
    tried.assign(near.size(), false);
    return place(place, mark);
  });
}

}  // namespace hlofuzz
