#ifndef HLOFUZZ_COMPAT_IR_BASE_COUNTED_SET_H_
#define HLOFUZZ_COMPAT_IR_BASE_COUNTED_SET_H_

#include "base/counted_set.h"  // IWYU pragma: export

#endif  // HLOFUZZ_COMPAT_IR_BASE_COUNTED_SET_H_
