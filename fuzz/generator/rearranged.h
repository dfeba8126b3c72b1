#ifndef HLOFUZZ_FUZZ_GENERATOR_REARRANGED_H_
#define HLOFUZZ_FUZZ_GENERATOR_REARRANGED_H_

#include "fuzz/generator/scope.h"

// Makes operands by transposing, padding, slicing or otherwise rearranging
// other arrays, because many rewrites look through such ops.
namespace hlofuzz {

// Returns an array of `shape`, which is often the result of such an op.
Instruction* Rearranged(Scope& scope, const Shape& shape);

// Adds a pad along `dim` whose result has `shape`. The padding may be negative,
// and its value is usually zero.
Instruction* Padded(Scope& scope, const Shape& shape, int64_t dim);

// Returns a random padding for an operand of shape `array`. It may have
// negative and interior padding.
Padding ChoosePadding(Choices& choices, const Shape& array);

// Returns dimensions with the same product as `sizes`, for a reshape.
Dims Regrouped(Choices& choices, DimSpan sizes);

// Returns `sizes` with one more dimension of size 1, or with one fewer.
Dims WithUnitDimToggled(Choices& choices, Dims sizes);

}  // namespace hlofuzz

#endif  // HLOFUZZ_FUZZ_GENERATOR_REARRANGED_H_
