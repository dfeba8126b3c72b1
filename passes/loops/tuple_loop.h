#ifndef HLOFUZZ_PASSES_LOOPS_TUPLE_LOOP_H_
#define HLOFUZZ_PASSES_LOOPS_TUPLE_LOOP_H_

#include <cstdint>
#include <optional>
#include <vector>

#include "ir/graph/module.h"
#include "passes/rewriter.h"

namespace hlofuzz {

// Removes the attributes of a `while` that describe its trips and its state,
// such as known_trip_count. They may be untrue of a changed loop.
void DropLoopAnnotations(Attributes& attributes);

// A while loop whose state can be changed element by element: the condition and
// the body read it only by get-tuple-element, and the body ends in a tuple.
class TupleLoop {
 public:
  // A value that is moved out of the body and becomes a new, invariant element
  // of the state. `outside` computes it before the loop, in place of `inside`.
  struct Hoisted {
    const Instruction* inside;
    Instruction* outside;
  };

  static std::optional<TupleLoop> Match(Instruction* instruction);

  Instruction& instruction() const { return *loop_; }
  Computation& condition() const { return *loop_->while_condition(); }
  Computation& body() const { return *loop_->while_body(); }
  int64_t size() const { return loop_->shape().tuple_size(); }

  // If `value`, in the condition or the body, is a get-tuple-element of the
  // state, returns the element's index.
  static std::optional<int64_t> ElementRead(const Instruction& value);

  Instruction* next(int64_t index) const {
    return body().root()->operand(index);
  }
  bool IsInvariant(int64_t index) const {
    return ElementRead(*next(index)) == index;
  }

  // Returns the value of element `index` before the first trip. This may add a
  // get-tuple-element.
  Instruction* Initial(int64_t index) const;

  // A rebuilt loop may run at another point, and run its body in another order.
  // Other devices wait for collectives in order, so a loop with one must stay.
  bool MayRebuild(Effects& effects) const;

  // Replaces the loop by one whose state is the `kept` elements and then the
  // `hoisted` values. Nothing that remains may read a dropped element, except
  // that the loop's users may read an invariant one: they get its initial
  // value. The condition and the body are copied, so other loops may share
  // them.
  void Rebuild(DimSpan kept, absl::Span<const Hoisted> hoisted,
               Rewriter& rewriter) const;

 private:
  explicit TupleLoop(Instruction* loop) : loop_(loop) {}

  Instruction* loop_;
};

}  // namespace hlofuzz

#endif  // HLOFUZZ_PASSES_LOOPS_TUPLE_LOOP_H_
