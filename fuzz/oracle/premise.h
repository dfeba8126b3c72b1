#ifndef HLOFUZZ_FUZZ_ORACLE_PREMISE_H_
#define HLOFUZZ_FUZZ_ORACLE_PREMISE_H_

#include <cstdint>

#include "absl/strings/string_view.h"

namespace hlofuzz {

// Something that XLA does, but that its specification leaves to the
// implementation. A result may be wrong only on such a premise.
enum class Premise : uint8_t {
  kNone,
  kOverflowWraps,
  // A float that is out of an integer's range gives the nearest end of it, and
  // NaN gives 0.
  kConversionSaturates,
  // A shift by the width or more, or by a negative count, moves every bit out.
  kWideShiftEmpties,
};

// Such as "overflow-wraps", or "none". Saved files hold these, so they stay.
absl::string_view PremiseName(Premise premise);
// kNone for any other text.
Premise PremiseNamed(absl::string_view name);

// What ends the detail of a wrong result that rests on it. Empty for kNone.
absl::string_view PremiseCaveat(Premise premise);

}  // namespace hlofuzz

#endif  // HLOFUZZ_FUZZ_ORACLE_PREMISE_H_
