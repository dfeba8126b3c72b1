#ifndef HLOFUZZ_FUZZ_TARGETS_XLA_ASYNC_LOWERING_H_
#define HLOFUZZ_FUZZ_TARGETS_XLA_ASYNC_LOWERING_H_

#include "ir/graph/module.h"

namespace hlofuzz {

// jaxlib runs no async op and no copy-start on a CPU. This does the work at the
// start, as a call or a copy, and makes the state in between a plain tuple.
void LowerAsyncStep(Instruction* step);

}  // namespace hlofuzz

#endif  // HLOFUZZ_FUZZ_TARGETS_XLA_ASYNC_LOWERING_H_
