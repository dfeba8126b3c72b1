#ifndef HLOFUZZ_FUZZ_GENERATOR_RULES_H_
#define HLOFUZZ_FUZZ_GENERATOR_RULES_H_

#include <cstdint>

#include "absl/types/span.h"
#include "fuzz/generator/scope.h"

namespace hlofuzz {

// A *rule* is one way to add instructions to a computation.
struct Rule {
  // Returns the new value, or null if the rule does not apply. After null, the
  // caller removes whatever the rule added.
  Instruction* (*apply)(Scope& scope);
  // How often the rule is chosen, relative to the other rules that apply.
  int weight;
  // About how many instructions the rule adds. It is not chosen if there is
  // room for fewer.
  int room = 1;
};

// The rules of each family (features.h). ElementwiseRules is defined in
// elementwise_rules.cc, and so on.
absl::Span<const Rule> ElementwiseRules();
absl::Span<const Rule> MovementRules();
absl::Span<const Rule> IndexingRules();
absl::Span<const Rule> ReductionRules();
absl::Span<const Rule> NumericalRules();
absl::Span<const Rule> TupleRules();
absl::Span<const Rule> AlgebraRules();
absl::Span<const Rule> PrecisionRules();
absl::Span<const Rule> CallRules();
absl::Span<const Rule> LoopRules();
absl::Span<const Rule> DynamicRules();
absl::Span<const Rule> OrderingRules();
// These two belong to kNumericalFamily.
absl::Span<const Rule> GroupedDotRules();
absl::Span<const Rule> LibraryRules();
// These rules belong to kAlgebraFamily, in cases with Features::bounds.
absl::Span<const Rule> BoundRules();
// These rules belong to kLoopFamily.
absl::Span<const Rule> ScanRules();
// These rules make up kSmallGraphFamily.
absl::Span<const Rule> SmallGraphRules();
// These rules make up kDenseGraphFamily.
absl::Span<const Rule> DenseGraphRules();
// These two belong to kDeviceFamily, and are in devices/.
absl::Span<const Rule> RegionRules();
absl::Span<const Rule> CollectiveRules();
// These rules make up kKernelFamily, and are in gpu/.
absl::Span<const Rule> KernelRules();

// Applies rules until they have added about `count` instructions, and offers
// their results to later rules. It usually takes back a result in which a wrong
// operand would not show, such as an array that is mostly NaN.
void Grow(Scope& scope, int64_t count);

// Like Grow, for a callee. It uses a random share of the room that is left.
void GrowCallee(Scope& scope);

// Returns an elementwise opcode that could replace `opcode` on operands of
// `type`. Returns `opcode` itself if no other op could, as for fma.
Opcode SiblingOf(Scope& scope, Opcode opcode, ElementType type);
Opcode SiblingOpcode(Choices& choices, const Features& features, Opcode opcode,
                     ElementType type);

// The functions that may have a result_accuracy.
inline constexpr Opcode kFunctionsWithAccuracy[] = {
    Opcode::kExponential, Opcode::kExponentialMinusOne,
    Opcode::kLog,         Opcode::kLogPlusOne,
    Opcode::kLogistic,    Opcode::kSine,
    Opcode::kCosine,      Opcode::kTan,
    Opcode::kTanh,        Opcode::kSqrt,
    Opcode::kRsqrt,       Opcode::kCbrt};

// Adds a custom-call that has a side effect and takes `value` as its operand.
void AddSideEffect(Scope& scope, Instruction* value);
// The attributes of that custom-call, which returns its operand in a tuple.
Attributes SideEffectAttributes();

// Adds a random reduce-window of `value`.
Instruction* ApplyPooling(Scope& scope, Instruction* value);

// Adds a random elementwise op that suits `value`. The result may have another
// element type.
Instruction* ApplyActivation(Scope& scope, Instruction* value);
// Adds an elementwise op on `value` whose result has the shape of `value`.
Instruction* ApplyElementwise(Scope& scope, Instruction* value);

}  // namespace hlofuzz

#endif  // HLOFUZZ_FUZZ_GENERATOR_RULES_H_
