#ifndef HLOFUZZ_REFERENCE_INTERP_RANGES_REDUCER_TRIAL_H_
#define HLOFUZZ_REFERENCE_INTERP_RANGES_REDUCER_TRIAL_H_

#include <cstdint>

#include "absl/status/statusor.h"
#include "reference_interp/core/evaluator.h"

// A reducer takes two *items* and returns one. An item is a list with the
// Bounds of one scalar from each of the arrays that are reduced together.

namespace hlofuzz::ranges {

ValueList ItemAt(ValueSpan arrays, int64_t offset);
// Whether two orders may have given the same item. Not if only one of them gave
// an unknown value, as 1 / 0 does beside 0 / 1.
bool MayBeEqual(ValueSpan a, ValueSpan b);

// Tries a reducer on the elements that it is given, to see whether the order of
// its applications could matter. It is a test, not a proof.
class ReducerTrial {
 public:
  ReducerTrial(Evaluator& evaluator, const Computation& reducer)
      : evaluator_(evaluator), reducer_(reducer) {}

  absl::StatusOr<ValueList> Apply(ValueSpan a, ValueSpan b);

  // Whether the reducer is a single op that is known to be commutative and
  // associative.
  bool IsPlain() const;

  // Whether the reducer is commutative and associative on the elements of
  // `arrays` together with `initial`.
  absl::StatusOr<bool> IsOrderFree(ValueSpan arrays, ValueSpan initial);

  // Whether applying the updates `a` and `b` to `start` gives the same result
  // in either order. That is true of a subtraction, though it is neither
  // commutative nor associative.
  absl::StatusOr<bool> MaySwapUpdates(ValueSpan start, ValueSpan a,
                                      ValueSpan b);

 private:
  absl::StatusOr<bool> Commutes(ValueSpan a, ValueSpan b);
  absl::StatusOr<bool> Associates(ValueSpan a, ValueSpan b, ValueSpan c);
  // Returns reducer(reducer(a, b), c).
  absl::StatusOr<ValueList> ApplyTwice(ValueSpan a, ValueSpan b, ValueSpan c);

  Evaluator& evaluator_;
  const Computation& reducer_;
};

}  // namespace hlofuzz::ranges

#endif  // HLOFUZZ_REFERENCE_INTERP_RANGES_REDUCER_TRIAL_H_
