#ifndef HLOFUZZ_TESTS_SUPPORT_OPINION_H_
#define HLOFUZZ_TESTS_SUPPORT_OPINION_H_

#include <string>

#include "absl/strings/string_view.h"

namespace hlofuzz {

// What the oracle says if a module of constants gives `actual`: "allowed",
// "undecided", or the mismatch. The instructions may call the reducers and
// comparators in opinion.cc. The test fails if the ranges exclude the
// interpreter's own result.
std::string OpinionOf(absl::string_view instructions, absl::string_view actual);

}  // namespace hlofuzz

#endif  // HLOFUZZ_TESTS_SUPPORT_OPINION_H_
