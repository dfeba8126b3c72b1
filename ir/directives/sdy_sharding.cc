#include "ir/directives/sdy_sharding.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "ir/scanner.h"

namespace hlofuzz {
namespace {

// Takes `text` up to the angle bracket that closes it, and that bracket.
std::string ReadUpToClosing(Scanner& scanner, absl::string_view text) {
  const size_t start = scanner.position();
  for (int depth = 0; scanner.ok() && (depth > 0 || scanner.Peek() != '>');) {
    const char c = scanner.Peek();
    depth += c == '<' ? 1 : c == '>' ? -1 : 0;
    if (c == '"') {
      scanner.String();
    } else if (scanner.AtEnd() || !scanner.Accept(c)) {
      scanner.FailExpecting("'>'");
    }
  }
  const absl::string_view inside =
      text.substr(start, scanner.position() - start);
  scanner.Expect('>');
  return std::string(inside);
}

SdySharding ReadSharding(Scanner& scanner, absl::string_view text) {
  SdySharding sharding;
  scanner.Expect('<');
  sharding.mesh =
      scanner.Accept("mesh<")
          ? absl::StrCat("mesh<", ReadUpToClosing(scanner, text), ">")
          : scanner.Balanced();
  scanner.Expect(',');
  scanner.List('[', ']', [&] { sharding.dims.push_back(scanner.Balanced()); });
  sharding.rest = ReadUpToClosing(scanner, text);
  return sharding;
}

void Append(std::string* text, const SdySharding& sharding) {
  absl::StrAppend(text, "<", sharding.mesh, ", [",
                  absl::StrJoin(sharding.dims, ", "), "]", sharding.rest, ">");
}

}  // namespace

std::optional<std::vector<SdySharding>> ParseSdyShardings(
    absl::string_view text) {
  Scanner scanner(text, kSdyShardingKey);
  std::vector<SdySharding> shardings;
  const auto read = [&] { shardings.push_back(ReadSharding(scanner, text)); };
  if (scanner.Accept("#sdy.sharding_per_value<")) {
    scanner.List('[', ']', read);
    scanner.Expect('>');
  } else if (scanner.Accept("#sdy.sharding")) {
    read();
  }
  if (shardings.empty() || !scanner.ok() || !scanner.AtEnd())
    return std::nullopt;
  return shardings;
}

std::string SdyShardingToString(const SdySharding& sharding) {
  std::string text = "#sdy.sharding";
  Append(&text, sharding);
  return text;
}

std::string SdyShardingsToString(const std::vector<SdySharding>& shardings) {
  return absl::StrCat("#sdy.sharding_per_value<[",
                      absl::StrJoin(shardings, ", ", Append), "]>");
}

}  // namespace hlofuzz
