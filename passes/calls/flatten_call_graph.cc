// Gives each call site a computation of its own, so that the call graph becomes
// a tree:
//
//   a = call(x), to_apply=f          a = call(x), to_apply=f
//   b = call(y), to_apply=f    =>    b = call(y), to_apply=f.1
//
// Opaque ops keep their callees: the parts of an async op must share theirs.

#include <algorithm>
#include <utility>
#include <vector>

#include "base/status.h"
#include "ir/graph/cloner.h"
#include "passes/pass.h"
#include "passes/rewriter.h"

namespace hlofuzz {
namespace {

bool MayRetarget(const Instruction& caller) {
  return !caller.Is(Opcode::kOpaque);
}

absl::StatusOr<bool> FlattenCallGraph(Module& module) {
  HLO_RETURN_IF_ERROR(CheckExpandedSize(module, MayRetarget));
  bool changed = false;
  // A clone adds call sites only to computations that are yet to come.
  std::vector<Computation*> callers_first = module.PostOrder();
  std::ranges::reverse(callers_first);
  for (Computation* computation : callers_first) {
    if (computation->has_single_call_site()) continue;
    bool taken = !computation->caller_instructions(Opcode::kOpaque).empty();
    for (Instruction* caller : computation->caller_instructions()) {
      for (int64_t i = 0; i < caller->callee_count(); ++i) {
        if (caller->callee(i) == computation && MayRetarget(*caller) &&
            std::exchange(taken, true)) {
          caller->SetCallee(i, CloneComputation(*computation));
          changed = true;
        }
      }
    }
  }
  // No result would show a miss, but later passes may rely on the tree.
  for (const Computation* computation : module.computations()) {
    if (!computation->caller_instructions().empty() &&
        !computation->has_single_call_site() &&
        computation->caller_instructions(Opcode::kOpaque).empty())
      return Internal("%", computation->name(), " is still shared");
  }
  return changed;
}

const PassRegistration kFlattenCallGraph({
    .name = "flatten-call-graph",
    .description = "Gives each call site a computation of its own",
    .run = FlattenCallGraph,
});

}  // namespace
}  // namespace hlofuzz
