#include "fuzz/oracle/fault.h"

#include <utility>

#include "base/status.h"
#include "fuzz/oracle/verdict.h"
#include "fuzz/targets/rewritten.h"
#include "fuzz/targets/target.h"
#include "reference_interp/interpreter.h"

namespace hlofuzz {
namespace {

std::optional<Fault> FaultOfError(const absl::Status& error) {
  const std::string message(error.message());
  if (RanOutOfTrips(error))
    return Fault{kind::kHang, "the rewritten module does not end: " + message};
  if (Declines(error) || IsCannotDrive(error)) return std::nullopt;
  return Fault{.kind = absl::IsAborted(error)            ? kind::kCrash
                       : absl::IsDeadlineExceeded(error) ? kind::kHang
                       : absl::IsDataLoss(error)         ? kind::kWrongResult
                                                         : kind::kError,
               .detail = message,
               .ending = Ending::Of(error),
               .false_trip_count = FalseTripCountOf(error)};
}

}  // namespace

std::string WhyNoFault(const absl::Status& error) {
  return absl::StrCat(error.message(),
                      RanOutOfTrips(error)
                          ? ", which may be right: a loop's condition depends "
                            "on a value that XLA has some freedom in"
                          : "");
}

std::optional<Fault> FaultOf(const absl::StatusOr<Literal>& actual,
                             const Expectation& expectation) {
  if (RanOutOfTrips(actual.status()) && expectation.AllowsAnEndlessLoop())
    return std::nullopt;
  if (!actual.ok()) return FaultOfError(actual.status());
  std::optional<Mismatch> mismatch = expectation.Compare(*actual);
  if (!mismatch.has_value()) return std::nullopt;
  if (const auto own = expectation.Compare(expectation.exact())) {
    return Fault{
        kind::kInternal,
        "the ranges exclude the interpreter's own result: " + own->detail};
  }
  return Fault{.kind = kind::kWrongResult,
               .detail = std::move(mismatch->detail),
               .premise = mismatch->premise,
               .grounds = mismatch->grounds};
}

}  // namespace hlofuzz
