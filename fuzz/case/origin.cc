#include "fuzz/case/origin.h"

#include <cstdint>
#include <memory>
#include <utility>

#include "absl/strings/str_format.h"
#include "base/hash.h"
#include "ir/text/printer.h"

namespace hlofuzz {

struct ModuleOrigin {
  std::string stablehlo;
  // Of the module's text, as it was converted.
  uint64_t hash;
};

void SetStableHlo(Module& module, std::string stablehlo) {
  module.mutable_header().origin = std::make_shared<ModuleOrigin>(
      std::move(stablehlo), HashBytes(PrintModule(module)));
}

absl::string_view StableHloOf(const Module& module) {
  const ModuleOrigin* origin = module.header().origin.get();
  if (origin == nullptr || origin->hash != HashBytes(PrintModule(module)))
    return "";
  return origin->stablehlo;
}

std::filesystem::path StableHloPath(const std::filesystem::path& module,
                                    absl::string_view text) {
  return std::filesystem::path(module).replace_extension(
      absl::StrFormat(".%08x.mlir", HashBytes(text) >> 32));
}

}  // namespace hlofuzz
