#include "fuzz/workers/verdict_json.h"

#include "nlohmann/json.hpp"

namespace hlofuzz {
namespace {

// A verdict is written and read for every case, so it is a flat array, and its
// opcodes are the characters of one string.
constexpr size_t kFixedFields = 14;

}  // namespace

std::string VerdictToJson(const Verdict& verdict) {
  nlohmann::json outlier;
  if (verdict.outlier.has_value()) {
    const auto& [output, offset, imaginary, low, high, may_be_nan] =
        *verdict.outlier;
    outlier = {output, offset, imaginary, low, high, may_be_nan};
  }
  static_assert(static_cast<int>(Opcode::kCount) <= 128);
  std::string ops;
  for (const Opcode opcode : verdict.ops) ops += static_cast<char>(opcode);
  nlohmann::json fields = {verdict.outcome,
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
                           verdict.rules,
                           verdict.target_passes.has_value()
                               ? nlohmann::json(*verdict.target_passes)
                               : nullptr};
  for (const auto& [name, changed] : verdict.passes) {
    fields.push_back(name);
    fields.push_back(changed);
  }
  // The output of a crash need not be UTF-8.
  return fields.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

Verdict VerdictFromJson(absl::string_view text) {
  const nlohmann::json fields = nlohmann::json::parse(text);
  Verdict verdict = {fields.at(0),  fields.at(1), fields.at(2), fields.at(3),
                     fields.at(4),  fields.at(5), fields.at(6), std::nullopt,
                     fields.at(8),  fields.at(9), {},           {},
                     fields.at(11), fields.at(12)};
  if (const nlohmann::json& at = fields.at(7); !at.is_null())
    verdict.outlier = {at.at(0), at.at(1), at.at(2),
                       at.at(3), at.at(4), at.at(5)};
  if (!fields.at(13).is_null())
    fields.at(13).get_to(verdict.target_passes.emplace());
  for (const char opcode : fields.at(10).get_ref<const std::string&>())
    verdict.ops.push_back(static_cast<Opcode>(opcode));
  for (size_t i = kFixedFields; i < fields.size(); i += 2)
    verdict.passes.push_back({fields.at(i), fields.at(i + 1)});
  return verdict;
}

}  // namespace hlofuzz
