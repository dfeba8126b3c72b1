#ifndef HLOFUZZ_REFERENCE_INTERP_LIBRARY_ROUTINES_H_
#define HLOFUZZ_REFERENCE_INTERP_LIBRARY_ROUTINES_H_

#include <array>
#include <cmath>
#include <cstddef>
#include <vector>

#include "Eigen/Core"
#include "reference_interp/library/linalg_call.h"

// The mathematics of each LinalgCall::Routine, on one matrix of a batch. Eigen
// does it in complex doubles, whatever the call's type.

namespace hlofuzz::linalg {

// A vector is one column, and a scalar has one entry.
using Dense = Eigen::MatrixXcd;
using Part = LinalgCall::Part;

struct Problem {
  const Dense& a() const { return operands[0]; }

  const LinalgCall& call;
  std::vector<Dense> operands;
  bool is_real;
  // Of the first array of the result.
  Eigen::Index result_rows;
  // The largest residual that rounding explains.
  double allowed;
};

// A part that the call does not give is empty.
class Solution {
 public:
  Dense& operator[](Part part) { return parts_[static_cast<size_t>(part)]; }
  const Dense& operator[](Part part) const {
    return parts_[static_cast<size_t>(part)];
  }
  bool has(Part part) const { return (*this)[part].size() > 0; }
  // From kInfo.
  double info() const {
    return has(Part::kInfo) ? (*this)[Part::kInfo](0).real() : 0;
  }

 private:
  std::array<Dense, static_cast<size_t>(Part::kScratch) + 1> parts_;
};

struct Method {
  // The rank of each operand, without the batch.
  std::vector<int> ranks;
  // Checks the operands' sizes, and clears what the routine does not read.
  bool (*prepare)(Problem& problem);
  Solution (*solve)(const Problem& problem);
  // How far an answer is from being exactly right, as a share of the problem's
  // size. `own` is what `solve` gave. NaN means that it cannot be told.
  double (*residual)(const Problem& problem, const Solution& own,
                     const Solution& answer);
};

// eliminations.cc
Method Lu(), PivotsToPermutation(), Cholesky(), TriangularSolve(),
    TridiagonalSolve();
// reflections.cc
Method Qr(), PivotedQr(), FormQ(), ApplyQ(), Hessenberg(), Tridiagonalize();
// spectra.cc
Method Eigh(), Svd(), Eig(), Schur();

// What the methods share is in routines.cc.

bool AnyMatrix(Problem& problem);
bool IsSquare(Problem& problem);
// Mirrors the triangle that the call reads.
bool MakeHermitian(Problem& problem);

// Out of line, since each product that Eigen instantiates is slow to compile.
Dense Times(const Dense& a, const Dense& b);

// The norm of `a - b` over `scale`, where 0 over 0 is 0.
double Distance(const Dense& a, const Dense& b, double scale);
double DistanceFromOrthonormal(const Dense& columns);
// Of `a` from `basis * inner * adjoint(basis)`, with an orthonormal `basis`.
double DistanceFromSimilar(const Dense& a, const Dense& basis,
                           const Dense& inner);

// For a condition that a right answer meets exactly.
inline double Requiring(bool holds) { return holds ? 0 : HUGE_VAL; }

}  // namespace hlofuzz::linalg

#endif  // HLOFUZZ_REFERENCE_INTERP_LIBRARY_ROUTINES_H_
