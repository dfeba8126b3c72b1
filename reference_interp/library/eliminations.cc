#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <optional>
#include <utility>
#include <vector>

#include "Eigen/Cholesky"
#include "Eigen/LU"
#include "reference_interp/library/routines.h"

// Gaussian elimination and its relatives.

namespace hlofuzz::linalg {
namespace {

using Eigen::Index;
using enum LinalgCall::Part;

// The rows in the order that the swaps leave them, unless one is out of range.
std::optional<std::vector<Index>> AfterSwaps(const Dense& pivots,
                                             Index first_index, Index rows) {
  std::vector<Index> order(rows);
  std::iota(order.begin(), order.end(), 0);
  for (Index row = 0; row < pivots.size(); ++row) {
    const Index other = static_cast<Index>(pivots(row).real()) - first_index;
    if (other < 0 || std::max(row, other) >= rows) return std::nullopt;
    std::swap(order[row], order[other]);
  }
  return order;
}

Dense ColumnOf(const std::vector<Index>& indices) {
  Dense column(indices.size(), 1);
  for (Index i = 0; i < column.size(); ++i)
    column(i) = static_cast<double>(indices[i]);
  return column;
}

Solution SolveLu(const Problem& problem) {
  const Dense& a = problem.a();
  // Eigen wants a square. Zeros beside or below the matrix change no pivot.
  const Index size = std::max(a.rows(), a.cols());
  Dense square = Dense::Zero(size, size);
  square.topLeftCorner(a.rows(), a.cols()) = a;
  const Eigen::PartialPivLU<Dense> lu(square);
  std::vector<Index> order(size);
  std::iota(order.begin(), order.end(), 0);
  std::vector<Index> pivots;
  Solution solution;
  for (Index row = 0; row < std::min(a.rows(), a.cols()); ++row) {
    const auto chosen = std::ranges::find(order, row, [&](Index from) {
      return lu.permutationP().indices()[from];
    });
    pivots.push_back(chosen - order.begin() + problem.call.first_index);
    std::swap(order[row], *chosen);
    if (lu.matrixLU()(row, row) == 0.0 && !solution.has(kInfo))
      solution[kInfo] = ColumnOf({row + 1});
  }
  solution[kMatrix] = lu.matrixLU().topLeftCorner(a.rows(), a.cols());
  solution[kPivots] = ColumnOf(pivots);
  solution[kPermutation] = ColumnOf(order);
  return solution;
}

double ResidualOfLu(const Problem& problem, const Solution& /*own*/,
                    const Solution& answer) {
  const Dense& a = problem.a();
  const auto order =
      AfterSwaps(answer[kPivots], problem.call.first_index, a.rows());
  if (!order.has_value() || answer.info() < 0 ||
      (answer.has(kPermutation) && answer[kPermutation] != ColumnOf(*order)))
    return HUGE_VAL;
  const Index rank = std::min(a.rows(), a.cols());
  const Dense l =
      answer[kMatrix].leftCols(rank).triangularView<Eigen::UnitLower>();
  const Dense u = answer[kMatrix].topRows(rank).triangularView<Eigen::Upper>();
  Dense swapped = a;
  for (Index row = 0; row < a.rows(); ++row)
    swapped.row(row) = a.row((*order)[row]);
  // Each pivot is the largest of its column. LAPACK measures a complex number
  // by the sum of its parts.
  const double largest = problem.is_real ? 1 : std::numbers::sqrt2;
  return std::max(
      Requiring(l.cwiseAbs().maxCoeff() <= largest + problem.allowed),
      Distance(swapped, Times(l, u), l.norm() * u.norm()));
}

bool HasValidPivots(Problem& problem) {
  return AfterSwaps(problem.a(), 0, problem.result_rows).has_value();
}

Solution SolvePermutation(const Problem& problem) {
  Solution solution;
  solution[kPermutation] =
      ColumnOf(AfterSwaps(problem.a(), 0, problem.result_rows)
                   .value_or(std::vector<Index>()));
  return solution;
}

double ResidualOfPermutation(const Problem& /*problem*/, const Solution& own,
                             const Solution& answer) {
  return Requiring(own[kPermutation] == answer[kPermutation]);
}

Solution SolveCholesky(const Problem& problem) {
  const Eigen::LLT<Dense> llt(problem.a());
  Solution solution;
  solution[kMatrix] = llt.matrixL();
  if (!problem.call.lower) solution[kMatrix].adjointInPlace();
  if (llt.info() != Eigen::Success) solution[kInfo] = ColumnOf({1});
  return solution;
}

double ResidualOfCholesky(const Problem& problem, const Solution& /*own*/,
                          const Solution& answer) {
  const Dense& a = problem.a();
  // It may fail only on a matrix that is not safely positive definite.
  if (answer.info() != 0) {
    Dense shifted = a;
    shifted.diagonal().array() -= problem.allowed * a.norm();
    return Requiring(Eigen::LLT<Dense>(shifted).info() != Eigen::Success);
  }
  Dense l = answer[kMatrix];
  if (!problem.call.lower) l.adjointInPlace();
  l.triangularView<Eigen::StrictlyUpper>().setZero();
  return std::max(Requiring(l.diagonal().real().minCoeff() > 0),
                  Distance(a, Times(l, l.adjoint()), a.norm()));
}

// Leaves the matrix that multiplies the unknown, with its other triangle zero.
bool PrepareTriangle(Problem& problem) {
  const LinalgCall& call = problem.call;
  Dense& a = problem.operands[0];
  const Dense& b = problem.operands[1];
  if (!IsSquare(problem) || a.rows() != (call.left_side ? b.rows() : b.cols()))
    return false;
  if (call.lower) {
    a.triangularView<Eigen::StrictlyUpper>().setZero();
  } else {
    a.triangularView<Eigen::StrictlyLower>().setZero();
  }
  if (call.unit_diagonal) a.diagonal().setOnes();
  if (call.transposition == Transposition::kTranspose) a.transposeInPlace();
  if (call.transposition == Transposition::kAdjoint) a.adjointInPlace();
  return true;
}

Solution SolveTriangle(const Problem& problem) {
  const LinalgCall& call = problem.call;
  // x a = b is the transpose of a system with a on the left.
  Dense a = problem.a();
  Dense x = problem.operands[1];
  if (!call.left_side) {
    a.transposeInPlace();
    x.transposeInPlace();
  }
  if ((call.lower == (call.transposition == Transposition::kNone)) ==
      call.left_side) {
    a.triangularView<Eigen::Lower>().solveInPlace(x);
  } else {
    a.triangularView<Eigen::Upper>().solveInPlace(x);
  }
  if (!call.left_side) x.transposeInPlace();
  Solution solution;
  solution[kMatrix] = std::move(x);
  return solution;
}

// Leaves the whole matrix and the right-hand sides, as for a triangle.
bool PrepareDiagonals(Problem& problem) {
  const std::vector<Dense>& given = problem.operands;
  const Index size = given[3].rows();
  if (std::ranges::any_of(
          given, [&](const Dense& operand) { return operand.rows() != size; }))
    return false;
  Dense a = Dense::Zero(size, size);
  for (Index row = 0; row < size; ++row) {
    if (row > 0) a(row, row - 1) = given[0](row);
    a(row, row) = given[1](row);
    if (row + 1 < size) a(row, row + 1) = given[2](row);
  }
  problem.operands = {a, given[3]};
  return true;
}

Solution SolveDiagonals(const Problem& problem) {
  Solution solution;
  solution[kMatrix] =
      Eigen::PartialPivLU<Dense>(problem.a()).solve(problem.operands[1]);
  if (!solution[kMatrix].allFinite()) solution[kInfo] = ColumnOf({1});
  return solution;
}

double ResidualOfSolve(const Problem& problem, const Solution& /*own*/,
                       const Solution& answer) {
  // Rounding may have made a pivot zero.
  if (answer.info() != 0) return NAN;
  const Dense& a = problem.a();
  const Dense& x = answer[kMatrix];
  const Dense& b = problem.operands[1];
  // Each right-hand side is solved by itself, so a large one hides no other.
  const bool by_columns = problem.call.left_side;
  const Dense made = by_columns ? Times(a, x) : Times(x, a);
  const auto side = [&](const Dense& all, Index i) {
    return by_columns ? Dense(all.col(i)) : Dense(all.row(i));
  };
  const double norm = a.norm();
  double worst = 0;
  for (Index i = 0; i < (by_columns ? b.cols() : b.rows()); ++i) {
    const double scale = norm * side(x, i).norm() + problem.allowed * b.norm();
    worst = std::max(worst, Distance(side(made, i), side(b, i), scale));
  }
  return worst;
}

}  // namespace

Method Lu() { return {{2}, AnyMatrix, SolveLu, ResidualOfLu}; }
Method PivotsToPermutation() {
  return {{1}, HasValidPivots, SolvePermutation, ResidualOfPermutation};
}
Method Cholesky() {
  return {{2}, MakeHermitian, SolveCholesky, ResidualOfCholesky};
}
Method TriangularSolve() {
  return {{2, 2}, PrepareTriangle, SolveTriangle, ResidualOfSolve};
}
Method TridiagonalSolve() {
  return {{1, 1, 1, 2}, PrepareDiagonals, SolveDiagonals, ResidualOfSolve};
}

}  // namespace hlofuzz::linalg
