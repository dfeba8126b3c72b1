#ifndef HLOFUZZ_FUZZ_TARGETS_TIME_LIMIT_H_
#define HLOFUZZ_FUZZ_TARGETS_TIME_LIMIT_H_

#include <chrono>

#include "ir/graph/module.h"

namespace hlofuzz {

// How many times --timeout a stage may take on this module, from 1 to 100. A
// compiler's time grows with the instructions that there are once all calls are
// inlined, and with the arrays that it may fold.
double TimeFactorOf(const Module& module);

// `timeout` times that.
std::chrono::milliseconds TimeLimitFor(const Module& module,
                                       std::chrono::milliseconds timeout);

}  // namespace hlofuzz

#endif  // HLOFUZZ_FUZZ_TARGETS_TIME_LIMIT_H_
