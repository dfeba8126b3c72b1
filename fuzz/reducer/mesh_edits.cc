// Edits to meshes, and to the shardings over them.

#include <algorithm>
#include <utility>
#include <vector>

#include "fuzz/editing/mesh_shardings.h"
#include "fuzz/editing/shardings.h"
#include "fuzz/reducer/reductions.h"
#include "fuzz/reducer/refit.h"
#include "ir/directives/directives.h"
#include "ir/directives/replica_groups.h"
#include "ir/graph/collectives.h"
#include "ir/graph/manual_regions.h"
#include "ir/graph/module_directives.h"
#include "ir/shape/offsets.h"

namespace hlofuzz {
namespace {

struct ShardingSite {
  const Instruction* op;
  MeshSharding sharding;
};

// In the order of EditMeshShardings.
std::vector<ShardingSite> ShardingSitesOf(Draft& draft) {
  std::vector<ShardingSite> sites;
  EditMeshShardings(draft.module(),
                    [&](const Instruction& op, MeshSharding& sharding) {
                      sites.push_back({&op, sharding});
                    });
  return sites;
}

// A mesh without axes stands for any.
std::vector<Mesh> MeshesIn(Draft& draft) {
  std::vector<Mesh> meshes;
  for (const auto& [op, sharding] : ShardingSitesOf(draft)) {
    if (!sharding.mesh.axes.empty() &&
        std::ranges::count(meshes, sharding.mesh) == 0)
      meshes.push_back(sharding.mesh);
  }
  return meshes;
}

// Keeps what `mesh` has of each axis of the sharding.
void MoveToMesh(MeshSharding& sharding, const Mesh& mesh) {
  const auto move = [&](Axes& axes) {
    for (Axis& axis : axes) {
      const Axis* now = mesh.Find(axis.name);
      if (now != nullptr && axis == *sharding.mesh.Find(axis.name)) axis = *now;
    }
    std::erase_if(axes, [&](const Axis& axis) { return !mesh.Has({axis}); });
  };
  for (MeshSharding::Dim& dim : sharding.dims) {
    move(dim.axes);
    if (dim.axes.empty() && !dim.is_open) dim.priority.reset();
  }
  for (Axes* axes :
       {&sharding.replicated, &sharding.unreduced, &sharding.manual})
    move(*axes);
  sharding.mesh = mesh;
}

// `new_ids` has -1 for a device that is gone.
void RenumberDevices(Instruction& collective, DimSpan new_ids) {
  const absl::string_view name =
      HasPairs(collective) ? kSourceTargetPairs : kReplicaGroups;
  DeviceGroups groups =
      ParseReplicaGroups(collective.attributes().OpaqueText(name))
          .value_or(DeviceGroups());
  if (groups.empty()) return;
  for (std::vector<int64_t>& ids : groups) {
    for (int64_t& id : ids) id = id < new_ids.size() ? new_ids[id] : -1;
    std::erase(ids, -1);
  }
  std::erase_if(groups, [&](const std::vector<int64_t>& ids) {
    return ids.size() < (HasPairs(collective) ? 2 : 1);
  });
  collective.mutable_attributes().SetOpaque(name,
                                            ReplicaGroupsToString(groups));
}

void ReplaceMesh(Draft& draft, const Mesh& old_mesh, const Mesh& mesh,
                 DimSpan new_ids) {
  Module& module = draft.module();
  EditMeshShardings(module, [&](const Instruction&, MeshSharding& sharding) {
    if (sharding.mesh != old_mesh) return;
    const bool was_manual = !sharding.manual.empty();
    MoveToMesh(sharding, mesh);
    // A region without manual axes is none, and may hold no collectives.
    if (was_manual && sharding.manual.empty()) draft.Abandon();
  });
  for (Instruction* op : draft.instructions()) {
    if (IsCollective(*op)) RenumberDevices(*op, new_ids);
    // JAX also leaves shardings that Shardy does not read, as on the root.
    const Directives& directives = op->directives();
    if (directives.sharding.has_value() &&
        !directives.sharding->names_a_mesh() &&
        !directives.frontend.Get(kSdyShardingKey).has_value())
      RemoveSharding(*op);
  }
  SetHeaderText(module, "num_partitions", "");
}

// With fewer devices, a manual region has fewer shards. They keep their sizes,
// and the whole arrays around the region shrink.
void FitWholeArrays(Draft& draft, int64_t devices) {
  const DimClasses classes(draft.module());
  Dims sizes = classes.sizes();
  for (const Instruction* op : draft.instructions()) {
    if (!IsManualBoundary(*op)) continue;
    const std::vector<Shape> results = op->shape().Leaves();
    const bool enters = EntersManualRegion(*op);
    const int64_t* of_result = classes.Of(*op).begin();
    for (int64_t i = 0; i < op->operand_count(); ++i) {
      const absl::StatusOr<Tiling> tiling = DeclaredTilingOf(*op, i, devices);
      if (!tiling.ok()) return draft.Abandon();
      const Instruction& operand = *op->operand(i);
      const Shape& shard = enters ? results[i] : operand.shape();
      const int64_t* whole = enters ? classes.Of(operand).begin() : of_result;
      for (int64_t d = 0; d < shard.rank(); ++d)
        sizes[whole[d]] = shard.dim(d) * tiling->counts[d];
      of_result += shard.rank();
    }
  }
  if (sizes != classes.sizes()) Refit(draft, classes, sizes, Keep::kStart);
}

// Keeps the devices whose index along one axis is below `size`, in their order.
void ResizeAxis(Draft& draft, const Mesh& old_mesh, size_t axis, int64_t size) {
  Dims sizes;
  for (const Axis& each : old_mesh.axes) sizes.push_back(each.size);
  const Dims strides = RowMajorStrides(sizes);
  sizes[axis] = size;
  std::vector<int64_t> kept;
  for (const int64_t position : StridedOffsets(sizes, strides))
    kept.push_back(old_mesh.devices[position]);
  std::vector<int64_t> ascending = kept;
  std::ranges::sort(ascending);
  Dims new_ids(ascending.back() + 1, -1);
  for (int64_t i = 0; i < ascending.size(); ++i) new_ids[ascending[i]] = i;
  for (int64_t& device : kept) device = new_ids[device];

  Mesh mesh = {old_mesh.axes, DeviceOrder::Of(std::move(kept))};
  mesh.axes[axis].size = size;
  if (size == 1)
    mesh.axes.erase(mesh.axes.begin() + static_cast<int64_t>(axis));
  ReplaceMesh(draft, old_mesh, mesh, new_ids);
  FitWholeArrays(draft, mesh.size());
}

// All meshes of a module have as many devices, so only a single one can shrink.
void ResizeAnAxis(
    Draft& draft, Chunk& chunk,
    absl::FunctionRef<Dims(const Mesh&, int64_t size)> sizes_to_try) {
  const std::vector<Mesh> meshes = MeshesIn(draft);
  std::vector<std::pair<size_t, int64_t>> resizings;
  for (size_t axis = 0; meshes.size() == 1 && axis < meshes[0].axes.size();
       ++axis) {
    for (const int64_t size :
         sizes_to_try(meshes[0], meshes[0].axes[axis].size))
      resizings.emplace_back(axis, size);
  }
  for (const auto [axis, size] : chunk.Of(resizings))
    ResizeAxis(draft, meshes[0], axis, size);
}

bool IsLeftToPropagation(const MeshSharding& sharding) {
  return !sharding.replicated.empty() ||
         std::ranges::any_of(sharding.dims, [](const MeshSharding::Dim& dim) {
           return dim.is_open || dim.priority.has_value();
         });
}

}  // namespace

namespace edits {

void UseOneMesh(Draft& draft, Chunk& chunk) {
  std::vector<Mesh> meshes = MeshesIn(draft);
  if (meshes.size() == 1) meshes.clear();
  for (const Mesh& mesh : chunk.Of(meshes)) {
    EditMeshShardings(draft.module(),
                      [&](const Instruction&, MeshSharding& sharding) {
                        MoveToMesh(sharding, mesh);
                      });
  }
}

void OrderDevices(Draft& draft, Chunk& chunk) {
  const std::vector<Mesh> meshes = MeshesIn(draft);
  const auto is_site = [](const Mesh& mesh) {
    return !mesh.devices.is_natural();
  };
  for (const Mesh& mesh : chunk.Of(meshes, is_site)) {
    Dims devices;
    for (int64_t i = 0; i < mesh.size(); ++i)
      devices.push_back(mesh.devices[i]);
    if (!IsPermutation(devices, mesh.size())) return draft.Abandon();
    // With several meshes, the collectives may be of another one.
    ReplaceMesh(draft, mesh, {mesh.axes},
                meshes.size() == 1 ? InversePermutation(devices)
                                   : Sequence(mesh.size()));
  }
}

void DropMeshAxes(Draft& draft, Chunk& chunk) {
  ResizeAnAxis(draft, chunk, [](const Mesh& mesh, int64_t size) {
    return size < mesh.size() ? Dims{1} : Dims();
  });
}

void ShrinkMeshAxes(Draft& draft, Chunk& chunk) {
  ResizeAnAxis(draft, chunk, [](const Mesh&, int64_t size) {
    Dims sizes;
    for (const int64_t smaller : {int64_t{2}, size / 2, size - 1}) {
      if (smaller > 1 && smaller < size && !Contains(sizes, smaller))
        sizes.push_back(smaller);
    }
    return sizes;
  });
}

// A site is one axis of one sharding.
void UnsplitDimensions(Draft& draft, Chunk& chunk) {
  std::vector<std::pair<size_t, Axis>> splits;
  for (size_t number = 0; const auto& [op, sharding] : ShardingSitesOf(draft)) {
    for (const Axis& axis :
         DescribesARegion(*op) ? Axes() : sharding.SplitAxes())
      splits.emplace_back(number, axis);
    ++number;
  }
  splits = chunk.Of(std::move(splits));
  size_t number = 0;
  EditMeshShardings(
      draft.module(), [&](const Instruction&, MeshSharding& sharding) {
        for (MeshSharding::Dim& dim : sharding.dims) {
          std::erase_if(dim.axes, [&](const Axis& axis) {
            return std::ranges::count(splits, std::pair(number, axis)) > 0;
          });
          if (dim.axes.empty() && !dim.is_open) dim.priority.reset();
        }
        ++number;
      });
}

void CloseShardings(Draft& draft, Chunk& chunk) {
  std::vector<const Instruction*> ops;
  for (const auto& [op, sharding] : ShardingSitesOf(draft)) {
    if (IsLeftToPropagation(sharding) && !DescribesARegion(*op))
      ops.push_back(op);
  }
  ops = chunk.Of(std::move(ops));
  EditMeshShardings(draft.module(),
                    [&](const Instruction& op, MeshSharding& sharding) {
                      if (std::ranges::count(ops, &op) == 0) return;
                      sharding.replicated.clear();
                      for (MeshSharding::Dim& dim : sharding.dims)
                        dim = {dim.axes};
                    });
}

}  // namespace edits
}  // namespace hlofuzz
