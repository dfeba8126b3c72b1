#ifndef HLOFUZZ_REFERENCE_INTERP_CORE_FALSE_TRIP_COUNT_H_
#define HLOFUZZ_REFERENCE_INTERP_CORE_FALSE_TRIP_COUNT_H_

#include <cstdint>

namespace hlofuzz {

// A loop's known_trip_count that proved untrue.
struct FalseTripCount {
  bool operator==(const FalseTripCount&) const = default;

  int64_t claimed = 0;
  int64_t taken = 0;
};

}  // namespace hlofuzz

#endif  // HLOFUZZ_REFERENCE_INTERP_CORE_FALSE_TRIP_COUNT_H_
