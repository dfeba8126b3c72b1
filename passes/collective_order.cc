#include "passes/collective_order.h"

#include <algorithm>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "ir/check/invariants.h"
#include "ir/graph/collectives.h"

namespace hlofuzz {

CollectiveOrder::CollectiveOrder(const Module& module) {
  if (!Communicates(module)) return;
  for (const Computation* computation : module.computations()) {
    std::vector<Entry> sequence;
    for (const Instruction* op : computation->PostOrder()) {
      if (Communicates(*op))
        sequence.push_back({op, IsCollective(*op) ? DescribeChannel(*op) : ""});
    }
    if (sequence.empty()) continue;
    if (!computation->caller_instructions(Opcode::kWhile).empty()) {
      std::vector<std::string> channels;
      channels.reserve(sequence.size());
      for (const Entry& entry : sequence) channels.push_back(entry.channel);
      channels_of_loops_.emplace(computation->name(), std::move(channels));
    }
    sequences_.push_back(std::move(sequence));
  }
}

absl::Status CollectiveOrder::CheckRebuiltLoops(
    const CollectiveOrder& before) const {
  for (const auto& [name, channels] : channels_of_loops_) {
    // Copies of a computation share its name, and may have come to differ.
    if (before.channels_of_loops_.count(name) != 1) continue;
    const std::vector<std::string>& old =
        before.channels_of_loops_.find(name)->second;
    HLO_CHECKER_REQUIRES(
        "collectives",
        old == channels || !std::ranges::is_permutation(old, channels),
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
