#ifndef HLOFUZZ_REFERENCE_INTERP_RANGES_ARITHMETIC_H_
#define HLOFUZZ_REFERENCE_INTERP_RANGES_ARITHMETIC_H_

#include "reference_interp/ranges/range.h"

// The four operations on ranges, as XLA may carry them out in `type`: rounded
// or not, flushed or not, with chains regrouped, and with reciprocals for
// division. docs/oracle.md gives the sources.

namespace hlofuzz {

Range Negate(Range a);
Range Abs(Range a);
Range Add(const Range& a, const Range& b, ElementType type);
inline Range Subtract(const Range& a, const Range& b, ElementType type) {
  return Add(a, Negate(b), type);
}
Range Multiply(const Range& a, const Range& b, ElementType type);
Range Divide(const Range& a, const Range& b, ElementType type);
// a * b + c, where the product is not rounded.
Range Fma(const Range& a, const Range& b, const Range& c, ElementType type);

Range Maximum(const Range& a, const Range& b, ElementType type);
inline Range Minimum(const Range& a, const Range& b, ElementType type) {
  return Negate(Maximum(Negate(a), Negate(b), type));
}

// Widens `sum`, which holds the real sum of the chain's terms and is already
// `chain.slack` wider than that, to hold their sum in any order.
Range InAnyOrder(Range sum, SumChain chain, ElementType type);

// The largest power of two that divides a finite number. Infinite for zero.
double QuantumOf(double value);

}  // namespace hlofuzz

#endif  // HLOFUZZ_REFERENCE_INTERP_RANGES_ARITHMETIC_H_
