#ifndef HLOFUZZ_FUZZ_GENERATOR_SPLICE_H_
#define HLOFUZZ_FUZZ_GENERATOR_SPLICE_H_

#include "fuzz/generator/scope.h"
#include "ir/graph/module.h"

namespace hlofuzz {

// Adds what the entry of `piece` does to the scope, on values that the scope
// has or makes. On the way it makes about `mutations` changes: another op,
// constant or operand, or new code in between.
void Splice(Scope& scope, const Module& piece, int mutations);

}  // namespace hlofuzz

#endif  // HLOFUZZ_FUZZ_GENERATOR_SPLICE_H_
