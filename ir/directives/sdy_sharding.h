#ifndef HLOFUZZ_IR_DIRECTIVES_SDY_SHARDING_H_
#define HLOFUZZ_IR_DIRECTIVES_SDY_SHARDING_H_

#include <optional>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"

namespace hlofuzz {

// The frontend attribute in which JAX gives Shardy an instruction's sharding.
inline constexpr absl::string_view kSdyShardingKey = "xla.sdy.sharding";

// Shardy's sharding of one array, such as <@mesh, [{"x"}, {}],
// replicated={"y"}>.
struct SdySharding {
  // @mesh, or a mesh that is written in place.
  std::string mesh;
  // For each dimension, its axes with their braces.
  std::vector<std::string> dims;
  // What follows the dimensions, from its comma on.
  std::string rest;
};

// Reads either of these, and gives nothing for other text:
//
//   #sdy.sharding<@mesh, [{"x"}]>
//   #sdy.sharding_per_value<[<@mesh, [{"x"}]>, <@mesh, []>]>
std::optional<std::vector<SdySharding>> ParseSdyShardings(
    absl::string_view text);

// The first form, which parameters have, and the second.
std::string SdyShardingToString(const SdySharding& sharding);
std::string SdyShardingsToString(const std::vector<SdySharding>& shardings);

}  // namespace hlofuzz

#endif  // HLOFUZZ_IR_DIRECTIVES_SDY_SHARDING_H_
