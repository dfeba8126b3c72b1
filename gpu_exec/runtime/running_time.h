#ifndef HLOFUZZ_GPU_EXEC_RUNTIME_RUNNING_TIME_H_
#define HLOFUZZ_GPU_EXEC_RUNTIME_RUNNING_TIME_H_

#include <chrono>

#include "gpu_exec/executable.h"
#include "gpu_exec/runtime/backend.h"

namespace hlofuzz::gpu {

// An estimate on the high side for a launch, or for one trip of a loop without
// its launches: the two things that an Executor's meter is told of.
std::chrono::duration<double> RunningTime(const Step& step,
                                          const Executable& executable,
                                          const Backend& backend);

}  // namespace hlofuzz::gpu

#endif  // HLOFUZZ_GPU_EXEC_RUNTIME_RUNNING_TIME_H_
