#ifndef HLOFUZZ_BASE_TEMPORARIES_H_
#define HLOFUZZ_BASE_TEMPORARIES_H_

#include <sys/types.h>

#include <filesystem>

#include "absl/status/status.h"

// Files and folders that are not to outlast their process. Their names hold its
// id, so that others can clear up after it.

namespace hlofuzz {

// A path that nothing has yet.
std::filesystem::path TemporaryIn(const std::filesystem::path& folder);

bool IsTemporary(const std::filesystem::path& path);

// These look only at what is directly in `folder`.
void RemoveTemporariesOf(pid_t process, const std::filesystem::path& folder);
void RemoveTemporariesOfTheDead(const std::filesystem::path& folder);

// A temporary folder, for as long as this object lives. It is made when it is
// first asked for.
class ScratchFolder {
 public:
  explicit ScratchFolder(const std::filesystem::path& parent)
      : path_(TemporaryIn(parent)) {}
  ~ScratchFolder() { Remove(); }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;

  const std::filesystem::path& path() const { return path_; }
  absl::Status Make() const;
  void Remove() const;

 private:
  std::filesystem::path path_;
};

}  // namespace hlofuzz

#endif  // HLOFUZZ_BASE_TEMPORARIES_H_
