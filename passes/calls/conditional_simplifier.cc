// Removes a conditional where no branching is needed, and else what it gives in
// vain:
//
//   known-branch       conditional(true, a, b)  =>  f(a)
//   same-branches      all run f on a           =>  f(a)
//   select-of-branches both are small and safe  =>  select(p, f(a), g(b))
//   unused-results     elements of its tuple that nothing reads are dropped

#include <algorithm>
#include <optional>
#include <utility>

#include "base/status.h"
#include "ir/graph/cloner.h"
#include "passes/analysis/folder.h"
#include "passes/inserter.h"
#include "passes/pass.h"
#include "passes/rewriter.h"
#include "passes/steps.h"

namespace hlofuzz {
namespace {

constexpr int64_t kMaxSpeculatedInstructions = 8;

Instruction* InlineBranch(const Instruction& op, int64_t branch) {
  return InlineInto(*op.parent(), *op.callee(branch), {op.operand(branch + 1)});
}

Instruction* KnownBranch(const Instruction& op, Effects& /*effects*/) {
  const std::optional<Literal> selector = Folder().ValueOf(*op.operand(0));
  if (!selector.has_value()) return nullptr;
  const int64_t value = selector->Get<int64_t>(0);
  if (selector->type() == ElementType::kPred)
    return InlineBranch(op, value == 0 ? 1 : 0);
  return InlineBranch(op, value < 0 || value >= op.callee_count()
                              ? op.callee_count() - 1
                              : value);
}

Instruction* SameBranches(const Instruction& op, Effects& /*effects*/) {
  for (int64_t i = 1; i < op.callee_count(); ++i) {
    if (op.callee(i) != op.callee(0) || op.operand(i + 1) != op.operand(1))
      return nullptr;
  }
  return InlineBranch(op, 0);
}

bool IsCheap(const Computation& branch) {
  return branch.instruction_count() <= kMaxSpeculatedInstructions &&
         std::ranges::all_of(branch.instructions(), [](const Instruction* op) {
           return op->callees().empty() && !HasTrait(op->opcode(), kExpensive);
         });
}

Instruction* Choose(const Inserter& add, Instruction* first, Instruction* a,
                    Instruction* b) {
  if (a->shape().is_array())
    return add.Op(Opcode::kSelect,
                  {add.Broadcast(first, a->shape().dims(), {}), a, b});
  InstructionList elements;
  for (int64_t i = 0; i < a->shape().tuple_size(); ++i)
    elements.push_back(
        Choose(add, first, add.Element(a, i), add.Element(b, i)));
  return add.Tuple(elements);
}

Instruction* SelectOfBranches(const Instruction& op, Effects& effects) {
  if (op.callee_count() != 2 || !effects.CanSpeculate(op) ||
      !IsCheap(*op.callee(0)) || !IsCheap(*op.callee(1)) ||
      !std::ranges::all_of(op.shape().Leaves(), &Shape::is_array)) {
    return nullptr;
  }
  const Inserter add(op);
  Instruction* first = op.operand(0);
  if (first->shape().type() != ElementType::kPred)
    first = add.Compare(first, Direction::kEq, add.Splat(0, first->shape()));
  Instruction* a = InlineBranch(op, 0);
  return Choose(add, first, a, InlineBranch(op, 1));
}

bool DropUnusedResults(Instruction* op, Rewriter& rewriter) {
  if (!op->shape().is_tuple() || op->is_root()) return false;
  Dims used;
  for (const Instruction* user : op->users()) {
    if (!user->Is(Opcode::kGetTupleElement)) return false;
    used.push_back(user->Get(attr::kIndex));
  }
  std::ranges::sort(used);
  used.erase(std::unique(used.begin(), used.end()), used.end());
  if (used.size() == op->shape().tuple_size()) return false;
  for (int64_t i = 0; i < op->callee_count(); ++i) {
    Computation* old = op->callee(i);
    Computation* branch = CloneComputation(*old);
    Instruction* whole = branch->root();
    const Inserter add(*whole);
    InstructionList kept;
    for (const int64_t index : used)
      kept.push_back(whole->Is(Opcode::kTuple) ? whole->operand(index)
                                               : add.Element(whole, index));
    branch->set_root(add.Tuple(kept));
    if (rewriter.IsDead(*whole)) rewriter.Erase(whole);
    op->SetCallee(i, branch);
    old->parent()->RemoveIfUncalled(old);
  }
  std::vector<Shape> shapes;
  for (const int64_t index : used) shapes.push_back(op->shape().element(index));
  op->set_shape(Shape::Tuple(std::move(shapes)));
  for (Instruction* user : op->users()) {
    user->mutable_attributes().Set(
        attr::kIndex,
        std::ranges::lower_bound(used, user->Get(attr::kIndex)) - used.begin());
  }
  return true;
}

constexpr std::pair<absl::string_view,
                    Instruction* (*)(const Instruction&, Effects&)>
    kWaysAroundBranching[] = {{"known-branch", KnownBranch},
                              {"same-branches", SameBranches},
                              {"select-of-branches", SelectOfBranches}};

absl::StatusOr<bool> SimplifyConditionals(Module& module) {
  HLO_RETURN_IF_ERROR(CheckExpandedSize(module, [](const Instruction& op) {
    return op.Is(Opcode::kConditional);
  }));
  Rewriter rewriter(module);
  return rewriter.RewriteEach([&](Instruction* op) {
    if (!op->Is(Opcode::kConditional) || !IsFree(*op) ||
        rewriter.effects().HasSideEffects(*op))
      return false;
    for (const auto [name, apply] : kWaysAroundBranching) {
      Instruction* replacement = apply(*op, rewriter.effects());
      if (replacement == nullptr) continue;
      rewriter.Replace(op, replacement);
      ReportStep(module, name);
      return true;
    }
    if (!DropUnusedResults(op, rewriter)) return false;
    ReportStep(module, "unused-results");
    return true;
  });
}

const PassRegistration kConditionalSimplifier({
    .name = "conditional-simplifier",
    .description = "Removes needless branching, and results that nothing reads",
    .run = SimplifyConditionals,
    .rules = {"known-branch", "same-branches", "select-of-branches",
              "unused-results"},
});

}  // namespace
}  // namespace hlofuzz
