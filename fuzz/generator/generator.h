#ifndef HLOFUZZ_FUZZ_GENERATOR_GENERATOR_H_
#define HLOFUZZ_FUZZ_GENERATOR_GENERATOR_H_

#include <cstdint>

#include "fuzz/case/case.h"
#include "fuzz/generator/choices.h"
#include "fuzz/generator/profile.h"
#include "passes/pipeline.h"

namespace hlofuzz {

// A valid module, and inputs on which it ends. It returns nearly all that it
// computes.
Case GenerateCase(Choices& choices, const Profile& profile = {});

// A few of the registered passes, in any order, or the standard pipeline.
Pipeline GeneratePipeline(Choices& choices);

// The choices for case number `index` of a campaign. They depend on nothing
// else, so neither do its cases.
Choices ChoicesForCase(uint64_t seed, uint64_t index);

}  // namespace hlofuzz

#endif  // HLOFUZZ_FUZZ_GENERATOR_GENERATOR_H_
