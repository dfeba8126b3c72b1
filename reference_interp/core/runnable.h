#ifndef HLOFUZZ_REFERENCE_INTERP_CORE_RUNNABLE_H_
#define HLOFUZZ_REFERENCE_INTERP_CORE_RUNNABLE_H_

#include "absl/status/status.h"
#include "ir/graph/module.h"
#include "reference_interp/core/budget.h"

namespace hlofuzz {

// Finds what the interpreter would have to guess at: an opaque op, an elided
// constant, an unbounded shape and the like. The error is Unimplemented, and
// names the instruction and the way out.
absl::Status CheckRunnable(const Module& module);

// The same for one instruction and all that it calls.
absl::Status CheckRunnable(const Instruction& instruction);

// Whether it finds something in the instruction itself, whatever that calls.
bool IsUnknownOp(const Instruction& instruction);

// Refuses a module whose arguments alone have no values, or would not fit in
// the budget. Ask before making them. By default, a cell is an element.
absl::Status CheckInputsFit(const Module& module, const Budget& budget,
                            size_t (*cell_size)(ElementType) = nullptr);

}  // namespace hlofuzz

#endif  // HLOFUZZ_REFERENCE_INTERP_CORE_RUNNABLE_H_
