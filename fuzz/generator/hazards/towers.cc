#include "fuzz/generator/hazards/towers.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "fuzz/generator/near_misses/editor.h"
#include "fuzz/generator/near_misses/refit.h"
#include "ir/graph/fuse.h"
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

std::vector<Instruction*> PossibleTops(const Computation& computation) {
  std::vector<Instruction*> tops = computation.instructions();
  std::erase_if(tops, [](const Instruction* op) {
    return !MayRepeat(op) || !IsFilledArray(op);
  });
  return tops;
}

// Makes one fusion of the instructions from `first_id` on.
Instruction* FuseFrom(int64_t first_id, const Computation& computation) {
  std::vector<Instruction*> members = computation.instructions();
  std::erase_if(members,
                [&](const Instruction* op) { return op->id() < first_id; });
  return Fuse(members, FusionKind::kLoop);
}

// Repeats `value` and a few ops before it. Returns the result of each time, or
// only of the last if the whole tower is one fusion.
InstructionList TowerOn(Instruction* value, Choices& choices) {
  const InstructionList path = PathTo(value, choices);
  const InstructionList inputs = SomeInputsOf(path, choices);
  if (inputs.empty()) return {};
  Computation& computation = *value->parent();
  const int64_t height = choices.Between(30, 50);
  // Passes and lowering have limits of their own for what is in a fusion.
  const int64_t storeys_of_a_fusion =
      RunsInSequence(*value) ? choices.OneOf<int64_t>({0, 0, 1, height}) : 0;
  int64_t first_unfused = computation.id_limit();
  InstructionList storeys;
  for (int64_t i = 1; i <= height; ++i) {
    value = Repeat(path, inputs, value);
    if (storeys_of_a_fusion > 0) {
      if (i % storeys_of_a_fusion != 0) continue;
      value = FuseFrom(first_unfused, computation);
      first_unfused = computation.id_limit();
    }
    storeys.push_back(value);
  }
  return storeys;
}

}  // namespace

InstructionList AddTower(Computation& computation, Choices& choices) {
  const std::vector<Instruction*> tops = PossibleTops(computation);
  return tops.empty() ? InstructionList()
                      : TowerOn(choices.OneOf(tops), choices);
}

bool InterposeTower(Module& module, Choices& choices) {
  const Computation& computation = *choices.OneOf(module.computations());
  std::vector<Instruction*> tops = PossibleTops(computation);
  // A scalar may count the trips of a loop, or be part of a comparator.
  std::erase_if(tops, [](const Instruction* op) {
    return op->shape().is_scalar() || op->uses().empty();
  });
  if (tops.empty()) return false;
  Instruction* base = choices.OneOf(tops);
  const auto [reader, index] = choices.OneOf(base->uses());
  if (!IsOrdinary(*reader)) return false;
  const InstructionList storeys = TowerOn(base, choices);
  if (!storeys.empty()) reader->SetOperand(index, storeys.back());
  return !storeys.empty();
}

}  // namespace hlofuzz
