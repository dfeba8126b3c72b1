#ifndef HLOFUZZ_GPU_EXEC_EMITTER_SCALARS_H_
#define HLOFUZZ_GPU_EXEC_EMITTER_SCALARS_H_

#include <cstdint>

#include "gpu_exec/emitter/expr.h"
#include "ir/graph/instruction.h"
#include "ir/literal/literal.h"

// Expressions for single elements, in terms of the prelude.

namespace hlofuzz::gpu {

Expr ScalarText(const Literal& scalar);
inline Expr Zero(ElementType type) { return Expr(Cat(type, "{}")); }

Expr Convert(const Expr& value, ElementType from, ElementType to);

// An op without attributes, whose operands and result are of `type`.
Expr Apply(Opcode opcode, ElementType type, const Exprs& operands);

// Any op that has kElementwise, on the operands `x`.
Expr Elementwise(const Instruction& op, const Exprs& x);

Expr CompareElements(const Expr& a, Direction direction, const Expr& b,
                     ElementType type, bool in_total_order);

// How a dot or a convolution adds up its products.
class ProductSum {
 public:
  explicit ProductSum(const Instruction& op);

  // At least f32, for floats.
  ElementType type() const { return type_; }
  Expr Factor(int64_t operand, const Expr& element) const;
  Expr Plus(const Expr& sum, const Expr& lhs, const Expr& rhs) const;
  Expr Result(const Expr& sum) const;

 private:
  const Instruction& op_;
  ElementType type_;
  // What the sums are rounded to, before they get the type of the result.
  ElementType product_type_;
};

}  // namespace hlofuzz::gpu

#endif  // HLOFUZZ_GPU_EXEC_EMITTER_SCALARS_H_
