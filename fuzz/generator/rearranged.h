#ifndef HLOFUZZ_FUZZ_GENERATOR_REARRANGED_H_
#define HLOFUZZ_FUZZ_GENERATOR_REARRANGED_H_

#include "fuzz/generator/scope.h"

// Operands that are made by moving other arrays, since many rewrites look
// through such ops.
namespace hlofuzz {

// Some array of this shape, which often is one of those.
Instruction* Rearranged(Scope& scope, const Shape& shape);

// One that is padded or cropped along `dim`, mostly with zeros.
Instruction* Padded(Scope& scope, const Shape& shape, int64_t dim);

// For an array of this shape. It may crop, and pad between elements.
Padding ChoosePadding(Choices& choices, const Shape& array);

// Other sizes with the same product.
Dims Regrouped(Choices& choices, DimSpan sizes);

}  // namespace hlofuzz

#endif  // HLOFUZZ_FUZZ_GENERATOR_REARRANGED_H_
