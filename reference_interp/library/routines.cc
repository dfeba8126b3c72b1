#include "reference_interp/library/routines.h"

#include <algorithm>

namespace hlofuzz::linalg {

bool AnyMatrix(Problem& /*problem*/) { return true; }

bool IsSquare(Problem& problem) {
  return problem.a().rows() == problem.a().cols();
}

bool MakeHermitian(Problem& problem) {
  if (!IsSquare(problem)) return false;
  Dense& a = problem.operands[0];
  if (!problem.call.lower) a.adjointInPlace();
  for (Eigen::Index row = 0; row < a.rows(); ++row) {
    a(row, row).imag(0);
    for (Eigen::Index column = 0; column < row; ++column)
      a(column, row) = std::conj(a(row, column));
  }
  return true;
}

Dense Times(const Dense& a, const Dense& b) { return a * b; }

double Distance(const Dense& a, const Dense& b, double scale) {
  const double distance = (a - b).norm();
  if (std::isnan(distance)) return HUGE_VAL;
  return distance == 0 ? 0 : distance / scale;
}

double DistanceFromOrthonormal(const Dense& columns) {
  return Distance(Times(columns.adjoint(), columns),
                  Dense::Identity(columns.cols(), columns.cols()), 1);
}

double DistanceFromSimilar(const Dense& a, const Dense& basis,
                           const Dense& inner) {
  return std::max(DistanceFromOrthonormal(basis),
                  Distance(Times(a, basis), Times(basis, inner), a.norm()));
}

}  // namespace hlofuzz::linalg
