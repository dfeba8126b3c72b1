#ifndef HLOFUZZ_FUZZ_ORACLE_EXPECTATION_H_
#define HLOFUZZ_FUZZ_ORACLE_EXPECTATION_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "fuzz/case/case.h"
#include "fuzz/oracle/premise.h"
#include "fuzz/oracle/verdict.h"
#include "reference_interp/core/budget.h"

namespace hlofuzz {

class MeasuredNoise;

// |actual - expected| <= absolute + relative * |expected|
struct Tolerance {
  double relative = 0;
  double absolute = 0;
};

// How a result is wrong.
struct Mismatch {
  std::string detail;
  Premise premise = Premise::kNone;
  Grounds grounds = Grounds::kNone;
};

// What a case's result must be.
class Expectation {
 public:
  // The result must match every bit of `exact`, the reference's result.
  static Expectation OfBits(Literal exact);
  static Expectation Within(const Tolerance& tolerance, Literal exact);
  // Each element must lie in its *range*: all values that XLA may legally give
  // for it (docs/oracle.md). The case must outlive this object.
  static absl::StatusOr<Expectation> OfRanges(const Case& test_case,
                                              Literal exact,
                                              const Budget& budget);

  // The result need only have the shape of `exact`. This is for a case whose
  // ranges would cost too much.
  static Expectation OfNothing(Literal exact);

  // Also requires the error to be within the case's measured noise
  // (docs/noise.md). The ranges are still checked first.
  void AddNoise(std::shared_ptr<MeasuredNoise> noise);

  // Describes the first wrong element, if any. `actual` may nest its arrays in
  // other tuples than the reference's result does.
  std::optional<Mismatch> Compare(const Literal& actual) const;
  // Like Compare, but returns only the text.
  std::optional<std::string> FindMismatch(const Literal& actual) const;

  // Returns that wrong element as data. With OfBits, there is none.
  std::optional<Outlier> FirstOutlier(const Literal& actual) const;

  // Whether a right run of the case may never end (see HasOpenLoop). This runs
  // the case again.
  bool AllowsAnEndlessLoop() const;

  // The reference's result.
  const Literal& exact() const { return exact_; }

  // The number of *decided* elements: those for which so few values are allowed
  // that an error would show.
  int64_t decided() const { return decided_; }
  // Like decided(), but in detail, for a result that Compare has accepted.
  Reach ReachIn(const Literal& actual) const;

 private:
  explicit Expectation(Literal exact);

  std::optional<Mismatch> CompareWithBounds(const Literal& actual) const;

  Literal exact_;
  // Ignored if there are bounds.
  bool expects_bits_ = true;
  std::shared_ptr<MeasuredNoise> noise_;
  std::optional<Value> bounds_;
  int64_t decided_ = 0;
  // Set by OfRanges, so that Compare can work out whether a mismatch rests on a
  // Premise.
  const Case* case_ = nullptr;
  Budget budget_;
};

}  // namespace hlofuzz

#endif  // HLOFUZZ_FUZZ_ORACLE_EXPECTATION_H_
