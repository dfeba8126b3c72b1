#ifndef HLOFUZZ_FUZZ_CASE_ORIGIN_H_
#define HLOFUZZ_FUZZ_CASE_ORIGIN_H_

#include <filesystem>
#include <string>

#include "absl/strings/string_view.h"
#include "ir/graph/module.h"

// A module that came as StableHLO remembers it, so that XLA can be given what
// the user wrote. That holds for copies too, until one is edited.

namespace hlofuzz {

// `stablehlo` is text or bytecode.
void SetStableHlo(Module& module, std::string stablehlo);

// Empty if the module has none, or has changed since.
absl::string_view StableHloOf(const Module& module);

// Where the StableHLO of a saved module is: NAME.HASH.mlir for NAME.hlo. HASH
// is that of `text`, the file's contents, so a file that is edited has none.
std::filesystem::path StableHloPath(const std::filesystem::path& module,
                                    absl::string_view text);

}  // namespace hlofuzz

#endif  // HLOFUZZ_FUZZ_CASE_ORIGIN_H_
