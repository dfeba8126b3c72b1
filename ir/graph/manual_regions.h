#ifndef HLOFUZZ_IR_GRAPH_MANUAL_REGIONS_H_
#define HLOFUZZ_IR_GRAPH_MANUAL_REGIONS_H_

#include <cstdint>
#include <optional>
#include <vector>

#include "absl/status/statusor.h"
#include "ir/directives/mesh_text.h"
#include "ir/directives/tiling.h"
#include "ir/graph/module.h"

// A *manual region* is what JAX makes of a shard_map: code that sees one
// device's shard of each array. Custom-calls mark its *boundaries*. For Shardy:
//
//   shard  = f32[2] custom-call(whole)     to xla.sdy.GlobalToLocalShape
//   result = f32[2] call(shard)            of xla.sdy.manual_computation_body
//   joined = f32[8] custom-call(result)    to xla.sdy.LocalToGlobalShape
//
// GSPMD's boundaries are SPMDFullToShardShape and SPMDShardToFullShape. They
// take one array each, and need no call between them.

namespace hlofuzz {

namespace sdy {
inline constexpr char kEnter[] = "xla.sdy.GlobalToLocalShape";
inline constexpr char kLeave[] = "xla.sdy.LocalToGlobalShape";
// The prefix of the name of a region's computation.
inline constexpr char kBody[] = "xla.sdy.manual_computation_body";
// The frontend attributes of the boundaries.
inline constexpr char kInShardings[] = "xla.sdy.in_shardings";
inline constexpr char kOutShardings[] = "xla.sdy.out_shardings";
inline constexpr char kManualAxes[] = "xla.sdy.manual_axes";
}  // namespace sdy

bool EntersManualRegion(const Instruction& op);
bool LeavesManualRegion(const Instruction& op);
inline bool IsManualBoundary(const Instruction& op) {
  return op.Is(Opcode::kCustomCall) &&
         (EntersManualRegion(op) || LeavesManualRegion(op));
}

SdyMeshes SdyMeshesOf(const Module& module);

// The contents of Shardy's frontend attributes on a boundary.
struct SdyBoundary {
  // Returns nullopt if `boundary` lacks those attributes, or they cannot be
  // parsed.
  static std::optional<SdyBoundary> Of(const Instruction& boundary);

  // For each operand, the sharding of the whole (global) array.
  std::vector<MeshSharding> shardings;
  Axes manual_axes;
};

// Returns how `boundary` splits its operand `index` into shards, or joins the
// shards. Only the region's own manual axes make tiles. Devices that differ
// along any other axis count as having different arrays.
absl::StatusOr<Tiling> ManualTilingOf(const Instruction& boundary,
                                      int64_t index, int64_t partitions);
// The same, without checking that the tiling suits the sizes of the arrays.
absl::StatusOr<Tiling> DeclaredTilingOf(const Instruction& boundary,
                                        int64_t index, int64_t partitions);

// The instructions that make up a manual region in Shardy's form.
struct ManualRegion {
  // Returns nullopt unless `call` is the `call` of a region that has the form
  // shown at the top of this file.
  static std::optional<ManualRegion> Of(Instruction* call);

  // `enter` is null if the region has no operands, and `leave` if it has no
  // results.
  Instruction* enter = nullptr;
  Instruction* leave = nullptr;
  Instruction* call = nullptr;
};

bool CallsManualBody(const Instruction& op);

// Whether `op` lies between the two boundaries of a Shardy region: it is the
// entering custom-call, the `call`, or a get-tuple-element of either. Only the
// next instruction of that pattern may use its value.
bool IsBetweenBoundaries(const Instruction& op);

// Checks what XLA's partitioner requires of its input: each Shardy region has
// the form shown above, and each collective is inside a region. The second
// check is skipped if the module has GSPMD regions.
absl::Status CheckManualRegions(const Module& module);

}  // namespace hlofuzz

#endif  // HLOFUZZ_IR_GRAPH_MANUAL_REGIONS_H_
