#include "gpu_exec/runtime/running_time.h"

#include <algorithm>

#include "gpu_exec/emitter/code.h"
#include "passes/leaves.h"

namespace hlofuzz::gpu {
namespace {

using Seconds = std::chrono::duration<double>;

// With its poisoning, its wait and its checks.
constexpr std::chrono::microseconds kTimeOfALaunch(20);
// To read an element back, or to write one, in the order of its layout.
constexpr std::chrono::nanoseconds kTimeOfAnElementOnTheHost(100);
constexpr double kBytesCopiedInAStep = 64;

Seconds TimeOf(const Kernel& kernel, const Backend& backend) {
  const double steps_of_a_block =
      kStepsOfAWait +
      static_cast<double>(kernel.grid.threads) * (1 + kernel.code->steps);
  return kTimeOfALaunch +
         std::max(static_cast<double>(kernel.grid.blocks) * steps_of_a_block *
                      backend.time_of_a_step,
                  kernel.code->steps * backend.time_of_a_lone_step);
}

Seconds TimeOnTheHost(const Step& call) {
  Seconds time = kTimeOfALaunch;
  for (const std::vector<View>* views : {&call.reads, &call.writes}) {
    for (const View& view : *views)
      time += view.shape.element_count() * kTimeOfAnElementOnTheHost;
  }
  return time;
}

// In one run of each of its blocks. An inner loop answers for its own trips.
double BytesCopiedIn(const Step& step) {
  double bytes = 0;
  for (const std::vector<Step>& block : step.blocks) {
    for (const Step& inner : block) {
      if (inner.kind == Step::Kind::kCopy)
        bytes += static_cast<double>(ByteSize(inner.writes[0].shape));
      if (inner.kind == Step::Kind::kBranch) bytes += BytesCopiedIn(inner);
    }
  }
  return bytes;
}

}  // namespace

Seconds RunningTime(const Step& step, const Executable& executable,
                    const Backend& backend) {
  if (step.kind != Step::Kind::kLaunch)
    return BytesCopiedIn(step) / kBytesCopiedInAStep * backend.time_of_a_step;
  const auto launch = executable.launches.find(step.op);
  if (launch == executable.launches.end()) return TimeOnTheHost(step);
  Seconds time = {};
  for (const Kernel& kernel : launch->second.kernels)
    time += TimeOf(kernel, backend);
  return time;
}

}  // namespace hlofuzz::gpu
