#ifndef HLOFUZZ_PASSES_FUSION_FUSIBLE_H_
#define HLOFUZZ_PASSES_FUSION_FUSIBLE_H_

#include <cstdint>

#include "absl/functional/function_ref.h"
#include "ir/graph/module.h"
#include "passes/analysis/effects.h"

// What the fusion passes need to know of an instruction. A *kernel* is a loop
// or input fusion, or one op that could be the output of one.

namespace hlofuzz {

// Whether it may be anywhere in a fusion.
bool IsFusible(const Instruction& op);

bool IsKernel(const Instruction& op, Effects& effects);

// Whether it, or any instruction in it if it is a fusion, is such a one.
bool Holds(const Instruction& kernel,
           absl::FunctionRef<bool(const Instruction&)> predicate);

// A user that would compute some elements of its operand many times.
bool RereadsElements(const Instruction& user);

// The first reduce among the outputs of a kernel, or else its first output.
const Instruction& HeroOf(const Instruction& kernel);

// The sizes of the loop that a kernel runs.
const Dims& LoopSizesOf(const Instruction& kernel);

// Whether one kernel for all of them would be of a sensible size. It does not
// look at their operands, so ask this before IsKernel of one that may be wide.
bool FitInOneKernel(InstructionSpan kernels);

// The kernel that `value` is, or is an output of.
Instruction* SourceOf(Instruction* value);

// Calls `fuse` on each computation that runs as steps of the program. Nothing
// is fused inside a reducer or another fusion.
bool FuseInEach(Module& module,
                absl::FunctionRef<bool(Computation&, Effects&)> fuse);

}  // namespace hlofuzz

#endif  // HLOFUZZ_PASSES_FUSION_FUSIBLE_H_
