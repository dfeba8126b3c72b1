#ifndef HLOFUZZ_FUZZ_GENERATOR_LOOP_COUNTER_H_
#define HLOFUZZ_FUZZ_GENERATOR_LOOP_COUNTER_H_

#include <cstdint>
#include <optional>

#include "fuzz/generator/choices.h"
#include "fuzz/generator/features.h"
#include "ir/ops/attribute_types.h"
#include "ir/ops/opcode.h"

namespace hlofuzz {

//   for (i = start; i `direction` bound; i = update(i, step))
struct LoopCounter {
  ElementType type = ElementType::kS32;
  int64_t start = 0;
  Direction direction = Direction::kLt;
  int64_t bound = 0;
  // Add, subtract or multiply.
  Opcode update = Opcode::kAdd;
  // If there is none, it is the counter itself.
  std::optional<int64_t> step = 1;
};

// A counter that ends soon. It may count up or down, overshoot its bound, and
// wrap on the way.
LoopCounter ChooseLoopCounter(Choices& choices, const Features& features);

}  // namespace hlofuzz

#endif  // HLOFUZZ_FUZZ_GENERATOR_LOOP_COUNTER_H_
