#ifndef HLOFUZZ_REFERENCE_INTERP_CORE_SIGNED_OVERFLOW_H_
#define HLOFUZZ_REFERENCE_INTERP_CORE_SIGNED_OVERFLOW_H_

#include <cstdint>

namespace hlofuzz {

// What the ranges make of a signed integer that overflows.
enum class SignedOverflow : uint8_t { kWraps, kIsUnknown };

}  // namespace hlofuzz

#endif  // HLOFUZZ_REFERENCE_INTERP_CORE_SIGNED_OVERFLOW_H_
