// Branches, barriers and fences. The loader turns calls into branches.

#include "gpu_exec/ptx/block.h"
#include "gpu_exec/ptx/forms.h"

namespace hlofuzz::ptx {
namespace {

void Branch(Warp& warp, const Op& op) {
  warp.Jump(warp.lanes(), op.operands[0].offset);
}

void BranchByIndex(Warp& warp, const Op& op) {
  ForEachLane(warp.lanes(), [&](int lane) {
    const auto index = static_cast<uint32_t>(warp[op.reg(0)][lane]);
    if (index >= op.operands.size() - 1)
      return warp.Fault("has an index past its last label");
    warp.Jump(Lanes{1} << lane, op.operands[1 + index].offset);
  });
}

void WaitAtBarrier(Warp& warp, const Op& op) {
  const auto operand = [&](int index) {
    return static_cast<uint32_t>(warp[op.reg(index)][warp.first_lane()]);
  };
  warp.block().Arrive(warp, op, operand(0), operand(1));
}

void ArriveAtClusterBarrier(Warp& warp, const Op& /*op*/) {
  // Only the launch would know such a size.
  if (warp.block().grid().kernel.cluster_blocks.empty())
    return warp.Decline("in a kernel that does not state its cluster's size");
  if (warp.cluster_barrier != ClusterBarrierState::kAbsent)
    return warp.Fault("arrives at the cluster's barrier twice without a wait");
  warp.cluster_barrier = ClusterBarrierState::kArrived;
}

void WaitAtClusterBarrier(Warp& warp, const Op& /*op*/) {
  if (warp.cluster_barrier != ClusterBarrierState::kOpen) return warp.Stall();
  warp.cluster_barrier = ClusterBarrierState::kAbsent;
}

// Memory is sequentially consistent here, and kernels run one after another.
// So fences and hints have nothing to do.
void DoNothing(Warp& /*warp*/, const Op& /*op*/) {}

// clang-format off
constexpr Form kControlForms[] = {
    {"bra.uni?", "l", Branch},
    {"brx.idx.uni?", "sL", BranchByIndex},
    {"exit", "", [](Warp& warp, const Op&) { warp.Exit(); }},
    {"trap", "", [](Warp& warp, const Op&) { warp.Fault("traps"); }},
    {"bar|barrier.cta?.sync.aligned?", "s/s", WaitAtBarrier},
    {"bar.warp.sync", "s", [](Warp& warp, const Op&) { warp.SynchronizeLanes(); }, Form::Lanes::kOfMask},
    {"barrier.cluster.arrive.release?.aligned", "", ArriveAtClusterBarrier, Form::Lanes::kAll},
    {"barrier.cluster.wait.acquire?.aligned", "", WaitAtClusterBarrier, Form::Lanes::kAll},
    {"membar.cta|gl|sys", "", DoNothing},
    {"fence.sc|acq_rel|acquire|release?.$scope", "", DoNothing},
    {"fence.proxy.async.global|$shared?", "", DoNothing},
    {"fence.mbarrier_init.release.cluster", "", DoNothing},
    {"griddepcontrol.wait|launch_dependents", "", DoNothing},
    {"setmaxnreg.inc|dec.sync.aligned.u32", "s", DoNothing},
    {"prefetch.$space?.L1|L2|tensormap", "a", DoNothing},
    // What these wait for is done as soon as it is issued.
    {"cp.async.bulk.commit_group", "", DoNothing},
    {"cp.async.bulk.wait_group.read?", "s", DoNothing},
    {"wgmma.fence|commit_group.sync.aligned", "", DoNothing, Form::Lanes::kAll},
    {"wgmma.wait_group.sync.aligned", "s", DoNothing, Form::Lanes::kAll},
    {"tcgen05.wait::ld|wait::st.sync.aligned", "", DoNothing, Form::Lanes::kAll},
    {"tcgen05.fence::before_thread_sync|fence::after_thread_sync", "", DoNothing},
    // Tensor memory is given back when the block ends.
    {"tcgen05.dealloc.cta_group::1.sync.aligned.b32", "ss", DoNothing},
    {"tcgen05.relinquish_alloc_permit.cta_group::1.sync.aligned", "", DoNothing},
};
// clang-format on

}  // namespace

absl::Span<const Form> ControlForms() { return kControlForms; }

}  // namespace hlofuzz::ptx
