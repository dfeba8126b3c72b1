#include "fuzz/campaign/hunt_memory.h"

#include <set>
#include <system_error>
#include <utility>

#include "absl/strings/str_cat.h"
#include "base/files.h"
#include "base/hash.h"
#include "base/status.h"
#include "fuzz/case/files.h"
#include "fuzz/findings/finding_json.h"
#include "ir/text/printer.h"
#include "nlohmann/json.hpp"

namespace hlofuzz {
namespace {

namespace fs = std::filesystem;

constexpr char kLearntFile[] = "learnt.json";
// Raised when a reader of older files would misread a new one.
constexpr int kLearntFormat = 1;

std::string FileNameOf(const Case& kept) {
  uint64_t hash = HashBytes(PrintModule(*kept.module));
  for (const Literal& input : kept.inputs)
    hash = HashCombine(hash, input.Hash());
  return absl::StrCat(absl::Hex(hash, absl::kZeroPad16), ".hlo");
}

}  // namespace

absl::StatusOr<std::string> HuntMemory::Store(
    const std::shared_ptr<const Case>& kept, FileNames& stored) {
  if (kept == nullptr) return "";
  if (!stored_.contains(kept)) {
    const std::string name = FileNameOf(*kept);
    HLO_RETURN_IF_ERROR(WriteCase(folder_ / name, *kept));
    stored_[kept] = name;
  }
  return stored[kept] = stored_[kept];
}

absl::Status HuntMemory::Save(absl::Span<const Track> tracks,
                              const std::vector<Finding>& findings) {
  if (folder_.empty()) return absl::OkStatus();
  HLO_RETURN_IF_ERROR(MakeDirectories(folder_));
  // This type of JSON sorts its keys, and so takes thousands of them quickly.
  nlohmann::json json = {{"format", kLearntFormat},
                         {"patterns", nlohmann::json::object()}};
  FileNames stored;
  for (const Track& track : tracks) {
    nlohmann::json signals = nlohmann::json::object();
    for (const auto& [name, signal] : track.rare_cases.signals()) {
      HLO_ASSIGN_OR_RETURN(const std::string file,
                           Store(signal.example, stored));
      signals[name] = {signal.cases, file};
    }
    json["tracks"][track.name] = {{"yield", track.yield},
                                  {"shunned", track.shunning.shares()},
                                  {"signals", std::move(signals)}};
  }
  for (const Finding& finding : findings)
    json["patterns"][finding.path.filename().string()] = finding.patterns;
  HLO_RETURN_IF_ERROR(WriteFile(
      folder_ / kLearntFile,
      json.dump(-1, ' ', true, nlohmann::json::error_handler_t::replace)));

  stored_ = std::move(stored);
  std::set<fs::path> wanted = {folder_ / kLearntFile};
  for (const auto& [kept, name] : stored_)
    wanted.insert({folder_ / name, InputsPath(folder_ / name)});
  std::error_code ignored;
  for (const fs::path& file :
       std::vector<fs::path>(fs::directory_iterator(folder_, ignored), {})) {
    if (!wanted.contains(file)) fs::remove(file, ignored);
  }
  return absl::OkStatus();
}

absl::Status HuntMemory::Load(absl::Span<Track> tracks,
                              std::vector<Finding>& findings) try {
  if (std::error_code ignored;
      folder_.empty() || !fs::exists(folder_ / kLearntFile, ignored))
    return absl::OkStatus();
  HLO_ASSIGN_OR_RETURN(const std::string text, ReadFile(folder_ / kLearntFile));
  const nlohmann::json json = nlohmann::json::parse(text);
  HLO_REQUIRE(json.at("format") == kLearntFormat, "it has format ",
              json.at("format").dump(), ", and this hlofuzz reads format ",
              kLearntFormat);
  for (Finding& finding : findings)
    finding.patterns =
        json.at("patterns")
            .value(finding.path.filename().string(), finding.patterns);
  std::map<std::string, std::shared_ptr<const Case>> cases = {{"", nullptr}};
  for (Track& track : tracks) {
    const nlohmann::json& learnt = json.at("tracks").at(track.name);
    std::map<std::string, RareCases::Signal> signals;
    for (const auto& [name, signal] : learnt.at("signals").items()) {
      const std::string file =
          fs::path(signal.at(1).get<std::string>()).filename();
      if (!cases.contains(file)) {
        // A signal still counts as seen if its case is lost.
        absl::StatusOr<Case> kept = ReadCase(folder_ / file);
        if (kept.ok() && kept->has_inputs()) {
          cases[file] = std::make_shared<const Case>(*std::move(kept));
          stored_[cases[file]] = file;
        }
      }
      signals[name] = {signal.at(0), cases[file]};
    }
    track.rare_cases = RareCases(std::move(signals));
    track.shunning.GoOnFrom(findings, learnt.at("shunned"));
    track.yield = learnt.at("yield");
  }
  return absl::OkStatus();
} catch (const nlohmann::json::exception& error) {
  return JsonError(error);
}

}  // namespace hlofuzz
