#ifndef HLOFUZZ_FUZZ_ORACLE_TRIP_CLAIMS_H_
#define HLOFUZZ_FUZZ_ORACLE_TRIP_CLAIMS_H_

#include "absl/status/status.h"
#include "ir/graph/module.h"
#include "reference_interp/core/budget.h"

namespace hlofuzz {

// The interpreter checks the known_trip_count of each loop that it runs. It
// never runs an endless loop to its end, so a case can have one only in a
// branch that is not taken. These functions are for the claims on such loops.

bool HasTripClaims(const Module& module);

// The checker named "trips". It runs each loop that starts from a constant and
// claims a small count, and fails if the loop takes more trips than that. It
// gives up on a loop that is slow or exceeds `budget`.
absl::Status CheckTripClaims(const Module& module, Budget budget = {});

}  // namespace hlofuzz

#endif  // HLOFUZZ_FUZZ_ORACLE_TRIP_CLAIMS_H_
