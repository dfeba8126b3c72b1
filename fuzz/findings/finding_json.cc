#include "fuzz/findings/finding_json.h"

#include <algorithm>
#include <vector>

#include "absl/strings/str_split.h"
#include "base/status.h"
#include "fuzz/findings/symptom.h"
#include "nlohmann/json.hpp"

namespace hlofuzz {
namespace {

// Raised when a reader of older folders would misread a new one.
constexpr int kFindingFormat = 1;

Json CaseToJson(const Finding::SavedCase& saved) {
  const std::vector<std::string> passes =
      absl::StrSplit(saved.passes, ',', absl::SkipEmpty());
  return {{"passes", passes}, {"instructions", saved.instructions}};
}

Finding::SavedCase CaseFromJson(const Json& json) {
  return {absl::StrJoin(json.at("passes").get<std::vector<std::string>>(), ","),
          json.at("instructions")};
}

Json FlagsToJson(const Setup& setup) {
  Json json = {{"python", setup.target.python},
               {"platform", setup.target.platform},
               {"xla_flags", setup.target.xla_flags},
               {"rewriter", setup.target.rewriter},
               {"host_compiler", setup.target.host_compiler},
               {"timeout_ms", setup.target.timeout.count()},
               {"max_steps", setup.budget.steps},
               {"max_memory", setup.budget.bytes},
               {"strict", setup.strict}};
  if (!setup.target.gpu.empty()) json["gpu"] = setup.target.gpu;
  if (!setup.precision.empty()) json["precision"] = setup.precision;
  if (setup.tolerance.has_value())
    json.update({{"rtol", setup.tolerance->relative},
                 {"atol", setup.tolerance->absolute}});
  return json;
}

Setup SetupFromJson(const std::string& target, const Json& flags) {
  Setup setup = {.target = {.name = target,
                            .timeout = std::chrono::milliseconds(
                                flags.at("timeout_ms").get<int64_t>()),
                            .python = flags.at("python"),
                            .platform = flags.at("platform"),
                            .xla_flags = flags.at("xla_flags"),
                            .rewriter = flags.at("rewriter"),
                            .host_compiler = flags.value("host_compiler", ""),
                            .gpu = flags.value("gpu", "")},
                 .budget = {.steps = flags.at("max_steps"),
                            .bytes = flags.at("max_memory")},
                 .strict = flags.value("strict", false),
                 .precision = flags.value("precision", "")};
  if (flags.contains("rtol"))
    setup.tolerance = {flags.at("rtol"), flags.at("atol")};
  return setup;
}

}  // namespace

// Paths and the output of a crash need not be UTF-8.
absl::Status JsonError(const std::exception& error) {
  const absl::string_view message = error.what();
  return InvalidArgument(message.substr(message.find(' ') + 1));
}

std::string JsonToString(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

Json PlaceToJson(const std::optional<Place>& place) {
  if (!place.has_value()) return nullptr;
  return {{"instruction", place->instruction},
          {"op_name", place->op_name},
          {"source", place->source}};
}

Json PlacesToJson(const std::vector<Place>& places) {
  Json list = Json::array();
  for (const Place& place : places) list.push_back(PlaceToJson(place));
  return list;
}

Place PlaceFromJson(const Json& place) {
  return {place.at("instruction"), place.at("op_name"), place.at("source")};
}

Json FindingEntry(const Finding& finding) {
  return {{"kind", finding.verdict.kind},
          {"blame", finding.verdict.blame},
          {"cause", finding.cause},
          {"path", finding.path.string()},
          {"count", finding.count},
          {"detail", finding.verdict.detail},
          {"confirmed", finding.confirmed},
          {"evidence", finding.verdict.evidence},
          {"command", finding.command},
          {"devices", finding.verdict.devices},
          {"dropped", finding.verdict.dropped},
          {"premise", std::string(PremiseName(finding.verdict.premise))},
          {"basis", std::string(NameOf(finding.verdict.grounds))},
          {"first_wrong", PlaceToJson(finding.verdict.first_wrong)},
          {"suspects", PlacesToJson(finding.verdict.suspects)},
          {"stack", finding.verdict.ending.value_or(Ending()).stack},
          {"script", finding.script},
          {"workaround", finding.workaround},
          {"rank", RankOf(finding)}};
}

std::string FindingToJson(const Finding& finding) {
  Json json = {{"format", kFindingFormat}};
  json.update(FindingEntry(finding));
  json.erase("path");
  json.erase("count");
  json.update(
      {{"versions",
        {{"hlofuzz", finding.version}, {"target", finding.verdict.version}}},
       {"of_a_campaign", finding.of_a_campaign},
       {"of_the_target", finding.verdict.is_of_the_target},
       {"target", finding.setup.target.name},
       {"flags", FlagsToJson(finding.setup)}});
  json.update(CaseToJson(finding.original));
  json["patterns"] = finding.patterns;
  json["releases"] = finding.releases;
  json["reduced"] = nullptr;
  if (finding.reduced.has_value()) {
    json["reduced"] = CaseToJson(*finding.reduced);
    json["reduced"]["first_wrong"] = finding.first_wrong;
  }
  json["errors"] = Json::array();
  for (const auto& [instruction, error, noise] : finding.verdict.errors)
    json["errors"].push_back(
        {{"instruction", instruction}, {"error", error}, {"noise", noise}});
  return JsonToString(json);
}

absl::StatusOr<Finding> FindingFromJson(absl::string_view text) try {
  const Json json = Json::parse(text);
  HLO_REQUIRE(json.at("format") == kFindingFormat, "it has format ",
              json.at("format").dump(), ", and this hlofuzz reads format ",
              kFindingFormat);
  Finding finding = {
      .verdict = {.outcome = Verdict::Outcome::kFinding,
                  .kind = json.at("kind"),
                  .blame = json.at("blame"),
                  .detail = json.at("detail"),
                  .evidence = json.at("evidence"),
                  .version = json.at("versions").at("target")},
      .cause = json.at("cause"),
      .setup = SetupFromJson(json.at("target"), json.at("flags")),
      .version = json.at("versions").at("hlofuzz"),
      .original = CaseFromJson(json),
      .confirmed = json.at("confirmed"),
      .of_a_campaign = json.value("of_a_campaign", false),
      .command = json.at("command")};
  finding.verdict.premise = PremiseNamed(json.value("premise", ""));
  finding.verdict = WithFactsOfFormat1(finding.verdict);
  if (std::optional<Ending>& ending = finding.verdict.ending;
      ending.has_value())
    ending->stack = json.value("stack", ending->stack);
  finding.script = json.value("script", "");
  finding.workaround = json.value("workaround", "");
  finding.patterns = json.value("patterns", finding.patterns);
  finding.releases = json.value("releases", "");
  finding.verdict.devices = json.value("devices", finding.verdict.devices);
  finding.verdict.dropped = json.value("dropped", finding.verdict.dropped);
  finding.verdict.grounds = GroundsNamed(json.value("basis", ""));
  if (const Json place = json.value("first_wrong", Json()); !place.is_null())
    finding.verdict.first_wrong = PlaceFromJson(place);
  for (const Json& place : json.value("suspects", Json::array()))
    finding.verdict.suspects.push_back(PlaceFromJson(place));
  for (const Json& point : json.value("errors", Json::array())) {
    finding.verdict.errors.push_back(
        {point.at("instruction"), point.at("error"), point.at("noise")});
  }
  if (const Json& reduced = json.at("reduced"); !reduced.is_null()) {
    finding.reduced = CaseFromJson(reduced);
    finding.first_wrong = reduced.at("first_wrong");
  }
  // An older record does not say whose failure it is, but lists hlofuzz's own
  // passes.
  const std::vector<std::string> passes =
      absl::StrSplit(finding.smallest().passes, ',');
  finding.verdict.is_of_the_target =
      json.value("of_the_target",
                 finding.verdict.kind != kind::kInternal &&
                     std::ranges::count(passes, finding.verdict.blame) == 0);
  return finding;
} catch (const Json::exception& error) {
  return JsonError(error);
}

}  // namespace hlofuzz
