#ifndef HLOFUZZ_FUZZ_TARGETS_XLA_OPTIONS_H_
#define HLOFUZZ_FUZZ_TARGETS_XLA_OPTIONS_H_

#include <vector>

#include "fuzz/generator/choices.h"
#include "ir/graph/module.h"

// A case may ask XLA for options. They are attributes of the module, so they
// are saved and reduced with it:
//
//   HloModule m, xla_backend_optimization_level=0
namespace hlofuzz {

// None of them lets XLA give other results than the oracle allows.
void AddRandomXlaOptions(Module& module, Choices& choices,
                         bool for_code_generation);

// Each by its name in XLA's DebugOptions, and without quotes around its text.
std::vector<OpaqueAttribute> XlaOptionsOf(const Module& module);

}  // namespace hlofuzz

#endif  // HLOFUZZ_FUZZ_TARGETS_XLA_OPTIONS_H_
