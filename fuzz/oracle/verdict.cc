#include "fuzz/oracle/verdict.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"

namespace hlofuzz {

absl::string_view NameOf(Verdict::Outcome outcome) {
  constexpr absl::string_view kNames[] = {"agrees", "finding", "unjudged"};
  return kNames[static_cast<int>(outcome)];
}

std::string Describe(const Verdict& verdict) {
  const std::string untested =
      verdict.dropped.empty()
          ? ""
          : "\n  not tested: " + absl::StrJoin(verdict.dropped, ", ");
  const std::string devices =
      verdict.devices > 1 ? absl::StrCat(" on ", verdict.devices, " devices")
                          : "";
  switch (verdict.outcome) {
    case Verdict::Outcome::kAgrees:
      return absl::StrCat(
          "agrees on ", verdict.decided, " of ", verdict.elements, " elements",
          devices.empty() ? "" : ",", devices,
          verdict.detail.empty() ? "" : ": ", verdict.detail, untested);
    case Verdict::Outcome::kFinding:
      return absl::StrCat(
          verdict.kind, " in ", verdict.blame, ": ", verdict.detail,
          devices.empty() ? "" : "\n  ran:   ", devices,
          verdict.evidence.empty() ? "" : "\n  blame:  ", verdict.evidence,
          untested);
    default: return absl::StrCat("cannot judge: ", verdict.detail);
  }
}

}  // namespace hlofuzz
