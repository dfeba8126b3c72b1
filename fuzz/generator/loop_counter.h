#ifndef HLOFUZZ_FUZZ_GENERATOR_LOOP_COUNTER_H_
#define HLOFUZZ_FUZZ_GENERATOR_LOOP_COUNTER_H_

#include <cstdint>
#include <optional>

#include "fuzz/generator/choices.h"
#include "fuzz/generator/features.h"
#include "ir/ops/attribute_types.h"
#include "ir/ops/opcode.h"

namespace hlofuzz {

// Describes the counter of a generated loop:
//   for (i = start; i `direction` bound; i = update(i, step))
struct LoopCounter {
  // Returns one of the numbers below as a scalar of `type`. A counter of a
  // float type counts in quarters, so that its sums are exact and not whole.
  Literal Scalar(int64_t number) const;

  ElementType type = ElementType::kS32;
  int64_t start = 0;
  Direction direction = Direction::kLt;
  int64_t bound = 0;
  // One of kAdd, kSubtract and kMultiply.
  Opcode update = Opcode::kAdd;
  // If absent, the step is the counter itself, as in `i += i`.
  std::optional<int64_t> step = 1;
  // Whether the step is the first operand of the update, as in `i = 5 - i`.
  bool is_step_first = false;
};

// Returns a counter whose loop ends, usually within a few trips and at most
// within a few hundred. The counter may count up or down, overshoot its bound,
// and wrap on the way.
LoopCounter ChooseLoopCounter(Choices& choices, const Features& features);

// Returns an integer counter whose loop may be endless or take very long.
LoopCounter ChooseRunawayCounter(Choices& choices, const Features& features);

}  // namespace hlofuzz

#endif  // HLOFUZZ_FUZZ_GENERATOR_LOOP_COUNTER_H_
