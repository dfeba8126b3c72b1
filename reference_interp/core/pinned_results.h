#ifndef HLOFUZZ_REFERENCE_INTERP_CORE_PINNED_RESULTS_H_
#define HLOFUZZ_REFERENCE_INTERP_CORE_PINNED_RESULTS_H_

namespace hlofuzz {

// Results that XLA's specification leaves open, but that XLA fixes in practice.
// If a field is true, the range domain requires XLA's result. If it is false,
// the result is unknown.
struct PinnedResults {
  // A shift by the bit width or more gives 0, or the sign bit everywhere.
  bool wide_shifts = true;
  // A conversion to an integer gives 0 for NaN, and saturates for a float that
  // is out of range.
  bool saturation = true;
  // A conversion to a float type without infinities gives NaN for a number that
  // is out of range, or the nearest limit if the type has no NaN either.
  bool float_overflow = true;
};

}  // namespace hlofuzz

#endif  // HLOFUZZ_REFERENCE_INTERP_CORE_PINNED_RESULTS_H_
