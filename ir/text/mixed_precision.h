#ifndef HLOFUZZ_IR_TEXT_MIXED_PRECISION_H_
#define HLOFUZZ_IR_TEXT_MIXED_PRECISION_H_

#include "ir/graph/computation.h"

namespace hlofuzz {

// XLA's verifier can be told to let one op have floats of several types, and
// some backends' dumps do. In hlofuzz's IR each conversion is an instruction:
//
//   z = bf16[4] add(bf16[4] x, f32[4] y)
//
// becomes
//
//   mixed_precision = f32[4] convert(x)
//   mixed_precision.1 = f32[4] add(mixed_precision, y)
//   z = bf16[4] convert(mixed_precision.1)
//
// Adds the instruction in that way if that makes it valid, and as it is
// otherwise. Returns what has its name and its shape.
Instruction* AddWithConversions(Computation& computation, InstructionSpec spec);

// Whether AddWithConversions made `op` up.
bool StandsForMixedPrecision(const Instruction& op);

}  // namespace hlofuzz

#endif  // HLOFUZZ_IR_TEXT_MIXED_PRECISION_H_
