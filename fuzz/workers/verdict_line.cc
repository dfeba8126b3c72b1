#include "fuzz/workers/verdict_line.h"

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "base/status.h"
#include "nlohmann/json.hpp"

namespace hlofuzz {
namespace {

// One process reads the verdicts of all workers, and JSON is slow to read. So
// only the texts that few verdicts have are JSON. The rest is plain words, with
// a marked one for each pass and rule.
constexpr absl::string_view kSeparator = "\x1f";
constexpr absl::string_view kChanged = "+";
constexpr absl::string_view kUnchanged = "-";
constexpr absl::string_view kRule = "*";
enum Word : uint8_t { kTexts, kElements, kDecided, kHasResult, kOps, kMarked };

// An opcode is one byte, which this keeps from being a separator.
constexpr int kHighBit = 0x80;
static_assert(static_cast<int>(Opcode::kCount) <= kHighBit);

nlohmann::json TextsOf(const Verdict& verdict) {
  nlohmann::json outlier;
  if (verdict.outlier.has_value()) {
    const auto& [output, offset, imaginary, low, high, may_be_nan] =
        *verdict.outlier;
    outlier = {output, offset, imaginary, low, high, may_be_nan};
  }
  return {verdict.outcome,
          verdict.kind,
          verdict.blame,
          verdict.detail,
          verdict.evidence,
          verdict.stage,
          verdict.version,
          outlier,
          verdict.target_passes.has_value()
              ? nlohmann::json(*verdict.target_passes)
              : nullptr};
}

Verdict FromTexts(const nlohmann::json& texts) {
  Verdict verdict = {.outcome = texts.at(0),
                     .kind = texts.at(1),
                     .blame = texts.at(2),
                     .detail = texts.at(3),
                     .evidence = texts.at(4),
                     .stage = texts.at(5),
                     .version = texts.at(6)};
  if (const nlohmann::json& at = texts.at(7); !at.is_null())
    verdict.outlier = {at.at(0), at.at(1), at.at(2),
                       at.at(3), at.at(4), at.at(5)};
  if (!texts.at(8).is_null())
    texts.at(8).get_to(verdict.target_passes.emplace());
  return verdict;
}

}  // namespace

std::string VerdictToLine(const Verdict& verdict) {
  static const auto& kNoTexts = *new nlohmann::json(TextsOf({}));
  std::string line;
  // The output of a crash need not be UTF-8.
  if (const nlohmann::json texts = TextsOf(verdict); texts != kNoTexts)
    line = texts.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  absl::StrAppend(&line, kSeparator, verdict.elements, kSeparator,
                  verdict.decided, kSeparator, verdict.has_result ? "1" : "0",
                  kSeparator);
  for (const Opcode opcode : verdict.ops)
    line += static_cast<char>(static_cast<int>(opcode) | kHighBit);
  for (const auto& [name, changed] : verdict.passes)
    absl::StrAppend(&line, kSeparator, changed ? kChanged : kUnchanged, name);
  for (const std::string& rule : verdict.rules)
    absl::StrAppend(&line, kSeparator, kRule, rule);
  return line;
}

Verdict VerdictFromLine(absl::string_view text) {
  const std::vector<absl::string_view> words =
      absl::StrSplit(text, kSeparator[0]);
  HLO_CHECK(words.size() >= kMarked);
  Verdict verdict = words[kTexts].empty()
                        ? Verdict()
                        : FromTexts(nlohmann::json::parse(words[kTexts]));
  HLO_CHECK(absl::SimpleAtoi(words[kElements], &verdict.elements) &&
            absl::SimpleAtoi(words[kDecided], &verdict.decided));
  verdict.has_result = words[kHasResult] == "1";
  verdict.ops.reserve(words[kOps].size());
  for (const char opcode : words[kOps])
    verdict.ops.push_back(static_cast<Opcode>(opcode & (kHighBit - 1)));
  verdict.passes.reserve(words.size() - kMarked);
  for (size_t i = kMarked; i < words.size(); ++i) {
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
