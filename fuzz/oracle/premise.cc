#include "fuzz/oracle/premise.h"

#include <algorithm>

#include "fuzz/oracle/verdict.h"

namespace hlofuzz {
namespace {

struct PremiseWords {
  absl::string_view name;
  absl::string_view caveat;
};

// In the order of Premise.
constexpr PremiseWords kPremises[] = {
    {"none", ""},
    {"overflow-wraps", kOnlyIfOverflowWraps},
    {"conversion-saturates",
     "; this is wrong only if a conversion to an integer saturates, as XLA "
     "intends, though the specification leaves it open"},
    {"wide-shift-empties",
     "; this is wrong only if a shift by the width or more moves every bit "
     "out, as XLA intends, though the specification leaves it open"},
    {"narrow-float-overflows",
     "; this is wrong only if a conversion to a float type without infinities "
     "overflows as in ml_dtypes, though the specification leaves it open"},
};

}  // namespace

absl::string_view PremiseName(Premise premise) {
  return kPremises[static_cast<size_t>(premise)].name;
}

Premise PremiseNamed(absl::string_view name) {
  const auto* found = std::ranges::find(kPremises, name, &PremiseWords::name);
  return found == std::end(kPremises) ? Premise::kNone
                                      : static_cast<Premise>(found - kPremises);
}

absl::string_view PremiseCaveat(Premise premise) {
  return kPremises[static_cast<size_t>(premise)].caveat;
}

}  // namespace hlofuzz
