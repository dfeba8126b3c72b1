#ifndef HLOFUZZ_IR_CHECK_INVARIANTS_H_
#define HLOFUZZ_IR_CHECK_INVARIANTS_H_

#include <cstdint>
#include <string>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "base/status.h"
#include "ir/graph/module.h"

namespace hlofuzz {

// Checks all that must hold between passes, in this order:
//
//   dangling      every edge ends at something live, in the right place
//   uses          uses mirror operands, control edges mirror each other, and
//                 neither form a cycle
//   call graph    calls form no cycle
//   caller maps   they agree with a call graph built from scratch
//   verifier      see Verify
//
// The message starts with the name of the checker, and states the broken fact.
absl::Status CheckInvariants(const Module& module);

// Marks an error as the complaint of a checker, and starts its message with the
// checker's name.
absl::Status FromChecker(absl::string_view checker, const absl::Status& status);
// That name, or else an empty text.
std::string CheckerOf(const absl::Status& status);

// A hash of everything that a pass could change, names and metadata included.
uint64_t Fingerprint(const Module& module);

}  // namespace hlofuzz

// As HLO_REQUIRE, for the checker of that name.
#define HLO_CHECKER_REQUIRES(checker, condition, ...)                         \
  do {                                                                        \
    if (!(condition))                                                         \
      return ::hlofuzz::FromChecker(checker,                                  \
                                    ::hlofuzz::InvalidArgument(__VA_ARGS__)); \
  } while (false)

#endif  // HLOFUZZ_IR_CHECK_INVARIANTS_H_
