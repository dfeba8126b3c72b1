#ifndef HLOFUZZ_COMPAT_IR_TEXT_SCANNER_H_
#define HLOFUZZ_COMPAT_IR_TEXT_SCANNER_H_

#include "ir/scanner.h"  // IWYU pragma: export

#endif  // HLOFUZZ_COMPAT_IR_TEXT_SCANNER_H_
