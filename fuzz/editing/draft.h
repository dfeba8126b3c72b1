#ifndef HLOFUZZ_FUZZ_EDITING_DRAFT_H_
#define HLOFUZZ_FUZZ_EDITING_DRAFT_H_

#include <optional>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "fuzz/editing/candidate.h"
#include "fuzz/editing/donations.h"
#include "fuzz/editing/trace.h"

namespace hlofuzz {

// A copy of a candidate, for a reduction to edit. The edit need not tidy up,
// nor know whether it is valid: Finish sees to both.
class Draft {
 public:
  Draft(const Candidate& base, const Trace& trace);

  Module& module() { return *module_; }
  Computation& entry() { return *module_->entry(); }
  Pipeline& pipeline() { return pipeline_; }
  // Callees before their callers, and operands before their users.
  std::vector<Instruction*> instructions() const;

  // The first value that it took in the base. That of a parameter of the entry
  // becomes its input.
  std::optional<Literal> ValueOf(const Instruction& instruction) const;
  // For a constant, this changes the instruction.
  void SetValue(Instruction* instruction, const Literal& value);

  // Gives the uses of `old_value` to `new_value`.
  void Replace(Instruction* old_value, Instruction* new_value);
  // These two make something to replace `original` by, with its value if that
  // is known. The first is for instructions of the entry, and keeps a sharding.
  Instruction* ParametersFor(const Instruction& original);
  Instruction* ConstantsFor(const Instruction& original);

  // Removes both forms of it, and a custom-call that is there only for it.
  void DropSharding(Instruction* instruction);
  Donations& donations() { return donations_; }

  // What was unused in the base may be part of the bug, and so stays until it
  // is released.
  bool IsKept(const Instruction* instruction) const {
    return kept_.contains(instruction);
  }
  void Release(const Instruction* instruction) { kept_.erase(instruction); }

  void Abandon() { abandoned_ = true; }

  // Removes what the edit left unused. Nothing, if the module is not valid.
  std::optional<Candidate> Finish() &&;

 private:
  using LeafMaker = absl::FunctionRef<Instruction*(
      const Shape&, const std::optional<Literal>&)>;

  Instruction* Assemble(Computation& computation, const Shape& shape,
                        const std::optional<Literal>& value, LeafMaker leaf);
  void Sweep();
  void SweepComputations();
  void SweepParameters(Computation& computation);
  bool IsUnused(const Instruction& instruction) const;

  std::unique_ptr<Module> module_;
  Pipeline pipeline_;
  Signature signature_;
  bool has_inputs_;
  bool abandoned_ = false;
  absl::flat_hash_map<const Instruction*, Literal> values_;
  absl::flat_hash_set<const Instruction*> kept_;
  Donations donations_;
};

// Whether its callers could do without one of its parameters.
bool CanLoseParameters(const Computation& computation);

// Whether it is the first half of an async op, which only the second may read.
bool StartsAsyncOp(const Instruction& instruction);

Instruction* AddTuple(Computation& computation, InstructionSpan elements);

}  // namespace hlofuzz

#endif  // HLOFUZZ_FUZZ_EDITING_DRAFT_H_
