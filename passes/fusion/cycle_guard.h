#ifndef HLOFUZZ_PASSES_FUSION_CYCLE_GUARD_H_
#define HLOFUZZ_PASSES_FUSION_CYCLE_GUARD_H_

#include <cstdint>
#include <vector>

#include "ir/graph/computation.h"
#include "passes/analysis/effects.h"

namespace hlofuzz {

// Fuses pairs of kernels (fusible.h) of one computation, unless that would make
// a cycle. It fuses nothing in a computation with several collectives, since a
// fusion makes the users of each kernel wait for the inputs of both, which
// could change the order of the collectives.
//
// The guard gives each instruction a level that is no lower than those of its
// operands, and keeps that true as it fuses. So a search for a path can stop at
// the level of its goal.
class CycleGuard {
 public:
  // Give the `effects` of the pass, so that the guards of several computations
  // do not each visit the callees that they share.
  explicit CycleGuard(const Computation& computation,
                      Effects* effects = nullptr);

  // Returns the new fusion, or null if the two were not fused. `second` may
  // read `first`, but not the reverse.
  Instruction* TryToFuse(Instruction* first, Instruction* second);

 private:
  // Whether `to` may depend on `from` through some other instruction. It errs
  // towards true.
  bool MayReachIndirectly(const Instruction* from, const Instruction* to) const;
  void Raise(Instruction* instruction, int64_t level);

  // Indexed by instruction id.
  std::vector<int64_t> levels_;
  int64_t collectives_ = 0;
};

}  // namespace hlofuzz

#endif  // HLOFUZZ_PASSES_FUSION_CYCLE_GUARD_H_
