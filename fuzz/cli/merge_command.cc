#include <iostream>

#include "base/status.h"
#include "fuzz/campaign/merge.h"
#include "fuzz/cli/commands.h"

namespace hlofuzz {

absl::StatusOr<ExitCode> MergeCommand(const Flags& flags) {
  const Setup& setup = flags.setup;
  HLO_ASSIGN_OR_RETURN(const Merged merged,
                       Merge(flags.files, setup.findings, setup.program));
  ExitCode code = Present("merge", merged.sum, setup.findings.string(), flags);
  for (const std::string& notice : merged.notices)
    std::cerr << "hlofuzz: " << notice << "\n";
  for (const absl::Status& error : merged.errors)
    code = Worst(code, Report(error));
  return code;
}

}  // namespace hlofuzz
