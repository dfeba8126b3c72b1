#include "ir/graph/computation.h"

#include <algorithm>
#include <utility>

#include "base/status.h"
#include "ir/graph/module.h"
#include "ir/graph/post_order.h"

namespace hlofuzz {

bool Computation::is_entry() const { return parent_->entry() == this; }

Instruction* Computation::Add(InstructionSpec spec) {
  HLO_CHECK(!removed_);
  Instruction* added =
      slots_.emplace_back(new Instruction(std::move(spec), this, id_limit()))
          .get();
  ++instruction_count_;
  if (added->name().empty()) {
    added->set_name(parent_->NumberedName(added->opcode_name()));
  }
  if (added->Is(Opcode::kParameter)) {
    const int64_t number = added->Get(attr::kParameterNumber);
    if (number >= parameters_.size()) parameters_.resize(number + 1);
    HLO_CHECK(parameters_[number] == nullptr);
    parameters_[number] = added;
  }
  return added;
}

Instruction* Computation::AddParameter(Shape shape, std::string name) {
  return Add({.opcode = Opcode::kParameter,
              .shape = std::move(shape),
              .attributes = {attr::kParameterNumber,
                             static_cast<int64_t>(parameters_.size())},
              .name = std::move(name)});
}

void Computation::Remove(Instruction* instruction) {
  HLO_CHECK(instruction->parent() == this && !instruction->is_removed());
  HLO_CHECK(instruction->uses().empty() && instruction != root_);
  HLO_CHECK(!instruction->Is(Opcode::kParameter));
  instruction->Unlink();
  instruction->removed_ = true;
  --instruction_count_;
}

void Computation::RemoveParameter(int64_t number) {
  RemoveParameters({number});
}

void Computation::RemoveParameters(DimSpan numbers) {
  if (numbers.empty()) return;
  for (const int64_t number : numbers) {
    Instruction* parameter = std::exchange(parameters_[number], nullptr);
    HLO_CHECK(parameter->uses().empty() && parameter != root_);
    parameter->Unlink();
    parameter->removed_ = true;
    --instruction_count_;
  }
  parameters_.erase(
      std::remove(parameters_.begin() + numbers[0], parameters_.end(), nullptr),
      parameters_.end());
  for (int64_t i = numbers[0]; i < parameters_.size(); ++i)
    parameters_[i]->mutable_attributes().Set(attr::kParameterNumber, i);
}

Instruction* Computation::ReplaceUses(Instruction* old_value,
                                      Instruction* new_value) {
  HLO_CHECK(old_value->parent() == this);
  if (old_value == new_value) return new_value;
  const absl::InlinedVector<Use, 2> uses = old_value->uses_;
  if (uses.empty() && old_value != root_) return new_value;
  Instruction* replacement = new_value;
  if (new_value->shape() != old_value->shape()) {
    replacement = Add({.opcode = Opcode::kCopy,
                       .shape = old_value->shape(),
                       .operands = {new_value}});
  }
  for (const auto [user, index] : uses) {
    if (user != new_value) user->SetOperand(index, replacement);
  }
  if (root_ == old_value) root_ = replacement;
  return replacement;
}

Signature Computation::signature() const {
  Signature signature{.result = root_->shape()};
  for (const Instruction* parameter : parameters_) {
    signature.parameters.push_back(parameter->shape());
  }
  return signature;
}

std::vector<Instruction*> Computation::instructions() const {
  std::vector<Instruction*> live;
  live.reserve(instruction_count_);
  for (const auto& slot : slots_) {
    if (!slot->is_removed()) live.push_back(slot.get());
  }
  return live;
}

std::vector<Instruction*> Computation::PostOrder() const {
  return PostOrderFrom<Instruction>(
      instructions(), id_limit(),
      [](const Instruction* node, int64_t edge) -> Instruction* {
        if (edge < node->operand_count()) return node->operand(edge);
        edge -= node->operand_count();
        const InstructionSpan control = node->control_predecessors();
        return edge < control.size() ? control[edge] : nullptr;
      });
}

InstructionList Computation::caller_instructions(
    std::optional<Opcode> opcode) const {
  InstructionList callers;
  for (const auto [caller, count] : call_sites_) {
    if (!opcode.has_value() || caller->Is(*opcode)) callers.push_back(caller);
  }
  return callers;
}

Instruction* Computation::UniqueCaller(Opcode opcode) const {
  Instruction* unique = nullptr;
  for (const auto [caller, count] : call_sites_) {
    if (!caller->Is(opcode)) continue;
    if (unique != nullptr) return nullptr;
    unique = caller;
  }
  return unique;
}

void Computation::Unlink() {
  for (Instruction* caller : caller_instructions()) {
    for (int64_t i = 0; i < caller->callee_count(); ++i) {
      if (caller->callee(i) == this) caller->SetCallee(i, nullptr);
    }
  }
  for (Instruction* instruction : instructions()) {
    for (int64_t i = 0; i < instruction->callee_count(); ++i) {
      instruction->SetCallee(i, nullptr);
    }
  }
}

void Computation::Compact() {
  if (instruction_count_ == id_limit()) return;
  std::erase_if(slots_, [](const auto& slot) { return slot->is_removed(); });
  for (int64_t id = 0; id < id_limit(); ++id) slots_[id]->id_ = id;
}

}  // namespace hlofuzz
