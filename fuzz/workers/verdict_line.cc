#include "fuzz/workers/verdict_line.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "nlohmann/json.hpp"

namespace hlofuzz {
namespace {

// One process reads the verdicts of all workers, and JSON is slow to read. So a
// line is a flat array, and then a marked word for each pass and rule.
constexpr absl::string_view kSeparator = "\x1f";
constexpr absl::string_view kChanged = "+";
constexpr absl::string_view kUnchanged = "-";
constexpr absl::string_view kRule = "*";

}  // namespace

std::string VerdictToLine(const Verdict& verdict) {
  nlohmann::json outlier;
  if (verdict.outlier.has_value()) {
    const auto& [output, offset, imaginary, low, high, may_be_nan] =
        *verdict.outlier;
    outlier = {output, offset, imaginary, low, high, may_be_nan};
  }
  static_assert(static_cast<int>(Opcode::kCount) <= 128);
  std::string ops;
  for (const Opcode opcode : verdict.ops) ops += static_cast<char>(opcode);
  const nlohmann::json fields = {verdict.outcome,
                                 verdict.kind,
                                 verdict.blame,
                                 verdict.detail,
                                 verdict.evidence,
                                 verdict.stage,
                                 verdict.version,
                                 outlier,
                                 verdict.elements,
                                 verdict.decided,
                                 ops,
                                 verdict.has_result,
                                 verdict.target_passes.has_value()
                                     ? nlohmann::json(*verdict.target_passes)
                                     : nullptr};
  // The output of a crash need not be UTF-8.
  std::string line =
      fields.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  for (const auto& [name, changed] : verdict.passes)
    absl::StrAppend(&line, kSeparator, changed ? kChanged : kUnchanged, name);
  for (const std::string& rule : verdict.rules)
    absl::StrAppend(&line, kSeparator, kRule, rule);
  return line;
}

Verdict VerdictFromLine(absl::string_view text) {
  const std::vector<absl::string_view> words =
      absl::StrSplit(text, kSeparator[0]);
  const nlohmann::json fields = nlohmann::json::parse(words[0]);
  Verdict verdict = {fields.at(0), fields.at(1), fields.at(2), fields.at(3),
                     fields.at(4), fields.at(5), fields.at(6), std::nullopt,
                     fields.at(8), fields.at(9), {},           {},
                     fields.at(11)};
  if (const nlohmann::json& at = fields.at(7); !at.is_null())
    verdict.outlier = {at.at(0), at.at(1), at.at(2),
                       at.at(3), at.at(4), at.at(5)};
  if (!fields.at(12).is_null())
    fields.at(12).get_to(verdict.target_passes.emplace());
  for (const char opcode : fields.at(10).get_ref<const std::string&>())
    verdict.ops.push_back(static_cast<Opcode>(opcode));
  for (size_t i = 1; i < words.size(); ++i) {
    const absl::string_view mark = words[i].substr(0, 1);
    std::string name(words[i].substr(1));
    if (mark == kRule) {
      verdict.rules.push_back(std::move(name));
    } else {
      verdict.passes.push_back({std::move(name), mark == kChanged});
    }
  }
  return verdict;
}

}  // namespace hlofuzz
