#ifndef HLOFUZZ_REFERENCE_INTERP_RANGES_PRODUCT_SCHEMES_H_
#define HLOFUZZ_REFERENCE_INTERP_RANGES_PRODUCT_SCHEMES_H_

#include <array>
#include <optional>
#include <vector>

#include "ir/graph/instruction.h"
#include "reference_interp/ranges/range.h"

namespace hlofuzz::ranges {

// A way to compute a dot or a convolution of floats in other types than its
// own, which its `algorithm` or its `operand_precision` allows.
struct ProductScheme {
  // What stands for an element of an operand, which has the type `own`.
  Range Factor(const Range& element, ElementType own) const;

  // The operands are rounded to this. Either f8 stands for both.
  ElementType operand_type;
  ElementType accumulator_type;
  // How many products make up one term of a sum.
  int products = 1;
  // If not 0, an operand is cut into parts of this many significant bits.
  int part_bits = 0;
  // What is lost if there are several parts, as a share of each operand.
  double split_error = 0;
  // The operands to which all this applies.
  std::array<bool, 2> lowers = {true, true};
};

// Those that are allowed besides computing in the op's own types. Gives nothing
// if the op has a directive of unknown meaning.
std::optional<std::vector<ProductScheme>> SchemesOf(const Instruction& op);

}  // namespace hlofuzz::ranges

#endif  // HLOFUZZ_REFERENCE_INTERP_RANGES_PRODUCT_SCHEMES_H_
