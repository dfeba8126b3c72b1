#include "reference_interp/library/linalg.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>
#include <vector>

#include "base/status.h"
#include "ir/literal/float_format.h"
#include "reference_interp/library/routines.h"

namespace hlofuzz {
namespace {

using linalg::Dense;
using linalg::Problem;
using linalg::Solution;
using enum LinalgCall::Part;

// LAPACK's own tests accept this many times the size times the machine epsilon.
constexpr double kResidualFactor = 30;

linalg::Method MethodOf(LinalgCall::Routine routine) {
  using enum LinalgCall::Routine;
  switch (routine) {
    case kLu: return linalg::Lu();
    case kPivotsToPermutation: return linalg::PivotsToPermutation();
    case kCholesky: return linalg::Cholesky();
    case kQr: return linalg::Qr();
    case kPivotedQr: return linalg::PivotedQr();
    case kFormQ: return linalg::FormQ();
    case kApplyQ: return linalg::ApplyQ();
    case kTriangularSolve: return linalg::TriangularSolve();
    case kTridiagonalSolve: return linalg::TridiagonalSolve();
    case kEigh: return linalg::Eigh();
    case kSvd: return linalg::Svd();
    case kEig: return linalg::Eig();
    case kSchur: return linalg::Schur();
    case kHessenberg: return linalg::Hessenberg();
    default: return linalg::Tridiagonalize();
  }
}

// A call, taken apart into the problems of its batch.
class Batch {
 public:
  static absl::StatusOr<Batch> Of(const Instruction& op,
                                  absl::Span<const Literal> operands);

  int64_t size() const { return Product(sizes_); }
  const linalg::Method& method() const { return method_; }

  absl::StatusOr<Problem> ProblemAt(int64_t index) const;
  Solution Read(const std::vector<Value>& arrays, int64_t index) const;
  absl::Status Write(const Solution& solution, int64_t index,
                     std::vector<Value>& arrays) const;

 private:
  Batch(LinalgCall call, absl::Span<const Literal> operands,
        std::vector<Shape> results)
      : call_(std::move(call)),
        method_(MethodOf(call_.routine)),
        operands_(operands),
        results_(std::move(results)) {}

  bool Fits(const Shape& array) const {
    return array.is_array() && array.rank() >= sizes_.size() &&
           array.rank() <= sizes_.size() + 2 &&
           DimSpan(array.dims()).first(sizes_.size()) == DimSpan(sizes_);
  }
  // The rows or the columns of each matrix in an array that fits.
  int64_t Extent(const Shape& array, size_t axis) const {
    return sizes_.size() + axis < array.rank()
               ? array.dims()[sizes_.size() + axis]
               : 1;
  }
  Dense MatrixAt(const Literal& array, int64_t index) const;

  LinalgCall call_;
  linalg::Method method_;
  absl::Span<const Literal> operands_;
  std::vector<Shape> results_;
  Dims sizes_;
};

absl::StatusOr<Batch> Batch::Of(const Instruction& op,
                                absl::Span<const Literal> operands) {
  std::optional<LinalgCall> call = LinalgCall::Of(op);
  HLO_REQUIRE(call.has_value(),
              "its backend_config has an option that JAX does not use");
  Batch batch(*std::move(call), operands, op.shape().Leaves());
  const std::vector<int>& ranks = batch.method_.ranks;
  HLO_REQUIRE(operands.size() == ranks.size() &&
                  batch.results_.size() == batch.call_.parts.size(),
              "it takes ", ranks.size(), " arrays and gives ",
              batch.call_.parts.size());
  batch.sizes_ = operands[0].shape().dims();
  batch.sizes_.resize(
      std::max<int64_t>(operands[0].shape().rank() - ranks[0], 0));
  for (size_t i = 0; i < ranks.size(); ++i) {
    const Shape& shape = operands[i].shape();
    HLO_REQUIRE(
        batch.Fits(shape) && shape.rank() == batch.sizes_.size() + ranks[i],
        "operand ", i, " cannot be ", shape.ToString());
  }
  for (const Shape& shape : batch.results_)
    HLO_REQUIRE(batch.Fits(shape), "it cannot give ", shape.ToString());
  return batch;
}

Dense Batch::MatrixAt(const Literal& array, int64_t index) const {
  Dense matrix(Extent(array.shape(), 0), Extent(array.shape(), 1));
  for (int64_t i = 0; i < matrix.size(); ++i) {
    const int64_t offset = index * matrix.size() + i;
    matrix(i / matrix.cols(), i % matrix.cols()) =
        IsKind(array.type(), kInexactKinds)
            ? array.Get<Complex>(offset)
            : static_cast<double>(array.Get<int64_t>(offset));
  }
  return matrix;
}

absl::StatusOr<Problem> Batch::ProblemAt(int64_t index) const {
  const Shape& first = operands_[0].shape();
  Problem problem = {
      .call = call_,
      .is_real = !IsComplex(first.type()),
      .result_rows = Extent(results_[0], 0),
      .allowed = AllowedResidual(first) +
                 static_cast<double>(Extent(first, 0)) * call_.tolerance};
  for (const Literal& operand : operands_)
    problem.operands.push_back(MatrixAt(operand, index));
  HLO_REQUIRE(method_.prepare(problem), "its operands do not fit together");
  return problem;
}

Solution Batch::Read(const std::vector<Value>& arrays, int64_t index) const {
  Solution solution;
  for (size_t i = 0; i < arrays.size(); ++i)
    solution[call_.parts[i]] = MatrixAt(Literal(arrays[i]), index);
  if (call_.right_is_adjoint) solution[kRight].adjointInPlace();
  return solution;
}

absl::Status Batch::Write(const Solution& solution, int64_t index,
                          std::vector<Value>& arrays) const {
  for (size_t k = 0; k < arrays.size(); ++k) {
    const LinalgCall::Part part = call_.parts[k];
    Literal array(arrays[k]);
    if (array.size() == 0 || part == kScratch ||
        (part == kInfo && !solution.has(part)))
      continue;
    Dense matrix = solution[part];
    if (part == kRight && call_.right_is_adjoint) matrix.adjointInPlace();
    const int64_t rows = Extent(array.shape(), 0);
    const int64_t columns = Extent(array.shape(), 1);
    // A thin SVD has only the first vectors.
    const bool may_be_cut =
        part == kPermutation ||
        (call_.routine == LinalgCall::Routine::kSvd && part != kValues &&
         std::min(rows, columns) >= solution[kValues].size());
    HLO_REQUIRE(may_be_cut ? rows <= matrix.rows() && columns <= matrix.cols()
                           : rows == matrix.rows() && columns == matrix.cols(),
                "it cannot give ", array.shape().ToString());
    for (int64_t i = 0; i < rows * columns; ++i) {
      const Complex value = matrix(i / columns, i % columns);
      if (IsKind(array.type(), kInexactKinds)) {
        array.Set(index * rows * columns + i, value);
      } else {
        array.Set(
            index * rows * columns + i,
            std::isnan(value.real()) ? 0 : static_cast<int64_t>(value.real()));
      }
    }
  }
  return absl::OkStatus();
}

// Eigen's iterations need finite magnitudes. Without them, all floats are NaN.
Solution SolveAnyway(const linalg::Method& method, Problem problem) {
  if (problem.a().size() == 0) return {};
  bool is_finite = true;
  for (Dense& operand : problem.operands) {
    if (operand.cwiseAbs().allFinite()) continue;
    is_finite = false;
    operand.setZero();
  }
  Solution solution = method.solve(problem);
  for (const auto part :
       {kMatrix, kTaus, kValues, kMoreValues, kLeft, kRight}) {
    if (!is_finite) solution[part].setConstant({NAN, NAN});
  }
  return solution;
}

// Whether a library can square the largest entry, and divide by any but a zero.
bool IsModerate(const Dense& matrix, ElementType type) {
  if (matrix.size() == 0 || !IsKind(type, kInexactKinds)) return true;
  const Eigen::ArrayXXd sizes = matrix.cwiseAbs();
  const FloatFormat format = FormatOf(type);
  const double most =
      std::sqrt(format.Largest()) / static_cast<double>(matrix.size());
  return matrix.allFinite() && sizes.maxCoeff() <= most &&
         (sizes.maxCoeff() == 0 || sizes.maxCoeff() >= 1 / most) &&
         (sizes == 0 || sizes >= 4 * format.SmallestNormal()).all();
}

}  // namespace

double AllowedResidual(const Shape& matrices) {
  if (!IsKind(matrices.type(), kInexactKinds)) return 0;
  int64_t size = 2;
  for (const int64_t extent :
       DimSpan(matrices.dims()).last(std::min<int64_t>(matrices.rank(), 2)))
    size = std::max(size, extent);
  return std::ldexp(kResidualFactor * static_cast<double>(size),
                    -FormatOf(matrices.type()).mantissa_bits);
}

absl::StatusOr<Literal> SolveLinalgCall(const Instruction& op,
                                        absl::Span<const Literal> operands) {
  HLO_ASSIGN_OR_RETURN(const Batch batch, Batch::Of(op, operands));
  std::vector<Value> arrays;
  for (const Shape& shape : op.shape().Leaves())
    arrays.push_back(Literal(shape));
  const bool is_empty = std::ranges::all_of(
      arrays, [](const Value& array) { return array.size() == 0; });
  for (int64_t i = 0; !is_empty && i < batch.size(); ++i) {
    HLO_ASSIGN_OR_RETURN(Problem problem, batch.ProblemAt(i));
    HLO_RETURN_IF_ERROR(batch.Write(
        SolveAnyway(batch.method(), std::move(problem)), i, arrays));
  }
  return Literal(Value::FromLeaves(op.shape(), arrays));
}

absl::StatusOr<Residual> ResidualOf(const Instruction& op,
                                    absl::Span<const Literal> operands,
                                    const Literal& answer) {
  HLO_ASSIGN_OR_RETURN(const Batch batch, Batch::Of(op, operands));
  const auto is_moderate = [&](const Dense& matrix) {
    return IsModerate(matrix, operands[0].type());
  };
  Residual worst;
  for (int64_t i = 0; operands[0].size() > 0 && i < batch.size(); ++i) {
    HLO_ASSIGN_OR_RETURN(const Problem problem, batch.ProblemAt(i));
    const Solution own = SolveAnyway(batch.method(), problem);
    const bool has_promise =
        std::ranges::all_of(problem.operands, is_moderate) &&
        (is_moderate(own[kMatrix]) ||
         problem.call.routine == LinalgCall::Routine::kCholesky);
    const double found = has_promise
                             ? batch.method().residual(
                                   problem, own, batch.Read(answer.Leaves(), i))
                             : NAN;
    worst = {std::fmax(worst.found, found), problem.allowed,
             worst.covers_all && !std::isnan(found)};
  }
  return worst;
}

}  // namespace hlofuzz
