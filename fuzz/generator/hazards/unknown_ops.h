#ifndef HLOFUZZ_FUZZ_GENERATOR_HAZARDS_UNKNOWN_OPS_H_
#define HLOFUZZ_FUZZ_GENERATOR_HAZARDS_UNKNOWN_OPS_H_

#include "fuzz/generator/choices.h"
#include "ir/graph/module.h"

namespace hlofuzz {

// Replaces random ops by ones of the same shape whose value nobody knows: ops
// that hlofuzz does not model, unknown custom-calls, and elided constants.
// `share_of_callers` is the percentage of the ops with callees that it
// replaces.
void MakeOpsUnknown(Module& module, int share_of_callers, Choices& choices);

}  // namespace hlofuzz

#endif  // HLOFUZZ_FUZZ_GENERATOR_HAZARDS_UNKNOWN_OPS_H_
