#ifndef HLOFUZZ_FUZZ_REDUCER_REDUCER_H_
#define HLOFUZZ_FUZZ_REDUCER_REDUCER_H_

#include <cstdint>
#include <functional>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "fuzz/editing/candidate.h"
#include "reference_interp/core/budget.h"

namespace hlofuzz {

// Gives the position of the first candidate that still fails, or their count if
// none does. A Cancelled error ends the search with the best so far. So that it
// can always cancel, it is also asked about no candidates.
using Predicate =
    std::function<absl::StatusOr<size_t>(absl::Span<const Candidate>)>;

struct ReducerOptions {
  // How many candidates the predicate gets at a time. The result does not
  // depend on it.
  int batch = 1;
  Budget budget;
  // Is shown each new best, and the name of the reduction that made it.
  std::function<absl::Status(const Candidate&, absl::string_view)> on_progress;
};

struct Reduced {
  Candidate best;
  // False if the predicate cancelled.
  bool complete = true;
};

// Makes a failing case as small as it can. The predicate sees only valid
// modules, and none twice. If the case runs, it sees only those whose loops
// end, and if all of the case's result is defined, only those of which that
// holds too.
absl::StatusOr<Reduced> Reduce(const Candidate& failing,
                               const Predicate& predicate,
                               const ReducerOptions& options = {});

}  // namespace hlofuzz

#endif  // HLOFUZZ_FUZZ_REDUCER_REDUCER_H_
