#include "fuzz/generator/scope.h"

#include <algorithm>
#include <utility>

#include "base/status.h"
#include "fuzz/generator/gpu/gpu_features.h"
#include "fuzz/generator/trigger.h"
#include "reference_interp/interpreter.h"

namespace hlofuzz {
namespace {

// Of one instruction with all that it calls. It keeps nested loops short.
Budget BudgetFor(const Features& features) {
  return {.steps = std::clamp<int64_t>(100 * features.max_elements, 200'000,
                                       4'000'000),
          .bytes = (1 << 20) + 256 * features.max_elements};
}

// How far back Find looks, so that large modules take linear time.
constexpr size_t kRecentValues = 24;

Literal Zeros(const Shape& shape) {
  std::vector<Value> leaves;
  for (const Shape& leaf : shape.Leaves()) leaves.push_back(Literal(leaf));
  return Literal(Value::FromLeaves(shape, leaves));
}

}  // namespace

Scope::Scope(GeneratorState& state)
    : state_(state),
      builder_(state.module, "main"),
      families_(state.features.families) {}

Scope::Scope(Scope& outer, absl::string_view name, Families families)
    : state_(outer.state_),
      builder_(state_.module, state_.module.NumberedName(name)),
      families_(outer.families_ & families),
      depth_(outer.depth_ + 1) {}

Instruction* Scope::Op(Opcode opcode, InstructionSpan operands,
                       Builder::Options options) {
  // As after XLA's layout assignment, what only passes a value on keeps its
  // layout.
  const bool has_own_layout = HasTrait(opcode, kElementwise | kMovesData) ||
                              opcode == Opcode::kDot ||
                              opcode == Opcode::kConvolution;
  if (features().layouts && has_own_layout && choices().Percent(30)) {
    const std::optional<Shape> shape =
        Builder::ShapeOf(opcode, operands, options);
    if (shape.has_value() && shape->rank() > 1) {
      options.shape = shape->WithLayout(choices().Permutation(shape->rank()));
    }
  }
  Instruction* instruction = builder_.Op(opcode, operands, std::move(options));
  HLO_CHECK_OK(builder_.status());

  state_.too_costly |=
      instruction->shape().element_count() > features().max_elements ||
      instruction->shape().rank() > kMaxGeneratedRank + 2 ||
      (features().gpu && !GpuTakes(*instruction));
  absl::InlinedVector<Literal, 3> arguments;
  for (const Instruction* operand : operands) {
    if (!values_[operand->id()].has_value()) {
      state_.too_costly = true;
      return Record(instruction, std::nullopt);
    }
    arguments.push_back(ValueOf(operand));
  }
  absl::StatusOr<Literal> value =
      Evaluate(*instruction, arguments, BudgetFor(features()));

  if (value.ok()) return Record(instruction, *std::move(value));
  if (!Declines(value.status()) && !absl::IsDeadlineExceeded(value.status()))
    HLO_CHECK_OK(value.status());
  state_.too_costly = true;
  return Record(instruction, std::nullopt);
}

const Literal& Scope::ValueOf(const Instruction* instruction) const {
  std::optional<Literal>& value = values_[instruction->id()];
  if (!value.has_value()) value = Zeros(instruction->shape());
  return *value;
}

Instruction* Scope::Parameter(const Shape& shape, Literal value) {
  return Record(builder_.Parameter(shape), std::move(value));
}

Instruction* Scope::Constant(const Literal& value) {
  return Record(builder_.Constant(value), value);
}

Instruction* Scope::Element(Instruction* tuple, int64_t index) {
  return Record(builder_.Element(tuple, index), ValueOf(tuple).element(index));
}

Instruction* Scope::Record(Instruction* instruction,
                           std::optional<Literal> value) {
  HLO_CHECK(instruction->id() == added_.size());
  added_.push_back(instruction);
  values_.push_back(std::move(value));
  --state_.room;
  return instruction;
}

Instruction* Scope::Offer(Instruction* value) {
  if (value->shape().is_array() &&
      (offered_.empty() || offered_.back() != value)) {
    offered_.push_back(value);
  }
  // Leaving elements unread makes dead results and dead loop state.
  const int64_t size = value->shape().tuple_size();
  const int64_t surely_read = size > 0 ? choices().Below(size) : 0;
  for (int64_t i = 0; i < size; ++i) {
    if (i == surely_read || !choices().Percent(20)) Offer(Element(value, i));
  }
  return value;
}

Instruction* Scope::Find(absl::FunctionRef<bool(const Instruction&)> suits) {
  if (Instruction* first = std::exchange(suggested_, nullptr);
      first != nullptr && suits(*first))
    return first;
  absl::InlinedVector<Instruction*, 4 * kRecentValues> candidates;
  // Now and then, a long edge.
  const size_t end =
      offered_.size() > 4 * kRecentValues && choices().Percent(10)
          ? 1 + choices().Below(offered_.size())
          : offered_.size();
  for (size_t i = end; i-- > end - std::min(end, kRecentValues);) {
    if (!offered_[i]->shape().is_dynamic() && suits(*offered_[i])) {
      candidates.insert(candidates.end(), offered_[i]->uses().empty() ? 4 : 1,
                        offered_[i]);
    }
  }
  return candidates.empty() ? nullptr : choices().OneOf(candidates);
}

InstructionList Scope::Unused() const {
  InstructionList unused;
  for (Instruction* value : offered_) {
    if (value->uses().empty()) unused.push_back(value);
  }
  return unused;
}

bool Scope::IsShunnedSince(int64_t mark) const {
  return std::ranges::any_of(state_.shunned, [&](const Trigger* trigger) {
    return std::ranges::any_of(AddedSince(mark), [&](const Instruction* op) {
      return !op->is_removed() && trigger->HoldsAt(*op);
    });
  });
}

void Scope::Retract(int64_t mark) {
  for (size_t id = added_.size(); id-- > mark;) {
    Instruction* instruction = added_[id];
    if (instruction->is_removed() || instruction->Is(Opcode::kParameter))
      continue;
    const CalleeList callees = instruction->spec().callees;
    computation().Remove(instruction);
    for (const auto [role, callee] : callees)
      state_.module.RemoveIfUncalled(callee);
  }
  const auto recent = std::ranges::find_if(
      offered_.rbegin(), offered_.rend(),
      [&](const Instruction* value) { return value->id() < mark; });
  offered_.erase(std::remove_if(recent.base(), offered_.end(),
                                std::mem_fn(&Instruction::is_removed)),
                 offered_.end());
}

Computation* Scope::Finish(Instruction* root) {
  return builder_.Build(root).value();
}

}  // namespace hlofuzz
