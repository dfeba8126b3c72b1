#ifndef HLOFUZZ_FUZZ_GENERATOR_OPERANDS_H_
#define HLOFUZZ_FUZZ_GENERATOR_OPERANDS_H_

#include <cstdint>

#include "fuzz/generator/scope.h"

// The functions with which rules get their operands. They reuse the scope's
// values where they can, and add instructions otherwise.

namespace hlofuzz {

Shape RandomShape(Scope& scope, TypeKinds kinds, int64_t min_rank = 0);

// Adds an array that depends on no earlier value: a constant, a broadcast of a
// constant, or a parameter of the entry.
Instruction* Fresh(Scope& scope, const Shape& shape);

// Adds `value` as a parameter of the entry, which a compiler cannot fold, with
// a chance of `percent`. Otherwise, and outside the entry, adds it as a
// constant.
Instruction* ParameterOrConstant(Scope& scope, const Literal& value,
                                 int percent = 100);

// Returns an array whose type is of one of `kinds`, and that has at least
// `min_rank` dimensions.
Instruction* AnyArray(Scope& scope, TypeKinds kinds = kArrayKinds,
                      int64_t min_rank = 0);

// Returns a value of `shape`, in any layout.
Instruction* WithShape(Scope& scope, const Shape& shape);

// Adds the ops that turn the array `value` into one of `shape`. They keep as
// many of its elements as fit.
Instruction* Coerce(Scope& scope, Instruction* value, const Shape& shape);

// Adds a broadcast of `value` to the sizes of `shape`. Dimension `i` of `value`
// becomes dimension `dims[i]`.
Instruction* BroadcastAlong(Scope& scope, Instruction* value,
                            const Shape& shape, const Dims& dims);

// Adds a dot. If the operands have a narrow type, the result mostly has 32
// bits, since a long sum in a narrow type has a range too wide to show an
// error.
Instruction* AccumulatingDot(Scope& scope, InstructionSpan operands,
                             const Attributes& attributes);

// Adds an array in which every element is `number`.
Instruction* Splat(Scope& scope, const Shape& shape, int64_t number);

// Like Splat, with a number that rewrites look for, such as 0, 1, -1, a power
// of two or a limit of the type.
Instruction* NotableConstant(Scope& scope, const Shape& shape);

// Returns an element type for indices. In a case with long dimensions, the type
// is often too narrow to reach their ends.
ElementType IndexType(Scope& scope);

// Returns an array of integers, most of which are in [0, last].
Instruction* Indices(Scope& scope, const Shape& shape, int64_t last);

// Returns a value of `shape` for a computation to return. Where it can, it
// computes that value from the scope's unused values, so that they affect the
// result.
Instruction* Result(Scope& scope, const Shape& shape);

}  // namespace hlofuzz

#endif  // HLOFUZZ_FUZZ_GENERATOR_OPERANDS_H_
