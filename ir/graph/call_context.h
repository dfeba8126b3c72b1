#ifndef HLOFUZZ_IR_GRAPH_CALL_CONTEXT_H_
#define HLOFUZZ_IR_GRAPH_CALL_CONTEXT_H_

#include <cstdint>
#include <vector>

#include "ir/graph/module.h"

namespace hlofuzz {

// A bit mask of the ways in which a computation is called.
using CallContext = uint8_t;
// The computation runs as steps of the program: it is the entry, or control
// flow leads to it from the entry.
inline constexpr CallContext kSequential = 1;
// The computation runs inside another op: it is a reducer or a fused
// computation, for example, or such a computation calls it.
inline constexpr CallContext kEmbedded = 2;

// Returns the context of each computation, indexed by id, as the caller maps
// imply it. A computation that nothing calls counts as sequential.
std::vector<CallContext> CallContexts(const Module& module);

// Whether a fusion calls `computation`.
bool IsFused(const Computation& computation);

// Whether `computation` is the body or the condition of a `while`.
bool IsOfALoop(const Computation& computation);

}  // namespace hlofuzz

#endif  // HLOFUZZ_IR_GRAPH_CALL_CONTEXT_H_
