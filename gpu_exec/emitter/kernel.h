#ifndef HLOFUZZ_GPU_EXEC_EMITTER_KERNEL_H_
#define HLOFUZZ_GPU_EXEC_EMITTER_KERNEL_H_

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "absl/types/span.h"

namespace hlofuzz::gpu {

// A kernel, a device function or a table. Its name ends in a hash of its text,
// so equal ones are compiled once, whatever module they are from.
struct Definition {
  std::string name;
  std::string text;
  std::vector<std::shared_ptr<const Definition>> needs;
  // Of the arrays that it keeps on a thread's stack, and those that it calls.
  int64_t local_bytes = 0;
  // What one thread does in one run of it, as Code counts that.
  double steps = 0;
};

using DefinitionPtr = std::shared_ptr<const Definition>;

struct Grid {
  int64_t blocks = 1;
  int64_t threads = 1;
  int64_t shared_bytes = 0;
};

struct Kernel {
  DefinitionPtr code;
  Grid grid;
};

// A whole file of CUDA C++: the prelude, and then these with all that they
// need.
std::string SourceOf(absl::Span<const DefinitionPtr> definitions);

}  // namespace hlofuzz::gpu

#endif  // HLOFUZZ_GPU_EXEC_EMITTER_KERNEL_H_
