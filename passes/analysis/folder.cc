#include "passes/analysis/folder.h"

#include <vector>

#include "passes/analysis/effects.h"
#include "reference_interp/interpreter.h"

namespace hlofuzz {
namespace {

// It also bounds the recursion.
constexpr int kMaxVisits = 200;
constexpr Budget kBudget = {.steps = 20'000, .bytes = 1 << 14};

}  // namespace

std::optional<Literal> Folder::ValueOf(const Instruction& instruction) {
  const auto found = values_.find(&instruction);
  if (found != values_.end()) return found->second;
  if (++visits_ > kMaxVisits) return std::nullopt;
  std::optional<Literal> value = Compute(instruction);
  values_.emplace(&instruction, value);
  return value;
}

std::optional<Literal> Folder::ElementOf(const Instruction& instruction,
                                         int64_t index) {
  if (instruction.Is(Opcode::kParameter)) {
    return parameter_ ? parameter_(index) : std::nullopt;
  }
  if (instruction.Is(Opcode::kTuple))
    return ValueOf(*instruction.operand(index));
  std::optional<Literal> whole = ValueOf(instruction);
  if (!whole.has_value() || !whole->shape().is_tuple()) return whole;
  return whole->element(index);
}

std::optional<Literal> Folder::Compute(const Instruction& instruction) {
  if (instruction.Is(Opcode::kParameter)) {
    return instruction.shape().is_tuple() ? std::nullopt
                                          : ElementOf(instruction, 0);
  }
  if (instruction.Is(Opcode::kGetTupleElement)) {
    return ElementOf(*instruction.operand(0), instruction.Get(attr::kIndex));
  }
  std::vector<Literal> operands;
  for (const Instruction* operand : instruction.operands()) {
    std::optional<Literal> value = ValueOf(*operand);
    if (!value.has_value()) return std::nullopt;
    operands.push_back(*std::move(value));
  }
  if (!Effects().CanFold(instruction)) return std::nullopt;
  absl::StatusOr<Literal> value = Evaluate(instruction, operands, kBudget);
  // A set-dimension-size may declare a static shape, and still cut its array.
  if (!value.ok() || !value->shape().Compatible(instruction.shape()))
    return std::nullopt;
  return *std::move(value);
}

}  // namespace hlofuzz
