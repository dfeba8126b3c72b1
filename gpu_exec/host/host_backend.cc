#include "gpu_exec/host/host_backend.h"

#include <cstdlib>
#include <cstring>
#include <memory>
#include <system_error>
#include <vector>

#include "base/files.h"
#include "base/status.h"
#include "base/subprocess.h"
#include "base/temporaries.h"
#include "gpu_exec/host/emulator.h"
#include "gpu_exec/runtime/shared_library.h"

namespace hlofuzz::gpu {
namespace {

namespace fs = std::filesystem;

// emulation.h and cuda_shim.cuh.
constexpr char kShim[] =
#include "shim.inc"
    ;

constexpr std::chrono::minutes kCompilerTimeout(5);
constexpr std::chrono::nanoseconds kTimeOfAStep(50);

absl::StatusOr<std::string> RunCompiler(const std::string& compiler,
                                        const std::vector<std::string>& flags,
                                        const ScratchFolder& folder) {
  // A compiler that is killed leaves its own temporaries behind.
  std::vector<std::string> command = {
      "/usr/bin/env", "TMPDIR=" + folder.path().string(), "/bin/sh",
      "-c",           "exec " + compiler + " \"$@\"",     "sh"};
  command.insert(command.end(), flags.begin(), flags.end());
  absl::StatusOr<std::string> output =
      RunToEnd(command, folder.path() / "log", kCompilerTimeout);
  if (output.ok()) return output;
  return Internal("the host compiler failed: ", output.status().message());
}

absl::StatusOr<std::string> CompileForHost(const std::string& compiler,
                                           const fs::path& scratch,
                                           const std::string& source) {
  const ScratchFolder folder(scratch);
  const fs::path input = folder.path() / "kernels.cc";
  const fs::path output = folder.path() / "kernels.so";
  HLO_RETURN_IF_ERROR(folder.Make());
  HLO_RETURN_IF_ERROR(WriteFile(input, kShim + source));
  // This process has the C library already, and linking it again takes time.
  HLO_RETURN_IF_ERROR(
      RunCompiler(compiler,
                  {"-std=c++17", "-w", "-shared", "-fPIC",
                   "-fvisibility=hidden", "-fno-exceptions",
                   "-fno-strict-aliasing", "-nostdlib", "-o", output, input},
                  folder)
          .status());
  return ReadFile(output);
}

void* Pointer(DeviceAddress address) {
  return reinterpret_cast<void*>(address);  // NOLINT(performance-no-int-to-ptr)
}

class HostDevice final : public Device {
 public:
  explicit HostDevice(const fs::path& scratch) : folder_(scratch) {}

  const ScratchFolder& folder() const { return folder_; }

  absl::StatusOr<DeviceAddress> Allocate(int64_t bytes) override {
    void* const memory = std::malloc(bytes);
    if (memory == nullptr)
      return ResourceExhausted("cannot allocate ", bytes, " bytes");
    return reinterpret_cast<DeviceAddress>(memory);
  }
  absl::Status Free(DeviceAddress address) override {
    std::free(Pointer(address));
    return absl::OkStatus();
  }

  absl::Status Upload(DeviceAddress to, const void* from,
                      int64_t bytes) override {
    std::memcpy(Pointer(to), from, bytes);
    return absl::OkStatus();
  }
  absl::Status Download(void* to, DeviceAddress from, int64_t bytes) override {
    std::memcpy(to, Pointer(from), bytes);
    return absl::OkStatus();
  }
  absl::Status Copy(DeviceAddress to, DeviceAddress from,
                    int64_t bytes) override {
    return Upload(to, Pointer(from), bytes);
  }
  absl::Status Fill(DeviceAddress to, uint8_t value, int64_t bytes) override {
    std::memset(Pointer(to), value, bytes);
    return absl::OkStatus();
  }

  absl::StatusOr<Library> Load(const std::string& image) override {
    // The loader knows a library by its path, so each needs its own.
    const fs::path path = folder_.path() / absl::StrCat(loaded_++, ".so");
    HLO_RETURN_IF_ERROR(WriteFile(path, image));
    absl::StatusOr<Library> library = OpenLibrary(fs::absolute(path));
    std::error_code ignored;
    fs::remove(path, ignored);
    return library;
  }
  absl::Status Unload(Library library) override {
    return dlclose(library) == 0 ? absl::OkStatus() : Internal(dlerror());
  }

  absl::Status Run(Library library, const Kernel& kernel,
                   absl::Span<const DeviceAddress> buffers) override {
    return Emulate(library, kernel.code->name, kernel.grid, buffers.data());
  }

 private:
  ScratchFolder folder_;
  int64_t loaded_ = 0;
};

}  // namespace

std::string DefaultHostCompiler() { return HLOFUZZ_HOST_COMPILER; }

absl::StatusOr<Backend> OpenHostBackend(const std::string& compiler,
                                        const fs::path& scratch) {
  auto device = std::make_unique<HostDevice>(scratch);
  HLO_RETURN_IF_ERROR(device->folder().Make());
  HLO_ASSIGN_OR_RETURN(const std::string version,
                       RunCompiler(compiler, {"--version"}, device->folder()));
  return Backend{std::move(device),
                 std::bind_front(CompileForHost, compiler, scratch),
                 "emulated, with " + version.substr(0, version.find('\n')),
                 kTimeOfAStep,
                 kTimeOfAStep,
                 /*is_emulated=*/true};
}

}  // namespace hlofuzz::gpu
