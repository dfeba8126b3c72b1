// Stands in for libcuda.so.1 and libnvrtc.so.13, on top of the emulator. It is
// as strict as the documentation of the driver API allows. To steer it:
//
//   STAND_IN_FAIL=cuMemAlloc_v2:2   that function gives that error
//   STAND_IN_FAIL_AFTER=TEXT        but only once a source has held that
//   STAND_IN_FAULT=negate            kernels whose names hold this fault
//   STAND_IN_LOG=FILE               gets a line for each call
//   STAND_IN_CARD=70                 the card is sm_70, and not sm_90
//   STAND_IN_NVRTC=128               NVRTC is 12.8, and not 13.0

#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/strip.h"
#include "gpu_exec/host/emulator.h"
#include "gpu_exec/host/host_backend.h"
#include "gpu_exec/runtime/shared_library.h"

namespace {

namespace gpu = hlofuzz::gpu;

constexpr int kInvalidValue = 1;
constexpr int kNotInitialized = 3;
constexpr int kInvalidDevice = 101;
constexpr int kInvalidImage = 200;
constexpr int kInvalidContext = 201;
constexpr int kNotFound = 500;
constexpr int kIllegalAddress = 700;
constexpr int kInvalidOption = 5;
constexpr int kCompilationFailed = 6;

struct Function {
  gpu::Device::Library library;
  std::string name;
};

struct Driver {
  pid_t process = getpid();
  gpu::Backend backend;
  std::map<uint64_t, size_t> allocations = {};
  std::map<std::string, Function> functions = {};
  // A launch returns before its fault shows. After that, every call fails.
  int pending_error = 0;
  int sticky_error = 0;
};

std::unique_ptr<Driver> driver;
std::atomic<bool> has_seen_the_text = false;
thread_local void* current_context = nullptr;

absl::string_view Setting(const char* name) {
  const char* const value = std::getenv(name);
  return value == nullptr ? "" : value;
}

int NumberSetting(const char* name, int otherwise) {
  return Setting(name).empty() ? otherwise
                               : std::stoi(std::string(Setting(name)));
}

int Card() { return NumberSetting("STAND_IN_CARD", 90); }
int NvrtcVersion() { return NumberSetting("STAND_IN_NVRTC", 130); }

std::vector<int> Architectures() {
  if (NvrtcVersion() < 130) return {70, 75, 80, 90};
  return {75, 80, 90};
}

void Log(absl::string_view event) {
  if (const std::string log(Setting("STAND_IN_LOG")); !log.empty())
    std::ofstream(log, std::ios::app)
        << absl::StrCat(getpid(), " ", event, "\n");
}

int Injected(absl::string_view call) {
  Log(call);
  if (!Setting("STAND_IN_FAIL_AFTER").empty() && !has_seen_the_text) return 0;
  absl::string_view failure = Setting("STAND_IN_FAIL");
  return absl::ConsumePrefix(&failure, absl::StrCat(call, ":"))
             ? std::stoi(std::string(failure))
             : 0;
}

// Runs `body`, if the driver is in a state to. A forked process has none.
template <typename Body>
int Initialized(absl::string_view call, Body body) {
  if (const int error = Injected(call)) return error;
  if (driver == nullptr || driver->process != getpid()) return kNotInitialized;
  return body();
}

template <typename Body>
int InContext(absl::string_view call, Body body) {
  return Initialized(call, [&] {
    if (current_context != driver.get()) return kInvalidContext;
    return driver->sticky_error != 0 ? driver->sticky_error : body();
  });
}

bool IsAllocated(uint64_t address, size_t bytes) {
  auto next = driver->allocations.upper_bound(address);
  if (next == driver->allocations.begin()) return false;
  const auto [start, size] = *std::prev(next);
  return address + bytes <= start + size;
}

template <typename T>
int Give(T* place, T value) {
  *place = value;
  return 0;
}

int CodeOf(bool ok) { return ok ? 0 : kInvalidValue; }

gpu::Device& Device() { return *driver->backend.device; }

struct Program {
  std::string source;
  std::string image = {};
  std::string log = {};
};

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): NVIDIA's names.
extern "C" {

int cuGetErrorName(int error, const char** name) {
  static const auto* const kNames = new std::map<int, const char*>{
      {kInvalidValue, "CUDA_ERROR_INVALID_VALUE"},
      {2, "CUDA_ERROR_OUT_OF_MEMORY"},
      {kNotInitialized, "CUDA_ERROR_NOT_INITIALIZED"},
      {100, "CUDA_ERROR_NO_DEVICE"},
      {kInvalidImage, "CUDA_ERROR_INVALID_IMAGE"},
      {kInvalidContext, "CUDA_ERROR_INVALID_CONTEXT"},
      {kIllegalAddress, "CUDA_ERROR_ILLEGAL_ADDRESS"}};
  *name = kNames->contains(error) ? kNames->at(error) : nullptr;
  return CodeOf(*name != nullptr);
}

int cuInit(unsigned flags) {
  if (const int error = Injected(__func__)) return error;
  if (driver == nullptr) {
    driver = std::make_unique<Driver>(Driver{
        .backend = gpu::OpenHostBackend(gpu::DefaultHostCompiler(),
                                        std::filesystem::temp_directory_path())
                       .value()});
  }
  return driver->process == getpid() ? CodeOf(flags == 0) : kNotInitialized;
}

int cuDriverGetVersion(int* version) {
  return Injected(__func__) | Give(version, 13000);
}

int cuDeviceGet(int* device, int ordinal) {
  return Initialized(__func__, [&] {
    return ordinal == 0 ? Give(device, 0) : kInvalidDevice;
  });
}

int cuDeviceGetName(char* name, int length, int /*device*/) {
  return Initialized(__func__, [&] {
    return CodeOf(std::snprintf(name, length, "Stand-in") > 0);
  });
}

int cuDeviceGetAttribute(int* value, int attribute, int /*device*/) {
  return Initialized(__func__, [&] {
    return attribute == 75 || attribute == 76
               ? Give(value, attribute == 75 ? Card() / 10 : Card() % 10)
               : kInvalidValue;
  });
}

int cuDevicePrimaryCtxRetain(void** context, int /*device*/) {
  return Initialized(__func__,
                     [&] { return Give<void*>(context, driver.get()); });
}

int cuDevicePrimaryCtxRelease_v2(int /*device*/) {
  return Initialized(__func__,
                     [] { return Give<void*>(&current_context, nullptr); });
}

int cuCtxSetCurrent(void* context) {
  return Initialized(__func__, [&] { return Give(&current_context, context); });
}

int cuCtxSynchronize() {
  return InContext(__func__,
                   [] { return driver->sticky_error = driver->pending_error; });
}

int cuMemAlloc_v2(uint64_t* address, size_t bytes) {
  return InContext(__func__, [&] {
    if (bytes == 0) return kInvalidValue;
    *address = Device().Allocate(bytes).value();
    driver->allocations[*address] = bytes;
    return 0;
  });
}

int cuMemFree_v2(uint64_t address) {
  return InContext(__func__, [&] {
    return CodeOf(driver->allocations.erase(address) == 1 &&
                  Device().Free(address).ok());
  });
}

int cuMemcpyHtoD_v2(uint64_t to, const void* from, size_t bytes) {
  return InContext(__func__, [&] {
    return CodeOf(IsAllocated(to, bytes) &&
                  Device().Upload(to, from, bytes).ok());
  });
}

int cuMemcpyDtoH_v2(void* to, uint64_t from, size_t bytes) {
  return InContext(__func__, [&] {
    return CodeOf(IsAllocated(from, bytes) &&
                  Device().Download(to, from, bytes).ok());
  });
}

int cuMemcpyDtoD_v2(uint64_t to, uint64_t from, size_t bytes) {
  return InContext(__func__, [&] {
    const bool are_apart = to + bytes <= from || from + bytes <= to;
    return CodeOf(are_apart && IsAllocated(to, bytes) &&
                  IsAllocated(from, bytes) &&
                  Device().Copy(to, from, bytes).ok());
  });
}

int cuMemsetD8_v2(uint64_t to, unsigned char value, size_t bytes) {
  return InContext(__func__, [&] {
    return CodeOf(IsAllocated(to, bytes) &&
                  Device().Fill(to, value, bytes).ok());
  });
}

// The size of an image is its first word.
int cuModuleLoadData(void** module, const void* image) {
  return InContext(__func__, [&] {
    size_t size = 0;
    std::memcpy(&size, image, sizeof size);
    const auto library =
        Device().Load({static_cast<const char*>(image) + sizeof size, size});
    return library.ok() ? Give(module, *library) : kInvalidImage;
  });
}

int cuModuleUnload(void* module) {
  return InContext(__func__,
                   [&] { return CodeOf(Device().Unload(module).ok()); });
}

int cuModuleGetFunction(void** function, void* module, const char* name) {
  return InContext(__func__, [&] {
    if (dlsym(module, name) == nullptr) return kNotFound;
    return Give<void*>(function, &(driver->functions[name] = {module, name}));
  });
}

int cuLaunchKernel(void* handle, unsigned blocks, unsigned blocks_y,
                   unsigned blocks_z, unsigned threads, unsigned threads_y,
                   unsigned threads_z, unsigned shared_bytes, void* stream,
                   void** parameters, void** extra) {
  return InContext(__func__, [&] {
    if (blocks_y * blocks_z * threads_y * threads_z != 1 || stream != nullptr ||
        extra != nullptr)
      return kInvalidValue;
    const auto& [library, name] = *static_cast<Function*>(handle);
    const absl::string_view doomed = Setting("STAND_IN_FAULT");
    if ((!doomed.empty() && absl::StrContains(name, doomed)) ||
        !gpu::Emulate(library, name, {blocks, threads, shared_bytes},
                      parameters[0])
             .ok()) {
      driver->pending_error = kIllegalAddress;
    }
    return 0;
  });
}

int nvrtcVersion(int* major, int* minor) {
  return Injected(__func__) | Give(major, NvrtcVersion() / 10) |
         Give(minor, NvrtcVersion() % 10);
}

int nvrtcGetNumSupportedArchs(int* count) {
  return Injected(__func__) | Give<int>(count, std::ssize(Architectures()));
}

int nvrtcGetSupportedArchs(int* architectures) {
  std::ranges::copy(Architectures(), architectures);
  return Injected(__func__);
}

const char* nvrtcGetErrorString(int error) {
  return error == kCompilationFailed ? "NVRTC_ERROR_COMPILATION"
                                     : "NVRTC_ERROR unknown";
}

int nvrtcCreateProgram(Program** program, const char* source,
                       const char* /*name*/, int /*header_count*/,
                       const char* const* /*headers*/,
                       const char* const* /*header_names*/) {
  if (const int error = Injected(__func__)) return error;
  if (absl::StrContains(source, Setting("STAND_IN_FAIL_AFTER")))
    has_seen_the_text = true;
  return Give(program, new Program{source});
}

int nvrtcDestroyProgram(Program** program) {
  delete std::exchange(*program, nullptr);
  return Injected(__func__);
}

int nvrtcCompileProgram(Program* program, int option_count,
                        const char* const* options) {
  const bool has_cache = NvrtcVersion() >= 129;
  const bool refuses_cache = std::count(options, options + option_count,
                                        std::string("--no-cache")) > 0;
  if (refuses_cache && !has_cache) return kInvalidOption;
  if (has_cache && !refuses_cache) Log("cached");
  if (const int error = Injected(__func__)) {
    program->log = "kernels.cu(1): error: as asked";
    return error;
  }
  const std::string library = driver->backend.compiler(program->source).value();
  const size_t size = library.size();
  program->image =
      std::string(reinterpret_cast<const char*>(&size), sizeof size) + library;
  return 0;
}

int nvrtcGetProgramLogSize(Program* program, size_t* size) {
  return Give(size, program->log.size() + 1);
}

int nvrtcGetProgramLog(Program* program, char* log) {
  log[program->log.copy(log, std::string::npos)] = '\0';
  return 0;
}

int nvrtcGetCUBINSize(Program* program, size_t* size) {
  return Injected(__func__) | Give(size, program->image.size());
}

int nvrtcGetCUBIN(Program* program, char* cubin) {
  program->image.copy(cubin, std::string::npos);
  return Injected(__func__);
}

}  // extern "C"
// NOLINTEND(readability-identifier-naming)
