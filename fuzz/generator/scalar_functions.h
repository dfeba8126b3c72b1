#ifndef HLOFUZZ_FUZZ_GENERATOR_SCALAR_FUNCTIONS_H_
#define HLOFUZZ_FUZZ_GENERATOR_SCALAR_FUNCTIONS_H_

#include <vector>

#include "fuzz/generator/scope.h"

// The computations that reductions, scatters and sorts apply to elements. XLA
// may apply them in any order, so in most the order does not matter.

namespace hlofuzz {

// Mostly one array, and sometimes several with the same sizes.
InstructionList ArraysOfOneSize(Scope& scope, int64_t min_rank,
                                TypeKinds kinds = kArrayKinds);

// XLA's verifier wants that of a map or a scatter.
bool HaveOneFloatType(InstructionSpan arrays);

struct Reducer {
  // Commutative, and associative but for rounding.
  Computation* computation;
  // For each array, the value that changes nothing.
  std::vector<Literal> identities;
};

// May be one that the module already has.
Reducer ChooseReducer(Scope& scope, InstructionSpan arrays);

// For a scatter. It may also overwrite or subtract, which leaves open only what
// is written twice.
Computation* ChooseCombiner(Scope& scope, InstructionSpan arrays);

// Compares two elements of the first of `arrays` in the total order, and may
// break ties by the second.
Computation* Comparator(Scope& outer, InstructionSpan arrays,
                        Direction direction);

}  // namespace hlofuzz

#endif  // HLOFUZZ_FUZZ_GENERATOR_SCALAR_FUNCTIONS_H_
