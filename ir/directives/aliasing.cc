#include "ir/directives/aliasing.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "ir/scanner.h"

namespace hlofuzz {
namespace {

Dims ReadPath(Scanner& scanner) {
  Dims path;
  scanner.List('{', '}', [&] { path.push_back(scanner.Integer()); });
  return path;
}

Alias ReadAlias(Scanner& scanner) {
  Alias alias;
  if (scanner.Peek() == '{') {
    alias.output = ReadPath(scanner);
    scanner.Expect(':');
  }
  const bool has_path = scanner.Accept('(');
  alias.input = scanner.Integer();
  if (!has_path) return alias;
  scanner.Expect(',');
  alias.path = ReadPath(scanner);
  if (scanner.Accept(',')) alias.is_required = scanner.Word() == "must-alias";
  scanner.Expect(')');
  return alias;
}

void AppendAlias(std::string* text, const Alias& alias) {
  if (alias.output.has_value())
    absl::StrAppend(text, DimsToString(*alias.output), ": ");
  absl::StrAppend(text, "(", alias.input, ", ", DimsToString(alias.path),
                  alias.is_required ? ", must-alias)" : ")");
}

}  // namespace

std::optional<std::vector<Alias>> ParseAliases(absl::string_view text) {
  Scanner scanner(text, "aliasing");
  std::vector<Alias> aliases;
  scanner.List('{', '}', [&] { aliases.push_back(ReadAlias(scanner)); });
  if (!scanner.ok() || !scanner.AtEnd()) return std::nullopt;
  return aliases;
}

std::string AliasesToString(const std::vector<Alias>& aliases) {
  return absl::StrCat("{", absl::StrJoin(aliases, ", ", AppendAlias), "}");
}

}  // namespace hlofuzz
