#ifndef HLOFUZZ_IR_OPS_PRODUCT_TYPE_H_
#define HLOFUZZ_IR_OPS_PRODUCT_TYPE_H_

#include "ir/shape/element_type.h"

namespace hlofuzz {

// The type in which a dot or a convolution is computed. The kinds rank as pred,
// integer, float, complex. It is the result's type, unless an operand's kind
// ranks higher: XLA then computes in the operands' type, and converts the sums.
ElementType ProductType(ElementType lhs, ElementType rhs, ElementType result);

}  // namespace hlofuzz

#endif  // HLOFUZZ_IR_OPS_PRODUCT_TYPE_H_
