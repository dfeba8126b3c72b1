#ifndef HLOFUZZ_IR_CUSTOM_CALL_REGISTRY_H_
#define HLOFUZZ_IR_CUSTOM_CALL_REGISTRY_H_

#include <functional>
#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "ir/graph/instruction.h"
#include "ir/literal/literal.h"

namespace hlofuzz {

// Computes a custom-call on the host. The function must check its own operands.
// The interpreter checks the result against the instruction's shape.
using HostFunction = std::function<absl::StatusOr<Literal>(
    const Instruction& call, absl::Span<const Literal> operands)>;

// Makes `function` the implementation of custom-calls to `target`, replacing
// any earlier one. Call this before any evaluation starts.
void RegisterCustomCall(std::string target, HostFunction function);

// Returns null for an unknown target. The annotations that JAX wraps values in,
// such as "Sharding", are built in.
const HostFunction* FindCustomCall(absl::string_view target);

// A built-in target that the generator uses. It returns a tuple of its operands
// in reverse order.
inline constexpr absl::string_view kReverseTarget = "hlofuzz.reverse";
// Another, which fails whenever it runs. It stands for a check that a program
// guards by a branch.
inline constexpr absl::string_view kFailingTarget = "hlofuzz.fail";

// Whether `target` is an annotation that returns its operand unchanged.
bool IsAnnotation(absl::string_view target);

}  // namespace hlofuzz

#endif  // HLOFUZZ_IR_CUSTOM_CALL_REGISTRY_H_
