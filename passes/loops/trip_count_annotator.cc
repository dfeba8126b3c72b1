// Writes a loop's trip count where XLA's back ends look for it:
//
//   while(x), backend_config={"known_trip_count":{"n":"5"}}
//
// The interpreter checks the claim. A loop with any other backend_config is
// left alone, since hlofuzz does not know what that says.

#include <optional>

#include "ir/directives/directives.h"
#include "passes/analysis/trip_count.h"
#include "passes/pass.h"
#include "passes/rewriter.h"

namespace hlofuzz {
namespace {

bool Annotate(Instruction* loop) {
  if (!loop->Is(Opcode::kWhile) ||
      !loop->attributes().OpaqueText(directive::kBackendConfig).empty())
    return false;
  const std::optional<uint64_t> trips = TripCount(*loop);
  if (!trips.has_value() || *trips > INT64_MAX) return false;
  loop->mutable_attributes().SetOpaque(directive::kBackendConfig,
                                       BackendConfigFor(*trips));
  return true;
}

const PassRegistration kTripCountAnnotator({
    .name = "while-trip-count-annotator",
    .description = "Gives loops their known_trip_count",
    .run =
        [](Module& module) { return Rewriter(module).RewriteEach(Annotate); },
});

}  // namespace
}  // namespace hlofuzz
