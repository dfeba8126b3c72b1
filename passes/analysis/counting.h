#ifndef HLOFUZZ_PASSES_ANALYSIS_COUNTING_H_
#define HLOFUZZ_PASSES_ANALYSIS_COUNTING_H_

#include <cstdint>
#include <optional>

#include "ir/ops/attribute_types.h"
#include "ir/shape/element_type.h"

namespace hlofuzz {

// The counter of a loop of this form, in an integer type that wraps:
//
//   for (i = start; i `direction` bound; i += step)
//
// The numbers are held in int64_t as WrapInteger (element_type.h) describes.
struct Counter {
  ElementType type;
  int64_t start;
  Direction direction;
  int64_t bound;
  int64_t step;
  // Whether the loop writes its step as `i -= -step`. The count is the same.
  bool subtracts = false;
};

// Returns how often the loop's body runs, or nullopt if the loop never ends.
// The counter may wrap any number of times on the way.
std::optional<uint64_t> CountTrips(const Counter& counter);

}  // namespace hlofuzz

#endif  // HLOFUZZ_PASSES_ANALYSIS_COUNTING_H_
