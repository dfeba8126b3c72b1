#ifndef HLOFUZZ_COMPAT_IR_BASE_HASH_H_
#define HLOFUZZ_COMPAT_IR_BASE_HASH_H_

#include "base/hash.h"  // IWYU pragma: export

#endif  // HLOFUZZ_COMPAT_IR_BASE_HASH_H_
