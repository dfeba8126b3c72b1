#ifndef HLOFUZZ_FUZZ_TARGETS_XLA_OPTIONS_H_
#define HLOFUZZ_FUZZ_TARGETS_XLA_OPTIONS_H_

#include <vector>

#include "fuzz/generator/choices.h"
#include "ir/graph/module.h"

// A case may ask XLA for options. They stand in the module, so they are saved
// and reduced with it:
//
//   HloModule m,
//   frontend_attributes={hlofuzz_xla_backend_optimization_level="0"}
namespace hlofuzz {

// Each by its name in XLA's DebugOptions.
using XlaOptions = std::vector<OpaqueAttribute>;

// None of them lets XLA give other results than the oracle allows.
XlaOptions RandomXlaOptions(Choices& choices, bool for_code_generation);

XlaOptions XlaOptionsOf(const Module& module);
// In the place of all its frontend attributes.
void SetXlaOptions(Module& module, const XlaOptions& options);

// As for XLA_FLAGS, each after a space.
std::string AsXlaFlags(const XlaOptions& options);

}  // namespace hlofuzz

#endif  // HLOFUZZ_FUZZ_TARGETS_XLA_OPTIONS_H_
