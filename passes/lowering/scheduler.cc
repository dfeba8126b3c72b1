// Orders each computation so that little is live at a time. Of the instructions
// that are ready, it takes the one that frees the most bytes beyond those that
// it takes. Being greedy, that can lose to plain post order, which then stays.

#include <algorithm>
#include <queue>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "passes/leaves.h"
#include "passes/lowering/dataflow.h"
#include "passes/lowering/stages.h"

namespace hlofuzz {
namespace {

// The bytes that one computation holds, as its instructions run.
class Footprint {
 public:
  Footprint(const Computation& computation, const Dataflow& dataflow)
      : takes_(computation.id_limit()),
        frees_(computation.id_limit()),
        reads_(computation.id_limit()) {
    absl::flat_hash_set<ValueId> seen;
    for (Instruction* op : computation.PostOrder()) {
      if (ForwardsLeaves(*op) || op->Is(Opcode::kBitcast)) continue;
      for (const Instruction* operand : op->operands()) {
        for (const ValueId id : dataflow.ValuesOf(operand)) NoteRead(op, id);
      }
      const bool owns =
          !op->Is(Opcode::kParameter) && !op->Is(Opcode::kConstant);
      for (const ValueId id : dataflow.ValuesOf(op)) {
        if (!seen.insert(id).second || !owns) continue;
        takes_[op->id()] += dataflow.values()[id].bytes;
        freeable_[id].bytes = dataflow.values()[id].bytes;
      }
    }
    for (const ValueId id : dataflow.ValuesOf(computation.root()))
      freeable_.erase(id);
    for (const auto& [id, value] : freeable_) CreditLastReader(value);
  }

  int64_t Gain(const Instruction* op) const {
    return frees_[op->id()] - takes_[op->id()];
  }
  int64_t peak() const { return peak_; }

  // Gives the instructions whose gain has risen.
  InstructionList Run(Instruction* op) {
    peak_ = std::max(peak_, live_ + takes_[op->id()]);
    live_ -= Gain(op);
    InstructionList risen;
    for (const ValueId id : reads_[op->id()]) {
      const auto found = freeable_.find(id);
      if (found == freeable_.end()) continue;
      found->second.readers.erase(op);
      if (Instruction* last = CreditLastReader(found->second))
        risen.push_back(last);
    }
    return risen;
  }

 private:
  struct Freeable {
    int64_t bytes = 0;
    // Those that have yet to run.
    absl::flat_hash_set<Instruction*> readers;
  };

  void NoteRead(Instruction* op, ValueId id) {
    const auto found = freeable_.find(id);
    if (found != freeable_.end() && found->second.readers.insert(op).second)
      reads_[op->id()].push_back(id);
  }

  Instruction* CreditLastReader(const Freeable& value) {
    if (value.readers.size() != 1) return nullptr;
    Instruction* last = *value.readers.begin();
    frees_[last->id()] += value.bytes;
    return last;
  }

  // These three are by instruction.
  std::vector<int64_t> takes_;
  std::vector<int64_t> frees_;
  std::vector<std::vector<ValueId>> reads_;
  absl::flat_hash_map<ValueId, Freeable> freeable_;
  int64_t live_ = 0;
  int64_t peak_ = 0;
};

std::vector<Instruction*> ListSchedule(const Computation& computation,
                                       Footprint& footprint) {
  const std::vector<Instruction*> post_order = computation.PostOrder();
  std::vector<int64_t> position(computation.id_limit());
  // Zero once it is ready, and negative once it has run.
  std::vector<int64_t> awaited(computation.id_limit());
  // Gains only rise, so an instruction's stale entries come up after it has
  // run.
  std::priority_queue<std::pair<int64_t, int64_t>> ready;
  const auto offer = [&](const Instruction* op) {
    if (awaited[op->id()] == 0)
      ready.emplace(footprint.Gain(op), -position[op->id()]);
  };
  for (int64_t i = 0; i < post_order.size(); ++i) {
    const Instruction* op = post_order[i];
    position[op->id()] = i;
    awaited[op->id()] =
        op->operand_count() + std::ssize(op->control_predecessors());
    offer(op);
  }
  const auto release = [&](const Instruction* waiting) {
    --awaited[waiting->id()];
    offer(waiting);
  };
  std::vector<Instruction*> order;
  while (!ready.empty()) {
    Instruction* op = post_order[-ready.top().second];
    ready.pop();
    if (awaited[op->id()]-- < 0) continue;
    order.push_back(op);
    std::ranges::for_each(footprint.Run(op), offer);
    for (const Use& use : op->uses()) release(use.user);
    std::ranges::for_each(op->control_successors(), release);
  }
  return order;
}

}  // namespace

absl::Status ScheduleForMemory(Lowering& lowering) {
  const Dataflow dataflow(*lowering.module);
  for (const Computation* computation :
       SequentialComputations(*lowering.module)) {
    Footprint greedy(*computation, dataflow);
    Footprint plain = greedy;
    const std::vector<Instruction*> by_list =
        ListSchedule(*computation, greedy);
    const std::vector<Instruction*> post_order = computation->PostOrder();
    for (Instruction* op : post_order) plain.Run(op);
    lowering.schedule[computation] =
        plain.peak() < greedy.peak() ? post_order : by_list;
  }
  return absl::OkStatus();
}

}  // namespace hlofuzz
