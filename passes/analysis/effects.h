#ifndef HLOFUZZ_PASSES_ANALYSIS_EFFECTS_H_
#define HLOFUZZ_PASSES_ANALYSIS_EFFECTS_H_

#include "absl/container/flat_hash_map.h"
#include "ir/graph/module.h"

namespace hlofuzz {

// What an instruction may do besides giving a value, in its callees too.
//
// Answers are remembered, so an Effects must not outlive Module::Compact.
class Effects {
 public:
  bool HasSideEffects(const Instruction& instruction) {
    return Of(instruction).side_effects;
  }

  // Whether it must stay as it is: not removed, merged, repeated or moved.
  bool IsPinned(const Instruction& instruction) {
    return instruction.has_control_edges() || HasSideEffects(instruction);
  }

  // Whether it may run where the program would not have run it. A loop might
  // never end there, and a custom-call might fail.
  bool CanSpeculate(const Instruction& instruction) {
    return !IsPinned(instruction) && !Of(instruction).may_not_finish;
  }

  // Whether constant operands make it a constant.
  bool CanFold(const Instruction& instruction) {
    const Summary summary = Of(instruction);
    return !summary.side_effects && !summary.depends_on_device &&
           !instruction.shape().is_dynamic();
  }

 private:
  struct Summary {
    bool side_effects = false;
    bool may_not_finish = false;
    bool depends_on_device = false;

    void Include(const Summary& other) {
      side_effects |= other.side_effects;
      may_not_finish |= other.may_not_finish;
      depends_on_device |= other.depends_on_device;
    }
  };

  Summary Of(const Instruction& instruction);
  Summary Of(const Computation& computation);

  absl::flat_hash_map<const Computation*, Summary> summaries_;
};

}  // namespace hlofuzz

#endif  // HLOFUZZ_PASSES_ANALYSIS_EFFECTS_H_
