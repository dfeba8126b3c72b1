#ifndef HLOFUZZ_GPU_EXEC_RUNTIME_SHARED_LIBRARY_H_
#define HLOFUZZ_GPU_EXEC_RUNTIME_SHARED_LIBRARY_H_

#include <dlfcn.h>

#include <string>

#include "absl/status/statusor.h"
#include "base/status.h"

namespace hlofuzz::gpu {

inline absl::StatusOr<void*> OpenLibrary(const std::string& name) {
  void* const library = dlopen(name.c_str(), RTLD_NOW | RTLD_LOCAL);
  HLO_REQUIRE(library != nullptr, dlerror());
  return library;
}

template <typename T>
absl::Status FindSymbol(void* library, const char* name, T*& symbol) {
  symbol = reinterpret_cast<T*>(dlsym(library, name));
  HLO_REQUIRE(symbol != nullptr, dlerror());
  return absl::OkStatus();
}

}  // namespace hlofuzz::gpu

#endif  // HLOFUZZ_GPU_EXEC_RUNTIME_SHARED_LIBRARY_H_
