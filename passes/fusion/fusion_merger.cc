// Copies a loop fusion into all of its consumers, so that its result is never
// stored:
//
//   p = fusion(x); a = fusion(p); b = fusion(p)  =>  a = fusion(x); b =
//   fusion(x)
//
// It does so if no more bytes move, and nothing expensive is computed twice.

#include <algorithm>
#include <utility>

#include "ir/graph/cloner.h"
#include "passes/fusion/fuse_together.h"
#include "passes/fusion/fusible.h"
#include "passes/leaves.h"
#include "passes/pass.h"
#include "passes/rewriter.h"
#include "passes/steps.h"

namespace hlofuzz {
namespace {

double BytesOf(const Instruction& value) {
  double bytes = 0;
  for (const Shape& array : value.shape().Leaves())
    bytes += static_cast<double>(ByteSize(array));
  return bytes;
}

bool PaysToMerge(const Instruction& producer, InstructionSpan consumers) {
  const bool repeats =
      consumers.size() > 1 || Holds(*consumers[0], RereadsElements);
  if (repeats && Holds(producer, [](const Instruction& op) {
        return HasTrait(op.opcode(), kExpensive);
      })) {
    return false;
  }
  double read = 0;
  for (const Instruction* operand : producer.operands())
    read += BytesOf(*operand);
  const auto count = static_cast<double>(consumers.size());
  return count * read <= read + (1 + count) * BytesOf(producer);
}

bool MergeIntoConsumers(Instruction* producer, Effects& effects) {
  if (!producer->Is(Opcode::kFusion) ||
      producer->Get(attr::kFusionKind) != FusionKind::kLoop ||
      !producer->shape().is_array() || !IsKernel(*producer, effects) ||
      producer->is_root()) {
    return false;
  }
  const InstructionList consumers = producer->users();
  const auto can_take_it = [&](Instruction* consumer) {
    return FitInOneKernel({producer, consumer}) && IsKernel(*consumer, effects);
  };
  if (consumers.empty() || !std::ranges::all_of(consumers, can_take_it) ||
      !PaysToMerge(*producer, consumers)) {
    return false;
  }
  Computation& computation = *producer->parent();
  for (Instruction* consumer : consumers) {
    Instruction* own = producer;
    if (consumer != consumers.back()) {
      InstructionSpec spec = producer->spec();
      spec.callees[0].computation = CloneComputation(*producer->callee());
      own = computation.Add(std::move(spec));
    }
    for (int64_t i = 0; i < consumer->operand_count(); ++i) {
      if (consumer->operand(i) == producer) consumer->SetOperand(i, own);
    }
    FuseTogether({own, consumer});
    ReportStep(*computation.parent(), "merge");
  }
  return true;
}

bool MergeFusions(Computation& computation, Effects& effects) {
  bool changed = false;
  // What a merge makes may be worth merging in its turn.
  for (bool again = true; again; changed |= again) {
    again = false;
    for (Instruction* producer : computation.PostOrder())
      again |= !producer->is_removed() && MergeIntoConsumers(producer, effects);
  }
  return changed;
}

const PassRegistration kFusionMerger({
    .name = "fusion-merger",
    .description = "Copies loop fusions into their consumers, where that moves "
                   "fewer bytes",
    .run = [](Module& module) { return FuseInEach(module, MergeFusions); },
});

}  // namespace
}  // namespace hlofuzz
