#ifndef HLOFUZZ_FUZZ_CASE_FILES_H_
#define HLOFUZZ_FUZZ_CASE_FILES_H_

#include <filesystem>
#include <memory>

#include "absl/status/statusor.h"
#include "fuzz/case/case.h"
#include "reference_interp/core/budget.h"

namespace hlofuzz {

// Parses a file, without verifying it.
absl::StatusOr<std::unique_ptr<Module>> ReadModule(
    const std::filesystem::path& path);

// The same, for a caller that has read the file.
absl::StatusOr<std::unique_ptr<Module>> ParseModuleFile(
    absl::string_view text, const std::filesystem::path& path);

// Where the inputs of a module are: NAME.inputs.npz for NAME.hlo.
std::filesystem::path InputsPath(const std::filesystem::path& module);

// Writes the module, and beside it any inputs and StableHLO (origin.h).
absl::Status WriteCase(const std::filesystem::path& path,
                       const Case& test_case);

// The inverse, for a valid module.
absl::StatusOr<Case> ReadCase(const std::filesystem::path& path);
// Both leave out inputs that do not fit in the budget.
absl::StatusOr<Case> ReadCaseWithin(const Budget& budget,
                                    const std::filesystem::path& path);

}  // namespace hlofuzz

#endif  // HLOFUZZ_FUZZ_CASE_FILES_H_
