#include "fuzz/generator/hazards/towers.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "fuzz/generator/near_misses/editor.h"
#include "fuzz/generator/near_misses/refit.h"
#include "ir/ops/op_table.h"

namespace hlofuzz {
namespace {

constexpr int64_t kMaxElementsInATower = 1024;

// A loop might not end on other values, and a fusion needs its own callee.
bool MayRepeat(const Instruction* op) {
  return IsOrdinary(*op) && !op->operands().empty() &&
         !op->Is(Opcode::kFusion) && !HasTrait(op->opcode(), kControlFlow) &&
         op->shape().element_count() <= kMaxElementsInATower;
}

bool IsFilledArray(const Instruction* op) {
  return op->shape().is_array() && op->shape().element_count() > 0;
}

// Up to four ops, of which each reads the one before, and the last is `top`.
InstructionList PathTo(Instruction* top, Choices& choices) {
  InstructionList path = {top};
  for (int64_t more = choices.Below(4); more > 0; --more) {
    Instruction* operand = choices.OneOf(path.front()->operands());
    if (!MayRepeat(operand)) break;
    path.insert(path.begin(), operand);
  }
  return path;
}

// Copies `path`, which then reads `below` for each of the values in `inputs`.
Instruction* Repeat(InstructionSpan path, InstructionSpan inputs,
                    Instruction* below) {
  absl::flat_hash_map<const Instruction*, Instruction*> copies;
  for (const Instruction* input : inputs)
    copies[input] = Fitted(below, input->shape());
  for (const Instruction* op : path) {
    InstructionSpec spec = op->spec();
    for (Instruction*& operand : spec.operands) {
      if (copies.contains(operand)) operand = copies[operand];
    }
    copies[op] = op->parent()->Add(std::move(spec));
  }
  return copies[path.back()];
}

// A random part of the arrays that `path` reads from outside.
InstructionList SomeInputsOf(InstructionSpan path, Choices& choices) {
  InstructionList inputs;
  for (const Instruction* op : path) {
    for (Instruction* operand : op->operands()) {
      if (IsFilledArray(operand) && std::ranges::count(path, operand) == 0 &&
          std::ranges::count(inputs, operand) == 0 &&
          (inputs.empty() || choices.Percent(60)))
        inputs.push_back(operand);
    }
  }
  return inputs;
}

}  // namespace

InstructionList AddTower(Computation& computation, Choices& choices) {
  std::vector<Instruction*> tops = computation.instructions();
  std::erase_if(tops, [](const Instruction* op) {
    return !MayRepeat(op) || !IsFilledArray(op);
  });
  if (tops.empty()) return {};
  Instruction* value = choices.OneOf(tops);
  const InstructionList path = PathTo(value, choices);
  const InstructionList inputs = SomeInputsOf(path, choices);
  InstructionList storeys;
  for (int64_t i = inputs.empty() ? 0 : choices.Between(30, 50); i > 0; --i)
    storeys.push_back(value = Repeat(path, inputs, value));
  return storeys;
}

}  // namespace hlofuzz
