#include "passes/collective_order.h"

#include <algorithm>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "ir/check/invariants.h"
#include "ir/graph/call_context.h"
#include "ir/graph/collectives.h"
#include "passes/analysis/effects.h"

namespace hlofuzz {

CollectiveOrder::CollectiveOrder(const Module& module) {
  if (!Communicates(module)) return;
  Effects effects;
  for (const Computation* computation : module.computations()) {
    std::vector<Entry> sequence;
    for (const Instruction* op : computation->PostOrder()) {
      if (effects.Communicates(*op))
        sequence.push_back({op, IsCollective(*op) ? DescribeChannel(*op) : ""});
    }
    if (sequence.empty()) continue;
    if (IsOfALoop(*computation))
      loops_.emplace(computation->name(), sequences_.size());
    sequences_.push_back(std::move(sequence));
  }
}

absl::Status CollectiveOrder::CheckRebuiltLoops(
    const CollectiveOrder& before) const {
  for (const auto& [name, index] : loops_) {
    // Copies of a computation share its name, and may have come to differ.
    if (before.loops_.count(name) != 1) continue;
    const std::vector<Entry>& old =
        before.sequences_[before.loops_.find(name)->second];
    const std::vector<Entry>& now = sequences_[index];
    const auto channel = &Entry::channel;
    HLO_CHECKER_REQUIRES(
        "collectives",
        std::ranges::equal(old, now, {}, channel, channel) ||
            !std::ranges::is_permutation(old, now, {}, channel, channel),
        "those of %", name, " now run in another order");
  }
  return absl::OkStatus();
}

absl::Status CollectiveOrder::CheckKeeps(const CollectiveOrder& before) const {
  absl::flat_hash_map<const Instruction*, const Entry*> old_entries;
  absl::flat_hash_set<std::string> old_channels;
  for (const std::vector<Entry>& sequence : before.sequences_) {
    for (const Entry& entry : sequence) {
      old_entries[entry.op] = &entry;
      old_channels.insert(entry.channel);
    }
  }
  for (const std::vector<Entry>& sequence : sequences_) {
    const Entry* previous = nullptr;
    for (const auto& [op, channel] : sequence) {
      const auto found = old_entries.find(op);
      const Entry* old = found == old_entries.end() ? nullptr : found->second;
      HLO_CHECKER_REQUIRES(
          "collectives",
          old != nullptr ? old->channel == channel
                         : channel.empty() || old_channels.contains(channel),
          Describe(*op), " is now a new ", channel);
      if (old == nullptr) continue;
      HLO_CHECKER_REQUIRES("collectives", previous == nullptr || previous < old,
                           Describe(*op), " now runs after %",
                           previous->op->name());
      previous = old;
    }
  }
  return CheckRebuiltLoops(before);
}

}  // namespace hlofuzz
