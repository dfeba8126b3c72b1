#ifndef HLOFUZZ_REFERENCE_INTERP_RANGES_REDUCER_TRIAL_H_
#define HLOFUZZ_REFERENCE_INTERP_RANGES_REDUCER_TRIAL_H_

#include <cstdint>

#include "absl/status/statusor.h"
#include "reference_interp/core/evaluator.h"

// A reducer takes and gives *items*: lists with the Bounds of one scalar for
// each of the arrays that it reduces together.

namespace hlofuzz::ranges {

ValueList ItemAt(ValueSpan arrays, int64_t offset);
bool MayBeEqual(ValueSpan a, ValueSpan b);

// Tries a reducer on the elements that it is given, to see whether the order of
// its applications could matter. It is a test, not a proof.
class ReducerTrial {
 public:
  ReducerTrial(Evaluator& evaluator, const Computation& reducer)
      : evaluator_(evaluator), reducer_(reducer) {}

  absl::StatusOr<ValueList> Apply(ValueSpan a, ValueSpan b);

  // Whether it is a single op that is known to be commutative and associative.
  bool IsPlain() const;

  // Whether it is so on the elements of `arrays`, and commutes with `initial`.
  absl::StatusOr<bool> IsOrderFree(ValueSpan arrays, ValueSpan initial);

  // Whether `start` may take `a` and `b` in either order. A subtraction allows
  // that, though it is neither commutative nor associative.
  absl::StatusOr<bool> MaySwapUpdates(ValueSpan start, ValueSpan a,
                                      ValueSpan b);

 private:
  absl::StatusOr<bool> Commutes(ValueSpan a, ValueSpan b);
  // (a, b), c
  absl::StatusOr<ValueList> ApplyTwice(ValueSpan a, ValueSpan b, ValueSpan c);

  Evaluator& evaluator_;
  const Computation& reducer_;
};

}  // namespace hlofuzz::ranges

#endif  // HLOFUZZ_REFERENCE_INTERP_RANGES_REDUCER_TRIAL_H_
