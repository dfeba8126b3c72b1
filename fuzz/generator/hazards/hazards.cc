#include "fuzz/generator/hazards/hazards.h"

#include "fuzz/generator/hazards/large_strides.h"
#include "fuzz/generator/hazards/scalar_code.h"
#include "fuzz/generator/hazards/towers.h"
#include "fuzz/generator/hazards/unknown_ops.h"
#include "fuzz/generator/near_misses/editor.h"
#include "ir/builder/loops.h"
#include "passes/inserter.h"

namespace hlofuzz {
namespace {

constexpr char kNameOfGrowthHazard[] = "growth_hazard";

using ScalarCode = decltype(&AddNest);

// Neither the case's own input nor the seeded ones of `run` and `check` are
// likely to make this true.
Instruction* IsSpecial(Builder& builder, Instruction* input) {
  return builder.Compare(Direction::kEq, input, WordOf(builder, 1'234'567'890));
}

Instruction* InUntakenBranch(Builder& builder, Instruction* input,
                             ScalarCode code, Choices& choices) {
  Module& module = builder.module();
  Builder untaken(module, module.NumberedName("untaken"));
  Instruction* x = untaken.Parameter(input->shape());
  if (choices.Percent(30)) x = WordOf(untaken, 1);
  return builder.Op(
      Opcode::kConditional, {IsSpecial(builder, input), input, input},
      {.callees = {untaken.Build(code(untaken, x, choices)).value(),
                   IdentityOnWords(module)}});
}

// The code is the same on each trip, which invites a pass to hoist it.
Instruction* InLoopOfNoTrips(Builder& builder, Instruction* input,
                             ScalarCode code, Choices& choices) {
  Instruction* trips = builder.Op(Opcode::kConvert, {IsSpecial(builder, input)},
                                  {.shape = input->shape()});
  const auto body = [&](Builder& trip, Instruction* /*index*/,
                        InstructionSpan carried,
                        InstructionSpan fixed) -> InstructionList {
    return {trip.Op(Opcode::kAdd, {carried[0], code(trip, fixed[0], choices)})};
  };
  return ForiLoop(builder, WordOf(builder, 0), trips, body, {input},
                  {input})[0];
}

Instruction* Unguarded(Builder& builder, Instruction* input, ScalarCode code,
                       Choices& choices) {
  return code(builder, input, choices);
}

void AddResult(Computation& entry, Instruction* result) {
  entry.set_root(Inserter(*entry.root()).Tuple({entry.root(), result}));
}

// Gives the case one more result, from `code`, and one more input, by which
// `guard` may keep the code from running.
void AddGuarded(Case& test_case, decltype(&InUntakenBranch) guard,
                ScalarCode code, Choices& choices) {
  Module& module = *test_case.module;
  test_case.inputs.push_back(Literal::Integer(ElementType::kS32, 0));
  Instruction* input =
      module.entry()->AddParameter(test_case.inputs.back().shape());
  Builder guarded(module, module.NumberedName("guarded"));
  Instruction* result =
      guard(guarded, guarded.Parameter(input->shape()), code, choices);
  AddResult(*module.entry(),
            Inserter(*input).Op(Opcode::kCall, {input}, {},
                                {guarded.Build(result).value()}));
}

// Gives the computation of each fusion in the entry a second caller. Returns
// false if there is no such fusion.
bool ShareFusedComputations(Computation& entry, Choices& choices) {
  bool has_shared = false;
  for (const Instruction* op : entry.instructions()) {
    if (!op->Is(Opcode::kFusion) || !IsOrdinary(*op)) continue;
    AddResult(entry, choices.Percent(50)
                         ? entry.Add(op->spec())
                         : Inserter(*op).Op(Opcode::kCall, op->operands(), {},
                                            {op->callee()}));
    has_shared = true;
  }
  return has_shared;
}

// Returns false if no ops of the entry suit a tower.
bool ReturnATower(Module& module, Choices& choices) {
  Computation& entry = *module.entry();
  const InstructionList storeys = AddTower(entry, choices);
  if (storeys.empty()) return false;
  // A pass may treat a value with a second user quite differently.
  AddResult(entry, choices.Percent(30) ? Inserter(*entry.root()).Tuple(storeys)
                                       : storeys.back());
  return true;
}

}  // namespace

void AddHazard(Case& test_case, Choices& choices) {
  Module& module = *test_case.module;
  if (choices.Percent(50) && ShareFusedComputations(*module.entry(), choices))
    return;
  if ((choices.Percent(30) && EnlargeStrides(module, choices)) ||
      (choices.Percent(20) && ReturnATower(module, choices)) ||
      (choices.Percent(20) && InterposeTower(module, choices))) {
    module.mutable_header().name = kNameOfGrowthHazard;
    return;
  }
  if (choices.Percent(35)) {
    MakeOpsUnknown(module, choices.OneOf({0, 20, 50, 100}), choices);
  } else if (choices.Percent(25)) {
    const auto guard = choices.OneOf({InUntakenBranch, InLoopOfNoTrips});
    AddGuarded(test_case, guard, AddTrap, choices);
  } else if (choices.Percent(10)) {
    const auto guard = choices.OneOf({InUntakenBranch, Unguarded});
    AddGuarded(test_case, guard, AddMisusedCall, choices);
  } else {
    module.mutable_header().name = kNameOfGrowthHazard;
    if (choices.Percent(25)) {
      AddGuarded(test_case, Unguarded, AddQuickNest, choices);
    } else {
      AddGuarded(test_case, InUntakenBranch,
                 choices.Percent(25) ? AddChain : AddNest, choices);
    }
    // A pass must not expand a nest of unknown callers either. With only a few
    // of them, the nest could shrink to just within the limits of the passes,
    // which may then rightly spend many seconds on millions of copies.
    if (choices.Percent(15))
      MakeOpsUnknown(module, choices.OneOf({50, 100}), choices);
  }
  module.Compact();
}

bool HasGrowthHazard(const Module& module) {
  return module.header().name == kNameOfGrowthHazard;
}

}  // namespace hlofuzz
