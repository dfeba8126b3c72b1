#ifndef HLOFUZZ_COMPAT_FUZZ_REDUCER_CANDIDATE_H_
#define HLOFUZZ_COMPAT_FUZZ_REDUCER_CANDIDATE_H_

#include "fuzz/editing/candidate.h"  // IWYU pragma: export

#endif  // HLOFUZZ_COMPAT_FUZZ_REDUCER_CANDIDATE_H_
