#ifndef HLOFUZZ_PASSES_ANALYSIS_EFFECTS_H_
#define HLOFUZZ_PASSES_ANALYSIS_EFFECTS_H_

#include "absl/container/flat_hash_map.h"
#include "ir/graph/module.h"

namespace hlofuzz {

// Says what an instruction may do besides giving a value, including what its
// callees do.
//
// Answers are cached by address, so an Effects must not outlive a call of
// Module::Compact.
class Effects {
 public:
  bool HasSideEffects(const Instruction& instruction) {
    return Of(instruction).side_effects;
  }

  // Whether `instruction` must not be removed, merged, repeated or moved.
  bool IsPinned(const Instruction& instruction) {
    return instruction.has_control_edges() || HasSideEffects(instruction);
  }

  // Whether `instruction` may be run where the original program would not have
  // run it. A loop might never end there, and a custom-call might fail.
  bool CanSpeculate(const Instruction& instruction) {
    return !IsPinned(instruction) && !Of(instruction).may_not_finish;
  }

  // Whether `instruction` can be folded to a constant if its operands are
  // constants. It cannot if its value depends on the device, or if it is or
  // calls a barrier, which is there to stop that.
  bool CanFold(const Instruction& instruction) {
    const Summary summary = Of(instruction);
    return !summary.side_effects && !summary.hides_its_value &&
           !instruction.shape().is_dynamic();
  }

  // The same as the function of this name in ir/graph/collectives.h, but it
  // visits each callee only once, however many callers ask.
  bool Communicates(const Instruction& instruction) {
    return Of(instruction).communicates;
  }

 private:
  struct Summary {
    bool side_effects = false;
    bool may_not_finish = false;
    bool hides_its_value = false;
    bool communicates = false;

    void Include(const Summary& other) {
      side_effects |= other.side_effects;
      may_not_finish |= other.may_not_finish;
      hides_its_value |= other.hides_its_value;
      communicates |= other.communicates;
    }
  };

  Summary Of(const Instruction& instruction);
  Summary Of(const Computation& computation);

  absl::flat_hash_map<const Computation*, Summary> summaries_;
};

}  // namespace hlofuzz

#endif  // HLOFUZZ_PASSES_ANALYSIS_EFFECTS_H_
