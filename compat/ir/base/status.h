#ifndef HLOFUZZ_COMPAT_IR_BASE_STATUS_H_
#define HLOFUZZ_COMPAT_IR_BASE_STATUS_H_

#include "base/status.h"  // IWYU pragma: export

#endif  // HLOFUZZ_COMPAT_IR_BASE_STATUS_H_
