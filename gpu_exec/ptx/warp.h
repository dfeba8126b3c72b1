#ifndef HLOFUZZ_GPU_EXEC_PTX_WARP_H_
#define HLOFUZZ_GPU_EXEC_PTX_WARP_H_

#include <array>
#include <bit>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "gpu_exec/ptx/gpu.h"
#include "gpu_exec/ptx/kernel.h"
#include "gpu_exec/ptx/memory.h"

namespace hlofuzz::ptx {

class Block;
struct Grid;

inline constexpr int kWarpSize = 32;
// A set of a warp's threads, as bits.
using Lanes = uint32_t;
inline constexpr Lanes kAllLanes = ~Lanes{0};
// The value of one register in each thread of a warp.
using LaneValues = std::array<uint64_t, kWarpSize>;

template <typename Visit>
void ForEachLane(Lanes lanes, Visit visit) {
  // The compiler vectorizes this loop, and most instructions take it.
  if (lanes == kAllLanes) {
    for (int lane = 0; lane < kWarpSize; ++lane) visit(lane);
    return;
  }
  for (; lanes != 0; lanes &= lanes - 1) visit(std::countr_zero(lanes));
}

// The registers and the local memory of a warp.
struct Frame {
  explicit Frame(const Kernel& kernel)
      : registers(kernel.register_count),
        local_stride((kernel.local_bytes + 63) / 64 * 64),
        local(kWarpSize * local_stride) {}

  std::vector<LaneValues> registers;
  int64_t local_stride;
  Storage local;
};

// A cp.async that has read its source, and is yet to write.
struct PendingCopy {
  int lane = 0;
  int64_t group = 0;
  Address to = 0;
  int64_t size = 0;
  std::array<uint8_t, 16> bytes = {};
};

// Where a warp stands at `barrier.cluster`. It arrives with one instruction,
// and waits with a second one until the barrier is open.
enum class ClusterBarrierState : uint8_t { kAbsent, kArrived, kOpen };

// The threads of a warp, its *lanes*, run an instruction together whenever they
// have reached the same one. The lanes that are furthest behind go first, so
// that they reconverge after a branch.
class Warp {
 public:
  Warp(Block& block, int number);

  void Start();
  // Runs until all lanes have exited or must wait. Returns whether any made
  // progress.
  bool Run();

  Block& block() const { return *block_; }
  int number() const { return number_; }
  Lanes live() const { return live_; }
  // The lanes that run the current instruction.
  Lanes lanes() const { return lanes_; }
  int first_lane() const { return std::countr_zero(lanes_); }
  // Call this after a barrier of the block.
  void TakeNewStamps();
  // After this call, no access of this warp races with those that it has made
  // so far.
  void SynchronizeLanes();

  LaneValues& operator[](Register reg) { return registers_[reg]; }
  // Whether a predicate, which may be written !p, is true in `lane`.
  bool Holds(const Operand& predicate, int lane) {
    return ((*this)[predicate.reg()][lane] % 2 != 0) != predicate.is_negated;
  }
  Address AddressIn(const Operand& operand, int lane) {
    return (*this)[operand.reg()][lane] + operand.offset;
  }

  // Control flow, for the current instruction.
  void Jump(Lanes lanes, int64_t target);
  void Exit();
  // Retries the current instruction after other lanes and warps have run.
  void Stall();
  void WaitAtBarrier();
  void Release(Lanes lanes) { at_barrier_ &= ~lanes; }
  // Gives other warps a turn after this instruction, in an interleaved run.
  void MayYield();
  // Charges the budget for an instruction that costs more than one step a lane.
  void Charge(int64_t steps);

  // A memory access, which the sanitizer checks (accesses.cc). `size` is a
  // power of two. Two accesses that are both `is_ordered`, as atomics are,
  // never race.
  struct Access {
    Space space;
    Address address;
    int64_t size;
    int lane = 0;
    bool is_ordered = false;
  };
  void Read(const Access& access, void* bytes);
  void Write(const Access& access, const void* bytes);
  // The bits that an undefined value holds.
  uint64_t Garbage() const;

  // These add the kernel, the line and the opcode to `what`. All but Note end
  // the launch, with the codes that Gpu::Launch lists.
  void Note(Hazard hazard, absl::string_view what);
  void Fault(absl::string_view what);
  void Decline(absl::string_view what);
  void FailAsStuck();

  // The state of cp.async. Each lane counts its own committed groups.
  std::vector<PendingCopy> pending_copies;
  std::array<int64_t, kWarpSize> committed_groups = {};

  ClusterBarrierState cluster_barrier = ClusterBarrierState::kAbsent;

 private:
  struct Place;

  void TakeFrame();
  // Chooses the lanes that run next. Returns false if none can.
  bool Regroup();
  Lanes LanesThatPass(const Op& op);
  bool HasGathered(const Op& op);
  void Fail(absl::StatusCode code, absl::string_view what);
  std::string Describe(absl::string_view what) const;

  bool Races(Stamp stamp, int lane) const;
  Place Locate(const Access& access);
  void ReadStrayBytes(const Place& place, int64_t size, uint8_t* bytes);
  void WriteStrayBytes(const Place& place, int64_t size, const uint8_t* bytes);

  Block* block_;
  Grid* grid_;
  int number_;
  // The stamp of lane 0. Lane i has stamp_ + i.
  Stamp stamp_ = 0;
  // What `stamp_` was before each SynchronizeLanes, since the block's last
  // barrier.
  std::vector<Stamp> earlier_stamps_;
  std::unique_ptr<Frame> frame_;
  LaneValues* registers_ = nullptr;

  Lanes live_ = 0;
  // The lanes that are at `pc_`. The program counters of the others are in
  // `pcs_`.
  Lanes group_ = 0;
  Lanes lanes_ = 0;
  Lanes stalled_ = 0;
  Lanes at_barrier_ = 0;
  int64_t pc_ = 0;
  std::array<int64_t, kWarpSize> pcs_ = {};
  // The group runs on without a Regroup until it reaches this instruction.
  int64_t regroup_at_ = 0;
  bool yields_ = false;
  const Op* op_ = nullptr;
};

}  // namespace hlofuzz::ptx

#endif  // HLOFUZZ_GPU_EXEC_PTX_WARP_H_
