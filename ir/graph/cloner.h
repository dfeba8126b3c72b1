#ifndef HLOFUZZ_IR_GRAPH_CLONER_H_
#define HLOFUZZ_IR_GRAPH_CLONER_H_

#include <functional>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/functional/function_ref.h"
#include "ir/graph/computation.h"
#include "ir/graph/instruction.h"

namespace hlofuzz {

// Copies instructions from one computation into another, and remembers the
// counterpart of each. To inline, Map the parameters before cloning.
class Cloner {
 public:
  using CalleeMapping = std::function<Computation*(Computation*)>;

  // Unless `map_callee` says otherwise, a clone shares the original's callees,
  // but a fusion or an async op gets a computation of its own.
  Cloner(const Computation& source, Computation& target,
         CalleeMapping map_callee = nullptr);

  // Makes clones read `counterpart` where the originals read `original`, which
  // is then not cloned. A copy keeps the layout if the two differ in theirs.
  void Map(const Instruction* original, Instruction* counterpart);

  // Clones all that has no counterpart yet, and returns that of the root.
  Instruction* CloneAll();
  // Clones `original` and what it depends on, as far as they have no
  // counterparts yet, and returns its own.
  Instruction* CloneExpression(const Instruction* original);

  // Null if it has none yet.
  Instruction* counterpart(const Instruction* original) const {
    return counterparts_[original->id()];
  }

 private:
  void CloneOne(const Instruction* original);

  const Computation& source_;
  Computation& target_;
  CalleeMapping map_callee_;
  std::vector<Instruction*> counterparts_;
  // Of async ops, whose start and end name the same one.
  absl::flat_hash_map<const Computation*, Computation*> wrapped_computations_;
};

// Adds a copy of `source` to its module.
Computation* CloneComputation(const Computation& source);

// Adds a copy of `source`, and of all that it calls, to another module. `edit`
// may change each instruction on the way. Control edges stay behind.
Computation* CloneInto(Module& module, const Computation& source,
                       absl::FunctionRef<void(InstructionSpec&)> edit);

// Appends a copy of what `source` does to `target`, with `arguments` in the
// place of the parameters. Returns the result.
Instruction* InlineInto(Computation& target, const Computation& source,
                        InstructionSpan arguments);

}  // namespace hlofuzz

#endif  // HLOFUZZ_IR_GRAPH_CLONER_H_
