#include "fuzz/oracle/verdict.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/types/span.h"

namespace hlofuzz {
namespace {

constexpr size_t kMostOutputsToList = 12;

std::string LineIf(bool holds, absl::string_view label,
                   absl::string_view text) {
  return holds ? absl::StrCat("\n  ", label, text) : "";
}

// XLA's messages have several lines, which would break up a verdict.
std::string Indented(absl::string_view message) {
  return absl::StrJoin(absl::StrSplit(message, '\n', absl::SkipWhitespace()),
                       "\n    ");
}

// The lines on how far the check reached.
std::string DescribeReach(const Verdict& verdict) {
  const absl::Span<const int64_t> unchecked = verdict.unchecked_outputs;
  const bool agrees = verdict.outcome == Verdict::Outcome::kAgrees;
  return absl::StrCat(
      LineIf(agrees && verdict.decided_by_noise > 0, "decided: ",
             absl::StrCat(verdict.decided - verdict.decided_by_noise,
                          " by ranges, and ", verdict.decided_by_noise,
                          " by the program's measured noise")),
      LineIf(agrees && verdict.sharpness > 0, "sharpness: ",
             absl::StrFormat("an error of %.1g of an output would have shown",
                             verdict.sharpness)),
      LineIf(
          !unchecked.empty(), "unchecked outputs: ",
          absl::StrCat(
              absl::StrJoin(unchecked.subspan(0, kMostOutputsToList), ", "),
              unchecked.size() > kMostOutputsToList
                  ? absl::StrCat(" and ", unchecked.size() - kMostOutputsToList,
                                 " more")
                  : "")),
      LineIf(!verdict.conditioning.empty(), "why: ", verdict.conditioning),
      LineIf(
          verdict.judged_in_pieces > 0, "in pieces: ",
          absl::StrCat("the ranges find no error in ", verdict.judged_in_pieces,
                       " instructions, given the reference's operands")));
}

}  // namespace

void RequireDecided(double share, Verdict& verdict) {
  if (verdict.outcome != Verdict::Outcome::kAgrees ||
      static_cast<double>(verdict.decided) >=
          share * static_cast<double>(verdict.elements))
    return;
  verdict.outcome = Verdict::Outcome::kUnjudged;
  verdict.detail =
      absl::StrCat("only ", verdict.decided, " of ", verdict.elements,
                   " elements are decided, and --min-decided asks for ", share,
                   " of them; those agree",
                   verdict.detail.empty() ? "" : ", but ", verdict.detail);
}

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
      return absl::StrCat("agrees on ", verdict.decided, " of ",
                          verdict.elements, " elements",
                          devices.empty() ? "" : ",", devices,
                          verdict.detail.empty() ? "" : ": ", verdict.detail,
                          DescribeReach(verdict), untested);
    case Verdict::Outcome::kFinding:
      return absl::StrCat(
          verdict.kind, " in ", verdict.blame, ": ", Indented(verdict.detail),
          LineIf(verdict.grounds == Grounds::kStatistic, "basis:  ",
                 "a statistic of the program's measured noise, not a range"),
          LineIf(verdict.first_wrong.has_value(),
                 "first:  ", verdict.first_wrong.value_or(Place()).ToString()),
          LineIf(!verdict.suspects.empty(),
                 "near:   ", DescribeSuspects(verdict.suspects)),
          devices.empty() ? "" : "\n  ran:   ", devices,
          verdict.evidence.empty() ? "" : "\n  blame:  ", verdict.evidence,
          untested);
    default:
      return absl::StrCat("cannot judge: ", verdict.detail,
                          DescribeReach(verdict));
  }
}

}  // namespace hlofuzz
