// Removes what a while loop does not need:
//
//   a loop of no trips     while(x)  =>  x
//   a loop of one trip     while(x)  =>  body(x)
//   invariant state        its users after the loop read the initial value
//   dead state             an element on which neither the condition, a side
//                          effect nor a user of the loop depends is dropped

#include <utility>
#include <vector>

#include "ir/graph/cloner.h"
#include "passes/analysis/trip_count.h"
#include "passes/loops/tuple_loop.h"
#include "passes/pass.h"
#include "passes/rewriter.h"

namespace hlofuzz {
namespace {

bool RemoveShortLoop(Instruction* loop, Rewriter& rewriter) {
  if (rewriter.effects().IsPinned(*loop) || IsPlaced(*loop)) return false;
  const std::optional<uint64_t> trips = TripCount(*loop);
  if (!trips.has_value() || *trips > 1) return false;
  if (*trips == 1 && !IsCheapToInline(*loop->while_body())) return false;
  Instruction* state = loop->operand(0);
  if (*trips == 1)
    state = InlineInto(*loop->parent(), *loop->while_body(), {state});
  rewriter.Replace(loop, state);
  return true;
}

// The elements that the loop must carry.
class LiveState {
 public:
  LiveState(const TupleLoop& loop, Effects& effects)
      : loop_(loop), live_(loop.size()), seen_(loop.body().id_limit()) {
    for (const auto [read, index] : loop.condition().parameter(0)->uses()) {
      Need(read->Get(attr::kIndex));
    }
    for (const Instruction* instruction : loop.body().instructions()) {
      if (effects.IsPinned(*instruction)) pending_.push_back(instruction);
    }
    bool used_whole = loop.instruction().is_root();
    for (const auto [user, index] : loop.instruction().uses()) {
      if (!user->Is(Opcode::kGetTupleElement) || user->has_control_edges() ||
          IsPlaced(*user)) {
        used_whole = true;
      } else if (loop.IsInvariant(user->Get(attr::kIndex))) {
        has_invariant_result_ = true;
      } else {
        Need(user->Get(attr::kIndex));
      }
    }
    for (int64_t i = 0; used_whole && i < loop.size(); ++i) {
      if (!loop.IsInvariant(i)) Need(i);
    }
    FollowOperands();
  }

  Dims elements() const {
    Dims indices;
    for (int64_t i = 0; i < live_.size(); ++i) {
      if (live_[i]) indices.push_back(i);
    }
    return indices;
  }

  // Whether a user of the loop reads an invariant element.
  bool has_invariant_result() const { return has_invariant_result_; }

 private:
  void Need(int64_t index) {
    if (!std::exchange(live_[index], true))
      pending_.push_back(loop_.next(index));
  }

  void FollowOperands() {
    while (!pending_.empty()) {
      const Instruction* value = pending_.back();
      pending_.pop_back();
      if (std::exchange(seen_[value->id()], true)) continue;
      if (const auto index = TupleLoop::ElementRead(*value)) Need(*index);
      pending_.insert(pending_.end(), value->operands().begin(),
                      value->operands().end());
    }
  }

  const TupleLoop& loop_;
  std::vector<char> live_;
  // By the id of an instruction of the body.
  std::vector<char> seen_;
  std::vector<const Instruction*> pending_;
  bool has_invariant_result_ = false;
};

bool TrimState(Instruction* instruction, Rewriter& rewriter) {
  const std::optional<TupleLoop> loop = TupleLoop::Match(instruction);
  if (!loop.has_value()) return false;
  const LiveState live(*loop, rewriter.effects());
  const Dims kept = live.elements();
  if (kept.size() == loop->size() && !live.has_invariant_result()) return false;
  if (!loop->MayRebuild(rewriter.effects())) return false;
  loop->Rebuild(kept, {}, rewriter);
  return true;
}

bool SimplifyLoops(Module& module) {
  Rewriter rewriter(module);
  return rewriter.RewriteEach([&](Instruction* loop) {
    return loop->Is(Opcode::kWhile) &&
           (RemoveShortLoop(loop, rewriter) || TrimState(loop, rewriter));
  });
}

const PassRegistration kWhileSimplifier({
    .name = "while-simplifier",
    .description =
        "Removes loops of zero or one trip, and dead and invariant state",
    .run = SimplifyLoops,
});

}  // namespace
}  // namespace hlofuzz
