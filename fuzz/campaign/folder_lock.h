#ifndef HLOFUZZ_FUZZ_CAMPAIGN_FOLDER_LOCK_H_
#define HLOFUZZ_FUZZ_CAMPAIGN_FOLDER_LOCK_H_

#include <filesystem>
#include <memory>

#include "absl/status/statusor.h"

namespace hlofuzz {

// Keeps other campaigns and merges out of a folder. It ends with its process,
// however that ends, and holds between the machines of a network file system.
class FolderLock {
 public:
  // Makes the folder, and clears it of what killed processes had half written.
  static absl::StatusOr<std::unique_ptr<FolderLock>> Take(
      const std::filesystem::path& folder);
  ~FolderLock();
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;

 private:
  explicit FolderLock(int file) : file_(file) {}

  int file_;
};

}  // namespace hlofuzz

#endif  // HLOFUZZ_FUZZ_CAMPAIGN_FOLDER_LOCK_H_
