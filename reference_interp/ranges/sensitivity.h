#ifndef HLOFUZZ_REFERENCE_INTERP_RANGES_SENSITIVITY_H_
#define HLOFUZZ_REFERENCE_INTERP_RANGES_SENSITIVITY_H_

#include <vector>

#include "absl/types/span.h"
#include "ir/graph/instruction.h"
#include "ir/literal/element_codec.h"

// Proven bounds for fft, cholesky and triangular-solve. Each function gives a
// distance for every element of the result, which is infinite or NaN where it
// has no bound.

namespace hlofuzz::ranges {

// An array whose elements each lie within a radius of a centre.
struct Discs {
  std::vector<Complex> centres;
  std::vector<double> radii;
};

// How far the real result may lie from `result`, which is that of the centres.
std::vector<double> EffectOfRadii(const Instruction& op,
                                  absl::Span<const Discs> operands,
                                  const std::vector<Complex>& result);

// How far rounding may move the result of a triangular-solve, whether it
// substitutes or multiplies by an inverse.
std::vector<double> RoundingOfSolve(const Instruction& solve,
                                    absl::Span<const Discs> operands);

}  // namespace hlofuzz::ranges

#endif  // HLOFUZZ_REFERENCE_INTERP_RANGES_SENSITIVITY_H_
