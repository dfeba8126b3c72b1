#ifndef HLOFUZZ_FUZZ_GENERATOR_NEAR_MISSES_EDITOR_H_
#define HLOFUZZ_FUZZ_GENERATOR_NEAR_MISSES_EDITOR_H_

#include <initializer_list>
#include <optional>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/functional/function_ref.h"
#include "absl/types/span.h"
#include "fuzz/case/case.h"
#include "fuzz/generator/choices.h"
#include "fuzz/generator/features.h"

namespace hlofuzz {

class Editor;

// One kind of change. `apply` returns false if the change does not suit the
// instruction, and then leaves at most unused instructions behind. It need not
// leave a valid case, since MakeNearMiss checks the result.
struct Edit {
  bool (*apply)(Editor& editor, Instruction* op);
  // How often the edit is chosen, against all others.
  int weight;
  // The chance, in percent, that a case for hlofuzz's own passes gets the edit
  // at many more instructions too. One edit seldom lands on the few ops that a
  // rewrite looks at, but many have a fair chance.
  int chance_to_spread = 40;
};

// The chance_to_spread of an edit that changes the whole module by itself.
inline constexpr int kNeverSpreads = 0;

// These change one instruction: its operands, attributes, value or opcode.
absl::Span<const Edit> InstructionEdits();
// These add a second instruction or caller that is almost like the first.
absl::Span<const Edit> TwinEdits();
// These change the graph around an instruction: its users or its callees.
absl::Span<const Edit> StructureEdits();
// These change which instruction is the root of a callee.
absl::Span<const Edit> RootEdits();

// The edits below are made only for hlofuzz's own passes and backend.

// These add dead code and side effects.
absl::Span<const Edit> UnusedEdits();
// These add control edges, shardings and collectives.
absl::Span<const Edit> ConstraintEdits();
// These give an op a valid form that programs seldom have, such as a token
// that passes through a `call`.
absl::Span<const Edit> FormEdits();
// These set constants and inputs to edge values, such as a type's lowest value.
absl::Span<const Edit> ValueEdits();
// These change the element types of a few ops.
absl::Span<const Edit> TypeEdits();
// These pass values on in nested tuples.
absl::Span<const Edit> TupleEdits();

// Chooses edits and their places in one case, and holds what edits share.
class Editor {
 public:
  Editor(Case& test_case, Choices& choices, const Features& features,
         absl::Span<const Opcode> focus);

  Case& test_case() const { return case_; }
  Choices& choices() const { return choices_; }
  const Features& features() const { return features_; }

  // Each of these makes one edit, and returns false if it finds none to make.
  // Only EditAnywhere makes twins or spreads its edit, and EditAt changes
  // nothing but `op`.
  bool EditAnywhere();
  bool EditIn(const Computation& computation);
  bool EditAt(Instruction* op);

  // Whether edits may change the instructions of `computation`, by
  // Features::MayChangeCalleesOf for each caller that leads to it.
  bool MayEdit(const Computation& computation) const;

  // A random value that `op` could read without closing a cycle, or null.
  Instruction* EarlierValue(const Instruction& op,
                            absl::FunctionRef<bool(const Instruction&)> suits);

  // Makes the arrays of `value` bear on the result of its computation.
  void Use(Instruction* value);

  // Keeps Sweep from removing `op`, which is meant to be dead code.
  void KeepDead(const Instruction* op) { dead_.insert(op); }

  // Removes the instructions and computations that edits have left unused.
  void Sweep();

 private:
  struct MadeEdit {
    const Edit* edit;
    Instruction* site;
  };

  std::optional<MadeEdit> TryAt(
      std::vector<Instruction*> sites,
      std::initializer_list<absl::Span<const Edit>> lists);
  void Spread(const MadeEdit& made);
  std::vector<Instruction*> SitesIn(const Computation& computation) const;
  std::vector<Instruction*> SitesAround(Instruction* op) const;
  void MixIntoRoot(Instruction* array);

  Case& case_;
  Choices& choices_;
  const Features& features_;
  absl::Span<const Opcode> focus_;
  // An edit stops spreading once the module has this many instructions.
  int64_t size_limit_;
  // Where EditAnywhere made its last edit. Only Sweep removes instructions.
  Instruction* last_site_ = nullptr;
  absl::flat_hash_set<const Instruction*> dead_;
};

// Whether only the entry and control flow lead to the computation of `op`.
// Fusions and reducers may not hold barriers, calls or dead code.
bool RunsInSequence(const Instruction& op);

// A copy of `array` in which one element, or each, is a little different.
Literal Nudged(const Literal& array, Choices& choices);

// Adds an array that could replace `old`, and is full of 0, 1, -1 and the ends
// of its type. A barrier keeps passes from folding it. Returns null if `old` is
// large, is a constant, or is where no barrier may be.
Instruction* TellingValuesLike(const Instruction& old, Choices& choices);

// Draws the limit on how far an edit shifts a slice, a padding or a window. It
// is 1 for XLA, and otherwise often far more than the size of any array.
int64_t LongestShift(const Editor& editor);

// Whether `op` is free of what edits do not understand: dynamic sizes, tokens,
// side effects, async steps, and promises such as `unique_indices`.
bool IsOrdinary(const Instruction& op);

}  // namespace hlofuzz

#endif  // HLOFUZZ_FUZZ_GENERATOR_NEAR_MISSES_EDITOR_H_
