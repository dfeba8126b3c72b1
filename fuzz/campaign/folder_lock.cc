#include "fuzz/campaign/folder_lock.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "base/files.h"
#include "base/status.h"
#include "base/temporaries.h"

namespace hlofuzz {

absl::StatusOr<std::unique_ptr<FolderLock>> FolderLock::Take(
    const std::filesystem::path& folder) {
  HLO_RETURN_IF_ERROR(MakeDirectories(folder));
  const int file =
      open((folder / ".lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
  HLO_REQUIRE(file >= 0, "cannot write in ", folder.string(), ": ",
              std::strerror(errno));
  std::unique_ptr<FolderLock> lock(new FolderLock(file));
  // Unlike flock's, this lock does not pass to forked workers.
  if (lockf(file, F_TLOCK, 0) != 0) {
    HLO_REQUIRE(errno != EACCES && errno != EAGAIN, folder.string(),
                " is in use by another campaign or merge; give each its own "
                "--out, and merge them later");
    return InvalidArgument("cannot lock ", folder.string(), ": ",
                           std::strerror(errno));
  }
  RemoveTemporariesOfTheDead(folder);
  return lock;
}

FolderLock::~FolderLock() { close(file_); }

}  // namespace hlofuzz
