#ifndef HLOFUZZ_FUZZ_GENERATOR_HAZARDS_SCALAR_CODE_H_
#define HLOFUZZ_FUZZ_GENERATOR_HAZARDS_SCALAR_CODE_H_

#include "fuzz/generator/choices.h"
#include "ir/builder/builder.h"

// The hazards that compute on *words*, which are s32 scalars. Each Add function
// adds code to `builder` that takes the word `x`, and returns the word that the
// code gives. Only the code of AddQuickNest gives a result if it runs. The rest
// would take too long or would fail.
namespace hlofuzz {

Instruction* WordOf(Builder& builder, int64_t number);
Computation* IdentityOnWords(Module& module);

// 40 or more levels of callees, which may each be called twice.
Instruction* AddNest(Builder& builder, Instruction* x, Choices& choices);

// A nest that runs each level once. It stays quick unless a pass makes a level
// run the next one twice, as by running both branches of a conditional.
Instruction* AddQuickNest(Builder& builder, Instruction* x, Choices& choices);

// Up to 65,536 ops in a row. The last chooses a branch and limits a loop, since
// passes follow such values back to see whether they are constant.
Instruction* AddChain(Builder& builder, Instruction* x, Choices& choices);

// A few cheap ops, of which one fails.
Instruction* AddTrap(Builder& builder, Instruction* x, Choices& choices);

// A custom-call to a target that hlofuzz knows, with random operands. To run it
// must give an error, and no crash.
Instruction* AddMisusedCall(Builder& builder, Instruction* x, Choices& choices);

}  // namespace hlofuzz

#endif  // HLOFUZZ_FUZZ_GENERATOR_HAZARDS_SCALAR_CODE_H_
