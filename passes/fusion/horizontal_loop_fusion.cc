// Makes one launch of small kernels that have nothing in common but their type
// and their one consumer. It loops over their results laid end to end:
//
//   tuple(a, b)  =>  (fa, fb) = fusion{ c = concatenate(flat a, flat b); slices
//   of c }
//                    tuple(reshape(fa), reshape(fb))

#include <algorithm>
#include <map>

#include "passes/fusion/fuse_together.h"
#include "passes/fusion/fusible.h"
#include "passes/inserter.h"
#include "passes/pass.h"
#include "passes/steps.h"

namespace hlofuzz {
namespace {

// A larger kernel keeps a GPU busy by itself.
constexpr int64_t kMaxElementsOfASmallKernel = 1 << 18;
// A kernel is looked at once for each use, and each look takes in all of them.
constexpr size_t kMaxUses = 64;

// None of a consumer's can lead to another, so they make no cycle.
bool IsSmallAndOnlyFor(const Instruction& kernel, const Instruction* consumer,
                       Effects& effects) {
  return kernel.shape().is_array() && !kernel.is_root() &&
         kernel.uses().size() <= kMaxUses && IsKernel(kernel, effects) &&
         (kernel.Is(Opcode::kFusion) ||
          HasTrait(kernel.opcode(), kElementwise)) &&
         !HeroOf(kernel).Is(Opcode::kReduce) &&
         kernel.shape().element_count() <= kMaxElementsOfASmallKernel &&
         std::ranges::count(kernel.uses(), consumer, &Use::user) ==
             kernel.uses().size();
}

void FuseEndToEnd(InstructionSpan kernels) {
  const Inserter add(*kernels[0]);
  InstructionList members(kernels.begin(), kernels.end());
  const auto member = [&](Instruction* op) { return members.emplace_back(op); };
  InstructionList flat;
  std::vector<std::vector<Use>> uses;
  for (Instruction* kernel : kernels) {
    uses.emplace_back(kernel->uses().begin(), kernel->uses().end());
    const Shape& shape = kernel->shape();
    flat.push_back(member(add.Shaped(
        Opcode::kReshape, Shape::Array(shape.type(), {shape.element_count()}),
        {kernel})));
  }
  Instruction* all = member(add.Concatenate(flat, 0));
  int64_t start = 0;
  for (size_t i = 0; i < kernels.size(); ++i) {
    const int64_t end = start + flat[i]->shape().dim(0);
    Instruction* part =
        member(add.Op(Opcode::kSlice, {all}, {attr::kSlice, {{start, end}}}));
    Instruction* restored =
        add.Shaped(Opcode::kReshape, kernels[i]->shape(), {part});
    for (const auto [user, index] : uses[i]) user->SetOperand(index, restored);
    start = end;
  }
  Instruction* fusion = FuseTogether(members);
  fusion->mutable_attributes().Set(attr::kFusionKind, FusionKind::kInput);
  ReportStep(*fusion->parent()->parent(), "end-to-end");
}

bool FuseLoopsSideBySide(Computation& computation, Effects& effects) {
  bool changed = false;
  const auto fuse = [&](InstructionList& group) {
    if (group.size() > 1) FuseEndToEnd(group);
    changed |= group.size() > 1;
    group.clear();
  };
  for (Instruction* consumer : computation.PostOrder()) {
    // Its producers are better fused into it.
    if (consumer->is_removed() || IsKernel(*consumer, effects)) continue;
    std::map<ElementType, InstructionList> groups;
    for (int64_t i = 0; i < consumer->operand_count(); ++i) {
      Instruction* kernel = consumer->operand(i);
      InstructionList& group = groups[kernel->shape().type()];
      if (!IsSmallAndOnlyFor(*kernel, consumer, effects) ||
          std::ranges::count(group, kernel) > 0)
        continue;
      group.push_back(kernel);
      if (FitInOneKernel(group)) continue;
      group.pop_back();
      fuse(group);
      group.push_back(kernel);
    }
    for (auto& [type, group] : groups) fuse(group);
  }
  return changed;
}

const PassRegistration kHorizontalLoopFusion({
    .name = "horizontal-loop-fusion",
    .description = "Makes one loop of small kernels that feed one consumer",
    .run =
        [](Module& module) { return FuseInEach(module, FuseLoopsSideBySide); },
});

}  // namespace
}  // namespace hlofuzz
