#ifndef HLOFUZZ_GPU_EXEC_PTX_CLUSTER_H_
#define HLOFUZZ_GPU_EXEC_PTX_CLUSTER_H_

#include <cstdint>
#include <deque>
#include <vector>

#include "gpu_exec/ptx/block.h"

namespace hlofuzz::ptx {

// Blocks that run at the same time, and so can wait for each other at
// `barrier.cluster`. Most kernels have clusters of one block. One object runs
// many clusters, one after another.
class Cluster {
 public:
  explicit Cluster(Grid& grid);

  void Start(int64_t number);
  bool has_ended() const;
  // Gives each block a turn, and returns whether any made progress.
  bool Run();
  // Fails the launch, and names an instruction at which a warp is waiting.
  void ReportDeadlock();

 private:
  // Opens the barrier if all warps that have not exited have arrived, and
  // returns whether it did.
  bool OpenBarrier();

  Grid& grid_;
  std::deque<Block> blocks_;
  std::vector<int64_t> turns_ = {0};
  Stamp first_stamp_ = 0;
};

// Returns the number of clusters along each axis of the grid.
Extent ClustersOf(const Grid& grid);

}  // namespace hlofuzz::ptx

#endif  // HLOFUZZ_GPU_EXEC_PTX_CLUSTER_H_
