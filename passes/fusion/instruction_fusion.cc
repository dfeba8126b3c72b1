// Fuses producers into their consumers, so that what passes between them need
// not be stored:
//
//   y = negate(abs(x))
//   =>  y = fusion(x), calls={ p = parameter(0); ROOT negate(abs(p)) }
//
// A producer that others use too is copied in if it is cheap, and if the fusion
// would not have to wait for it anyway. Nothing is fused inside a reducer or
// another fusion.

#include <algorithm>
#include <queue>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "ir/graph/fuse.h"
#include "passes/analysis/reachability.h"
#include "passes/fusion/fusible.h"
#include "passes/pass.h"
#include "passes/rewriter.h"
#include "passes/steps.h"

namespace hlofuzz {
namespace {

constexpr size_t kMaxMembers = 64;
constexpr int kMaxCopiedMembers = 8;
// Each copy takes all of a producer's operands along.
constexpr int64_t kMaxOperandsOfACopy = 64;

// The instructions that go into one fusion. It grows from the output towards
// the operands, latest first, so that a producer comes up only when all its
// users have been decided on.
class Group {
 public:
  Group(Instruction* output, const ReachabilityMap& reachability)
      : reachability_(reachability) {
    Admit(output, /*moved=*/true);
    while (!candidates_.empty() && members_.size() < kMaxMembers) {
      const int64_t position = candidates_.top();
      while (!candidates_.empty() && candidates_.top() == position) {
        candidates_.pop();
      }
      Consider(reachability.post_order()[position]);
    }
    std::ranges::reverse(members_);
  }

  InstructionSpan members() const { return members_; }

 private:
  void Consider(Instruction* producer) {
    const bool expensive = HasTrait(producer->opcode(), kExpensive);
    const bool moves = IsOnlyUsedInside(*producer);
    if ((moves || producer->operand_count() <= kMaxOperandsOfACopy) &&
        IsFusible(*producer) && !(expensive && rereads_elements_)) {
      if (moves) return Admit(producer, /*moved=*/true);
      if (producer->operands().empty()) return Admit(producer, /*moved=*/false);
      if (!expensive && copied_ < kMaxCopiedMembers &&
          !LeadsToInput(producer)) {
        ++copied_;
        return Admit(producer, /*moved=*/false);
      }
    }
    inputs_.push_back(producer);
  }

  void Admit(Instruction* member, bool moved) {
    members_.push_back(member);
    if (moved) moved_.insert(member);
    rereads_elements_ |= RereadsElements(*member);
    for (const Instruction* operand : member->operands()) {
      candidates_.push(reachability_.position(operand));
    }
  }

  bool IsOnlyUsedInside(const Instruction& producer) const {
    return !producer.is_root() &&
           std::ranges::all_of(producer.uses(), [&](const Use& use) {
             return moved_.contains(use.user);
           });
  }

  bool LeadsToInput(const Instruction* producer) const {
    return std::ranges::any_of(inputs_, [&](const Instruction* input) {
      return reachability_.MayReach(producer, input);
    });
  }

  const ReachabilityMap& reachability_;
  // Positions in post order.
  std::priority_queue<int64_t> candidates_;
  InstructionList members_;
  // The members that will be gone from outside the fusion.
  absl::flat_hash_set<const Instruction*> moved_;
  InstructionList inputs_;
  int copied_ = 0;
  bool rereads_elements_ = false;
};

bool FuseIn(Computation& computation, Effects& effects) {
  const ReachabilityMap reachability(computation);
  const std::vector<Instruction*>& order = reachability.post_order();
  bool changed = false;
  for (size_t i = order.size(); i-- > 0;) {
    Instruction* output = order[i];
    if (output->is_removed()) continue;
    const bool reduces = output->Is(Opcode::kReduce) &&
                         !effects.IsPinned(*output) && !IsPlaced(*output);
    if (!reduces && !IsFusible(*output)) continue;
    const Group group(output, reachability);
    if (group.members().size() == 1) continue;
    Fuse(group.members(), reduces ? FusionKind::kInput : FusionKind::kLoop);
    ReportStep(*computation.parent(), "fuse");
    changed = true;
  }
  return changed;
}

const PassRegistration kFusion({
    .name = "fusion",
    .description = "Fuses producers into their consumers",
    .run = [](Module& module) { return FuseInEach(module, FuseIn); },
});

}  // namespace
}  // namespace hlofuzz
