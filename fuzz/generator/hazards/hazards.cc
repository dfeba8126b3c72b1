#include "fuzz/generator/hazards/hazards.h"

#include "fuzz/generator/hazards/unknown_ops.h"
#include "fuzz/generator/hazards/unrun_code.h"
#include "fuzz/generator/near_misses/editor.h"
#include "ir/builder/loops.h"
#include "passes/inserter.h"

namespace hlofuzz {
namespace {

constexpr char kNameWithNestOrChain[] = "nest_or_chain";

using UnrunCode = decltype(&AddNest);

Literal S32(int64_t number) {
  return Literal::Integer(ElementType::kS32, number);
}

// Neither the case's own input nor the seeded ones of `run` and `check` are
// likely to make this true.
Instruction* IsSpecial(Builder& builder, Instruction* input) {
  return builder.Compare(Direction::kEq, input,
                         builder.Constant(S32(1'234'567'890)));
}

Instruction* InUntakenBranch(Builder& builder, Instruction* input,
                             UnrunCode code, Choices& choices) {
  Module& module = builder.module();
  Builder untaken(module, module.NumberedName("untaken"));
  Instruction* x = untaken.Parameter(input->shape());
  if (choices.Percent(30)) x = untaken.Constant(S32(1));
  Builder taken(module, module.NumberedName("taken"));
  return builder.Op(
      Opcode::kConditional, {IsSpecial(builder, input), input, input},
      {.callees = {untaken.Build(code(untaken, x, choices)).value(),
                   taken.Build(taken.Parameter(input->shape())).value()}});
}

// The code is the same on each trip, which invites a pass to hoist it.
Instruction* InLoopOfNoTrips(Builder& builder, Instruction* input,
                             UnrunCode code, Choices& choices) {
  Instruction* trips = builder.Op(Opcode::kConvert, {IsSpecial(builder, input)},
                                  {.shape = input->shape()});
  const auto body = [&](Builder& trip, Instruction* /*index*/,
                        InstructionSpan carried,
                        InstructionSpan fixed) -> InstructionList {
    return {trip.Op(Opcode::kAdd, {carried[0], code(trip, fixed[0], choices)})};
  };
  return ForiLoop(builder, builder.Constant(S32(0)), trips, body, {input},
                  {input})[0];
}

void AddResult(Computation& entry, Instruction* result) {
  entry.set_root(Inserter(*entry.root()).Tuple({entry.root(), result}));
}

// Gives the case one more input, which keeps `code` from running, and one more
// result.
void AddGuarded(Case& test_case, decltype(&InUntakenBranch) guard,
                UnrunCode code, Choices& choices) {
  Module& module = *test_case.module;
  test_case.inputs.push_back(S32(0));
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

}  // namespace

void AddHazard(Case& test_case, Choices& choices) {
  Module& module = *test_case.module;
  if (choices.Percent(50) && ShareFusedComputations(*module.entry(), choices))
    return;
  if (choices.Percent(35)) {
    MakeOpsUnknown(module, choices);
  } else if (choices.Percent(20)) {
    AddGuarded(test_case,
               choices.Percent(50) ? InUntakenBranch : InLoopOfNoTrips, AddTrap,
               choices);
  } else {
    module.mutable_header().name = kNameWithNestOrChain;
    AddGuarded(test_case, InUntakenBranch,
               choices.Percent(25) ? AddChain : AddNest, choices);
  }
  module.Compact();
}

bool HasNestOrChain(const Module& module) {
  return module.header().name == kNameWithNestOrChain;
}

}  // namespace hlofuzz
