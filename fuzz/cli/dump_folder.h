#ifndef HLOFUZZ_FUZZ_CLI_DUMP_FOLDER_H_
#define HLOFUZZ_FUZZ_CLI_DUMP_FOLDER_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"

namespace hlofuzz {

// For a folder that --xla_dump_to has filled, the first dump of each module, in
// the order in which XLA compiled them. For anything else, only `path`.
absl::StatusOr<std::vector<std::string>> ModuleFilesOf(const std::string& path);

// The same for each of `paths`. It lists the modules of a folder on standard
// error, and keeps one that has none, so that reading it gives the error.
std::vector<std::string> ListModuleFiles(const std::vector<std::string>& paths);

}  // namespace hlofuzz

#endif  // HLOFUZZ_FUZZ_CLI_DUMP_FOLDER_H_
