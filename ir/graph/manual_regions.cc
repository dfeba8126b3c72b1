#include "ir/graph/manual_regions.h"

#include <algorithm>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "base/status.h"
#include "ir/directives/directives.h"
#include "ir/graph/module_directives.h"
#include "ir/ops/op_table.h"
#include "ir/scanner.h"

namespace hlofuzz {
namespace {

constexpr absl::string_view kFullToShard = "SPMDFullToShardShape";
constexpr absl::string_view kShardToFull = "SPMDShardToFullShape";

bool HasTarget(const Instruction& op, absl::string_view target) {
  return op.Is(Opcode::kCustomCall) &&
         op.Get(attr::kCustomCallTarget) == target;
}

// Of array number `index` of a value. Null if it has none.
const Sharding* ShardingOfArray(const Instruction& value, int64_t index = 0) {
  const std::optional<Sharding>& sharding = value.directives().sharding;
  if (sharding.has_value()) return sharding->leaf(index);
  return value.Is(Opcode::kGetTupleElement)
             ? ShardingOfArray(*value.operand(0), value.Get(attr::kIndex))
             : nullptr;
}

absl::StatusOr<Tiling> TilingAlong(const Axes& manual, MeshSharding whole,
                                   int64_t rank, int64_t partitions) {
  whole.manual = whole.mesh.AxesBesides(manual);
  const Axes automatic = AxesWithout(whole.mesh.axes, manual);
  for (MeshSharding::Dim& dim : whole.dims)
    dim.axes = AxesWithout(dim.axes, automatic);
  whole.unreduced = AxesWithout(whole.unreduced, automatic);
  whole.replicated.clear();
  HLO_REQUIRE(whole.mesh.Has(whole.UsedAxes()), "its axes overlap");
  return Tiling::Of(Sharding::Named(std::move(whole)), rank, partitions);
}

// With no axes to go by, the shapes say how many tiles are manual. Those are
// the major ones.
absl::StatusOr<Tiling> TilingByShapes(const Sharding& outside,
                                      const Sharding* inside,
                                      const Shape& whole, const Shape& shard,
                                      int64_t partitions) {
  HLO_ASSIGN_OR_RETURN(Tiling tiling,
                       Tiling::Of(outside, whole.rank(), partitions));
  for (int64_t dim = 0; dim < whole.rank(); ++dim) {
    const int64_t manual =
        shard.dim(dim) == 0 ? 1 : whole.dim(dim) / shard.dim(dim);
    HLO_REQUIRE(manual > 0 && tiling.counts[dim] % manual == 0,
                "its sharding does not cut ", whole.ToString(), " into ",
                shard.ToString());
    for (Tiling::Part& part : tiling.parts)
      part.tile[dim] /= tiling.counts[dim] / manual;
    tiling.counts[dim] = manual;
  }
  if (inside != nullptr &&
      std::ranges::count(inside->subgroups, Sharding::Kind::kUnreduced) > 0) {
    tiling.summands = 1;
    for (Tiling::Part& part : tiling.parts) part.summand = 0;
  }
  return tiling;
}

absl::StatusOr<Tiling> TilingBetween(const Instruction& boundary, int64_t index,
                                     const Shape& whole, const Shape& shard,
                                     int64_t partitions) {
  if (const std::optional<SdyBoundary> sdy = SdyBoundary::Of(boundary))
    return TilingAlong(sdy->manual_axes, sdy->shardings[index], whole.rank(),
                       partitions);
  const Sharding* outside = ShardingOfArray(*boundary.operand(index));
  const Sharding* inside = ShardingOfArray(boundary, index);
  if (LeavesManualRegion(boundary)) std::swap(outside, inside);
  if (outside == nullptr)
    return Unimplemented("hlofuzz finds no sharding of the whole array");
  if (inside == nullptr || !inside->named.has_value() ||
      !outside->named.has_value() ||
      inside->named->mesh != outside->named->mesh)
    return TilingByShapes(*outside, inside, whole, shard, partitions);
  return TilingAlong(AxesWithout(inside->named->manual, outside->named->manual),
                     *outside->named, whole.rank(), partitions);
}

// The one instruction whose arrays are `values`, in order. Null if there is
// none.
Instruction* SourceOf(InstructionSpan values) {
  if (!values[0]->Is(Opcode::kGetTupleElement))
    return values.size() == 1 && values[0]->uses().size() == 1 ? values[0]
                                                               : nullptr;
  Instruction* tuple = values[0]->operand(0);
  for (int64_t i = 0; i < values.size(); ++i) {
    if (!values[i]->Is(Opcode::kGetTupleElement) ||
        values[i]->operand(0) != tuple || values[i]->Get(attr::kIndex) != i ||
        values[i]->uses().size() != 1)
      return nullptr;
  }
  return tuple->uses().size() == values.size() &&
                 tuple->shape().tuple_size() == values.size()
             ? tuple
             : nullptr;
}

absl::Status CheckRegionsIn(const Computation& computation) {
  absl::flat_hash_set<const Instruction*> boundaries;
  for (Instruction* op : computation.instructions()) {
    if (!CallsManualBody(*op)) continue;
    const std::optional<ManualRegion> region = ManualRegion::Of(op);
    HLO_REQUIRE(region.has_value(), Describe(*op),
                " does not stand between the boundaries of a manual region");
    boundaries.insert({region->enter, region->leave});
  }
  for (const Instruction* op : computation.instructions()) {
    HLO_REQUIRE(boundaries.contains(op) || !(HasTarget(*op, sdy::kEnter) ||
                                             HasTarget(*op, sdy::kLeave)),
                Describe(*op), " belongs to no manual region");
  }
  return absl::OkStatus();
}

std::pair<Shape, Shape> WholeAndShard(const Instruction& boundary,
                                      int64_t index) {
  const Shape& operand = boundary.operand(index)->shape();
  const Shape result = boundary.shape().Leaves()[index];
  if (LeavesManualRegion(boundary)) return {result, operand};
  return {operand, result};
}

}  // namespace

bool EntersManualRegion(const Instruction& op) {
  return HasTarget(op, sdy::kEnter) || HasTarget(op, kFullToShard);
}

bool LeavesManualRegion(const Instruction& op) {
  return HasTarget(op, sdy::kLeave) || HasTarget(op, kShardToFull);
}

SdyMeshes SdyMeshesOf(const Module& module) {
  return SdyMeshes::Parse(
      FrontendAttributesOf(module).Get(kSdyMeshesKey).value_or(""));
}

std::optional<SdyBoundary> SdyBoundary::Of(const Instruction& boundary) {
  const FrontendAttributes& frontend = boundary.directives().frontend;
  const auto texts = ParseSdyShardings(frontend
                                           .Get(EntersManualRegion(boundary)
                                                    ? sdy::kInShardings
                                                    : sdy::kOutShardings)
                                           .value_or(""));
  if (!texts.has_value() || texts->size() != boundary.operands().size())
    return std::nullopt;
  const SdyMeshes meshes = SdyMeshesOf(*boundary.parent()->parent());
  SdyBoundary result;
  for (const SdySharding& text : *texts) {
    std::optional<MeshSharding> sharding = meshes.Read(text);
    if (!sharding.has_value()) return std::nullopt;
    result.shardings.push_back(*std::move(sharding));
  }
  const std::string axes = frontend.Get(sdy::kManualAxes).value_or("");
  Scanner scanner(axes, sdy::kManualAxes);
  scanner.Accept("#sdy<manual_axes");
  result.manual_axes = ReadAxes(scanner, result.shardings[0].mesh);
  const auto has_axes = [&](const MeshSharding& sharding) {
    return sharding.mesh.Has(result.manual_axes);
  };
  if (!scanner.ok() || !std::ranges::all_of(result.shardings, has_axes))
    return std::nullopt;
  return result;
}

absl::StatusOr<Tiling> DeclaredTilingOf(const Instruction& boundary,
                                        int64_t index, int64_t partitions) {
  HLO_REQUIRE(boundary.shape().Leaves().size() == boundary.operands().size(),
              "it must give one array for each operand");
  const auto [whole, shard] = WholeAndShard(boundary, index);
  HLO_REQUIRE(whole.type() == shard.type() && whole.rank() == shard.rank(),
              shard.ToString(), " is no shard of ", whole.ToString());
  return TilingBetween(boundary, index, whole, shard, partitions);
}

absl::StatusOr<Tiling> ManualTilingOf(const Instruction& boundary,
                                      int64_t index, int64_t partitions) {
  HLO_ASSIGN_OR_RETURN(Tiling tiling,
                       DeclaredTilingOf(boundary, index, partitions));
  const auto [whole, shard] = WholeAndShard(boundary, index);
  for (int64_t dim = 0; dim < whole.rank(); ++dim) {
    HLO_REQUIRE(whole.dim(dim) % tiling.counts[dim] == 0 &&
                    whole.dim(dim) / tiling.counts[dim] == shard.dim(dim),
                "its sharding does not cut ", whole.ToString(), " into ",
                shard.ToString());
  }
  return tiling;
}

bool CallsManualBody(const Instruction& op) {
  return op.Is(Opcode::kCall) && op.callee()->name().starts_with(sdy::kBody);
}

bool IsBetweenBoundaries(const Instruction& op) {
  const Instruction& source =
      op.Is(Opcode::kGetTupleElement) ? *op.operand(0) : op;
  return HasTarget(source, sdy::kEnter) || CallsManualBody(source);
}

std::optional<ManualRegion> ManualRegion::Of(Instruction* call) {
  if (!CallsManualBody(*call)) return std::nullopt;
  ManualRegion region = {.call = call};
  if (call->operand_count() > 0) {
    region.enter = SourceOf(call->operands());
    if (region.enter == nullptr || !HasTarget(*region.enter, sdy::kEnter))
      return std::nullopt;
  }
  if (call->shape().Leaves().empty()) return region;
  const Instruction* last = call;
  if (call->shape().is_tuple() && !call->uses().empty())
    last = call->uses()[0].user;
  if (last->uses().empty()) return std::nullopt;
  region.leave = last->uses()[0].user;
  if (!HasTarget(*region.leave, sdy::kLeave) ||
      SourceOf(region.leave->operands()) != call)
    return std::nullopt;
  return region;
}

absl::Status CheckManualRegions(const Module& module) {
  bool has_gspmd_regions = false;
  for (const Computation* computation : module.computations()) {
    HLO_RETURN_IF_ERROR(CheckRegionsIn(*computation));
    for (const Instruction* op : computation->instructions())
      has_gspmd_regions |= HasTarget(*op, kShardToFull);
  }
  if (has_gspmd_regions) return absl::OkStatus();
  std::vector<const Computation*> outside = {module.entry()};
  absl::flat_hash_set<const Computation*> seen;
  for (size_t i = 0; i < outside.size(); ++i) {
    for (const Instruction* op : outside[i]->instructions()) {
      HLO_REQUIRE(!HasTrait(op->opcode(), kCommunicates), Describe(*op),
                  " is a collective outside a manual region");
      for (const auto [role, callee] : op->callees()) {
        if (!CallsManualBody(*op) && seen.insert(callee).second)
          outside.push_back(callee);
      }
    }
  }
  return absl::OkStatus();
}

}  // namespace hlofuzz
