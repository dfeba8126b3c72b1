#ifndef HLOFUZZ_REFERENCE_INTERP_LIBRARY_JAX_CALLS_H_
#define HLOFUZZ_REFERENCE_INTERP_LIBRARY_JAX_CALLS_H_

#include <cstdint>
#include <optional>

#include "ir/graph/instruction.h"

// The custom-calls that JAX emits. Those for linear algebra are in
// linalg_call.h.

namespace hlofuzz {

// Gives each a host function (ir/custom_call/registry.h), unless it has one.
// CheckRunnable does this, so no other code need.
void RegisterJaxCalls();

enum class SpecialFunction : uint8_t { kLogGamma, kDigamma };

std::optional<SpecialFunction> SpecialFunctionOf(const Instruction& op);
double ValueAt(SpecialFunction function, double x);

// Whether the op is such a function, or does linear algebra.
bool IsLibraryCall(const Instruction& op);

// Whether the op calls back into Python, and whether it then gives nothing but
// tokens, as for jax.debug.print. Such a one cannot change a result.
bool IsCallback(const Instruction& op);
bool IsCallbackWithoutResults(const Instruction& op);

// Threefry-2x32 with 20 rounds, from Salmon et al., "Parallel Random Numbers:
// As Easy as 1, 2, 3". The first word of each pair is the low half.
uint64_t Threefry(uint64_t key, uint64_t counter);

}  // namespace hlofuzz

#endif  // HLOFUZZ_REFERENCE_INTERP_LIBRARY_JAX_CALLS_H_
