#ifndef HLOFUZZ_GPU_EXEC_PTX_BLOCK_H_
#define HLOFUZZ_GPU_EXEC_PTX_BLOCK_H_

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "gpu_exec/ptx/gpu.h"
#include "gpu_exec/ptx/kernel.h"
#include "gpu_exec/ptx/memory.h"
#include "gpu_exec/ptx/warp.h"

namespace hlofuzz::ptx {

// What the blocks of one launch share.
struct Grid {
  Grid(Gpu& gpu, const Kernel& launched, const LaunchConfig& launch_config);

  // These lend a warp its registers and local memory, and take them back. So
  // warps that never wait all reuse one frame.
  std::unique_ptr<Frame> LendFrame();
  void TakeBack(std::unique_ptr<Frame> frame);

  // Returns the numbers below `count`, in the order in which those blocks or
  // warps are to run.
  std::vector<int64_t> Order(int64_t count);

  const Kernel& kernel;
  const LaunchConfig& config;
  // The size of a cluster, in blocks.
  const Extent cluster;
  const Conditions::Order order;
  Memory& memory;
  std::minstd_rand& random;
  int64_t& steps_left;
  std::map<Hazard, std::string>& hazards;

  const Stamp first_stamp;
  Storage parameters;
  int64_t shared_bytes = 0;
  // The kernel's constants, and those that only a launch knows, such as the
  // grid's size.
  std::vector<std::pair<Register, uint64_t>> constants;
  std::vector<std::unique_ptr<Frame>> spare_frames;
  // The first error, which ends the launch.
  absl::Status status;
};

// An mbarrier object. Its state is kept here, and not in its bytes of shared
// memory.
struct MemoryBarrier {
  // Either of these may complete the current phase.
  void Arrive(int64_t count);
  void Expect(int64_t bytes);

  int64_t arrivals_per_phase = 0;
  int64_t pending_arrivals = 0;
  int64_t pending_bytes = 0;
  uint64_t phase = 0;
};

// A thread block. One object runs many blocks, one after another.
class Block {
 public:
  static constexpr int kBarriers = 16;

  explicit Block(Grid& grid);
  Block(const Block&) = delete;
  Block& operator=(const Block&) = delete;

  void Start(const Extent& index);
  bool has_ended() const;
  // Gives each warp a turn, and returns whether any made progress.
  bool Run();
  // Fails the launch, and names an instruction at which a warp is waiting.
  void ReportDeadlock();

  Grid& grid() const { return grid_; }
  const Extent& index() const { return index_; }
  Storage& shared() { return shared_; }

  // The current lanes of `warp` wait at a barrier: for `threads` threads, or
  // for the whole block if that is 0.
  void Arrive(Warp& warp, const Op& op, uint64_t barrier, uint64_t threads);
  // Releases each barrier at which all expected threads have arrived.
  void ReleaseBarriers();
  // After this call, no access races with those that the block has made so far.
  void Synchronize();

  // Whether each warp has arrived at `barrier.cluster`, or has exited.
  bool HasArrivedAtClusterBarrier() const;
  // Lets the warps that have arrived go on. No access of theirs then races with
  // the accesses of the cluster that have the stamps `before`.
  void PassClusterBarrier(StampRange before);

  // Reserves `count` consecutive stamps (memory.h) for this block, and returns
  // the first.
  Stamp NewStamps(Stamp count = 1);
  // Whether an access with that stamp may race: it belongs to this launch, and
  // no barrier orders it before what this block does now.
  bool IsUnordered(Stamp stamp) const {
    return stamp > races_after_ && !before_cluster_barrier_.Has(stamp) &&
           (stamp > phase_stamp_ || !Owns(stamp));
  }

  // The mbarrier objects, by their addresses.
  std::map<uint32_t, MemoryBarrier> memory_barriers;
  // Blackwell's tensor memory, by lane and column. It is empty until it is
  // allocated.
  std::vector<uint32_t> tensor_memory;
  int64_t allocated_columns = 0;

 private:
  struct Barrier {
    const Op* first_op = nullptr;
    uint64_t threads = 0;
    // The waiting lanes of each warp.
    std::array<Lanes, kWarpSize> waiting = {};
  };

  bool Owns(Stamp stamp) const;

  Grid& grid_;
  Storage shared_;
  std::vector<Warp> warps_;
  std::vector<int64_t> turns_;
  Extent index_ = {};
  std::array<Barrier, kBarriers> barriers_;
  Stamp races_after_;
  Stamp phase_stamp_ = 0;
  // In rising order. Between two ranges lie the stamps of other blocks.
  std::vector<StampRange> own_stamps_;
  StampRange before_cluster_barrier_;
};

// Returns the (x, y, z) index of element `number`, where x varies fastest.
Extent IndexIn(const Extent& sizes, int64_t number);
inline int64_t CountOf(const Extent& sizes) {
  return sizes[0] * sizes[1] * sizes[2];
}

}  // namespace hlofuzz::ptx

#endif  // HLOFUZZ_GPU_EXEC_PTX_BLOCK_H_
