#ifndef HLOFUZZ_FUZZ_TARGETS_XLA_PROGRAM_H_
#define HLOFUZZ_FUZZ_TARGETS_XLA_PROGRAM_H_

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "fuzz/case/xla_options.h"
#include "fuzz/targets/target.h"
#include "nlohmann/json_fwd.hpp"

namespace hlofuzz {

// A module in the form that python/hlofuzz_xla takes, for the worker and for
// repro.py alike. Its class Program has the same fields.
struct XlaProgram {
  // Each virtual device has threads of its own. A module for more runs on one.
  static constexpr int64_t kMaxDevices = 256;

  // Fails with Unimplemented if jaxlib cannot be given the module.
  static absl::StatusOr<XlaProgram> Of(const Module& module,
                                       const TargetOptions& target);

  // All of those fields but `hlo` and `stablehlo`.
  nlohmann::ordered_json Settings() const;

  std::string hlo;
  std::vector<Shape> outputs;
  XlaOptions options;
  std::vector<int64_t> donors;
  bool uses_shardy = false;
  std::vector<bool> open_parameters;
  std::vector<bool> open_outputs;

  Coverage coverage;
  // Whether it does something that only running it can test.
  bool needs_running = false;
  // The user's own text or bytecode, if it is compiled in the place of `hlo`.
  std::string stablehlo = {};
  // By which XLA names its dumps.
  std::string dumped_name = {};
};

// The arrays in `inputs`, in order. jaxlib takes an empty one for a token.
std::vector<Literal> ArgumentsForJaxlib(absl::Span<const Literal> inputs);

// Such as "float32" or "bfloat16".
std::string NumpyName(ElementType type);

}  // namespace hlofuzz

#endif  // HLOFUZZ_FUZZ_TARGETS_XLA_PROGRAM_H_
