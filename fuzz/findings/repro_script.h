#ifndef HLOFUZZ_FUZZ_FINDINGS_REPRO_SCRIPT_H_
#define HLOFUZZ_FUZZ_FINDINGS_REPRO_SCRIPT_H_

#include <optional>
#include <string>

#include "fuzz/editing/candidate.h"
#include "fuzz/findings/finding.h"

namespace hlofuzz {

// The text of a finding's repro.py. Nothing, unless the fault is the target's
// and the target can write one.
std::optional<std::string> ReproScript(const Finding& finding,
                                       const Candidate& smallest);

}  // namespace hlofuzz

#endif  // HLOFUZZ_FUZZ_FINDINGS_REPRO_SCRIPT_H_
