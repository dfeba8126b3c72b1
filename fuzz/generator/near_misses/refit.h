#ifndef HLOFUZZ_FUZZ_GENERATOR_NEAR_MISSES_REFIT_H_
#define HLOFUZZ_FUZZ_GENERATOR_NEAR_MISSES_REFIT_H_

#include "ir/graph/instruction.h"

// Keeps a computation valid when an edit changes the shape of one of its
// values.
namespace hlofuzz {

// Converts, cuts, pads and copies the array `value` until it has `shape`, its
// layout included.
Instruction* Fitted(Instruction* value, const Shape& shape);

// `shape`, with the element type `to` for each of its arrays of type `from`.
Shape Retyped(const Shape& shape, ElementType from, ElementType to);

// Makes all that read `op`, apart from `value` itself, read the array `value`
// instead, fitted to the shape of `op`.
void ReadInstead(Instruction* op, Instruction* value);

// Gives `op` these attributes, if it is valid with them. If that changes its
// sizes, the sizes of its users follow as far as they can, and the other users
// read a value that is fitted to the old shape.
bool ChangeAttributes(Instruction* op, const Attributes& attributes);

}  // namespace hlofuzz

#endif  // HLOFUZZ_FUZZ_GENERATOR_NEAR_MISSES_REFIT_H_
