#include <algorithm>
#include <cmath>
#include <complex>

#include "Eigen/Eigenvalues"
#include "Eigen/SVD"
#include "reference_interp/library/routines.h"

// Eigenvalues and singular values. Their vectors are unique only up to a sign
// or a phase, and less than that where values repeat.

namespace hlofuzz::linalg {
namespace {

using Eigen::Index;
using Number = std::complex<double>;
using enum LinalgCall::Part;

Dense Diagonal(const Dense& values) { return values.col(0).asDiagonal(); }

Dense Ascending(Dense values) {
  std::ranges::sort(values.data(), values.data() + values.size(), {},
                    [](Number value) { return value.real(); });
  return values;
}

Solution SolveEigh(const Problem& problem) {
  const Eigen::SelfAdjointEigenSolver<Dense> solver(problem.a());
  Solution solution;
  solution[kValues] = solver.eigenvalues().cast<Number>();
  solution[kRight] = solver.eigenvectors();
  return solution;
}

double ResidualOfEigh(const Problem& problem, const Solution& own,
                      const Solution& answer) {
  const Dense& values = answer[kValues];
  if (answer.info() != 0 || !values.allFinite()) return HUGE_VAL;
  return std::max(
      {Requiring(!problem.call.sorts_values || values == Ascending(values)),
       Distance(own[kValues], Ascending(values), problem.a().norm()),
       answer.has(kRight)
           ? DistanceFromSimilar(problem.a(), answer[kRight], Diagonal(values))
           : 0});
}

Solution SolveSvd(const Problem& problem) {
  const Dense& a = problem.a();
  const Eigen::JacobiSVD<Dense, Eigen::HouseholderQRPreconditioner> svd(
      a, Eigen::ComputeFullU | Eigen::ComputeFullV);
  Solution solution;
  solution[kValues] = svd.singularValues().cast<Number>();
  solution[kLeft] = svd.matrixU();
  solution[kRight] = svd.matrixV();
  return solution;
}

double ResidualOfSvd(const Problem& problem, const Solution& own,
                     const Solution& answer) {
  const Dense& a = problem.a();
  const Dense& values = answer[kValues];
  if (answer.info() != 0 || !values.allFinite()) return HUGE_VAL;
  const double of_values =
      std::max(Requiring(values == Ascending(values).reverse() &&
                         values.real().minCoeff() >= 0),
               Distance(own[kValues], values, a.norm()));
  if (!answer.has(kLeft) || !answer.has(kRight)) return of_values;
  const Dense& u = answer[kLeft];
  const Dense& v = answer[kRight];
  const Index rank = values.size();
  return std::max({of_values, DistanceFromOrthonormal(u),
                   DistanceFromOrthonormal(v),
                   Distance(a,
                            Times(Times(u.leftCols(rank), Diagonal(values)),
                                  v.leftCols(rank).adjoint()),
                            a.norm())});
}

// A power of two to divide a matrix by. Eigen's complex QR iteration does not
// scale its input, and reads out of bounds once it has overflowed.
double ScaleOf(const Dense& matrix) {
  const double largest = matrix.cwiseAbs().maxCoeff();
  return largest > 1 ? std::ldexp(1.0, std::ilogb(largest)) : 1;
}

// Eigen leaves its results unwritten if it does not converge.
Solution WithoutConvergence(Index size) {
  Solution solution;
  solution[kValues] = solution[kMoreValues] =
      Dense::Constant(size, 1, {NAN, NAN});
  solution[kLeft] = solution[kRight] = Dense::Constant(size, size, {NAN, NAN});
  return solution;
}

Solution SolveEig(const Problem& problem) {
  Solution solution;
  if (problem.is_real) {
    const Eigen::EigenSolver<Eigen::MatrixXd> solver(problem.a().real());
    if (solver.info() != Eigen::Success)
      return WithoutConvergence(problem.a().rows());
    solution[kValues] = solver.eigenvalues().real().cast<Number>();
    solution[kMoreValues] = solver.eigenvalues().imag().cast<Number>();
    solution[kRight] = solver.eigenvectors();
  } else {
    const double scale = ScaleOf(problem.a());
    const Eigen::ComplexEigenSolver<Dense> solver(
        Dense(problem.a() * (1 / scale)));
    if (solver.info() != Eigen::Success)
      return WithoutConvergence(problem.a().rows());
    solution[kValues] = solver.eigenvalues() * scale;
    solution[kRight] = solver.eigenvectors();
  }
  solution[kLeft] = solution[kRight].inverse().adjoint();
  solution[kLeft].colwise().normalize();
  return solution;
}

// How far `a` is from a matrix that has each of `values` as an eigenvalue, and
// their sum as its trace.
double DistanceFromSpectrum(const Dense& a, const Dense& values) {
  const Dense t = Eigen::ComplexSchur<Dense>(a, /*computeU=*/false).matrixT();
  double worst = std::abs(a.trace() - values.sum());
  for (Index i = 0; i < values.size(); ++i) {
    Dense shifted = t;
    shifted.diagonal().array() -= values(i);
    // Inverse iteration bounds the smallest singular value from above.
    Dense x = Dense::Ones(t.rows(), 1);
    double smallest = shifted.diagonal().cwiseAbs().minCoeff();
    for (int step = 0; step < 2 && smallest > 0; ++step) {
      shifted.triangularView<Eigen::Upper>().solveInPlace(x);
      x.normalize();
      shifted.triangularView<Eigen::Upper>().adjoint().solveInPlace(x);
      smallest = std::fmin(smallest, 1 / x.norm());
    }
    worst = std::max(worst, smallest);
  }
  return worst == 0 ? 0 : worst / a.norm();
}

double DistanceFromEigenvectors(const Dense& a, const Dense& vectors,
                                const Dense& values) {
  return std::max(
      Distance(vectors.colwise().norm().cast<Number>(),
               Dense::Ones(1, a.cols()), 1),
      Distance(Times(a, vectors), Times(vectors, Diagonal(values)), a.norm()));
}

// LAPACK rescales a matrix whose rows and columns differ much in length. Its
// vectors then have small residuals only for the rescaled one.
bool IsBalanced(const Dense& a) {
  const Eigen::ArrayXd rows = a.rowwise().norm();
  const Eigen::ArrayXd columns = a.colwise().norm().transpose();
  return (rows <= 8 * columns).all() && (columns <= 8 * rows).all();
}

double ResidualOfEig(const Problem& problem, const Solution& /*own*/,
                     const Solution& answer) {
  const Dense& a = problem.a();
  Dense values = answer[kValues];
  if (answer.has(kMoreValues)) values += Number(0, 1) * answer[kMoreValues];
  if (answer.info() != 0 || !values.allFinite()) return HUGE_VAL;
  const double residual = std::max(
      {DistanceFromSpectrum(a, values),
       answer.has(kRight) ? DistanceFromEigenvectors(a, answer[kRight], values)
                          : 0,
       answer.has(kLeft) ? DistanceFromEigenvectors(a.adjoint(), answer[kLeft],
                                                    values.conjugate())
                         : 0});
  return residual <= problem.allowed || IsBalanced(a) ? residual : NAN;
}

Solution SolveSchur(const Problem& problem) {
  Solution solution;
  if (problem.is_real) {
    const Eigen::RealSchur<Eigen::MatrixXd> schur(problem.a().real());
    solution[kMatrix] = schur.matrixT().cast<Number>();
    solution[kRight] = schur.matrixU().cast<Number>();
  } else {
    const double scale = ScaleOf(problem.a());
    const Eigen::ComplexSchur<Dense> schur(Dense(problem.a() * (1 / scale)));
    solution[kMatrix] = schur.matrixT() * scale;
    solution[kRight] = schur.matrixU();
  }
  return solution;
}

// A real one may have blocks of two by two on its diagonal.
bool IsSchurForm(const Dense& t, bool is_real) {
  for (Index column = 0; column + 1 < t.rows(); ++column) {
    const bool may_start_block =
        is_real && (column == 0 || t(column, column - 1) == 0.0);
    if (!t.col(column)
             .tail(t.rows() - column - (may_start_block ? 2 : 1))
             .isZero(0))
      return false;
  }
  return true;
}

double ResidualOfSchur(const Problem& problem, const Solution& /*own*/,
                       const Solution& answer) {
  const Dense& a = problem.a();
  const Dense& t = answer[kMatrix];
  if (answer.info() != 0 || !t.allFinite() || !IsSchurForm(t, problem.is_real))
    return HUGE_VAL;
  if (answer.has(kRight)) return DistanceFromSimilar(a, answer[kRight], t);
  // Without the vectors, this checks what no orthonormal basis changes.
  const Dense values =
      Eigen::ComplexSchur<Dense>(t, /*computeU=*/false).matrixT().diagonal();
  return std::max(
      DistanceFromSpectrum(a, values),
      Distance(SolveSvd(problem)[kValues],
               SolveSvd({problem.call, {t}, problem.is_real, 0, 0})[kValues],
               a.norm()));
}

}  // namespace

Method Eigh() { return {{2}, MakeHermitian, SolveEigh, ResidualOfEigh}; }
Method Svd() { return {{2}, AnyMatrix, SolveSvd, ResidualOfSvd}; }
Method Eig() { return {{2}, IsSquare, SolveEig, ResidualOfEig}; }
Method Schur() { return {{2}, IsSquare, SolveSchur, ResidualOfSchur}; }

}  // namespace hlofuzz::linalg
