#ifndef HLOFUZZ_COMPAT_IR_BASE_NEAREST_NAME_H_
#define HLOFUZZ_COMPAT_IR_BASE_NEAREST_NAME_H_

#include "base/nearest_name.h"  // IWYU pragma: export

#endif  // HLOFUZZ_COMPAT_IR_BASE_NEAREST_NAME_H_
