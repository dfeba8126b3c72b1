#ifndef HLOFUZZ_FUZZ_CASE_OP_FORMS_H_
#define HLOFUZZ_FUZZ_CASE_OP_FORMS_H_

#include "ir/graph/instruction.h"

// Unusual forms of a pad or of an op with a window. Compilers have separate
// code for them, and so separate bugs.

namespace hlofuzz {

// Whether some padding of `op` is negative.
bool Crops(const Instruction& op);

// Whether `op` puts holes between elements, by interior padding or by dilating
// the base of its window.
bool Dilates(const Instruction& op);

}  // namespace hlofuzz

#endif  // HLOFUZZ_FUZZ_CASE_OP_FORMS_H_
