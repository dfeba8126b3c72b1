#ifndef HLOFUZZ_GPU_EXEC_PTX_MEMORY_H_
#define HLOFUZZ_GPU_EXEC_PTX_MEMORY_H_

#include <cstdint>
#include <cstdlib>
#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "gpu_exec/ptx/kernel.h"

namespace hlofuzz::ptx {

using Address = uint64_t;

// Identifies which thread touched a byte and when, so that the sanitizer can
// find races. A thread gets a new stamp, higher than all before, whenever it
// synchronizes with others.
using Stamp = uint32_t;
// The stamp of everything that was written before the running kernel started.
inline constexpr Stamp kEarlierStamp = 1;

// The stamps from `begin` up to, but without, `end`.
struct StampRange {
  bool Has(Stamp stamp) const { return begin <= stamp && stamp < end; }

  Stamp begin = 0;
  Stamp end = 0;
};

// Bytes, each with the stamps of its last writer and of a reader.
class Storage {
 public:
  // Pages that nothing touches take no memory.
  explicit Storage(int64_t size);

  bool is_allocated() const { return block_ != nullptr; }
  int64_t size() const { return size_; }
  Stamp* writers() const { return static_cast<Stamp*>(block_.get()); }
  Stamp* readers() const { return writers() + size_; }
  uint8_t* bytes() const {
    return reinterpret_cast<uint8_t*>(readers() + size_);
  }

  // A byte whose writer's stamp is older than this counts as never written.
  Stamp born = kEarlierStamp;

 private:
  int64_t size_;
  std::unique_ptr<void, decltype(&std::free)> block_;
};

// The part of a Storage that a pointer may reach.
struct Buffer {
  Storage* storage = nullptr;
  int64_t begin = 0;
  int64_t end = 0;
};

// A generic address holds the number of a *window* in its upper bits, and an
// offset from the middle of that window. The first windows are those of
// `Space`. Each later window maps one Buffer, so an out-of-bounds pointer still
// says which buffer it came from.
inline constexpr int kWindowBits = 40;
constexpr Address WindowAddress(uint64_t window) {
  return (2 * window + 1) << (kWindowBits - 1);
}

// The global memory of an emulated GPU.
class Memory {
 public:
  // `garbage` is the value of each byte that was never written, or that lies
  // outside of its buffer.
  explicit Memory(uint8_t garbage);

  uint8_t garbage() const { return garbage_; }

  absl::StatusOr<Address> Allocate(int64_t bytes);
  void Free(Address address);
  // Returns another address for these bytes, through which a kernel can reach
  // no other bytes.
  absl::StatusOr<Address> Narrow(Address address, int64_t bytes);
  // A variable is allocated when its address is first asked for.
  absl::StatusOr<Address> AddressOf(const Variable& variable);

  // Accesses by the host. They fail with DataLoss outside of a buffer.
  absl::StatusOr<std::string> Read(Address address, int64_t bytes) const;
  absl::Status Write(Address address, absl::string_view bytes);

  // The Buffer has a null `storage` if there is no such window.
  Buffer BufferOf(uint64_t window) const {
    return window < windows_.size() ? windows_[window] : Buffer();
  }

  // Call this before each kernel. Returns a stamp below all that are to come.
  Stamp BeginLaunch();
  // Reserves `count` consecutive stamps, and returns the first.
  Stamp NewStamps(Stamp count = 1) {
    return (last_stamp_ += count) - count + 1;
  }
  // Whether one launch has used up nearly all stamps.
  bool is_out_of_stamps() const { return last_stamp_ >= Stamp{3} << 30; }

 private:
  absl::StatusOr<Buffer> Locate(Address address, int64_t bytes) const;
  Address AddWindow(Buffer buffer);

  uint8_t garbage_;
  std::vector<std::unique_ptr<Storage>> storages_;
  std::vector<Buffer> windows_;
  std::map<std::pair<Address, int64_t>, Address> narrowed_;
  // Keyed by a variable's name and initial bytes.
  std::map<std::pair<std::string, std::string>, Address> variables_;
  Stamp last_stamp_ = kEarlierStamp;
};

}  // namespace hlofuzz::ptx

#endif  // HLOFUZZ_GPU_EXEC_PTX_MEMORY_H_
