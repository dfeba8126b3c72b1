#include "fuzz/targets/time_limit.h"

#include <algorithm>
#include <vector>

#include "fuzz/generator/hazards/hazards.h"

namespace hlofuzz {
namespace {

// Either amount gets one --timeout. Generated cases have less of both.
constexpr double kInstructionsPerTimeout = 200;
constexpr double kElementsPerTimeout = 1 << 22;
constexpr double kMaxFactor = 100;

}  // namespace

double TimeFactorOf(const Module& module) {
  // These test that no pass takes as long as inlining them would.
  if (HasGrowthHazard(module)) return 1;
  std::vector<double> factors(module.id_limit());
  for (const Computation* computation : module.PostOrder()) {
    double factor = 0;
    for (const Instruction* op : computation->instructions()) {
      factor += 1 / kInstructionsPerTimeout +
                static_cast<double>(op->shape().element_count()) /
                    kElementsPerTimeout;
      for (const Callee& callee : op->callees())
        factor += factors[callee.computation->id()];
    }
    factors[computation->id()] = std::min(factor, kMaxFactor);
  }
  return std::max(factors[module.entry()->id()], 1.0);
}

std::chrono::milliseconds TimeLimitFor(const Module& module,
                                       std::chrono::milliseconds timeout) {
  return std::chrono::duration_cast<std::chrono::milliseconds>(
      timeout * TimeFactorOf(module));
}

}  // namespace hlofuzz
