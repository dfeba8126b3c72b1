#ifndef HLOFUZZ_FUZZ_GENERATOR_HAZARDS_TOWERS_H_
#define HLOFUZZ_FUZZ_GENERATOR_HAZARDS_TOWERS_H_

#include "fuzz/generator/choices.h"
#include "ir/graph/module.h"

namespace hlofuzz {

// Adds a *tower* to `computation`: a few of its ops, repeated 30 or more times,
// each time on the result of the last. If those ops read a value twice, the
// paths through the tower are exponentially many.
//
// Returns the result of each repetition, or nothing if no ops suit.
InstructionList AddTower(Computation& computation, Choices& choices);

}  // namespace hlofuzz

#endif  // HLOFUZZ_FUZZ_GENERATOR_HAZARDS_TOWERS_H_
