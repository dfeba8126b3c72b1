#include <cmath>
#include <complex>
#include <limits>
#include <vector>

#include "reference_interp/exact/exact_ops.h"
#include "reference_interp/exact/matrix.h"
#include "reference_interp/exact/scalar_ops.h"

namespace hlofuzz::exact {
namespace {

double Conjugate(double value) { return value; }
Complex Conjugate(Complex value) { return std::conj(value); }

template <typename Number>
Literal ToLiteral(const Shape& shape, const std::vector<Number>& elements) {
  Literal result(shape);
  for (int64_t i = 0; i < result.size(); ++i)
    result.Set(i, Canonical(elements[i]));
  return result;
}

template <typename Number>
Literal Solve(const Instruction& op, LiteralSpan operands) {
  std::vector<Number> a = operands[0].GetAll<Number>();
  std::vector<Number> b = operands[1].GetAll<Number>();
  if (op.Get(attr::kTransposeA) == Transposition::kAdjoint) {
    for (Number& element : a) element = Conjugate(element);
  }
  const LowerSystems systems(op);
  for (int64_t i = 0; i < CountMatrices(op.shape()); ++i)
    Substitute(systems.a(i, a), systems.b(i, b), op.Get(attr::kUnitDiagonal));
  return ToLiteral(op.shape(), b);
}

// Overwrites `a` with the l of a = l l*, reading only the lower triangle.
// Returns false if `a` is not positive definite.
template <typename Number>
bool FactorInPlace(Matrix<Number> a) {
  for (int64_t column = 0; column < a.rows; ++column) {
    for (int64_t row = column; row < a.rows; ++row) {
      Number rest = a(row, column);
      for (int64_t k = 0; k < column; ++k) {
        rest -= Times(a(row, k), Conjugate(a(column, k)));
      }
      if (row == column) {
        if (!(std::real(rest) > 0)) return false;
        a(row, row) = std::sqrt(std::real(rest));
      } else {
        a(row, column) = rest / std::real(a(column, column));
        a(column, row) = 0;
      }
    }
  }
  return true;
}

template <typename Number>
Literal Factor(const Instruction& op, const Literal& operand) {
  std::vector<Number> elements = operand.GetAll<Number>();
  for (int64_t i = 0; i < CountMatrices(op.shape()); ++i) {
    const Matrix<Number> matrix = MatrixAt(i, elements, op.shape());
    if (!FactorInPlace(matrix.TransposedIf(!op.Get(attr::kLower)))) {
      std::fill_n(matrix.first, matrix.rows * matrix.columns,
                  Number(1) * std::numeric_limits<double>::quiet_NaN());
    }
  }
  return ToLiteral(op.shape(), elements);
}

}  // namespace

absl::StatusOr<Literal> TriangularSolve(const Instruction& op,
                                        LiteralSpan operands) {
  return IsComplex(op.shape().type()) ? Solve<Complex>(op, operands)
                                      : Solve<double>(op, operands);
}

absl::StatusOr<Literal> Cholesky(const Instruction& op, LiteralSpan operands) {
  return IsComplex(op.shape().type()) ? Factor<Complex>(op, operands[0])
                                      : Factor<double>(op, operands[0]);
}

}  // namespace hlofuzz::exact
