#include "gpu_exec/ptx/warp.h"

#include <algorithm>
#include <limits>

#include "absl/strings/str_cat.h"
#include "gpu_exec/ptx/block.h"
#include "gpu_exec/ptx/forms.h"

namespace hlofuzz::ptx {

Warp::Warp(Block& block, int number)
    : block_(&block), grid_(&block.grid()), number_(number) {}

void Warp::Start() {
  live_ =
      LowBits(CountOf(grid_->config.threads) - int64_t{number_} * kWarpSize);
  group_ = live_;
  pc_ = 0;
  pending_copies.clear();
  cluster_barrier = ClusterBarrierState::kAbsent;
}

void Warp::TakeFrame() {
  frame_ = grid_->LendFrame();
  TakeNewStamps();
  frame_->local.born = stamp_;
  registers_ = frame_->registers.data();
  const Extent& threads = grid_->config.threads;
  Extent index = IndexIn(threads, int64_t{number_} * kWarpSize);
  for (int lane = 0; lane < kWarpSize; ++lane) {
    for (Register axis = 0; axis < index.size(); ++axis) {
      registers_[kThreadIndex + axis][lane] = index[axis];
      registers_[kBlockIndex + axis][lane] = block_->index()[axis];
    }
    for (size_t axis = 0; axis < index.size() && ++index[axis] == threads[axis];
         ++axis)
      index[axis] = 0;
  }
}

void Warp::TakeNewStamps() {
  earlier_stamps_.clear();
  stamp_ = block_->NewStamps(kWarpSize);
  if (grid_->memory.is_out_of_stamps())
    grid_->status.Update(absl::ResourceExhaustedError(
        "a kernel has too many barriers to emulate"));
}

void Warp::SynchronizeLanes() {
  earlier_stamps_.push_back(stamp_);
  stamp_ = block_->NewStamps(kWarpSize);
}

bool Warp::Regroup() {
  constexpr int64_t kNowhere = std::numeric_limits<int64_t>::max();
  regroup_at_ = kNowhere;
  const Lanes free = live_ & ~at_barrier_;
  if (group_ == free && stalled_ == 0) return free != 0;
  ForEachLane(group_, [&](int lane) { pcs_[lane] = pc_; });
  group_ = 0;
  pc_ = kNowhere;
  ForEachLane(free & ~stalled_,
              [&](int lane) { pc_ = std::min(pc_, pcs_[lane]); });
  ForEachLane(free, [&](int lane) {
    if (pcs_[lane] == pc_) group_ |= Lanes{1} << lane;
    if (pcs_[lane] > pc_) regroup_at_ = std::min(regroup_at_, pcs_[lane]);
  });
  stalled_ &= ~group_;
  return group_ != 0;
}

Lanes Warp::LanesThatPass(const Op& op) {
  if (op.guard == kZero) return op.skips_if ? group_ : 0;
  Lanes holds = 0;
  for (int lane = 0; lane < kWarpSize; ++lane)
    holds |= static_cast<Lanes>(registers_[op.guard][lane] % 2) << lane;
  return group_ & (op.skips_if ? ~holds : holds);
}

bool Warp::HasGathered(const Op& op) {
  if (op.form->lanes == Form::Lanes::kAny || group_ == live_) return true;
  Lanes needed = op.form->lanes == Form::Lanes::kAll ? kAllLanes : 0;
  if (needed == 0) {
    const LaneValues& masks = registers_[op.operands.back().reg()];
    ForEachLane(lanes_, [&](int lane) { needed |= masks[lane]; });
  }
  return (needed & live_ & ~group_) == 0;
}

bool Warp::Run() {
  if (live_ == 0) return false;
  if (frame_ == nullptr) TakeFrame();
  bool moved = false;
  stalled_ = 0;
  yields_ = false;
  while (!yields_ && grid_->status.ok() && Regroup()) {
    while (pc_ < regroup_at_) {
      op_ = &grid_->kernel.ops[pc_++];
      lanes_ = LanesThatPass(*op_);
      const Lanes group = group_;
      if (lanes_ == 0) {
        Charge(1);
      } else if (op_->form == nullptr) {
        Decline("");
      } else if (HasGathered(*op_)) {
        Charge(std::popcount(group_));
        op_->form->run(*this, *op_);
      } else {
        Stall();
      }
      moved |= (stalled_ & group) == 0;
    }
  }
  if (live_ == 0) grid_->TakeBack(std::move(frame_));
  return moved;
}

void Warp::Jump(Lanes lanes, int64_t target) {
  regroup_at_ = 0;
  if (lanes == group_) {
    pc_ = target;
    return;
  }
  ForEachLane(lanes, [&](int lane) { pcs_[lane] = target; });
  group_ &= ~lanes;
}

void Warp::Exit() {
  live_ &= ~lanes_;
  group_ &= ~lanes_;
  // They may have waited for these lanes.
  stalled_ = 0;
  regroup_at_ = 0;
  block_->ReleaseBarriers();
}

void Warp::Stall() {
  stalled_ |= group_;
  --pc_;
  regroup_at_ = 0;
}

void Warp::WaitAtBarrier() {
  at_barrier_ |= lanes_;
  ForEachLane(lanes_, [&](int lane) { pcs_[lane] = pc_; });
  group_ &= ~lanes_;
  regroup_at_ = 0;
  // Else the last to arrive would go on first, and not the first in the order.
  yields_ = at_barrier_ == live_;
}

void Warp::MayYield() {
  if (grid_->order != Conditions::Order::kInterleaved) return;
  yields_ = true;
  regroup_at_ = 0;
}

void Warp::Charge(int64_t steps) {
  grid_->steps_left -= steps;
  if (grid_->steps_left < 0)
    Fail(absl::StatusCode::kResourceExhausted,
         "is past the emulation's budget of steps (see --max-steps)");
}

uint64_t Warp::Garbage() const {
  return grid_->memory.garbage() * uint64_t{0x0101010101010101};
}

std::string Warp::Describe(absl::string_view what) const {
  return absl::StrCat("an instruction of the kernel %", grid_->kernel.name, " ",
                      what, "; it is ", op_->opcode, " on line ", op_->line,
                      " of the PTX");
}

void Warp::Note(Hazard hazard, absl::string_view what) {
  if (!grid_->hazards.contains(hazard)) grid_->hazards[hazard] = Describe(what);
}

void Warp::Fail(absl::StatusCode code, absl::string_view what) {
  regroup_at_ = 0;
  if (grid_->status.ok()) grid_->status = absl::Status(code, Describe(what));
}

void Warp::Fault(absl::string_view what) {
  Fail(absl::StatusCode::kAborted, what);
}

void Warp::Decline(absl::string_view what) {
  regroup_at_ = 0;
  grid_->status.Update(absl::UnimplementedError(absl::StrCat(
      kLacksInstruction, op_->opcode, what.empty() ? "" : " ", what,
      "; it is on line ", op_->line, " of the kernel %", grid_->kernel.name)));
}

void Warp::FailAsStuck() {
  // A shuffle may also meet its like at another place, which is not modelled.
  if (stalled_ != 0 && (live_ & ~stalled_) == 0 &&
      op_->form->lanes == Form::Lanes::kOfMask)
    return Decline("where the lanes of a warp are at different instructions");
  Fail(absl::StatusCode::kDeadlineExceeded, "waits for ever");
}

}  // namespace hlofuzz::ptx
