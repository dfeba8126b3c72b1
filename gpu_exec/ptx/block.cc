#include "gpu_exec/ptx/block.h"

#include <algorithm>
#include <limits>

#include "absl/strings/match.h"

namespace hlofuzz::ptx {

Extent IndexIn(const Extent& sizes, int64_t number) {
  return {number % sizes[0], number / sizes[0] % sizes[1],
          number / sizes[0] / sizes[1]};
}

void MemoryBarrier::Arrive(int64_t count) {
  pending_arrivals -= count;
  if (pending_arrivals != 0 || pending_bytes != 0) return;
  pending_arrivals = arrivals_per_phase;
  ++phase;
}

void MemoryBarrier::Expect(int64_t bytes) {
  pending_bytes += bytes;
  Arrive(0);
}

Block::Block(Grid& grid)
    : grid_(grid),
      shared_(grid.shared_bytes),
      races_after_(grid.order == Conditions::Order::kInterleaved
                       ? std::numeric_limits<Stamp>::max()
                       : grid.first_stamp) {
  for (int first = 0; first < CountOf(grid.config.threads); first += kWarpSize)
    warps_.emplace_back(*this, first / kWarpSize);
}

void Block::Start(const Extent& index) {
  index_ = index;
  own_stamps_.clear();
  before_cluster_barrier_ = {};
  shared_.born = NewStamps();
  turns_ = grid_.Order(std::ssize(warps_));
  memory_barriers.clear();
  allocated_columns = 0;
  for (Warp& warp : warps_) warp.Start();
  Synchronize();
}

bool Block::has_ended() const {
  return std::ranges::all_of(warps_,
                             [](const Warp& warp) { return warp.live() == 0; });
}

bool Block::Run() {
  bool moved = false;
  for (const int64_t turn : turns_) {
    if (grid_.status.ok()) moved |= warps_[turn].Run();
  }
  return moved;
}

void Block::ReportDeadlock() {
  std::ranges::find_if(warps_, &Warp::live)->FailAsStuck();
}

void Block::Synchronize() {
  phase_stamp_ = NewStamps();
  for (Warp& warp : warps_) warp.TakeNewStamps();
}

bool Block::HasArrivedAtClusterBarrier() const {
  return std::ranges::all_of(warps_, [](const Warp& warp) {
    return warp.live() == 0 ||
           warp.cluster_barrier == ClusterBarrierState::kArrived;
  });
}

void Block::PassClusterBarrier(StampRange before) {
  before_cluster_barrier_ = before;
  for (Warp& warp : warps_) warp.cluster_barrier = ClusterBarrierState::kOpen;
  Synchronize();
}

Stamp Block::NewStamps(Stamp count) {
  const Stamp first = grid_.memory.NewStamps(count);
  if (own_stamps_.empty() || own_stamps_.back().end != first)
    own_stamps_.push_back({.begin = first});
  own_stamps_.back().end = first + count;
  return first;
}

bool Block::Owns(Stamp stamp) const {
  const auto range =
      std::ranges::upper_bound(own_stamps_, stamp, {}, &StampRange::end);
  return range != own_stamps_.end() && range->Has(stamp);
}

void Block::Arrive(Warp& warp, const Op& op, uint64_t barrier,
                   uint64_t threads) {
  if (barrier >= kBarriers || threads % kWarpSize != 0)
    return warp.Fault("names a barrier that there cannot be");
  Barrier& state = barriers_[barrier];
  const bool is_aligned = absl::StartsWith(op.opcode, "bar.") ||
                          absl::StrContains(op.opcode, ".aligned");
  if (state.first_op == nullptr) {
    state.first_op = &op;
    state.threads = threads;
  } else if (is_aligned && state.first_op != &op && threads == 0) {
    if (state.waiting[warp.number()] != 0)
      return warp.Fault("is a barrier that only a part of the warp reaches");
    warp.Note(Hazard::kDivergence, "meets another barrier than itself");
  }
  state.waiting[warp.number()] |= warp.lanes();
  warp.WaitAtBarrier();
  ReleaseBarriers();
}

// A barrier counts whole warps, and does not wait for threads that have exited.
void Block::ReleaseBarriers() {
  for (Barrier& barrier : barriers_) {
    if (barrier.first_op == nullptr) continue;
    uint64_t live = 0;
    uint64_t arrived = 0;
    const auto has_arrived = [&](const Warp& warp) {
      return warp.live() != 0 && barrier.waiting[warp.number()] == warp.live();
    };
    for (const Warp& warp : warps_) {
      live += warp.live() != 0 ? kWarpSize : 0;
      arrived += has_arrived(warp) ? kWarpSize : 0;
    }
    if (arrived < (barrier.threads == 0 ? live : barrier.threads)) continue;
    for (Warp& warp : warps_) warp.Release(barrier.waiting[warp.number()]);
    barrier = {};
    Synchronize();
  }
}

}  // namespace hlofuzz::ptx
