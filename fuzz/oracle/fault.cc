#include "fuzz/oracle/fault.h"

#include <utility>

#include "base/status.h"
#include "fuzz/oracle/verdict.h"
#include "reference_interp/interpreter.h"

namespace hlofuzz {
namespace {

std::optional<Fault> FaultOfError(const absl::Status& error) {
  const std::string message(error.message());
  if (RanOutOfTrips(error))
    return Fault{kind::kHang, "the rewritten module does not end: " + message};
  if (Declines(error)) return std::nullopt;
  switch (error.code()) {
    case absl::StatusCode::kAborted: return Fault{kind::kCrash, message};
    case absl::StatusCode::kDeadlineExceeded:
      return Fault{kind::kHang, message};
    case absl::StatusCode::kDataLoss: return Fault{kind::kWrongResult, message};
    default: return Fault{kind::kError, message};
  }
}

}  // namespace

std::optional<Fault> FaultOf(const absl::StatusOr<Literal>& actual,
                             const Expectation& expectation) {
  if (!actual.ok()) return FaultOfError(actual.status());
  std::optional<std::string> mismatch = expectation.FindMismatch(*actual);
  if (!mismatch.has_value()) return std::nullopt;
  return Fault{kind::kWrongResult, *std::move(mismatch)};
}

}  // namespace hlofuzz
