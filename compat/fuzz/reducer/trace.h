#ifndef HLOFUZZ_COMPAT_FUZZ_REDUCER_TRACE_H_
#define HLOFUZZ_COMPAT_FUZZ_REDUCER_TRACE_H_

#include "fuzz/editing/trace.h"  // IWYU pragma: export

#endif  // HLOFUZZ_COMPAT_FUZZ_REDUCER_TRACE_H_
