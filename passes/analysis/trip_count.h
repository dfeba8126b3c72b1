#ifndef HLOFUZZ_PASSES_ANALYSIS_TRIP_COUNT_H_
#define HLOFUZZ_PASSES_ANALYSIS_TRIP_COUNT_H_

#include <cstdint>
#include <optional>

#include "ir/graph/instruction.h"
#include "passes/analysis/counting.h"

namespace hlofuzz {

// Returns the counter of the `while` instruction `loop`, if its condition
// compares one that starts at a constant and moves by a fixed step.
std::optional<Counter> FindCounter(const Instruction& loop);

// Returns how often the body of the `while` instruction `loop` runs, if that
// follows from constants.
//
// If a counter moves by a fixed step, the count is solved for, however large it
// is. Any other loop is simulated for up to 64 trips, on the part of its state
// that the condition depends on.
std::optional<uint64_t> TripCount(const Instruction& loop);

}  // namespace hlofuzz

#endif  // HLOFUZZ_PASSES_ANALYSIS_TRIP_COUNT_H_
