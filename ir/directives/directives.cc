#include "ir/directives/directives.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "ir/scanner.h"
#include "nlohmann/json.hpp"

namespace hlofuzz {
namespace {

// In the order of their enums, up to kUnread.
constexpr absl::string_view kPrecisions[] = {"default", "high", "highest"};
constexpr absl::string_view kAlgorithms[] = {"unset",
                                             "dot_any_f8_any_f8_f32",
                                             "dot_any_f8_any_f8_f32_fast_accum",
                                             "dot_f16_f16_f16",
                                             "dot_f16_f16_f32",
                                             "dot_bf16_bf16_bf16",
                                             "dot_bf16_bf16_f32",
                                             "dot_bf16_bf16_f32_x3",
                                             "dot_bf16_bf16_f32_x6",
                                             "dot_bf16_bf16_f32_x9",
                                             "dot_tf32_tf32_f32",
                                             "dot_tf32_tf32_f32_x3",
                                             "dot_f32_f32_f32",
                                             "dot_f64_f64_f64"};

template <typename Enum, size_t kCount>
Enum EnumNamed(absl::string_view word,
               const absl::string_view (&words)[kCount]) {
  static_assert(static_cast<size_t>(Enum::kUnread) == kCount);
  return static_cast<Enum>(
      std::ranges::find(words, absl::AsciiStrToLower(word)) - words);
}

std::vector<Precision> ParsePrecisions(absl::string_view text) {
  std::vector<Precision> precisions;
  Scanner scanner(text, directive::kOperandPrecision);
  scanner.List('{', '}', [&] {
    precisions.push_back(EnumNamed<Precision>(scanner.Word(), kPrecisions));
  });
  return precisions;
}

// The configuration is a proto as JSON: {"known_trip_count":{"n":"5"}}. That
// form quotes an int64, and may leave a zero out.
std::optional<int64_t> ParseKnownTripCount(absl::string_view text) {
  constexpr char kKey[] = "known_trip_count";
  // The configurations of other ops can be long, and need no parsing.
  if (!absl::StrContains(text, kKey)) return std::nullopt;
  const auto config = nlohmann::json::parse(Unquoted(text), nullptr,
                                            /*allow_exceptions=*/false);
  if (!config.contains(kKey) || !config[kKey].is_object()) return std::nullopt;
  if (!config[kKey].contains("n")) return 0;
  const nlohmann::json& n = config[kKey]["n"];
  int64_t count = 0;
  if (!n.is_primitive() || !absl::SimpleAtoi(Unquoted(n.dump()), &count))
    return std::nullopt;
  return count;
}

// From {tolerance={atol=0.001,rtol=0.1,ulps=2}}.
std::optional<ResultAccuracy> ParseAccuracy(absl::string_view text) {
  if (text.empty()) return std::nullopt;
  const std::vector<absl::string_view> words =
      absl::StrSplit(text, absl::ByAnyChar("{}=, "), absl::SkipEmpty());
  const auto number_after = [&](absl::string_view key) {
    const auto found = std::ranges::find(words, key);
    double number = 0;
    return words.end() - found > 1 && absl::SimpleAtod(found[1], &number)
               ? std::max(0.0, number)
               : 0;
  };
  return ResultAccuracy{number_after("atol"), number_after("rtol"),
                        number_after("ulps")};
}

bool IsTrue(absl::string_view text) { return text == "true"; }

struct DirectiveReader {
  absl::string_view name;
  void (*read)(absl::string_view text, Directives& into);
};

constexpr DirectiveReader kReaders[] = {
    {directive::kSharding,
     [](absl::string_view text, Directives& into) {
       into.sharding =
           text.empty() ? std::nullopt : std::optional(Sharding::Parse(text));
     }},
    {directive::kBackendConfig,
     [](absl::string_view text, Directives& into) {
       into.known_trip_count = ParseKnownTripCount(text);
     }},
    {directive::kOperandPrecision,
     [](absl::string_view text, Directives& into) {
       into.operand_precision = ParsePrecisions(text);
     }},
    {directive::kAlgorithm,
     [](absl::string_view text, Directives& into) {
       into.algorithm = text.empty()
                            ? DotAlgorithm::kUnset
                            : EnumNamed<DotAlgorithm>(text, kAlgorithms);
     }},
    {directive::kResultAccuracy,
     [](absl::string_view text, Directives& into) {
       into.result_accuracy = ParseAccuracy(text);
     }},
    {directive::kAliasing,
     [](absl::string_view text, Directives& into) {
       into.aliasing = ParseAliases(text).value_or(std::vector<Alias>());
     }},
    {directive::kIndicesAreSorted,
     [](absl::string_view text, Directives& into) {
       into.indices_are_sorted = IsTrue(text);
     }},
    {directive::kUniqueIndices,
     [](absl::string_view text, Directives& into) {
       into.unique_indices = IsTrue(text);
     }},
    {directive::kFrontend,
     [](absl::string_view text, Directives& into) {
       into.frontend = FrontendAttributes::Parse(text);
     }},
};

}  // namespace

bool Directives::Includes(absl::string_view name) {
  return std::ranges::count(kReaders, name, &DirectiveReader::name) > 0;
}

void Directives::Read(absl::string_view name, absl::string_view text) {
  for (const DirectiveReader& reader : kReaders) {
    if (reader.name == name) reader.read(text, *this);
  }
}

std::string PrecisionsToString(const std::vector<Precision>& precisions) {
  const auto append = [](std::string* text, Precision precision) {
    const bool is_known = precision != Precision::kUnread;
    absl::StrAppend(text,
                    kPrecisions[is_known ? static_cast<int>(precision) : 0]);
  };
  return absl::StrCat("{", absl::StrJoin(precisions, ",", append), "}");
}

std::string BackendConfigFor(int64_t known_trip_count) {
  return absl::StrCat(R"({"known_trip_count":{"n":")", known_trip_count,
                      R"("}})");
}

absl::string_view NameOf(DotAlgorithm algorithm) {
  return algorithm == DotAlgorithm::kUnread
             ? ""
             : kAlgorithms[static_cast<size_t>(algorithm)];
}

}  // namespace hlofuzz
