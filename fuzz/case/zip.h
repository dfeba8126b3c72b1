#ifndef HLOFUZZ_FUZZ_CASE_ZIP_H_
#define HLOFUZZ_FUZZ_CASE_ZIP_H_

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/types/span.h"

// Archives, through minizip. Unlike libzip, Debian has that as a static
// library.

namespace hlofuzz {

class ZipReader {
 public:
  static absl::StatusOr<ZipReader> Open(const std::filesystem::path& path);

  const std::vector<std::string>& names() const { return names_; }

  // At most `limit` bytes, however far the entry unpacks.
  absl::StatusOr<std::string> Read(size_t entry, uint64_t limit) const;

  // Whether its writer gave it no permissions. NumPy and WriteZip give some,
  // but the first release of hlofuzz did not.
  bool lacks_permissions(size_t entry) const { return modes_[entry] == 0; }

 private:
  std::shared_ptr<void> archive_;
  std::vector<std::string> names_;
  // Where each entry is in the directory.
  std::vector<uint64_t> offsets_;
  std::vector<uint32_t> modes_;
};

// Stores names and contents, with no compression and no date, so that the same
// entries give the same file.
absl::Status WriteZip(
    const std::filesystem::path& path,
    absl::Span<const std::pair<std::string, std::string>> entries);

}  // namespace hlofuzz

#endif  // HLOFUZZ_FUZZ_CASE_ZIP_H_
