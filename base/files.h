#ifndef HLOFUZZ_BASE_FILES_H_
#define HLOFUZZ_BASE_FILES_H_

#include <cstdint>
#include <filesystem>
#include <string>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

namespace hlofuzz {

inline constexpr int64_t kMaxFileBytes = int64_t{1} << 30;

// Refuses a file past kMaxFileBytes.
absl::StatusOr<std::string> ReadFile(const std::filesystem::path& path);

// If this fails, what was in the file is still there.
absl::Status WriteFile(const std::filesystem::path& path,
                       absl::string_view contents);

// The same, for a library that wants a path to write to.
using FileWriter =
    absl::FunctionRef<absl::Status(const std::filesystem::path&)>;
absl::Status WriteFileWith(const std::filesystem::path& path, FileWriter write);

absl::Status MakeDirectories(const std::filesystem::path& path);

}  // namespace hlofuzz

#endif  // HLOFUZZ_BASE_FILES_H_
