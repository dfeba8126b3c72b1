#include "gpu_exec/runtime/arena.h"

#include <algorithm>
#include <array>
#include <utility>

#include "base/status.h"
#include "gpu_exec/executable.h"
#include "ir/shape/offsets.h"
#include "passes/leaves.h"

namespace hlofuzz::gpu {
namespace {

// Enough for nearly all generated cases.
constexpr int64_t kFirstCapacity = int64_t{1} << 20;

}  // namespace

Arena::~Arena() {
  if (capacity_ > 0) device_.Free(base_).IgnoreError();
}

absl::Status Arena::Reset(int64_t bytes) {
  if (bytes == 0) return absl::OkStatus();
  if (bytes > capacity_) {
    if (std::exchange(capacity_, 0) > 0)
      HLO_RETURN_IF_ERROR(device_.Free(base_));
    const int64_t capacity = std::max(bytes, kFirstCapacity);
    HLO_ASSIGN_OR_RETURN(base_, device_.Allocate(capacity));
    capacity_ = capacity;
  }
  return device_.Fill(base_, kPoison, bytes);
}

absl::Status Arena::Write(const View& view, const Literal& array) {
  if (array.size() == 0) return absl::OkStatus();
  const Value memory = array.Take(view.shape, OffsetsInMemoryOrder(view.shape));
  return device_.Upload(AddressOf(view), memory.cell(0), ByteSize(view.shape));
}

absl::StatusOr<Literal> Arena::Read(const View& view) {
  Literal memory(view.shape);
  if (memory.size() == 0) return memory;
  HLO_RETURN_IF_ERROR(device_.Download(memory.mutable_cell(0), AddressOf(view),
                                       ByteSize(view.shape)));
  Literal array(view.shape);
  int64_t next = 0;
  for (const int64_t offset : OffsetsInMemoryOrder(view.shape))
    array.CopyCell(offset, memory, next++);
  return array;
}

absl::Status Arena::Copy(const View& to, const View& from) {
  if (ByteSize(to.shape) == 0) return absl::OkStatus();
  return device_.Copy(AddressOf(to), AddressOf(from), ByteSize(to.shape));
}

absl::Status Arena::Poison(const View& view, bool keeps_contents) {
  const DeviceAddress start = AddressOf(view) - kGuardBytes;
  const int64_t bytes = ByteSize(view.shape);
  if (!keeps_contents)
    return device_.Fill(start, kPoison, bytes + 2 * kGuardBytes);
  HLO_RETURN_IF_ERROR(device_.Fill(start, kPoison, kGuardBytes));
  return device_.Fill(AddressOf(view) + bytes, kPoison, kGuardBytes);
}

absl::StatusOr<bool> Arena::HasWholeGuards(const View& view) {
  for (const int64_t start : {-kGuardBytes, ByteSize(view.shape)}) {
    std::array<uint8_t, kGuardBytes> guard;
    HLO_RETURN_IF_ERROR(
        device_.Download(guard.data(), AddressOf(view) + start, kGuardBytes));
    if (std::ranges::count(guard, kPoison) != kGuardBytes) return false;
  }
  return true;
}

}  // namespace hlofuzz::gpu
