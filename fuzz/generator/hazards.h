#ifndef HLOFUZZ_FUZZ_GENERATOR_HAZARDS_H_
#define HLOFUZZ_FUZZ_GENERATOR_HAZARDS_H_

#include "fuzz/case/case.h"
#include "fuzz/generator/choices.h"

// A *hazard* is valid code that a pass must not expand, follow or look into
// without a limit. There are three kinds:
//
//   nest      40 or more levels of callees, which may each be called twice
//   chain     up to 65,536 ops, each of which reads the two before it
//   unknowns  ops that hlofuzz does not model, and constants without a value
//
// A nest or a chain is in a branch that is never taken, so the case still runs.
namespace hlofuzz {

// Adds one random hazard to a case for one device.
void AddHazard(Case& test_case, Choices& choices);

// Whether AddHazard gave `module` a nest or a chain. A pass may rightly decline
// such a module, but may not take more time or memory on it than on any other.
bool HasNestOrChain(const Module& module);

}  // namespace hlofuzz

#endif  // HLOFUZZ_FUZZ_GENERATOR_HAZARDS_H_
