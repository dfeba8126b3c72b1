// Leaves only the forms that the later stages know:
//
// - Each computation has one call site, so that its buffers can be its
// caller's.
// - A fusion holds no calls, and only ops that the back end can fuse.
// - Copies and constants are of arrays, and no tuples.
// - There are no annotations, no dead code, and no tiles or memory spaces.

#include <algorithm>

#include "base/status.h"
#include "ir/custom_call/registry.h"
#include "ir/graph/async_steps.h"
#include "ir/graph/collectives.h"
#include "ir/graph/manual_regions.h"
#include "passes/calls/call_inliner.h"
#include "passes/inserter.h"
#include "passes/leaves.h"
#include "passes/lowering/recomputation.h"
#include "passes/lowering/stages.h"
#include "passes/pass.h"
#include "passes/rewriter.h"

namespace hlofuzz {
namespace {

// Unlike ReplaceUses, it adds no copy: `new_value` has the same layouts.
void Supersede(Instruction* old_value, Instruction* new_value) {
  Computation& computation = *old_value->parent();
  const std::vector<Use> uses(old_value->uses().begin(),
                              old_value->uses().end());
  for (const auto [user, index] : uses) user->SetOperand(index, new_value);
  if (old_value->is_root()) computation.set_root(new_value);
  for (Instruction* predecessor : old_value->control_predecessors())
    new_value->AddControlPredecessor(predecessor);
  for (Instruction* successor : old_value->control_successors())
    successor->AddControlPredecessor(new_value);
  computation.Remove(old_value);
}

bool IsCopyInEffect(const Instruction& op) {
  if (op.Is(Opcode::kCopy)) return op.shape().is_tuple();
  return op.Is(Opcode::kCustomCall) && op.operand_count() == 1 &&
         IsAnnotation(op.Get(attr::kCustomCallTarget)) &&
         op.shape().Compatible(op.operand(0)->shape());
}

bool SplitIntoArrays(Instruction* op) {
  if (op->Is(Opcode::kConstant) && op->shape().is_tuple()) {
    Supersede(op, Inserter(*op).Constants(op->shape(), op->Get(attr::kValue)));
    return true;
  }
  if (!IsCopyInEffect(*op)) return false;
  const std::vector<Shape> shapes = op->shape().Leaves();
  Supersede(op, MapLeaves(op->operand(0), [&](Instruction* array, int64_t i) {
              return AddCopy(array, shapes[i]);
            }));
  return true;
}

bool InlineIfFused(Instruction* op) {
  const bool inlines = (op->Is(Opcode::kCall) || op->Is(Opcode::kFusion)) &&
                       op->parent()->UniqueCaller(Opcode::kFusion) != nullptr;
  if (inlines) Inline(op);
  return inlines;
}

bool DefuseIfNeeded(Instruction* op, const LoweringOptions& options) {
  const auto fits = [&](const Instruction* member) {
    return member->Is(Opcode::kParameter) || ForwardsLeaves(*member) ||
           options.can_fuse(*member);
  };
  if (!op->Is(Opcode::kFusion) ||
      (std::ranges::all_of(op->callee()->instructions(), fits) &&
       !RecomputesTooOften(*op->callee()))) {
    return false;
  }
  Inline(op);
  return true;
}

// No rewrite may touch a custom fusion, since a library's kernel matches its
// ops. This back end has no such kernels, and must make those ops legal too.
void UnsealFusions(const Module& module) {
  for (const Computation* computation : module.computations()) {
    for (Instruction* op : computation->caller_instructions(Opcode::kFusion)) {
      if (op->Get(attr::kFusionKind) == FusionKind::kCustom)
        op->mutable_attributes().Set(attr::kFusionKind, FusionKind::kLoop);
    }
  }
}

Shape WithoutLayoutDetails(const Shape& array) {
  if (array.layout_details().empty()) return array;
  return Shape::Array(array.type(), array.dims())
      .WithLayout(array.minor_to_major());
}

// No later stage knows tokens, sizes that vary, or buffers that are in flight.
absl::Status CheckCanLower(const Instruction& op) {
  using enum Opcode;
  constexpr Opcode kLacking[] = {kScan,
                                 kRaggedDot,
                                 kScaledDot,
                                 kRng,
                                 kRngGetAndUpdateState,
                                 kPartitionId,
                                 kReplicaId,
                                 kDomain,
                                 kGetDimensionSize,
                                 kDynamicReshape};
  const auto is_token = [](const Shape& leaf) {
    return leaf.type() == ElementType::kToken;
  };
  if (op.shape().is_dynamic())
    return Unimplemented("lowering lacks dynamic arrays, as in ", Describe(op));
  if (std::ranges::any_of(op.shape().Leaves(), is_token))
    return Unimplemented("lowering lacks tokens, as in ", Describe(op));
  if (IsCollective(op) || IsManualBoundary(op))
    return Unimplemented("lowering is for one device, and ", Describe(op),
                         " needs several");
  if (IsAsyncStep(op) || std::ranges::count(kLacking, op.opcode()) > 0)
    return Unimplemented("lowering lacks ", op.opcode_name(), ", as in ",
                         Describe(op));
  return absl::OkStatus();
}

}  // namespace

absl::Status Legalize(Lowering& lowering) {
  Module& module = *lowering.module;
  const auto run = [&](absl::string_view pass) {
    return FindPass(pass)->run(module).status();
  };
  HLO_RETURN_IF_ERROR(CheckSizeWithOwnFusions(module));
  UnsealFusions(module);
  HLO_RETURN_IF_ERROR(run("dce"));
  for (const Computation* computation : module.computations()) {
    for (const Instruction* op : computation->instructions())
      HLO_RETURN_IF_ERROR(CheckCanLower(*op));
  }
  HLO_RETURN_IF_ERROR(run("flatten-call-graph"));
  // Inlining can add a copy of a tuple, and splitting can make a fusion legal.
  const auto legalize = [&](Instruction* op) {
    return SplitIntoArrays(op) || InlineIfFused(op) ||
           DefuseIfNeeded(op, lowering.options);
  };
  while (Rewriter(module).RewriteEach(legalize)) continue;
  HLO_RETURN_IF_ERROR(run("dce"));
  for (const Computation* computation : SequentialComputations(module)) {
    for (Instruction* op : computation->instructions())
      op->set_shape(MapLeaves(op->shape(), WithoutLayoutDetails));
  }
  module.Compact();
  return absl::OkStatus();
}

}  // namespace hlofuzz
