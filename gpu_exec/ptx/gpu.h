#ifndef HLOFUZZ_GPU_EXEC_PTX_GPU_H_
#define HLOFUZZ_GPU_EXEC_PTX_GPU_H_

#include <array>
#include <cstdint>
#include <limits>
#include <map>
#include <random>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "gpu_exec/ptx/kernel.h"
#include "gpu_exec/ptx/memory.h"

// An interpreter of PTX, and a sanitizer for it. docs/ptx.md describes both.

namespace hlofuzz::ptx {

// Sizes or indices along x, y and z.
using Extent = std::array<int64_t, 3>;

struct LaunchConfig {
  Extent blocks = {1, 1, 1};
  Extent threads = {1, 1, 1};
  int64_t dynamic_shared_bytes = 0;
  // The bytes of each parameter.
  std::vector<std::string> arguments = {};
};

template <typename T>
std::string AsArgument(const T& value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

// The things that a real GPU leaves to chance. A correct kernel gives a correct
// result under all Conditions.
struct Conditions {
  enum class Order : uint8_t {
    // Blocks run one after another, except that those of a cluster take turns.
    // Each warp runs until it must wait. The seed shuffles all these orders.
    kShuffled,
    // The reverse of the kShuffled order.
    kReversed,
    // Many blocks run at once, and warps take turns at each load. This shows
    // lost updates, but the sanitizer notes no races in this order.
    kInterleaved,
  };

  uint64_t seed = 0;
  Order order = Order::kShuffled;
  // The value of unwritten and out-of-bounds bytes. 0xFF makes a NaN in most
  // float types.
  uint8_t garbage = 0xFF;
};

// Something that a kernel did, after which its result may depend on the
// Conditions. A hazard is not always a bug: compilers do all of these on
// purpose, where the result is not affected.
enum class Hazard : uint8_t {
  kReadOutside,
  kReadUnwritten,
  kRace,
  kDivergence
};

class Gpu {
 public:
  // `steps` is the budget for all launches together. A step is one instruction
  // of one thread.
  explicit Gpu(const Conditions& conditions = {},
               int64_t steps = std::numeric_limits<int64_t>::max())
      : conditions_(conditions),
        memory_(conditions.garbage),
        random_(conditions.seed + 1),
        steps_left_(steps) {}

  Memory& memory() { return memory_; }

  // Runs a kernel to its end. The code of an error says what happened:
  //
  //   Unimplemented       the interpreter lacks an instruction that was reached
  //   ResourceExhausted   the steps ran out
  //   Aborted             a real GPU would fault, as on a misaligned address
  //   DataLoss            the kernel wrote outside of a buffer
  //   DeadlineExceeded    its threads wait for each other for ever
  //   Internal            CUDA would refuse the launch
  absl::Status Launch(const Kernel& kernel, const LaunchConfig& config);

  // A sentence that describes the first hazard of each kind so far.
  const std::map<Hazard, std::string>& hazards() const { return hazards_; }

  // Forgets the hazards, restarts the random order, and sets a new budget.
  void Reset(int64_t steps);

 private:
  friend struct Grid;

  Conditions conditions_;
  Memory memory_;
  std::minstd_rand random_;
  int64_t steps_left_;
  std::map<Hazard, std::string> hazards_;
};

// In the message for an unsupported instruction, this text is followed by the
// opcode and a semicolon.
inline constexpr char kLacksInstruction[] = "the PTX interpreter lacks ";

}  // namespace hlofuzz::ptx

#endif  // HLOFUZZ_GPU_EXEC_PTX_GPU_H_
