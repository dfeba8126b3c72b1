#ifndef HLOFUZZ_FUZZ_GENERATOR_HAZARDS_TOWERS_H_
#define HLOFUZZ_FUZZ_GENERATOR_HAZARDS_TOWERS_H_

#include "fuzz/generator/choices.h"
#include "ir/graph/module.h"

namespace hlofuzz {

// Adds a *tower* to `computation`: a few of its ops, repeated 30 or more times,
// each time on the result of the last. If those ops read a value twice, the
// paths through the tower are exponentially many.
//
// Each repetition may be a fusion, or all may be one. Returns those of their
// results that are in `computation`, or nothing if no ops suit.
InstructionList AddTower(Computation& computation, Choices& choices);

// Puts such a tower between two ops of a random computation, which may be a
// fusion or the body of a loop. Returns false if no ops there suit.
bool InterposeTower(Module& module, Choices& choices);

}  // namespace hlofuzz

#endif  // HLOFUZZ_FUZZ_GENERATOR_HAZARDS_TOWERS_H_
