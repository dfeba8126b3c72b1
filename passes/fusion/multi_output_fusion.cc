// Makes one kernel of two that run the same loop, where that saves reading an
// array. They are siblings, or a producer that others need too and its
// consumer:
//
//   a = negate(x); b = abs(x)      =>  (a, b) = fusion(x)
//   a = negate(x); b = abs(a)      =>  (a, b) = fusion(x)

#include <algorithm>

#include "passes/fusion/cycle_guard.h"
#include "passes/fusion/fusible.h"
#include "passes/pass.h"
#include "passes/steps.h"

namespace hlofuzz {
namespace {

// A constant may have thousands of users.
constexpr size_t kMaxSiblings = 16;

bool Reads(const Instruction& consumer, const Instruction* producer) {
  return std::ranges::count(consumer.operands(), producer, SourceOf) > 0;
}

// Those that it may be worth fusing `kernel` with. Sizes are tested first: all
// else takes time in the width of a neighbour, such as a concatenate of
// thousands, and each of those thousands asks.
InstructionList PartnersOf(Instruction* kernel) {
  InstructionList partners;
  for (Instruction* operand : kernel->operands()) {
    if (operand->shape().is_scalar()) continue;
    // A kernel cannot wait for its own reduction.
    if (SourceOf(operand)->uses().size() > 1 &&
        FitInOneKernel({SourceOf(operand), kernel}) &&
        !HeroOf(*SourceOf(operand)).Is(Opcode::kReduce))
      partners.push_back(SourceOf(operand));
    for (const auto [sibling, index] :
         operand->uses().subspan(0, kMaxSiblings)) {
      if (sibling != kernel && FitInOneKernel({sibling, kernel}) &&
          !Reads(*kernel, sibling) && !Reads(*sibling, kernel))
        partners.push_back(sibling);
    }
  }
  return partners;
}

Instruction* FuseWithAPartner(Instruction* kernel, CycleGuard& guard,
                              Effects& effects) {
  if (kernel->is_removed() || !IsKernel(*kernel, effects)) return nullptr;
  for (Instruction* partner : PartnersOf(kernel)) {
    if (!IsKernel(*partner, effects) ||
        LoopSizesOf(*partner) != LoopSizesOf(*kernel))
      continue;
    const bool are_siblings = !Reads(*kernel, partner);
    if (Instruction* fusion = guard.TryToFuse(partner, kernel)) {
      ReportStep(*fusion->parent()->parent(),
                 are_siblings ? "siblings" : "producer-and-consumer");
      return fusion;
    }
  }
  return nullptr;
}

bool FuseSeveralOutputs(Computation& computation, Effects& effects) {
  CycleGuard guard(computation, &effects);
  bool changed = false;
  for (Instruction* kernel : computation.PostOrder()) {
    while ((kernel = FuseWithAPartner(kernel, guard, effects)) != nullptr)
      changed = true;
  }
  return changed;
}

const PassRegistration kMultiOutputFusion({
    .name = "multi-output-fusion",
    .description = "Fuses siblings, and producers with one of their consumers",
    .run =
        [](Module& module) { return FuseInEach(module, FuseSeveralOutputs); },
    .rules = {"siblings", "producer-and-consumer"},
});

}  // namespace
}  // namespace hlofuzz
