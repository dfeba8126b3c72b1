#ifndef HLOFUZZ_REFERENCE_INTERP_CORE_PINNED_RESULTS_H_
#define HLOFUZZ_REFERENCE_INTERP_CORE_PINNED_RESULTS_H_

namespace hlofuzz {

// Results that XLA pins, though its specification leaves them open. The ranges
// hold to each that is true, and take the others for unknown.
struct PinnedResults {
  // Of a shift by the width or more.
  bool wide_shifts = true;
  // Of a conversion from NaN, or from a float out of the integer's range.
  bool saturation = true;
};

}  // namespace hlofuzz

#endif  // HLOFUZZ_REFERENCE_INTERP_CORE_PINNED_RESULTS_H_
