#include "fuzz/case/files.h"

#include <system_error>

#include "base/files.h"
#include "base/status.h"
#include "fuzz/case/npz.h"
#include "fuzz/case/origin.h"
#include "ir/check/verifier.h"
#include "ir/text/parser.h"
#include "ir/text/printer.h"
#include "reference_interp/core/runnable.h"

namespace hlofuzz {

namespace fs = std::filesystem;

absl::StatusOr<std::unique_ptr<Module>> ReadModule(const fs::path& path) {
  HLO_ASSIGN_OR_RETURN(const std::string text, ReadFile(path));
  return ParseModuleFile(text, path);
}

absl::StatusOr<std::unique_ptr<Module>> ParseModuleFile(absl::string_view text,
                                                        const fs::path& path) {
  HLO_ASSIGN_OR_RETURN(std::unique_ptr<Module> module,
                       ParseModule(text, path.string()));
  if (absl::StatusOr<std::string> stablehlo =
          ReadFile(StableHloPath(path, text));
      stablehlo.ok())
    SetStableHlo(*module, *std::move(stablehlo));
  return module;
}

fs::path InputsPath(const fs::path& module) {
  return fs::path(module).replace_extension(".inputs.npz");
}

absl::Status WriteCase(const fs::path& path, const Case& test_case) {
  const std::string text = PrintModule(*test_case.module);
  HLO_RETURN_IF_ERROR(WriteFile(path, text));
  if (const absl::string_view stablehlo = StableHloOf(*test_case.module);
      !stablehlo.empty())
    HLO_RETURN_IF_ERROR(WriteFile(StableHloPath(path, text), stablehlo));
  if (test_case.has_inputs())
    return WriteNpz(InputsPath(path), test_case.inputs);
  // Older ones would not match.
  std::error_code ignored;
  fs::remove(InputsPath(path), ignored);
  return absl::OkStatus();
}

absl::StatusOr<Case> ReadCase(const fs::path& path) {
  return ReadCaseWithin(Budget(), path);
}

absl::StatusOr<Case> ReadCaseWithin(const Budget& budget,
                                    const fs::path& path) {
  Case test_case;
  HLO_ASSIGN_OR_RETURN(test_case.module, ReadModule(path));
  HLO_RETURN_IF_ERROR(WithContext(Verify(*test_case.module), path.string()));
  std::error_code error;
  if (fs::exists(InputsPath(path), error) &&
      CheckInputsFit(*test_case.module, budget).ok()) {
    HLO_ASSIGN_OR_RETURN(test_case.inputs,
                         ReadInputs(InputsPath(path), *test_case.module));
  }
  return test_case;
}

}  // namespace hlofuzz
