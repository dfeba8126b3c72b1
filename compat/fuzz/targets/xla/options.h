#ifndef HLOFUZZ_COMPAT_FUZZ_TARGETS_XLA_OPTIONS_H_
#define HLOFUZZ_COMPAT_FUZZ_TARGETS_XLA_OPTIONS_H_

#include "fuzz/case/xla_options.h"       // IWYU pragma: export
#include "fuzz/generator/xla_options.h"  // IWYU pragma: export

#endif  // HLOFUZZ_COMPAT_FUZZ_TARGETS_XLA_OPTIONS_H_
