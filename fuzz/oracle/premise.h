#ifndef HLOFUZZ_FUZZ_ORACLE_PREMISE_H_
#define HLOFUZZ_FUZZ_ORACLE_PREMISE_H_

#include <cstdint>

#include "absl/strings/string_view.h"

namespace hlofuzz {

// A behaviour that XLA has, but that its specification leaves to the
// implementation. A finding *rests on* a premise if the result is wrong only
// when that behaviour is required.
enum class Premise : uint8_t {
  kNone,
  kOverflowWraps,
  // Converting a float outside an integer type's range gives the nearest end of
  // that range, and NaN gives 0.
  kConversionSaturates,
  // A shift by the width or more, or by a negative count, moves every bit out.
  kWideShiftEmpties,
  // Converting a number beyond the range of a float type without infinities
  // gives NaN, or the nearest limit if the type has no NaN either.
  kNarrowFloatOverflows,
};

// Returns a name such as "overflow-wraps", or "none". Saved findings hold these
// names, so they must not change.
absl::string_view PremiseName(Premise premise);
// The inverse of PremiseName. Returns kNone for an unknown name.
Premise PremiseNamed(absl::string_view name);

// Returns the text that ends the detail of a wrong result that rests on
// `premise`. Empty for kNone.
absl::string_view PremiseCaveat(Premise premise);

}  // namespace hlofuzz

#endif  // HLOFUZZ_FUZZ_ORACLE_PREMISE_H_
