#include "fuzz/case/zip.h"

#include <minizip/unzip.h>
#include <minizip/zip.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <fstream>

#include "absl/cleanup/cleanup.h"
#include "base/files.h"
#include "base/status.h"

namespace hlofuzz {
namespace {

constexpr size_t kZipPieceBytes = 1 << 16;
constexpr uint64_t kMaxZipBytes = uint64_t{1} << 31;
// The most that a directory can count without ZIP64, and so also "more".
constexpr size_t kManyEntries = 0xffff;
constexpr uLong kMadeOnUnix = 3 << 8;
constexpr uLong kPlainFile = uLong{0100644} << 16;

// minizip refuses an archive that has no entries.
absl::Status CheckIsEmptyArchive(const std::filesystem::path& path) {
  HLO_ASSIGN_OR_RETURN(const std::string bytes, ReadFile(path));
  HLO_REQUIRE(!bytes.starts_with("\x93NUMPY"),
              "it is an .npy file, from np.save. Save the arguments with "
              "np.savez(\"inputs.npz\", first, second, ...)");
  HLO_REQUIRE(bytes == "PK\5\6" + std::string(18, 0),
              "cannot open it as an .npz file, which np.savez writes: it is no "
              "zip archive, or a damaged one");
  return absl::OkStatus();
}

bool Store(zipFile archive, const std::string& name,
           absl::string_view contents) {
  const zip_fileinfo info = {.tmz_date = {.tm_mday = 1, .tm_year = 1980},
                             .external_fa = kPlainFile};
  bool ok = zipOpenNewFileInZip4_64(
                archive, name.c_str(), &info, nullptr, 0, nullptr, 0, nullptr,
                /*method=*/0, /*level=*/0, /*raw=*/0, -MAX_WBITS, DEF_MEM_LEVEL,
                Z_DEFAULT_STRATEGY,
                /*password=*/nullptr, /*crcForCrypting=*/0, kMadeOnUnix,
                /*flagBase=*/0,
                /*zip64=*/contents.size() >= UINT32_MAX) == ZIP_OK;
  for (size_t at = 0; ok && at < contents.size(); at += kZipPieceBytes) {
    const absl::string_view piece = contents.substr(at, kZipPieceBytes);
    ok = zipWriteInFileInZip(archive, piece.data(), piece.size()) == ZIP_OK;
  }
  return ok && zipCloseFileInZip(archive) == ZIP_OK;
}

}  // namespace

absl::StatusOr<ZipReader> ZipReader::Open(const std::filesystem::path& path) {
  ZipReader reader;
  std::error_code is_missing;
  if (std::filesystem::is_fifo(path, is_missing)) {
    // An archive is read from its end, so a pipe is copied first.
    HLO_ASSIGN_OR_RETURN(const std::string bytes, ReadFile(path));
    const int memory = memfd_create("npz", MFD_CLOEXEC);
    const absl::Cleanup closer = [memory] { close(memory); };
    const std::string copy = absl::StrCat("/proc/self/fd/", memory);
    HLO_REQUIRE(std::ofstream(copy, std::ios::binary) << bytes << std::flush,
                "cannot keep a copy of the pipe");
    return Open(copy);
  }
  void* const archive = unzOpen64(path.c_str());
  if (archive == nullptr) {
    HLO_RETURN_IF_ERROR(CheckIsEmptyArchive(path));
    return reader;
  }
  reader.archive_.reset(archive, unzClose);
  uint64_t total = 0;
  for (int code = unzGoToFirstFile(archive); code != UNZ_END_OF_LIST_OF_FILE;
       code = unzGoToNextFile(archive)) {
    // Given such a count, minizip reads on until it meets what is no entry.
    if (code == UNZ_BADZIPFILE && reader.names_.size() >= kManyEntries) break;
    std::array<char, 4096> name = {};
    unz_file_info64 info = {};
    HLO_REQUIRE(
        code == UNZ_OK && unzGetCurrentFileInfo64(archive, &info, name.data(),
                                                  name.size() - 1, nullptr, 0,
                                                  nullptr, 0) == UNZ_OK,
        "its list of entries is damaged");
    // minizip 1.1 misreads the wider fields that Python writes from there on.
    total += info.uncompressed_size;
    HLO_REQUIRE(total <= kMaxZipBytes,
                "its arrays are over the limit of 2 GiB");
    reader.names_.emplace_back(name.data());
    reader.offsets_.push_back(unzGetOffset64(archive));
    reader.modes_.push_back(info.external_fa);
  }
  return reader;
}

absl::StatusOr<std::string> ZipReader::Read(size_t entry,
                                            uint64_t limit) const {
  void* const archive = archive_.get();
  HLO_REQUIRE(unzSetOffset64(archive, offsets_[entry]) == UNZ_OK &&
                  unzOpenCurrentFile(archive) == UNZ_OK,
              "it is damaged, or packed otherwise than NumPy does");
  std::string bytes;
  std::array<char, kZipPieceBytes> piece;
  int count = 0;
  do {
    bytes.append(piece.data(), count);
    count = unzReadCurrentFile(
        archive, piece.data(),
        std::min<uint64_t>(piece.size(), limit - bytes.size()));
  } while (count > 0);
  // Closing is what checks the checksum.
  HLO_REQUIRE(unzCloseCurrentFile(archive) == UNZ_OK && count == 0,
              "it is damaged");
  return bytes;
}

absl::Status WriteZip(
    const std::filesystem::path& path,
    absl::Span<const std::pair<std::string, std::string>> entries) {
  return WriteFileWith(path, [&](const std::filesystem::path& draft) {
    void* const archive = zipOpen64(draft.c_str(), APPEND_STATUS_CREATE);
    HLO_REQUIRE(archive != nullptr, std::strerror(errno));
    const bool stored = std::ranges::all_of(entries, [&](const auto& entry) {
      return Store(archive, entry.first, entry.second);
    });
    HLO_REQUIRE(zipClose(archive, nullptr) == ZIP_OK && stored,
                std::strerror(errno));
    return absl::OkStatus();
  });
}

}  // namespace hlofuzz
