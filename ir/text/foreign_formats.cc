#include "ir/text/foreign_formats.h"

#include <algorithm>

#include "absl/strings/match.h"
#include "ir/scanner.h"

namespace hlofuzz {

namespace {

bool IsBinary(absl::string_view contents) {
  return std::ranges::any_of(contents.substr(0, 4096),
                             [](unsigned char c) { return c < '\t'; });
}

}  // namespace

std::optional<absl::string_view> FormThatJaxlibReads(
    absl::string_view contents) {
  constexpr absl::string_view kBytecode = "ML\xEFR";
  if (absl::StartsWith(contents, kBytecode)) return "StableHLO bytecode";
  // Each of these messages starts with its field 1.
  if (IsBinary(contents) && absl::StartsWith(contents, "\n"))
    return "a serialized HLO proto";
  if (IsBinary(contents)) {
    const bool is_export = absl::StrContains(contents, kBytecode) &&
                           !absl::StartsWith(contents, "PK");
    return is_export ? std::optional<absl::string_view>("a jax.export file")
                     : std::nullopt;
  }
  Scanner scanner(contents, "");
  if (scanner.AcceptWord("HloModule")) return std::nullopt;
  if (absl::StrContains(contents, "func.func") || scanner.Accept("#loc") ||
      (scanner.AcceptWord("module") && scanner.Accept('@')))
    return "StableHLO";
  return std::nullopt;
}

std::optional<absl::string_view> DescribeForeignFormat(
    absl::string_view contents) {
  const absl::string_view head = contents.substr(0, 4096);
  if (Scanner(contents, "").AcceptWord("HloModule")) return std::nullopt;
  if (FormThatJaxlibReads(contents).has_value()) {
    return "this is StableHLO or a serialized HLO proto, not HLO text. "
           "`hlofuzz fmt FILE` converts it";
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
  if (IsBinary(contents))
    return "this is a binary file, and no form of a program that hlofuzz knows";
  if (absl::StrContains(head, "entry_computation_name:")) {
    return "this is an HLO proto in protobuf's text format, not HLO text. "
           "Dump again with --xla_dump_hlo_as_text";
  }
  return std::nullopt;
}

}  // namespace hlofuzz
