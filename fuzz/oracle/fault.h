#ifndef HLOFUZZ_FUZZ_ORACLE_FAULT_H_
#define HLOFUZZ_FUZZ_ORACLE_FAULT_H_

#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "fuzz/oracle/expectation.h"

namespace hlofuzz {

struct Fault {
  absl::string_view kind;
  std::string detail;
  // These mean the same as the fields of Verdict.
  Premise premise = Premise::kNone;
  std::optional<Ending> ending = std::nullopt;
  std::string checker = {};
  std::optional<FalseTripCount> false_trip_count = std::nullopt;
  Grounds grounds = Grounds::kNone;
};

// Returns what is wrong with `actual`. Returns nullopt if it is right, or is an
// error that only says that the case is beyond the target.
//
// `expectation` must allow the interpreter's own result. If it does not, a
// mismatch proves nothing about the code under test, and the kind is kInternal.
std::optional<Fault> FaultOf(const absl::StatusOr<Literal>& actual,
                             const Expectation& expectation);

// The reason to give for not judging a run, if FaultOf finds no fault in its
// error.
std::string WhyNoFault(const absl::Status& error);

}  // namespace hlofuzz

#endif  // HLOFUZZ_FUZZ_ORACLE_FAULT_H_
