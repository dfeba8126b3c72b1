#ifndef HLOFUZZ_FUZZ_ORACLE_OPEN_RESULTS_H_
#define HLOFUZZ_FUZZ_ORACLE_OPEN_RESULTS_H_

#include <optional>
#include <string>

#include "fuzz/case/case.h"
#include "reference_interp/core/budget.h"

// Where XLA leaves a result to the implementation, the interpreter gives that
// of its CPU backend. So a pass that relies on one keeps every bit here, and is
// wrong elsewhere.
namespace hlofuzz {

// Whether it divides integers by a constant zero.
bool HasOpenConstantOp(const Module& module);

// Describes an integer of the result that was defined in `before`, and is no
// longer.
std::optional<std::string> FindOpenedResult(const Case& before,
                                            const Module& after,
                                            const Budget& budget);

}  // namespace hlofuzz

#endif  // HLOFUZZ_FUZZ_ORACLE_OPEN_RESULTS_H_
