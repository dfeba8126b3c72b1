#include "reference_interp/core/budget.h"

#include "absl/strings/cord.h"
#include "base/status.h"

namespace hlofuzz {
namespace {

constexpr absl::string_view kTripsPayload = "hlofuzz/out-of-trips";

}  // namespace

absl::Status OutOfSteps(const Budget& budget, absl::string_view where) {
  return ResourceExhausted("the budget of ", budget.steps,
                           " steps (--max-steps) ran out at ", where);
}

absl::Status OutOfMemory(const Budget& budget, absl::string_view where) {
  return ResourceExhausted("the budget of ", budget.bytes,
                           " bytes (--max-memory) ran out at ", where);
}

absl::Status OutOfTrips(const Budget& budget, absl::string_view where) {
  absl::Status status =
      ResourceExhausted(where, " still runs after ", budget.trips, " trips");
  status.SetPayload(kTripsPayload, absl::Cord());
  return status;
}

bool RanOutOfTrips(const absl::Status& status) {
  return status.GetPayload(kTripsPayload).has_value();
}

}  // namespace hlofuzz
