#ifndef HLOFUZZ_FUZZ_GENERATOR_SCALAR_FUNCTIONS_H_
#define HLOFUZZ_FUZZ_GENERATOR_SCALAR_FUNCTIONS_H_

#include <vector>

#include "fuzz/generator/scope.h"

// Generates the computations that reductions, scatters and sorts apply to
// elements. XLA may visit the elements in any order, so most of these
// computations give the same result in every order.

namespace hlofuzz {

// Returns the operands for an op that may be variadic: usually one array, and
// sometimes two or three with the same dimensions. `kinds` restricts only the
// first.
InstructionList ArraysOfOneSize(Scope& scope, int64_t min_rank,
                                TypeKinds kinds = kArrayKinds);

// Whether all the float arrays have the same element type. XLA's verifier
// requires that of the operands of a map or a scatter.
bool HaveOneFloatType(InstructionSpan arrays);

struct Reducer {
  // The computation is commutative, and is associative apart from rounding.
  Computation* computation;
  // The identity element for each array, such as 0 for a sum.
  std::vector<Literal> identities;
};

// Returns a reducer for `arrays`. It may be one that the module already has.
Reducer ChooseReducer(Scope& scope, InstructionSpan arrays);

// Adds a reduce of the dimensions `dims` of `array`, with any such reducer.
Instruction* ReduceAlong(Scope& scope, Instruction* array, const Dims& dims);

// Returns a function to use in the place of the reducer `plain`. The order of
// the elements may matter to it, but it mostly has the same op at its root, so
// that a pass which looks only there takes it for `plain`.
Computation* OddReducer(Scope& scope, InstructionSpan arrays,
                        const Computation& plain);

// Returns an update computation for a scatter. It is a reducer, or else it
// overwrites or subtracts. In that case only the elements that are written
// twice depend on the order.
Computation* ChooseCombiner(Scope& scope, InstructionSpan arrays);

// Returns a comparator for sorting `arrays`. It compares elements of the first
// array in the total order, and may break ties by the second array.
Computation* Comparator(Scope& outer, InstructionSpan arrays,
                        Direction direction);

}  // namespace hlofuzz

#endif  // HLOFUZZ_FUZZ_GENERATOR_SCALAR_FUNCTIONS_H_
