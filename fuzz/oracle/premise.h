#ifndef HLOFUZZ_FUZZ_ORACLE_PREMISE_H_
#define HLOFUZZ_FUZZ_ORACLE_PREMISE_H_

#include <cstdint>

namespace hlofuzz {

// Something that XLA does, but that its specification leaves to the
// implementation. A result may be wrong only on such a premise.
enum class Premise : uint8_t { kNone, kOverflowWraps };

}  // namespace hlofuzz

#endif  // HLOFUZZ_FUZZ_ORACLE_PREMISE_H_
