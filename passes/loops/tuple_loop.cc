#include "passes/loops/tuple_loop.h"

#include <algorithm>
#include <utility>

#include "ir/directives/directives.h"
#include "ir/graph/cloner.h"
#include "passes/inserter.h"

namespace hlofuzz {
namespace {

bool IsPlainRead(const Use& use) {
  return use.user->Is(Opcode::kGetTupleElement) &&
         !use.user->has_control_edges() && !IsPlaced(*use.user);
}

bool ReadsOnlyElements(const Computation& computation) {
  const Instruction& state = *computation.parameter(0);
  return !state.has_control_edges() &&
         std::ranges::all_of(state.uses(), IsPlainRead);
}

Instruction* AddElement(Instruction* tuple, int64_t index) {
  return Inserter(*tuple).Element(tuple, index);
}

// A copy of the condition or the body in the making, for a new state.
class NewComputation {
 public:
  // `positions` says where each old element is in the new state, or has -1.
  NewComputation(const Computation& old, const Shape& state, DimSpan positions)
      : old_(old),
        computation_(*old.parent()->AddComputation(old.name())),
        cloner_(old, computation_),
        elements_(state.tuple_size()) {
    computation_.mutable_attributes() = old.attributes();
    computation_.AddParameter(state, old.parameter(0)->name());
    for (const auto [read, operand_index] : old.parameter(0)->uses()) {
      const int64_t position = positions[read->Get(attr::kIndex)];
      if (position >= 0) cloner_.Map(read, Element(position));
    }
  }

  Instruction* Element(int64_t position) {
    Instruction*& element = elements_[position];
    if (element == nullptr)
      element = AddElement(computation_.parameter(0), position);
    return element;
  }

  Computation& computation() { return computation_; }
  Cloner& cloner() { return cloner_; }

  Computation* Finish(Instruction* root, Effects& effects) {
    for (const Instruction* instruction : old_.instructions()) {
      if (!instruction->is_root() && effects.IsPinned(*instruction)) {
        cloner_.CloneExpression(instruction);
      }
    }
    computation_.set_root(root);
    return &computation_;
  }

 private:
  const Computation& old_;
  Computation& computation_;
  Cloner cloner_;
  InstructionList elements_;
};

}  // namespace

void DropLoopAnnotations(Attributes& attributes) {
  attributes.RemoveOpaque(directive::kBackendConfig);
  attributes.RemoveOpaque("origin");
}

std::optional<TupleLoop> TupleLoop::Match(Instruction* instruction) {
  if (!instruction->Is(Opcode::kWhile) || instruction->has_control_edges() ||
      IsPlaced(*instruction)) {
    return std::nullopt;
  }
  const TupleLoop loop(instruction);
  const Instruction& root = *loop.body().root();
  if (!root.Is(Opcode::kTuple) || root.has_control_edges() ||
      !root.uses().empty() || !ReadsOnlyElements(loop.body()) ||
      !ReadsOnlyElements(loop.condition())) {
    return std::nullopt;
  }
  return loop;
}

std::optional<int64_t> TupleLoop::ElementRead(const Instruction& value) {
  if (!value.Is(Opcode::kGetTupleElement) ||
      !value.operand(0)->Is(Opcode::kParameter)) {
    return std::nullopt;
  }
  return value.Get(attr::kIndex);
}

Instruction* TupleLoop::Initial(int64_t index) const {
  Instruction* state = loop_->operand(0);
  return state->Is(Opcode::kTuple) && !state->has_control_edges()
             ? state->operand(index)
             : AddElement(state, index);
}

bool TupleLoop::MayRebuild(Effects& effects) const {
  return !effects.Communicates(*loop_);
}

void TupleLoop::Rebuild(DimSpan kept, absl::Span<const Hoisted> hoisted,
                        Rewriter& rewriter) const {
  Computation& outer = *loop_->parent();
  Dims positions(size(), -1);
  InstructionList initial;
  for (const int64_t index : kept) {
    positions[index] = static_cast<int64_t>(initial.size());
    initial.push_back(Initial(index));
  }
  for (const Hoisted& value : hoisted) initial.push_back(value.outside);
  InstructionSpec spec = loop_->spec();
  spec.operands = {Inserter(*loop_).Tuple(initial)};
  spec.shape = spec.operands[0]->shape();
  DropLoopAnnotations(spec.attributes);

  NewComputation test(condition(), spec.shape, positions);
  spec.callees[0].computation = test.Finish(
      test.cloner().CloneExpression(condition().root()), rewriter.effects());

  NewComputation step(body(), spec.shape, positions);
  InstructionList results(initial.size());
  for (size_t i = 0; i < hoisted.size(); ++i) {
    const auto position = static_cast<int64_t>(kept.size() + i);
    results[position] = step.Element(position);
    step.cloner().Map(hoisted[i].inside, results[position]);
  }
  for (const int64_t index : kept) {
    results[positions[index]] = step.cloner().CloneExpression(next(index));
  }
  spec.callees[1].computation =
      step.Finish(Inserter(*step.computation().parameter(0)).Tuple(results),
                  rewriter.effects());

  Instruction* rebuilt = outer.Add(std::move(spec));
  const auto final_value = [&](int64_t index) {
    return positions[index] < 0 || IsInvariant(index)
               ? Initial(index)
               : AddElement(rebuilt, positions[index]);
  };
  for (Instruction* user : loop_->users()) {
    if (!IsPlainRead({user, 0})) continue;
    outer.ReplaceUses(user, final_value(user->Get(attr::kIndex)));
    outer.Remove(user);
  }
  if (loop_->is_root() || !loop_->uses().empty()) {
    InstructionList elements;
    for (int64_t i = 0; i < size(); ++i) elements.push_back(final_value(i));
    outer.ReplaceUses(loop_, Inserter(*loop_).Tuple(elements));
  }
  rewriter.Erase(loop_);
}

}  // namespace hlofuzz
