#ifndef HLOFUZZ_COMPAT_IR_BASE_FILES_H_
#define HLOFUZZ_COMPAT_IR_BASE_FILES_H_

#include "base/files.h"  // IWYU pragma: export

#endif  // HLOFUZZ_COMPAT_IR_BASE_FILES_H_
