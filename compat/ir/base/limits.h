#ifndef HLOFUZZ_COMPAT_IR_BASE_LIMITS_H_
#define HLOFUZZ_COMPAT_IR_BASE_LIMITS_H_

#include "base/files.h"  // IWYU pragma: export
#include "ir/limits.h"   // IWYU pragma: export

#endif  // HLOFUZZ_COMPAT_IR_BASE_LIMITS_H_
