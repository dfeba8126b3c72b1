#ifndef HLOFUZZ_PASSES_REWRITER_H_
#define HLOFUZZ_PASSES_REWRITER_H_

#include <functional>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "ir/graph/module.h"
#include "passes/analysis/effects.h"

namespace hlofuzz {

// Whether a pass may change what is inside. It may not if the computation is
// called by something whose rules hlofuzz does not know.
bool IsRewritable(const Computation& computation);

// Whether it says where it runs, with a sharding or a compute type. Passes do
// not dissolve such an instruction, since that would be lost.
bool IsPlaced(const Instruction& instruction);

// Whether it may be replaced by others that give its value: it is not placed,
// has no control edges, and it and its operands have fixed sizes and a type
// with a zero.
bool IsFree(const Instruction& instruction);

// Whether it names an algorithm or an accuracy, which other ops would not keep.
bool HasChosenAccuracy(const Instruction& instruction);

// What most passes need: a walk over the module, and edits that leave no dead
// code behind. It lives for one run of one pass.
class Rewriter {
 public:
  explicit Rewriter(Module& module) : module_(module) {}

  // Calls `rewrite` on each instruction that was in a rewritable computation
  // when the walk got there and still is. Callees come before their callers,
  // and operands before their users. Says whether any call returned true.
  bool RewriteEach(absl::FunctionRef<bool(Instruction*)> rewrite);

  // Gives the uses of `old_value` to `new_value`, and erases it.
  void Replace(Instruction* old_value, Instruction* new_value);

  // Removes an instruction that has no uses, and then the operands and the
  // computations that were there for it alone.
  void Erase(Instruction* instruction);

  // XLA allows nothing unused in a fusion, not even a parameter. RewriteEach
  // sees
  // to this itself. It may leave an operand of the fusion dead.
  void TidyFusion(Instruction& fusion);

  // Whether nothing would notice if it were gone.
  bool IsDead(const Instruction& instruction);

  Effects& effects() { return effects_; }

 private:
  Module& module_;
  Effects effects_;
};

// Refuses a module that would grow past kMaxExpandedInstructions if each caller
// for which `expands` holds got its own copy of its callees.
absl::Status CheckExpandedSize(
    const Module& module, absl::FunctionRef<bool(const Instruction&)> expands);

}  // namespace hlofuzz

#endif  // HLOFUZZ_PASSES_REWRITER_H_
