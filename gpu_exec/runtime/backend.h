#ifndef HLOFUZZ_GPU_EXEC_RUNTIME_BACKEND_H_
#define HLOFUZZ_GPU_EXEC_RUNTIME_BACKEND_H_

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "gpu_exec/emitter/kernel.h"

namespace hlofuzz::gpu {

using DeviceAddress = uint64_t;

// The byte that fills memory that nothing has written. In every type it makes a
// large number or a NaN.
inline constexpr uint8_t kPoison = 0x7F;

// Hides all that differs between a GPU and its emulation. Every call is
// synchronous. An Aborted error is a device fault, after which this process
// cannot use the device.
class Device {
 public:
  // Compiled kernels that have been loaded.
  using Library = void*;

  virtual ~Device() = default;

  virtual absl::StatusOr<DeviceAddress> Allocate(int64_t bytes) = 0;
  virtual absl::Status Free(DeviceAddress address) = 0;

  virtual absl::Status Upload(DeviceAddress to, const void* from,
                              int64_t bytes) = 0;
  virtual absl::Status Download(void* to, DeviceAddress from,
                                int64_t bytes) = 0;
  virtual absl::Status Copy(DeviceAddress to, DeviceAddress from,
                            int64_t bytes) = 0;
  virtual absl::Status Fill(DeviceAddress to, uint8_t value, int64_t bytes) = 0;

  virtual absl::StatusOr<Library> Load(const std::string& image) = 0;
  virtual absl::Status Unload(Library library) = 0;
  virtual absl::Status Run(Library library, const Kernel& kernel,
                           absl::Span<const DeviceAddress> buffers) = 0;
};

// Compiles CUDA C++ to an image for Device::Load. Several threads may call it
// at once.
using Compiler =
    std::function<absl::StatusOr<std::string>(const std::string& source)>;

struct Backend {
  std::unique_ptr<Device> device;
  Compiler compiler;
  // The name of the card and the compiler's version, for people to read.
  std::string description;
  // About how long one step (emitter/code.h) of a kernel takes at worst. The
  // first figure is for when all threads are busy. The second is for a thread
  // that runs alone, so that no others hide its latency.
  std::chrono::nanoseconds time_of_a_step = std::chrono::nanoseconds(1);
  std::chrono::nanoseconds time_of_a_lone_step = std::chrono::nanoseconds(100);
  // Whether the kernels run on the CPU, and not on a GPU.
  bool is_emulated = false;
};

}  // namespace hlofuzz::gpu

#endif  // HLOFUZZ_GPU_EXEC_RUNTIME_BACKEND_H_
