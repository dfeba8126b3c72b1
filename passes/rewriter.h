#ifndef HLOFUZZ_PASSES_REWRITER_H_
#define HLOFUZZ_PASSES_REWRITER_H_

#include <functional>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "ir/graph/module.h"
#include "passes/analysis/effects.h"

namespace hlofuzz {

// Whether a pass may change the instructions of `computation`. It may not if a
// caller has rules that hlofuzz does not know: an opaque op, a custom-call, an
// async op, a scan or a custom fusion. The same goes for a fusion inside those.
bool IsRewritable(const Computation& computation);

// Whether `instruction` is *placed*: it says where it runs, with a sharding or
// an `_xla_compute_type`. Passes do not replace a placed instruction by others,
// since its placement would be lost.
bool IsPlaced(const Instruction& instruction);

// Whether a pass is free to replace `instruction` by others that give the same
// value. That requires that it is not placed and has no control edges, and that
// it and its operands have static shapes and a type that has a zero (f8e8m0fnu
// has none).
bool IsFree(const Instruction& instruction);

// Whether `instruction` has an `algorithm` or a `result_accuracy`, which would
// be lost if other ops replaced it.
bool HasChosenAccuracy(const Instruction& instruction);

// What most passes need: a walk over the module, and edits that leave no dead
// code behind. Make a new Rewriter for each run of a pass.
class Rewriter {
 public:
  explicit Rewriter(Module& module) : module_(module) {}

  // Calls `rewrite` on each instruction of each rewritable computation, callees
  // before their callers and operands before their users. It skips instructions
  // that are added to or removed from a computation while the walk is in it.
  // Returns whether any call returned true.
  bool RewriteEach(absl::FunctionRef<bool(Instruction*)> rewrite);

  // Replaces all uses of `old_value` by `new_value`, and erases `old_value`.
  void Replace(Instruction* old_value, Instruction* new_value);

  // Removes an instruction that has no uses, and then the operands and called
  // computations that this leaves dead.
  void Erase(Instruction* instruction);

  // Removes the unused instructions and parameters of `fusion`, since XLA
  // allows neither. That may leave a former operand of the fusion dead.
  // RewriteEach calls this itself.
  void TidyFusion(Instruction& fusion);

  // Whether `instruction` can be removed: it has no uses, side effects or
  // control edges, and is neither the root nor a parameter.
  bool IsDead(const Instruction& instruction);

  Effects& effects() { return effects_; }

 private:
  Module& module_;
  Effects effects_;
};

// Whether `callee` is small or has only one call site. A pass that inlines no
// other callees cannot double the module at each level of calls.
bool IsCheapToInline(const Computation& callee);

// Fails with ResourceExhausted if the module would grow past
// kMaxExpandedInstructions when each caller for which `expands` is true gets
// its own copy of its callees.
absl::Status CheckExpandedSize(
    const Module& module, absl::FunctionRef<bool(const Instruction&)> expands);

// Fails in the same way if fusions share so many computations that the module
// is too large once each has its own. Any copy of a fusion gets its own.
absl::Status CheckSizeWithOwnFusions(const Module& module);

}  // namespace hlofuzz

#endif  // HLOFUZZ_PASSES_REWRITER_H_
