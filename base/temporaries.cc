#include "base/temporaries.h"

#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <optional>
#include <random>
#include <string>
#include <system_error>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "base/files.h"

namespace hlofuzz {
namespace {

namespace fs = std::filesystem;

std::optional<pid_t> OwnerOf(const fs::path& path) {
  const std::vector<std::string> parts =
      absl::StrSplit(path.stem().string(), '-');
  pid_t owner = 0;
  if (path.extension() != ".tmp" || parts.size() != 3 ||
      parts[0] != "hlofuzz" || !absl::SimpleAtoi(parts[1], &owner))
    return std::nullopt;
  return owner;
}

void RemoveTemporariesIf(const fs::path& folder,
                         absl::FunctionRef<bool(pid_t)> is_doomed) {
  std::error_code ignored;
  for (const fs::path& path :
       std::vector<fs::path>(fs::directory_iterator(folder, ignored), {})) {
    const std::optional<pid_t> owner = OwnerOf(path);
    if (owner.has_value() && is_doomed(*owner)) fs::remove_all(path, ignored);
  }
}

}  // namespace

fs::path TemporaryIn(const fs::path& folder) {
  return folder / absl::StrCat("hlofuzz-", getpid(), "-",
                               absl::Hex(std::random_device()()), ".tmp");
}

bool IsTemporary(const fs::path& path) { return OwnerOf(path).has_value(); }

void RemoveTemporariesOf(pid_t process, const fs::path& folder) {
  RemoveTemporariesIf(folder, [&](pid_t owner) { return owner == process; });
}

void RemoveTemporariesOfTheDead(const fs::path& folder) {
  RemoveTemporariesIf(folder, [](pid_t owner) {
    return kill(owner, 0) != 0 && errno == ESRCH;
  });
}

absl::Status ScratchFolder::Make() const { return MakeDirectories(path_); }

void ScratchFolder::Remove() const {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

}  // namespace hlofuzz
