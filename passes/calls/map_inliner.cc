// Turns a map of elementwise ops into those ops on whole arrays:
//
//   f { p = parameter(0); c = constant(1); ROOT a = add(p, c) }
//   y = map(x), to_apply=f       =>   y = add(x, broadcast(constant(1)))

#include <algorithm>
#include <utility>
#include <vector>

#include "passes/pass.h"
#include "passes/rewriter.h"

namespace hlofuzz {
namespace {

bool WorksOnArraysToo(const Instruction* instruction) {
  return instruction->shape().is_scalar() &&
         !instruction->has_control_edges() &&
         (HasTrait(instruction->opcode(), kElementwise) ||
          instruction->Is(Opcode::kParameter) ||
          instruction->Is(Opcode::kConstant));
}

Instruction* Widen(const Instruction& map) {
  Computation& caller = *map.parent();
  const Computation& callee = *map.callee();
  std::vector<Instruction*> arrays(callee.id_limit());
  for (const Instruction* scalar : callee.PostOrder()) {
    Instruction*& array = arrays[scalar->id()];
    if (scalar->Is(Opcode::kParameter)) {
      array = map.operand(scalar->Get(attr::kParameterNumber));
      continue;
    }
    InstructionSpec spec = scalar->spec();
    for (Instruction*& operand : spec.operands) operand = arrays[operand->id()];
    if (scalar->Is(Opcode::kConstant)) {
      spec = {.opcode = Opcode::kBroadcast,
              .operands = {caller.Add(scalar->spec())},
              .attributes = {attr::kDimensions, {}}};
    }
    spec.shape = map.shape().WithType(scalar->shape().type());
    array = caller.Add(std::move(spec));
  }
  return arrays[callee.root()->id()];
}

bool InlineMaps(Module& module) {
  Rewriter rewriter(module);
  return rewriter.RewriteEach([&](Instruction* map) {
    if (!map->Is(Opcode::kMap) || map->has_control_edges() || IsPlaced(*map) ||
        map->shape().is_dynamic() || !IsCheapToInline(*map->callee()) ||
        !std::ranges::all_of(map->callee()->instructions(), WorksOnArraysToo)) {
      return false;
    }
    rewriter.Replace(map, Widen(*map));
    return true;
  });
}

const PassRegistration kMapInliner({
    .name = "map-inliner",
    .description = "Turns maps of elementwise ops into ops on arrays",
    .run = InlineMaps,
});

}  // namespace
}  // namespace hlofuzz
