#ifndef HLOFUZZ_PASSES_LOWERING_RECOMPUTATION_H_
#define HLOFUZZ_PASSES_LOWERING_RECOMPUTATION_H_

#include "ir/graph/module.h"

namespace hlofuzz {

// A kernel stores no member of its fusion, and computes an element anew each
// time that it is read. Returns whether that makes one kernel for `fused` far
// slower than a kernel for each member. The cost can double with each member.
bool RecomputesTooOften(const Computation& fused);

}  // namespace hlofuzz

#endif  // HLOFUZZ_PASSES_LOWERING_RECOMPUTATION_H_
