#include "fuzz/oracle/trip_claims.h"

#include <algorithm>
#include <optional>

#include "ir/check/invariants.h"
#include "ir/directives/directives.h"
#include "ir/graph/collectives.h"
#include "ir/graph/search.h"
#include "reference_interp/interpreter.h"

namespace hlofuzz {
namespace {

constexpr int64_t kMaxCheckedTrips = 1000;
constexpr int64_t kMaxStepsOfALoop = 10'000'000;

// The trips of an inner loop, or of the other devices, would count towards the
// claim.
bool CanRunAlone(const Instruction& loop) {
  return loop.operand(0)->attributes().Has(attr::kValue) &&
         !Communicates(loop) &&
         std::ranges::all_of(loop.callees(), [](const Callee& callee) {
           return callee.computation->callee_computations().size() == 0;
         });
}

}  // namespace

bool HasTripClaims(const Module& module) {
  return HasInstruction(module, [](const Instruction& op) {
    return op.directives().known_trip_count.has_value();
  });
}

absl::Status CheckTripClaims(const Module& module, Budget budget) {
  budget.steps = std::min(budget.steps, kMaxStepsOfALoop);
  for (const Computation* computation : module.computations()) {
    for (const Instruction* op : computation->instructions()) {
      const std::optional<int64_t> claim = op->directives().known_trip_count;
      if (!op->Is(Opcode::kWhile) || !claim.has_value() ||
          *claim > kMaxCheckedTrips || !CanRunAlone(*op))
        continue;
      budget.trips = *claim;
      const absl::Status run =
          Evaluate(*op, {op->operand(0)->Get(attr::kValue)}, budget).status();
      HLO_CHECKER_REQUIRES("trips", !RanOutOfTrips(run), Describe(*op),
                           " takes more than its known_trip_count of ", *claim);
    }
  }
  return absl::OkStatus();
}

}  // namespace hlofuzz
