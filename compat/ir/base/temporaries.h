#ifndef HLOFUZZ_COMPAT_IR_BASE_TEMPORARIES_H_
#define HLOFUZZ_COMPAT_IR_BASE_TEMPORARIES_H_

#include "base/temporaries.h"  // IWYU pragma: export

#endif  // HLOFUZZ_COMPAT_IR_BASE_TEMPORARIES_H_
