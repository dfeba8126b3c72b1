#ifndef HLOFUZZ_FUZZ_GENERATOR_HAZARDS_UNRUN_CODE_H_
#define HLOFUZZ_FUZZ_GENERATOR_HAZARDS_UNRUN_CODE_H_

#include "fuzz/generator/choices.h"
#include "ir/builder/builder.h"

// Code that must never run, because it would take too long or would fail. Each
// function adds such code to `builder`, and returns its result. The argument
// `x` and the result are s32 scalars.
namespace hlofuzz {

// 40 or more levels of callees, which may each be called twice.
Instruction* AddNest(Builder& builder, Instruction* x, Choices& choices);

// Up to 65,536 ops in a row. The last chooses a branch and limits a loop, since
// passes follow such values back to see whether they are constant.
Instruction* AddChain(Builder& builder, Instruction* x, Choices& choices);

// A few cheap ops, of which one fails.
Instruction* AddTrap(Builder& builder, Instruction* x, Choices& choices);

}  // namespace hlofuzz

#endif  // HLOFUZZ_FUZZ_GENERATOR_HAZARDS_UNRUN_CODE_H_
