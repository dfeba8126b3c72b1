#ifndef HLOFUZZ_PASSES_SIMPLIFIER_RULE_H_
#define HLOFUZZ_PASSES_SIMPLIFIER_RULE_H_

#include <cstdint>
#include <optional>

#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "ir/graph/instruction.h"
#include "passes/inserter.h"

// The rules of the algebraic simplifier. Each has its identity on the line
// above it. A rule adds nothing until it knows that it applies, and leaves the
// layout of its result to the simplifier.

namespace hlofuzz::simplifier {

// An instruction that a rule may replace.
struct Site {
  const Shape& shape() const { return op.shape(); }
  ElementType type() const { return op.shape().type(); }
  Instruction* Number(int64_t number) const {
    return add.Splat(number, shape());
  }

  const Instruction& op;
  const Inserter& add;
  // Its first two operands, or null. A commutative op is tried both ways round.
  Instruction* x;
  Instruction* y;
};

struct Rule {
  absl::string_view name;
  // kOpaque stands for any op.
  Opcode opcode;
  // Gives the replacement, or null.
  Instruction* (*apply)(const Site& site);
  // The types of the first operand on which it keeps every bit, and those on
  // which it keeps only the range. On floats, even dropping `* 1` is of the
  // second kind: arithmetic makes every NaN the same one.
  TypeKinds exact = kArrayKinds;
  TypeKinds inexact = 0;
};

// Each from the file of its name.
absl::Span<const Rule> ArithmeticRules();
absl::Span<const Rule> FunctionRules();
absl::Span<const Rule> BitwiseRules();
absl::Span<const Rule> CompareRules();
absl::Span<const Rule> ShapeRules();
absl::Span<const Rule> SliceRules();
absl::Span<const Rule> PadRules();
absl::Span<const Rule> DynamicSliceRules();
absl::Span<const Rule> ReduceRules();
absl::Span<const Rule> DotRules();
absl::Span<const Rule> ConvolutionRules();

// The scalar that a constant, or a broadcast of one, holds in every element.
std::optional<Literal> SplatOf(const Instruction* value);
std::optional<int64_t> IntegerSplatOf(const Instruction* value);
// `number` is converted to the type, so -1 is all ones, and 0 is not -0.
bool IsAll(const Instruction* value, int64_t number);

// For an elementwise op on two scalars.
Literal Fold(Opcode opcode, const Literal& a, const Literal& b);

// Whether a rule that takes `value` apart lets it die.
inline bool HasOneUse(const Instruction* value) {
  return value->uses().size() == 1 && !value->is_root();
}

// Whether padding x so gives an array that is not far larger than x and the
// result.
bool IsModest(const Site& site, const Padding& padding);

// Makes a window do such padding of its array itself, if it can.
bool AbsorbPadding(const PadDim& pad, WindowDim& window);

}  // namespace hlofuzz::simplifier

#endif  // HLOFUZZ_PASSES_SIMPLIFIER_RULE_H_
