#include "ir/graph/collectives.h"

#include <algorithm>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "base/status.h"
#include "ir/directives/directives.h"
#include "ir/directives/replica_groups.h"
#include "ir/graph/manual_regions.h"
#include "ir/graph/module_directives.h"
#include "ir/graph/search.h"
#include "ir/ops/op_table.h"

namespace hlofuzz {
namespace {

enum class GroupMode : uint8_t {
  kReplicas,
  kPartitions,
  kReplicasWithPartitions,
  kDevices
};

GroupMode GroupModeOf(const Instruction& op) {
  if (op.Get(attr::kChannelId) <= 0) return GroupMode::kReplicas;
  if (!InfoOf(op.opcode()).optional.contains(AttributeId::kUseGlobalDeviceIds))
    return GroupMode::kPartitions;
  return op.Get(attr::kUseGlobalDeviceIds) ? GroupMode::kDevices
                                           : GroupMode::kReplicasWithPartitions;
}

std::string IdListsOf(const Instruction& op) {
  if (op.Is(Opcode::kSend) || op.Is(Opcode::kRecv))
    return op.directives().frontend.Get(kTransferPairs).value_or("");
  return std::string(op.attributes().OpaqueText(
      HasPairs(op) ? kSourceTargetPairs : kReplicaGroups));
}

absl::Status CheckIds(const Instruction& op, const DeviceGroups& lists,
                      int64_t count) {
  // A pair's two ends are counted apart.
  absl::flat_hash_set<std::pair<size_t, int64_t>> seen;
  for (const std::vector<int64_t>& ids : lists) {
    HLO_REQUIRE(HasPairs(op) ? ids.size() == 2 : !ids.empty(),
                DimsToString(ids), " is no ", HasPairs(op) ? "pair" : "group");
    for (size_t i = 0; i < ids.size(); ++i) {
      HLO_REQUIRE(ids[i] < count, "it lists the id ", ids[i],
                  ", and the module has only ", count);
      HLO_REQUIRE(seen.emplace(HasPairs(op) ? i : 0, ids[i]).second,
                  "it lists the id ", ids[i], " twice");
    }
  }
  HLO_REQUIRE(HasPairs(op) || op.Is(Opcode::kCollectiveBroadcast) ||
                  seen.size() == count,
              "its groups have only ", seen.size(), " of the ", count, " ids");
  return absl::OkStatus();
}

}  // namespace

bool IsCollective(const Instruction& op) {
  return HasTrait(op.opcode(), kCommunicates);
}

bool CommunicatesItself(const Instruction& op) {
  return IsCollective(op) || IsManualBoundary(op);
}

bool Communicates(const Instruction& op) {
  if (op.callees().empty()) return CommunicatesItself(op);
  std::vector<const Instruction*> pending = {&op};
  absl::flat_hash_set<const Computation*> seen;
  for (size_t i = 0; i < pending.size(); ++i) {
    if (CommunicatesItself(*pending[i])) return true;
    for (const auto [role, callee] : pending[i]->callees()) {
      if (seen.insert(callee).second)
        std::ranges::copy(callee->instructions(), std::back_inserter(pending));
    }
  }
  return false;
}

bool Communicates(const Module& module) {
  return HasInstruction(module, CommunicatesItself);
}

bool HasPairs(const Instruction& collective) {
  using enum Opcode;
  return collective.Is(kCollectivePermute) ||
         collective.Is(kCollectivePermuteStart) || collective.Is(kSend) ||
         collective.Is(kRecv);
}

absl::StatusOr<DeviceGroups> DeviceGroupsOf(const Instruction& collective,
                                            DeviceGrid grid) {
  using enum GroupMode;
  HLO_ASSIGN_OR_RETURN(DeviceGroups lists,
                       ParseReplicaGroups(IdListsOf(collective)));
  const GroupMode mode = GroupModeOf(collective);
  const int64_t count = mode == kDevices      ? grid.size()
                        : mode == kPartitions ? grid.partitions
                                              : grid.replicas;
  if (lists.empty() && !HasPairs(collective)) {
    const Dims all = Sequence(count);
    lists.emplace_back(all.begin(), all.end());
  }
  HLO_RETURN_IF_ERROR(CheckIds(collective, lists, count));
  if (mode == kDevices) return lists;

  DeviceGroups groups;
  for (const std::vector<int64_t>& ids : lists) {
    const size_t first = groups.size();
    const int64_t others =
        mode == kPartitions ? grid.replicas : grid.partitions;
    groups.resize(first + (mode == kReplicasWithPartitions ? 1 : others));
    for (const int64_t id : ids) {
      for (int64_t other = 0; other < others; ++other) {
        groups[first + (mode == kReplicasWithPartitions ? 0 : other)].push_back(
            mode == kPartitions ? other * grid.partitions + id
                                : id * grid.partitions + other);
      }
    }
  }
  return groups;
}

DeviceGrid LeastGridFor(const Instruction& collective) {
  int64_t count = 1;
  for (const std::vector<int64_t>& ids :
       ParseReplicaGroups(IdListsOf(collective)).value_or(DeviceGroups())) {
    for (const int64_t id : ids) count = std::max(count, id + 1);
  }
  const GroupMode mode = GroupModeOf(collective);
  return mode == GroupMode::kPartitions || mode == GroupMode::kDevices
             ? DeviceGrid{.partitions = count}
             : DeviceGrid{.replicas = count};
}

std::string DescribeChannel(const Instruction& collective) {
  const std::string ids = IdListsOf(collective);
  return absl::StrCat(
      collective.opcode_name(),
      collective.attributes().Has(attr::kChannelId)
          ? absl::StrCat(" on channel ", collective.Get(attr::kChannelId))
          : "",
      ids.empty() ? "" : " among ", ids);
}

std::vector<Instruction*> ExecutionOrder(const Computation& computation) {
  std::vector<Instruction*> order = computation.PostOrder();
  if (std::ranges::count(order, Opcode::kRecvDone, &Instruction::opcode) == 0 ||
      HeaderText(*computation.parent(), "is_scheduled") == "true")
    return order;
  // The most recv-dones on any path to each instruction.
  std::vector<int64_t> waits(computation.id_limit());
  for (const Instruction* op : order) {
    int64_t& own = waits[op->id()];
    for (const InstructionSpan earlier :
         {op->operands(), op->control_predecessors()}) {
      for (const Instruction* other : earlier)
        own = std::max(own, waits[other->id()]);
    }
    own += op->Is(Opcode::kRecvDone) ? 1 : 0;
  }
  std::ranges::stable_sort(
      order, {}, [&](const Instruction* op) { return waits[op->id()]; });
  return order;
}

}  // namespace hlofuzz
