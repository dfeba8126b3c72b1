#ifndef HLOFUZZ_FUZZ_EDITING_REMOVAL_H_
#define HLOFUZZ_FUZZ_EDITING_REMOVAL_H_

#include "ir/graph/computation.h"

// Removing many operands or parameters in linear time. One by one, each would
// move all the later ones down.

namespace hlofuzz {

// Removes all operands but those at `kept`, which ascend.
void KeepOperands(Instruction& op, DimSpan kept);

// Removes all parameters but those with the numbers `kept`, which ascend, and
// their arguments. The others must be unused. It is the last instructions that
// go: parameter(i) takes over all that parameter(kept[i]) had.
void KeepParameters(Computation& computation, DimSpan kept);

}  // namespace hlofuzz

#endif  // HLOFUZZ_FUZZ_EDITING_REMOVAL_H_
