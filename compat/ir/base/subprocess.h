#ifndef HLOFUZZ_COMPAT_IR_BASE_SUBPROCESS_H_
#define HLOFUZZ_COMPAT_IR_BASE_SUBPROCESS_H_

#include "base/subprocess.h"  // IWYU pragma: export

#endif  // HLOFUZZ_COMPAT_IR_BASE_SUBPROCESS_H_
