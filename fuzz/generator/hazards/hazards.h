#ifndef HLOFUZZ_FUZZ_GENERATOR_HAZARDS_HAZARDS_H_
#define HLOFUZZ_FUZZ_GENERATOR_HAZARDS_HAZARDS_H_

#include "fuzz/case/case.h"
#include "fuzz/generator/choices.h"

// A *hazard* is code that hlofuzz accepts, but that a pass must not expand,
// run, look into or change without care:
//
//   a nest, a chain or a trap   see scalar_code.h
//   a misused custom-call       see scalar_code.h
//   a tower                     see towers.h
//   large strides               see large_strides.h
//   unknown ops                 see unknown_ops.h
//   shared fusions              a fusion's computation has a second caller
//
// Code that would take too long or fail is where the case's inputs do not lead,
// so the case still runs.
namespace hlofuzz {

// Adds one random hazard to a case for one device.
void AddHazard(Case& test_case, Choices& choices);

// Whether AddHazard gave `module` a *growth hazard*: a nest, a chain, a tower
// or large strides. A pass may rightly decline such a module. It may not take
// more time or memory on it than on any other, nor make it far slower to run.
bool HasGrowthHazard(const Module& module);

}  // namespace hlofuzz

#endif  // HLOFUZZ_FUZZ_GENERATOR_HAZARDS_HAZARDS_H_
