#ifndef HLOFUZZ_FUZZ_REPORT_JUNIT_H_
#define HLOFUZZ_FUZZ_REPORT_JUNIT_H_

#include <string>

#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "fuzz/campaign/json.h"
#include "fuzz/campaign/summary.h"

// JUnit XML, for the test pages of CI services. docs/ci.md lists the entries.

namespace hlofuzz {

// `command` names the suite. `idle_parts` come from IdleParts.
std::string SummaryToJunit(absl::string_view command,
                           const CampaignSummary& summary,
                           absl::Span<const std::string> idle_parts = {});
// Returns the report of a command that has started but not finished.
std::string UnfinishedJunit(absl::string_view command);
std::string ChecksToJunit(absl::string_view command,
                          absl::Span<const CheckedFile> files);

}  // namespace hlofuzz

#endif  // HLOFUZZ_FUZZ_REPORT_JUNIT_H_
