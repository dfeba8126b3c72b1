#include "gpu_exec/ptx/cluster.h"

#include <algorithm>

namespace hlofuzz::ptx {

Extent ClustersOf(const Grid& grid) {
  Extent clusters = grid.config.blocks;
  for (size_t axis = 0; axis < clusters.size(); ++axis)
    clusters[axis] /= grid.cluster[axis];
  return clusters;
}

Cluster::Cluster(Grid& grid) : grid_(grid) {
  while (std::ssize(blocks_) < CountOf(grid.cluster))
    blocks_.emplace_back(grid);
}

void Cluster::Start(int64_t number) {
  first_stamp_ = grid_.memory.NewStamps();
  if (blocks_.size() > 1) turns_ = grid_.Order(std::ssize(blocks_));
  const Extent cluster = IndexIn(ClustersOf(grid_), number);
  for (int64_t rank = 0; rank < std::ssize(blocks_); ++rank) {
    Extent index = IndexIn(grid_.cluster, rank);
    for (size_t axis = 0; axis < index.size(); ++axis)
      index[axis] += cluster[axis] * grid_.cluster[axis];
    blocks_[rank].Start(index);
  }
}

bool Cluster::has_ended() const {
  return std::ranges::all_of(blocks_, &Block::has_ended);
}

bool Cluster::Run() {
  bool moved = false;
  for (const int64_t turn : turns_) moved |= blocks_[turn].Run();
  return OpenBarrier() || moved;
}

void Cluster::ReportDeadlock() {
  std::ranges::find_if_not(blocks_, &Block::has_ended)->ReportDeadlock();
}

bool Cluster::OpenBarrier() {
  if (has_ended() ||
      !std::ranges::all_of(blocks_, &Block::HasArrivedAtClusterBarrier))
    return false;
  const StampRange before = {first_stamp_, grid_.memory.NewStamps()};
  for (Block& block : blocks_) block.PassClusterBarrier(before);
  return true;
}

}  // namespace hlofuzz::ptx
