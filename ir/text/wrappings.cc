#include "ir/text/wrappings.h"

#include <algorithm>
#include <cstdint>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "ir/scanner.h"

namespace hlofuzz {
namespace {

constexpr size_t kNotFound = absl::string_view::npos;
constexpr size_t kMaxPrefixShown = 80;

// Whether `line` holds R"( or R"tag(, or starts with )" or )tag".
bool DelimitsRawString(absl::string_view line) {
  const auto after_tag = [&](size_t at) {
    while (at < line.size() &&
           (absl::ascii_isalnum(line[at]) || line[at] == '_'))
      ++at;
    return line.substr(at, 1);
  };
  const size_t opening = line.find("R\"");
  return (opening != kNotFound && after_tag(opening + 2) == "(") ||
         (absl::StartsWith(line, ")") && after_tag(1) == "\"") ||
         absl::StartsWith(line, "})\"");
}

std::optional<absl::string_view> DescribeDelimiter(absl::string_view line) {
  if (absl::StartsWith(line, "```") || absl::StartsWith(line, "~~~")) {
    return "this is a Markdown code fence. Keep only the HLO between the "
           "fences";
  }
  if (DelimitsRawString(line)) {
    return "this is a C++ raw string, R\"(...)\". Keep only the HLO between "
           "its brackets";
  }
  if (absl::StrContains(line, "\"\"\"") || absl::StrContains(line, "'''"))
    return "this is a Python string. Keep only the HLO between its quotes";
  if (absl::StrContains(line, "HloModule ") &&
      absl::StrContains(line, "\\nENTRY ")) {
    return "this is a quoted string, with \\n for each line break. Save the "
           "text itself, with print() or write()";
  }
  return std::nullopt;
}

// Where the first keyword of a module, in HLO or StableHLO, stands in `line`.
size_t FindOpening(absl::string_view line) {
  return std::min(
      {line.find("HloModule "), line.find("ENTRY "), line.find("module @")});
}

}  // namespace

std::optional<std::string> DescribeWrapping(absl::string_view text) {
  Scanner scanner(text, "");
  const bool has_header = scanner.AcceptWord("HloModule");
  scanner.AcceptWord("ROOT");
  if (!has_header && !scanner.Name().empty() && scanner.Peek() == '=' &&
      FindOpening(text) == kNotFound) {
    return "1: these instructions are in no computation. Put `ENTRY main {` "
           "before them, and `}` after them";
  }

  // A delimiter says more than that something stands before the module.
  std::optional<std::string> misplaced;
  int64_t number = 0;
  bool is_open = false;
  for (absl::string_view line : absl::StrSplit(text, '\n')) {
    ++number;
    line = absl::StripAsciiWhitespace(line);
    if (absl::StartsWith(line, "//")) continue;
    if (const auto delimiter = DescribeDelimiter(line))
      return absl::StrCat(number, ": ", *delimiter);
    const size_t opening = FindOpening(line);
    if (opening == kNotFound || misplaced.has_value()) continue;
    const absl::string_view prefix = line.substr(0, opening);
    const bool is_header = absl::StartsWith(line.substr(opening), "HloModule ");
    Scanner before(prefix, "");
    if (!before.AtEnd() && !is_open &&
        (is_header || !absl::EndsWith(prefix, "} "))) {
      misplaced = absl::StrCat(
          number, ": \"", prefix.substr(0, kMaxPrefixShown),
          "\" stands before the HLO, as a log's prefix does. Remove the "
          "prefix from each line");
    } else if (is_header && prefix.empty() && (is_open || !has_header)) {
      misplaced = absl::StrCat(
          number, is_open ? ": a second module starts here. Give each its own "
                            "file"
                          : ": the module starts here. Remove the text above "
                            "it");
    }
    is_open = true;
  }
  return misplaced;
}

}  // namespace hlofuzz
