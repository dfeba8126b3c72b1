#include "reference_interp/ranges/sensitivity.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "reference_interp/exact/matrix.h"
#include "reference_interp/ranges/range.h"

// Below, |m| is the matrix of the magnitudes of m's elements.

namespace hlofuzz::ranges {
namespace {

using Distances = std::vector<double>;

// Inverting takes cubic time, which the budget of a solve does not count.
constexpr int64_t kMostRowsToInvert = 512;

Distances Everywhere(const Instruction& op, double distance) {
  return Distances(op.shape().element_count(), distance);
}

bool IsTooLargeToInvert(const Instruction& op) {
  return op.operand(0)->shape().dims().back() > kMostRowsToInvert;
}

Distances Magnitudes(const std::vector<Complex>& elements) {
  Distances magnitudes;
  for (const Complex element : elements)
    magnitudes.push_back(std::abs(element));
  return magnitudes;
}

// |l^-1| of a lower triangle.
class InverseMagnitudes {
 public:
  InverseMagnitudes(Matrix<const Complex> l, bool unit_diagonal)
      : size_(l.rows) {
    std::vector<Complex> elements(size_ * size_);
    const Matrix<Complex> inverse = {elements.data(), size_, size_, 1, size_};
    for (int64_t i = 0; i < size_; ++i) inverse(i, i) = 1;
    Substitute(l, inverse, unit_diagonal);
    by_column_ = Magnitudes(elements);
  }

  double operator()(int64_t row, int64_t column) const {
    return by_column_[column * size_ + row];
  }

 private:
  int64_t size_;
  Distances by_column_;
};

// If a x = b, and a and b move by up to ra and rb, then x moves by up to the e
// of e = |a^-1| (rb + ra (|x| + e)). That is a triangular system too.
void BoundChangeOfSolution(const InverseMagnitudes& inverse,
                           Matrix<const double> ra, Matrix<const double> rb,
                           Matrix<const double> x, bool unit_diagonal,
                           Matrix<double> e) {
  Distances residuals(e.rows);
  for (int64_t column = 0; column < e.columns; ++column) {
    for (int64_t i = 0; i < e.rows; ++i) {
      const double own_radius = unit_diagonal ? 0 : ra(i, i);
      residuals[i] = rb(i, column) + own_radius * x(i, column);
      for (int64_t j = 0; j < i; ++j)
        residuals[i] += ra(i, j) * (x(j, column) + e(j, column));
      double change = 0;
      for (int64_t j = 0; j <= i; ++j) change += inverse(i, j) * residuals[j];
      const double feedback = inverse(i, i) * own_radius;
      e(i, column) = feedback < 0.5 ? change / (1 - feedback) : kInfinity;
      residuals[i] += own_radius * e(i, column);
    }
  }
}

Distances EffectOnSolve(const Instruction& op, const Discs& a, const Discs& b,
                        const std::vector<Complex>& result) {
  const LowerSystems systems(op);
  const bool unit_diagonal = op.Get(attr::kUnitDiagonal);
  const Distances x = Magnitudes(result);
  Distances effect = Everywhere(op, 0);
  for (int64_t i = 0; i < CountMatrices(op.shape()); ++i) {
    BoundChangeOfSolution({systems.a(i, a.centres), unit_diagonal},
                          systems.a(i, a.radii), systems.b(i, b.radii),
                          systems.b(i, x), unit_diagonal, systems.b(i, effect));
  }
  return effect;
}

// The Frobenius norm of |l^-1| r |l^-1|^T, where r is symmetric.
double RelativeRadius(Matrix<const Complex> l, Matrix<const double> r) {
  const InverseMagnitudes inverse(l, /*unit_diagonal=*/false);
  Distances row(l.rows);
  double squares = 0;
  for (int64_t i = 0; i < l.rows; ++i) {
    for (int64_t j = 0; j < l.rows; ++j) {
      row[j] = 0;
      for (int64_t k = 0; k <= i; ++k)
        row[j] += inverse(i, k) * r(std::max(j, k), std::min(j, k));
      double element = 0;
      for (int64_t k = 0; k <= j; ++k) element += row[k] * inverse(j, k);
      squares += element * element;
    }
  }
  return std::sqrt(squares);
}

// l l* + d = l (1 + e) l*, and the factor of 1 + e is within the norm of e of
// the identity, if that norm is small.
Distances EffectOnCholesky(const Instruction& op, const Discs& a,
                           const std::vector<Complex>& result) {
  Distances effect = Everywhere(op, 0);
  for (int64_t batch = 0; batch < CountMatrices(op.shape()); ++batch) {
    const auto lower = [&](auto& elements) {
      return MatrixAt(batch, elements, op.shape())
          .TransposedIf(!op.Get(attr::kLower));
    };
    const double norm = RelativeRadius(lower(result), lower(a.radii));
    const Matrix<double> e = lower(effect);
    for (int64_t i = 0; i < e.rows; ++i) {
      const double row_norm = std::sqrt(lower(a.centres)(i, i).real());
      for (int64_t j = 0; j <= i; ++j)
        e(i, j) = norm < 0.25 ? norm * row_norm : kInfinity;
    }
  }
  return effect;
}

// Each output is a sum of all the inputs of its transform, times roots of 1.
Distances EffectOnFft(const Instruction& op, const Discs& input) {
  const Dims& lengths = op.Get(attr::kFftLength);
  const FftType kind = op.Get(attr::kFftType);
  const auto length = static_cast<double>(Product(lengths));
  // An irfft takes most inputs twice.
  const double gain = kind == FftType::kIfft    ? 1 / length
                      : kind == FftType::kIrfft ? 2 / length
                                                : 1;
  const int64_t inputs =
      Product(DimSpan(op.operand(0)->shape().dims()).last(lengths.size()));
  const int64_t outputs =
      Product(DimSpan(op.shape().dims()).last(lengths.size()));
  Distances effect;
  for (auto first = input.radii.begin(); first != input.radii.end();
       first += inputs) {
    effect.insert(effect.end(), outputs,
                  gain * std::accumulate(first, first + inputs, 0.0));
  }
  return effect;
}

}  // namespace

Distances EffectOfRadii(const Instruction& op, absl::Span<const Discs> operands,
                        const std::vector<Complex>& result) {
  const auto is_exact = [](const Discs& array) {
    return std::ranges::count(array.radii, 0) == array.radii.size();
  };
  if (std::ranges::all_of(operands, is_exact)) return Everywhere(op, 0);
  if (op.Is(Opcode::kFft)) return EffectOnFft(op, operands[0]);
  if (IsTooLargeToInvert(op)) return Everywhere(op, kInfinity);
  return op.Is(Opcode::kCholesky)
             ? EffectOnCholesky(op, operands[0], result)
             : EffectOnSolve(op, operands[0], operands[1], result);
}

// It is as if `a` moved by some roundings for each row, and x were |a^-1| |b|.
Distances RoundingOfSolve(const Instruction& solve,
                          absl::Span<const Discs> operands) {
  if (IsTooLargeToInvert(solve)) return Everywhere(solve, kInfinity);
  const ElementType type = RealType(solve.shape().type());
  const int64_t rows = solve.operand(0)->shape().dims().back();
  const double relative =
      4 * static_cast<double>(rows + 4) * UnitRoundoff(type);
  const double underflow = static_cast<double>(rows) * SmallestNormal(type);
  const bool unit_diagonal = solve.Get(attr::kUnitDiagonal);
  const LowerSystems systems(solve);
  const Distances b = Magnitudes(operands[1].centres);
  const Distances rb = Everywhere(solve, underflow);
  Distances ra = Magnitudes(operands[0].centres);
  for (double& radius : ra) radius *= relative;
  Distances x = Everywhere(solve, 0);
  Distances rounding = x;
  for (int64_t batch = 0; batch < CountMatrices(solve.shape()); ++batch) {
    const InverseMagnitudes inverse(systems.a(batch, operands[0].centres),
                                    unit_diagonal);
    const Matrix<double> largest = systems.b(batch, x);
    const Matrix<const double> given = systems.b(batch, b);
    for (int64_t i = 0; i < rows; ++i) {
      for (int64_t column = 0; column < largest.columns; ++column) {
        // An element of the inverse may underflow, and so lose all its bits.
        for (int64_t j = 0; j <= i; ++j) {
          largest(i, column) +=
              (inverse(i, j) + underflow / relative) * given(j, column);
        }
      }
    }
    BoundChangeOfSolution(inverse, systems.a(batch, std::as_const(ra)),
                          systems.b(batch, rb),
                          systems.b(batch, std::as_const(x)), unit_diagonal,
                          systems.b(batch, rounding));
  }
  // A unit diagonal has no radius above, but each sum is still rounded.
  for (size_t i = 0; i < x.size(); ++i) rounding[i] += relative * x[i];
  return rounding;
}

}  // namespace hlofuzz::ranges
