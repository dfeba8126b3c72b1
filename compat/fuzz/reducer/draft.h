#ifndef HLOFUZZ_COMPAT_FUZZ_REDUCER_DRAFT_H_
#define HLOFUZZ_COMPAT_FUZZ_REDUCER_DRAFT_H_

#include "fuzz/editing/draft.h"  // IWYU pragma: export

#endif  // HLOFUZZ_COMPAT_FUZZ_REDUCER_DRAFT_H_
