#ifndef HLOFUZZ_GPU_EXEC_KERNELS_OP_RULES_H_
#define HLOFUZZ_GPU_EXEC_KERNELS_OP_RULES_H_

#include <cstdint>
#include <functional>
#include <string>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "gpu_exec/emitter/op_writer.h"

namespace hlofuzz::gpu {

// Places custom-calls to `target` on the device. Any other runs its host
// function, on copies of its operands. It needs one of those too, for the
// reference.
void RegisterDeviceCustomCall(std::string target, std::function<OpRule> rule);
bool IsOnDevice(const Instruction& custom_call);

// Each in a file of its family.
namespace kernels {
OpRule ElementByElement, UpdateSlice, Scatter, Sort, TopK, BatchNorm, Cholesky,
    TriangularSolve, Fft, RandomBits;

// These say whether the op is worth it, and only then write anything.
bool ReduceInBlocks(OpWriter& writer);
bool MultiplyInTiles(OpWriter& writer);
}  // namespace kernels

}  // namespace hlofuzz::gpu

#endif  // HLOFUZZ_GPU_EXEC_KERNELS_OP_RULES_H_
