#ifndef HLOFUZZ_FUZZ_TARGETS_XLA_LOWERING_H_
#define HLOFUZZ_FUZZ_TARGETS_XLA_LOWERING_H_

#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "ir/graph/module.h"

namespace hlofuzz {

// The name of a lowered module, and so a part of the names of its dumps.
inline constexpr char kLoweredName[] = "lowered";

// jaxlib takes HLO only by way of StableHLO. This gives a module with the same
// arrays in and out that survives the trip: one with no fusion, no bitcast, no
// tuple parameter or nested result, and only one computation named main. It
// keeps its shardings and donations.
//
// Accelerators multiply f32 in fewer bits unless told otherwise, so
// `highest_precision` tells them, wherever the module does not say.
absl::StatusOr<std::unique_ptr<Module>> LowerForJaxlib(const Module& module,
                                                       bool highest_precision);

// What of `module` is lost in that, or on the trip, in the words of dropped.h.
std::vector<std::string> DroppedByLowering(const Module& module,
                                           bool highest_precision);

}  // namespace hlofuzz

#endif  // HLOFUZZ_FUZZ_TARGETS_XLA_LOWERING_H_
