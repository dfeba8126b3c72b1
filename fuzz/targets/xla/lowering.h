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
// `on_accelerator` tells them, wherever the module does not say. Without it,
// the dot algorithms that XLA CPU lacks are removed.
absl::StatusOr<std::unique_ptr<Module>> LowerForJaxlib(const Module& module,
                                                       bool on_accelerator);

// What of `module` is lost in that, or on the trip, in the words of dropped.h.
std::vector<std::string> DroppedByLowering(const Module& module,
                                           bool on_accelerator);

}  // namespace hlofuzz

#endif  // HLOFUZZ_FUZZ_TARGETS_XLA_LOWERING_H_
