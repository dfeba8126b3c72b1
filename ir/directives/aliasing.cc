#include "ir/directives/aliasing.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "ir/scanner.h"

namespace hlofuzz {
namespace {

int64_t ReadIndex(Scanner& scanner) {
  const int64_t index = scanner.Integer();
  if (index < 0) scanner.Fail("an index is negative");
  return index;
}

Dims ReadPath(Scanner& scanner) {
  Dims path;
  scanner.List('{', '}', [&] { path.push_back(ReadIndex(scanner)); });
  return path;
}

bool ReadIsRequired(Scanner& scanner) {
  const absl::string_view kind = scanner.Word();
  if (kind != "may-alias" && kind != "must-alias")
    scanner.FailExpecting("a kind of alias");
  return kind == "must-alias";
}

Alias ReadAlias(Scanner& scanner) {
  Alias alias;
  if (scanner.Peek() == '{') {
    alias.output = ReadPath(scanner);
    scanner.Expect(':');
  }
  const bool has_path = scanner.Accept('(');
  alias.input = ReadIndex(scanner);
  if (!has_path) return alias;
  scanner.Expect(',');
  alias.path = ReadPath(scanner);
  if (scanner.Accept(',')) alias.is_required = ReadIsRequired(scanner);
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
