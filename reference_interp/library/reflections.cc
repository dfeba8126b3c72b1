#include <algorithm>
#include <cmath>
#include <complex>
#include <vector>

#include "Eigen/Eigenvalues"
#include "Eigen/QR"
#include "reference_interp/library/routines.h"

// The routines that make or apply Householder reflectors. Reflector i is
// I - tau[i] v v*, where v is column i of a packed matrix from the diagonal
// down, with a 1 for its first entry. Eigen keeps the conjugates of the taus.

namespace hlofuzz::linalg {
namespace {

using Eigen::Index;
using enum LinalgCall::Part;

// The product of the reflectors, times `c`. With `shift`, each v starts that
// far below the diagonal.
Dense Reflected(const Dense& packed, const Dense& taus, Dense c,
                Index shift = 0) {
  Eigen::VectorXcd workspace(c.cols());
  for (Index i = taus.size(); i-- > 0;) {
    const Index length = packed.rows() - i - shift;
    c.bottomRows(length).applyHouseholderOnTheLeft(
        packed.col(i).tail(length - 1), taus(i), workspace.data());
  }
  return c;
}

Dense ProductOf(const Dense& packed, const Dense& taus, Index columns,
                Index shift = 0) {
  return Reflected(packed, taus, Dense::Identity(packed.rows(), columns),
                   shift);
}

// How much the reflectors may magnify a rounding error. It is 1 for those that
// a factorization gives, but a program may pass any.
double GrowthOf(const Dense& packed, const Dense& taus) {
  double growth = 1;
  for (Index i = 0; i < taus.size(); ++i) {
    const double squares =
        1 + packed.col(i).tail(packed.rows() - i - 1).squaredNorm();
    growth *= std::max(1.0, std::abs(1.0 - taus(i) * squares));
  }
  return growth;
}

Solution SolveQr(const Problem& problem) {
  const Eigen::HouseholderQR<Dense> qr(problem.a());
  Solution solution;
  solution[kMatrix] = qr.matrixQR();
  solution[kTaus] = qr.hCoeffs().conjugate();
  return solution;
}

// The second operand marks columns to put first, which JAX never does.
bool MarksNoColumn(Problem& problem) { return problem.operands[1].isZero(); }

Solution SolvePivotedQr(const Problem& problem) {
  const Eigen::ColPivHouseholderQR<Dense> qr(problem.a());
  Solution solution;
  solution[kMatrix] = qr.matrixQR();
  solution[kTaus] = qr.hCoeffs().conjugate();
  solution[kPermutation] =
      (qr.colsPermutation().indices().array() + 1).cast<std::complex<double>>();
  return solution;
}

double ResidualOfQr(const Problem& problem, const Solution& /*own*/,
                    const Solution& answer) {
  Dense a = problem.a();
  std::vector<bool> is_taken(a.cols());
  for (Index i = 0; i < answer[kPermutation].size(); ++i) {
    const Index from = static_cast<Index>(answer[kPermutation](i).real()) - 1;
    if (from < 0 || from >= a.cols() || is_taken[from]) return HUGE_VAL;
    is_taken[from] = true;
    a.col(i) = problem.a().col(from);
  }
  const Index rank = std::min(a.rows(), a.cols());
  const Dense q = ProductOf(answer[kMatrix], answer[kTaus], rank);
  const Dense r = answer[kMatrix].topRows(rank).triangularView<Eigen::Upper>();
  double residual =
      std::max(DistanceFromOrthonormal(q), Distance(a, Times(q, r), a.norm()));
  // Pivoting takes the longest column next. LAPACK only estimates the lengths.
  for (Index i = 1; answer.has(kPermutation) && i < rank; ++i)
    residual =
        std::max(residual, (std::abs(r(i, i)) - 2 * std::abs(r(i - 1, i - 1))) /
                               a.norm());
  return residual;
}

bool HasFewReflectors(Problem& problem) {
  Dense& packed = problem.operands[0];
  const Index count = problem.operands[1].size();
  if (count > std::min(packed.rows(), packed.cols())) return false;
  packed.triangularView<Eigen::Upper>().setZero();
  packed.rightCols(packed.cols() - count).setZero();
  return true;
}

Solution SolveFormQ(const Problem& problem) {
  Solution solution;
  solution[kMatrix] =
      ProductOf(problem.a(), problem.operands[1], problem.a().cols());
  return solution;
}

bool FitsReflectors(Problem& problem) {
  const Dense& c = problem.operands[2];
  return HasFewReflectors(problem) &&
         problem.a().rows() == (problem.call.left_side ? c.rows() : c.cols());
}

Solution SolveApplyQ(const Problem& problem) {
  Dense q = ProductOf(problem.a(), problem.operands[1], problem.a().rows());
  if (problem.call.transposition != Transposition::kNone) q.adjointInPlace();
  const Dense& c = problem.operands[2];
  Solution solution;
  solution[kMatrix] = problem.call.left_side ? Times(q, c) : Times(c, q);
  return solution;
}

double ResidualOfProduct(const Problem& problem, const Solution& own,
                         const Solution& answer) {
  const double size = problem.operands.size() > 2
                          ? problem.operands[2].norm()
                          : std::sqrt(static_cast<double>(problem.a().cols()));
  const double scale = size * GrowthOf(problem.a(), problem.operands[1]);
  // Then nearly any answer would pass.
  if (scale * std::sqrt(problem.allowed) > own[kMatrix].norm()) return NAN;
  return Distance(own[kMatrix], answer[kMatrix], scale);
}

Solution SolveHessenberg(const Problem& problem) {
  const Eigen::HessenbergDecomposition<Dense> hessenberg(problem.a());
  Solution solution;
  solution[kMatrix] = hessenberg.packedMatrix();
  if (problem.a().rows() > 1)
    solution[kTaus] = hessenberg.householderCoefficients().conjugate();
  return solution;
}

double ResidualOfHessenberg(const Problem& problem, const Solution& /*own*/,
                            const Solution& answer) {
  Dense h = answer[kMatrix];
  for (Index column = 0; column + 2 < h.rows(); ++column)
    h.col(column).tail(h.rows() - column - 2).setZero();
  return std::max(
      Requiring(answer.info() == 0),
      DistanceFromSimilar(
          problem.a(), ProductOf(answer[kMatrix], answer[kTaus], h.rows(), 1),
          h));
}

// LAPACK treats an upper triangle as the lower one of the matrix whose rows and
// columns are in reverse order.
Dense AsLower(const Problem& problem, const Dense& part) {
  return problem.call.lower ? part : Dense(part.reverse());
}

Solution SolveTridiagonalize(const Problem& problem) {
  const Eigen::Tridiagonalization<Dense> reduced(AsLower(problem, problem.a()));
  const Dense& packed = reduced.packedMatrix();
  Solution solution;
  solution[kMatrix] = AsLower(problem, packed);
  solution[kValues] = AsLower(problem, packed.diagonal());
  if (packed.rows() == 1) return solution;
  solution[kMoreValues] = AsLower(problem, packed.diagonal(-1));
  solution[kTaus] =
      AsLower(problem, reduced.householderCoefficients().conjugate());
  return solution;
}

double ResidualOfTridiagonalize(const Problem& problem, const Solution& /*own*/,
                                const Solution& answer) {
  const Dense packed = AsLower(problem, answer[kMatrix]);
  Dense t = AsLower(problem, answer[kValues]).col(0).asDiagonal();
  if (t.rows() > 1)
    t.diagonal(1) = t.diagonal(-1) = AsLower(problem, answer[kMoreValues]);
  const Dense q =
      ProductOf(packed, AsLower(problem, answer[kTaus]), t.rows(), 1);
  // The packed matrix repeats the diagonals.
  Dense band = packed.triangularView<Eigen::Lower>();
  for (Index column = 0; column + 2 < t.rows(); ++column)
    band.col(column).tail(t.rows() - column - 2).setZero();
  return std::max({Requiring(answer.info() == 0),
                   Distance(band, t.triangularView<Eigen::Lower>(), t.norm()),
                   DistanceFromSimilar(AsLower(problem, problem.a()), q, t)});
}

}  // namespace

Method Qr() { return {{2}, AnyMatrix, SolveQr, ResidualOfQr}; }
Method PivotedQr() {
  return {{2, 1}, MarksNoColumn, SolvePivotedQr, ResidualOfQr};
}
Method FormQ() {
  return {{2, 1}, HasFewReflectors, SolveFormQ, ResidualOfProduct};
}
Method ApplyQ() {
  return {{2, 1, 2}, FitsReflectors, SolveApplyQ, ResidualOfProduct};
}
Method Hessenberg() {
  return {{2}, IsSquare, SolveHessenberg, ResidualOfHessenberg};
}
Method Tridiagonalize() {
  return {{2}, MakeHermitian, SolveTridiagonalize, ResidualOfTridiagonalize};
}

}  // namespace hlofuzz::linalg
