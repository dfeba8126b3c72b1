#ifndef HLOFUZZ_FUZZ_GENERATOR_VALUES_H_
#define HLOFUZZ_FUZZ_GENERATOR_VALUES_H_

#include "fuzz/generator/choices.h"
#include "ir/literal/literal.h"

namespace hlofuzz {

// With none of these, integers are small, and floats are small multiples of a
// quarter, whose sums are exact.
struct ValueKinds {
  // NaN, infinities, subnormals and the ends of integer types.
  bool special = false;
  bool inexact = false;
  // Integers of any size, and floats beside the ties and the ends of other
  // types.
  bool wide = false;
};

Literal RandomValues(Choices data, const Shape& shape, ValueKinds kinds);

// An end of the type, or any bits.
int64_t SpecialInteger(Choices& data, ElementType type);

}  // namespace hlofuzz

#endif  // HLOFUZZ_FUZZ_GENERATOR_VALUES_H_
