#ifndef HLOFUZZ_IR_GRAPH_ASYNC_STEPS_H_
#define HLOFUZZ_IR_GRAPH_ASYNC_STEPS_H_

#include "ir/graph/instruction.h"

namespace hlofuzz {

// Whether `op` is the start, an update or the end of an async op or copy.
bool IsAsyncStep(const Instruction& op);

// XLA lets a later step give an async op more operands, or a place for its
// result. This says that `step` neither does that nor waits for it.
bool IsBoundAtStart(const Instruction& step);

}  // namespace hlofuzz

#endif  // HLOFUZZ_IR_GRAPH_ASYNC_STEPS_H_
