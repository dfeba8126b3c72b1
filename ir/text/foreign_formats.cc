#include "ir/text/foreign_formats.h"

#include <algorithm>

#include "absl/strings/match.h"
#include "ir/scanner.h"

namespace hlofuzz {

std::optional<absl::string_view> DescribeForeignFormat(
    absl::string_view contents) {
  const absl::string_view head = contents.substr(0, 4096);
  Scanner scanner(contents, "");
  if (scanner.AcceptWord("HloModule")) return std::nullopt;

  if (absl::StartsWith(head, "ML\xEFR") || scanner.Accept("#loc") ||
      absl::StrContains(head, "func.func") ||
      (scanner.AcceptWord("module") && scanner.Accept('@'))) {
    return "this is MLIR (StableHLO or MHLO), not HLO text. In JAX, use "
           "lowered.as_text(\"hlo\"), or convert the file with "
           "`hlo-translate --mlir-to-hlo`";
  }
  if (absl::StartsWith(head, "PK\x03\x04") ||
      absl::StartsWith(head, "\x93NUMPY")) {
    return "this is a zip or NumPy file, not HLO text. Arrays go after "
           "--inputs";
  }
  if (absl::StartsWith(head, "\xFF\xFE") ||
      absl::StartsWith(head, "\xFE\xFF")) {
    return "this is UTF-16 text. Save it as UTF-8";
  }
  if (absl::StartsWith(head, "\x1F\x8B")) {
    return "this is a gzip file, not HLO text. Unpack it first";
  }
  if (std::ranges::any_of(head, [](unsigned char c) { return c < '\t'; })) {
    return "this is a binary file, probably a serialized HLO proto, not HLO "
           "text. Dump again with --xla_dump_hlo_as_text";
  }
  if (absl::StrContains(head, "entry_computation_name:")) {
    return "this is an HLO proto in protobuf's text format, not HLO text. "
           "Dump again with --xla_dump_hlo_as_text";
  }
  return std::nullopt;
}

}  // namespace hlofuzz
