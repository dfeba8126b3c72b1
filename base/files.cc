#include "base/files.h"

#include <array>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <system_error>

#include "base/status.h"
#include "base/temporaries.h"

namespace hlofuzz {
namespace {

namespace fs = std::filesystem;

absl::Status WriteInPlace(const fs::path& path, absl::string_view contents) {
  std::ofstream file(path, std::ios::binary);
  file << contents;
  file.close();
  HLO_REQUIRE(file, std::strerror(errno));
  return absl::OkStatus();
}

absl::Status WriteAndRename(const fs::path& path, FileWriter write) {
  const fs::path draft = TemporaryIn(path.parent_path());
  absl::Status status = write(draft);
  std::error_code error;
  if (status.ok()) fs::rename(draft, path, error);
  if (error) status = InvalidArgument(error.message());
  fs::remove(draft, error);
  return status;
}

}  // namespace

absl::StatusOr<std::string> ReadFile(const fs::path& path) {
  std::error_code has_no_size;
  const uintmax_t size = fs::file_size(path, has_no_size);
  bool too_large = !has_no_size && size > kMaxFileBytes;
  std::ifstream file(path, std::ios::binary);
  std::string contents;
  // In pieces, since a pipe may never end.
  std::array<char, 1 << 16> piece;
  while (!too_large && file) {
    file.read(piece.data(), piece.size());
    contents.append(piece.data(), file.gcount());
    too_large = contents.size() > kMaxFileBytes;
  }
  HLO_REQUIRE(!too_large, path.string(), ": the file is over the limit of ",
              kMaxFileBytes, " bytes");
  HLO_REQUIRE(file.eof(), "cannot read ", path.string(), ": ",
              std::strerror(errno));
  return contents;
}

absl::Status WriteFile(const fs::path& path, absl::string_view contents) {
  return WriteFileWith(path, [&](const fs::path& draft) {
    return WriteInPlace(draft, contents);
  });
}

absl::Status WriteFileWith(const fs::path& path, FileWriter write) {
  // Renaming onto a link or a device such as /dev/stdout would replace it.
  std::error_code error;
  const fs::file_status old = fs::symlink_status(path, error);
  return WithContext(fs::exists(old) && !fs::is_regular_file(old)
                         ? write(path)
                         : WriteAndRename(path, write),
                     "cannot write " + path.string());
}

absl::Status MakeDirectories(const fs::path& path) {
  std::error_code error;
  fs::create_directories(path, error);
  HLO_REQUIRE(!error, "cannot make the folder ", path.string(), ": ",
              error.message());
  return absl::OkStatus();
}

}  // namespace hlofuzz
