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
};

// Nothing if the result is right, or its error only declines the case.
std::optional<Fault> FaultOf(const absl::StatusOr<Literal>& actual,
                             const Expectation& expectation);

}  // namespace hlofuzz

#endif  // HLOFUZZ_FUZZ_ORACLE_FAULT_H_
