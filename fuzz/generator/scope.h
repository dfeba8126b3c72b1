#ifndef HLOFUZZ_FUZZ_GENERATOR_SCOPE_H_
#define HLOFUZZ_FUZZ_GENERATOR_SCOPE_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/strings/string_view.h"
#include "fuzz/generator/choices.h"
#include "fuzz/generator/features.h"
#include "ir/builder/builder.h"

namespace hlofuzz {

// What all the scopes of one module share.
struct GeneratorState {
  Module& module;
  Choices& choices;
  Features features;
  // How many more instructions may be added.
  int64_t room = 0;
  // Finished computations that a second instruction may call too.
  std::vector<Computation*> functions;
  std::vector<Computation*> reducers;
  // The patterns of the known bugs that this case avoids.
  std::vector<const Trigger*> shunned;
  // Tells the generator to take back what it has just added. It is set when an
  // instruction is too large or too slow to evaluate, has a result that XLA
  // does not define, is unsupported on the GPU that the case is for, or
  // deadlocks the devices.
  bool too_costly = false;
  // The manual axes of all the manual regions that are still being generated.
  Axes manual_axes = {};
};

// A computation that is being generated. Each instruction is evaluated as it is
// added, so a rule (rules.h) can look at the values that it works with. In a
// callee, those are the values of the first call.
class Scope {
 public:
  // Starts the entry computation.
  explicit Scope(GeneratorState& state);
  // Starts a computation that `outer` will call. A rule applies in it only if
  // the rule's family is in both `families` and `outer.families()`.
  Scope(Scope& outer, absl::string_view name,
        Families families = kAllFamilies | kDeviceFamily | kKernelFamily |
                            kSmallGraphFamily);

  GeneratorState& state() const { return state_; }
  Choices& choices() const { return state_.choices; }
  const Features& features() const { return state_.features; }
  Computation& computation() const { return builder_.computation(); }
  Families families() const { return families_; }
  int depth() const { return depth_; }

  // Adds an instruction, which must be valid. An array result may get a random
  // layout.
  Instruction* Op(Opcode opcode, InstructionSpan operands,
                  Builder::Options options);
  Instruction* Op(Opcode opcode, InstructionSpan operands) {
    return Op(opcode, operands, Builder::Options());
  }
  Instruction* Parameter(const Shape& shape, Literal value);
  Instruction* Constant(const Literal& value);
  Instruction* Element(Instruction* tuple, int64_t index);

  // Returns the instruction's value, or zeros if it could not be evaluated.
  const Literal& ValueOf(const Instruction* instruction) const;

  // Makes an array available to later rules, which get it from Find. For a
  // tuple, it offers most of the elements. Returns `value`.
  Instruction* Offer(Instruction* value);
  // Returns an offered array for which `suits` holds, or null. It prefers
  // recent and unused arrays, so that chains of ops form. It skips dynamic
  // arrays.
  Instruction* Find(absl::FunctionRef<bool(const Instruction&)> suits);
  // Offers an array, and makes the next Find return it if it suits. Null
  // withdraws the suggestion.
  void Suggest(Instruction* value) {
    suggested_ = value == nullptr ? nullptr : Offer(value);
  }
  // Returns the offered arrays that have no users.
  InstructionList Unused() const;

  // Returns the instructions that were added since the computation's id_limit()
  // was `mark`. Some of them may have been removed again.
  InstructionSpan AddedSince(int64_t mark) const {
    return InstructionSpan(added_).subspan(mark);
  }
  // Whether the instructions added since `mark` match the pattern of a known
  // bug that this case avoids (trigger.h).
  bool IsShunnedSince(int64_t mark) const;
  // Removes the instructions that were added since `mark`, except parameters.
  void Retract(int64_t mark);

  Computation* Finish(Instruction* root);

 private:
  Instruction* Record(Instruction* instruction, std::optional<Literal> value);

  GeneratorState& state_;
  Builder builder_;
  Families families_;
  int depth_ = 0;
  // `added_` and `values_` are indexed by instruction id.
  std::vector<Instruction*> added_;
  // An instruction that could not be evaluated has no value until ValueOf asks
  // for its zeros, since they may not fit in memory.
  mutable std::vector<std::optional<Literal>> values_;
  std::vector<Instruction*> offered_;
  Instruction* suggested_ = nullptr;
};

}  // namespace hlofuzz

#endif  // HLOFUZZ_FUZZ_GENERATOR_SCOPE_H_
