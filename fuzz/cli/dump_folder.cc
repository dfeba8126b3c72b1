#include "fuzz/cli/dump_folder.h"

#include <algorithm>
#include <filesystem>
#include <iostream>
#include <map>
#include <optional>
#include <regex>
#include <set>
#include <tuple>

#include "absl/strings/match.h"
#include "base/files.h"
#include "base/status.h"

namespace hlofuzz {
namespace {

namespace fs = std::filesystem;

// Of the dumps of one module, the lowest is the one to read.
struct DumpRank {
  auto operator<=>(const DumpRank&) const = default;

  // Before optimizations, between passes, after them, or a snapshot.
  int stage;
  std::string step;
  std::string file;
};

// XLA leaves large constants out of text, but not out of a proto beside it.
std::string WithAllConstants(const std::string& file) {
  const fs::path proto = fs::path(file).replace_extension(".hlo.pb");
  std::error_code ignored;
  return file.ends_with(".txt") && fs::exists(proto, ignored) &&
                 absl::StrContains(ReadFile(file).value_or(""), "{...}")
             ? proto.string()
             : file;
}

}  // namespace

absl::StatusOr<std::vector<std::string>> ModuleFilesOf(
    const std::string& path) {
  std::error_code error;
  if (!fs::is_directory(path, error)) return std::vector{path};
  // The name of the module, and then one group for each stage.
  static const auto& kDumpName = *new std::regex(
      R"(((?:\d+\.)?module_\d+.*?)\.(?:(before_optimizations)|(\d{4,})\..*after_.*\.before_[^.]*|)"
      R"(((?:sm_[\d.a-z]+_)?[a-z_]*after_optimizations)|(snapshot\.[-\d]+))\.(txt|hlo\.pb|pb))");
  std::map<std::string, std::set<DumpRank>> modules;
  for (fs::directory_iterator entry(path, error), end; !error && entry != end;
       entry.increment(error)) {
    const std::string name = entry->path().filename();
    std::smatch parts;
    if (!std::regex_match(name, parts, kDumpName)) continue;
    int stage = 2;
    while (!parts[stage].matched) ++stage;
    // Text needs no jaxlib.
    modules[parts[1]].insert({stage,
                              parts[3].str() + (parts[6] == "txt" ? "" : "pb"),
                              entry->path()});
  }
  HLO_REQUIRE(!error, "cannot read the folder ", path, ": ", error.message());
  HLO_REQUIRE(!modules.empty(), path,
              " is a folder, and has no dump of XLA's. Name its files, or fill "
              "it with XLA_FLAGS=--xla_dump_to=",
              path);
  std::vector<std::string> files;
  for (const auto& [name, dumps] : modules)
    files.push_back(WithAllConstants(dumps.begin()->file));
  return files;
}

std::vector<std::string> ListModuleFiles(
    const std::vector<std::string>& paths) {
  std::vector<std::string> all;
  for (const std::string& path : paths) {
    const std::vector<std::string> files =
        ModuleFilesOf(path).value_or(std::vector{path});
    all.insert(all.end(), files.begin(), files.end());
    if (files[0] == path) continue;
    std::cerr << "hlofuzz: " << path << " has " << files.size()
              << (files.size() == 1 ? " module:\n" : " modules:\n");
    for (const std::string& file : files)
      std::cerr << "  " << fs::path(file).filename().string() << "\n";
  }
  return all;
}

}  // namespace hlofuzz
