#ifndef HLOFUZZ_FUZZ_EDITING_DONATIONS_H_
#define HLOFUZZ_FUZZ_EDITING_DONATIONS_H_

#include <cstdint>
#include <vector>

#include "absl/functional/function_ref.h"
#include "ir/directives/aliasing.h"
#include "ir/graph/module.h"

namespace hlofuzz {

// A module's header names donated parameters and their outputs by position.
// This follows them through an edit, which moves and removes both.
class Donations {
 public:
  // Before the edit.
  explicit Donations(const Module& module);

  // After the tuple of `parameter` has changed. `move` updates a path into it,
  // or returns false if that element is gone.
  void MovePaths(const Instruction& parameter,
                 absl::FunctionRef<bool(Dims& path)> move);

  // Writes those that the edit has not taken out of the header. `parameters`
  // are those that stay, in order. If a parameter is gone, a new one of its
  // shape takes its place; if an output is, another of its shape. A donation
  // that finds none goes.
  void Rewrite(Module& module, InstructionSpan parameters) const;

 private:
  struct Donation {
    Alias as_written;
    // Null once it is gone.
    const Instruction* parameter;
    Dims path;
    // Of the array, before the edit.
    Shape shape;
    // What computed the output, if there is one.
    const Instruction* output;
  };

  std::vector<Donation> donations_;
  // The instructions of the entry from this id on are new.
  int64_t first_new_id_;
};

}  // namespace hlofuzz

#endif  // HLOFUZZ_FUZZ_EDITING_DONATIONS_H_
