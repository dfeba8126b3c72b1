#include "fuzz/targets/dumps.h"

#include <algorithm>
#include <system_error>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "base/files.h"

namespace hlofuzz {

// The names are as module_0001.NAME.0007.PIPELINE.after_PASS.before_NEXT.txt.
DumpFolder DumpFolder::Read(const std::filesystem::path& folder,
                            absl::string_view module_name) {
  std::error_code no_folder;
  std::vector<std::filesystem::path> files(
      std::filesystem::directory_iterator(folder, no_folder), {});
  std::ranges::sort(files);
  DumpFolder found;
  for (const std::filesystem::path& file : files) {
    const std::string stem = file.stem();
    if (!absl::StrContains(stem, absl::StrCat(".", module_name, "."))) continue;
    found.finished_passes |= absl::StrContains(stem, "after_optimizations");
    if (file.extension() != ".txt") continue;
    if (stem.ends_with(".before_optimizations"))
      found.dumps.insert(found.dumps.begin(), {file, "import", ""});
    const std::vector<std::string> parts = absl::StrSplit(
        absl::StrReplaceAll(stem, {{".after_", "/"}, {".before_", "/"}}), '/');
    if (parts.size() != 3) continue;
    found.dumps.push_back({file, parts[1] == "pipeline-start" ? "" : parts[1],
                           parts[2] == "pipeline-end" ? "" : parts[2]});
  }
  return found;
}

std::string TextOf(const Dump& dump) {
  return ReadFile(dump.file).value_or("");
}

}  // namespace hlofuzz
