#ifndef HLOFUZZ_REFERENCE_INTERP_LIBRARY_LINALG_H_
#define HLOFUZZ_REFERENCE_INTERP_LIBRARY_LINALG_H_

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "ir/graph/instruction.h"
#include "ir/literal/literal.h"

// Runs a custom-call of which LinalgCall knows, and checks what others answer.

namespace hlofuzz {

// One right answer. It is worked out in double precision, and then rounded.
absl::StatusOr<Literal> SolveLinalgCall(const Instruction& op,
                                        absl::Span<const Literal> operands);

struct Residual {
  bool is_wrong() const { return found > allowed; }

  // Of the worst matrix in the batch, as a share of its norm.
  double found = 0;
  // What rounding explains.
  double allowed = 0;
  // False if a matrix is one for which libraries promise nothing: it is not
  // finite, or has subnormals, or its squares overflow or underflow, or it is
  // singular in a solve.
  bool covers_all = true;
};

// Puts `answer` back into the equations that define it, such as A V = V L for
// the eigenvectors V. So any right answer passes, whatever its signs and order.
absl::StatusOr<Residual> ResidualOf(const Instruction& op,
                                    absl::Span<const Literal> operands,
                                    const Literal& answer);

// The largest residual that rounding explains, for matrices of this shape.
double AllowedResidual(const Shape& matrices);

}  // namespace hlofuzz

#endif  // HLOFUZZ_REFERENCE_INTERP_LIBRARY_LINALG_H_
