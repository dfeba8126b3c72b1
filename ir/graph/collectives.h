#ifndef HLOFUZZ_IR_GRAPH_COLLECTIVES_H_
#define HLOFUZZ_IR_GRAPH_COLLECTIVES_H_

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "ir/directives/mesh.h"
#include "ir/graph/module.h"

// Queries about collective ops: which instructions communicate, and among which
// devices.

namespace hlofuzz {

// The devices that run a module. A device's number is
// `replica * partitions + partition`, which XLA calls its flattened id.
struct DeviceGrid {
  int64_t size() const { return replicas * partitions; }

  int64_t replicas = 1;
  int64_t partitions = 1;
};

// Whether `op` has the trait kCommunicates. That includes ops such as `send`
// and `all-reduce-done`.
bool IsCollective(const Instruction& op);

// Whether `op` is a collective or a boundary of a manual region
// (manual_regions.h).
bool CommunicatesItself(const Instruction& op);

// Whether `op` is such an op, or calls a computation that has one at any depth.
bool Communicates(const Instruction& op);
bool Communicates(const Module& module);

// Whether `collective` lists source-target pairs rather than replica groups.
bool HasPairs(const Instruction& collective);

// Returns the groups or pairs of `collective` as flattened device ids. XLA's
// *group mode* decides whether the ids that the instruction lists are those of
// replicas, of partitions or of devices:
//
//   no channel_id                 replicas, within each partition
//   use_global_device_ids=true    devices
//   use_global_device_ids=false   replicas, each with all of its partitions
//   an op that lacks that flag    partitions, within each replica
absl::StatusOr<DeviceGroups> DeviceGroupsOf(const Instruction& collective,
                                            DeviceGrid grid);

// Returns the smallest grid that has every id that `collective` lists.
DeviceGrid LeastGridFor(const Instruction& collective);

// Describes what matches `collective` with its peers on other devices, such as
// "all-reduce on channel 3 among {{0,1}}".
std::string DescribeChannel(const Instruction& collective);

// Returns the order in which a device runs the instructions. It is
// Computation::PostOrder, except that in an unscheduled module each recv-done
// comes as late as it can, so that waiting for it holds up no send.
std::vector<Instruction*> ExecutionOrder(const Computation& computation);

}  // namespace hlofuzz

#endif  // HLOFUZZ_IR_GRAPH_COLLECTIVES_H_
