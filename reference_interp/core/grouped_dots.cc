#include <algorithm>
#include <utility>
#include <vector>

#include "base/status.h"
#include "ir/ops/ragged_dot.h"
#include "ir/shape/offsets.h"
#include "reference_interp/core/blocks.h"
#include "reference_interp/core/evaluator.h"
#include "reference_interp/core/structural_ops.h"

// ragged-dot and scaled-dot, made of plain dots.

namespace hlofuzz::structural {
namespace {

// With the dimensions, the precision and the result type of `op`.
absl::StatusOr<Value> PlainDot(const Invocation& op, const Value& lhs,
                               const Value& rhs) {
  InstructionSpec dot = op.instruction.spec();
  dot.opcode = Opcode::kDot;
  return op.evaluator.ApplyMadeUp(op.instruction, std::move(dot), {lhs, rhs});
}

// Where the groups of a ragged-dot lie along its ragged dimension.
class Groups {
 public:
  // The error is Unknown if the sizes are, or if they do not fit in the lhs.
  static absl::StatusOr<Groups> Of(const Invocation& op, RaggedDim ragged) {
    const Value& sizes = op.operands[2];
    const int64_t length = op.operands[0].shape().dim(ragged.dim);
    Groups groups(std::move(ragged), sizes.shape().dims());
    for (int64_t i = 0; i < sizes.size(); ++i) {
      HLO_ASSIGN_OR_RETURN(const int64_t size, op.evaluator.Decide(sizes, i));
      const int64_t start =
          i % groups.count() == 0 ? 0 : groups.spans_.back().second;
      if (size < 0 || size > length - start) return absl::UnknownError("");
      groups.spans_.emplace_back(start, start + size);
    }
    return groups;
  }

  int64_t count() const { return dims_.back(); }

  // The first index that is in `group` anywhere, and the one after the last.
  std::pair<int64_t, int64_t> ExtentOf(int64_t group) const {
    auto extent = spans_[group];
    for (size_t i = group; i < spans_.size(); i += count()) {
      extent = {std::min(extent.first, spans_[i].first),
                std::max(extent.second, spans_[i].second)};
    }
    return extent;
  }

  bool Holds(int64_t group, DimSpan lhs_index) const {
    const int64_t row =
        dims_.size() == 1
            ? 0
            : OffsetOf(Concat(Pick(lhs_index, ragged_.outer_dims), {0}),
                       RowMajorStrides(dims_));
    const auto [start, end] = spans_[row + group];
    return start <= lhs_index[ragged_.dim] && lhs_index[ragged_.dim] < end;
  }

  // Whether no index below `length` is left over after the last group.
  bool Fill(int64_t length) const {
    for (size_t i = count() - 1; i < spans_.size(); i += count()) {
      if (spans_[i].second != length) return false;
    }
    return true;
  }

 private:
  Groups(RaggedDim ragged, Dims dims)
      : ragged_(std::move(ragged)), dims_(std::move(dims)) {}

  RaggedDim ragged_;
  // Of the operand that holds the sizes, and a span for each of its elements.
  Dims dims_;
  std::vector<std::pair<int64_t, int64_t>> spans_;
};

// Rows that are in no group stay unknown.
absl::StatusOr<Value> DotOfEachGroupOfRows(const Invocation& op, int64_t dim,
                                           const Groups& groups) {
  const Shape& lhs = op.operands[0].shape();
  const Dims& batch = op.Get(attr::kLhsBatchDims);
  const Dims row_dims = Concat(
      batch,
      OtherDims(lhs.rank(), Concat(batch, op.Get(attr::kLhsContractingDims))));
  const Dims row_sizes = Pick(lhs.dims(), row_dims);
  Value result = op.evaluator.domain().Unknown(op.shape());
  const int64_t columns = result.size() / Product(row_sizes);
  for (int64_t group = 0; group < groups.count(); ++group) {
    const auto [start, end] = groups.ExtentOf(group);
    const Value rows = SliceAlong(op.operands[0], dim, start, end);
    HLO_ASSIGN_OR_RETURN(
        const Value part,
        PlainDot(op, rows,
                 SliceAlong(op.operands[1], op.Get(attr::kRhsGroupDims)[0],
                            group, group + 1)));
    for (int64_t row = 0; row * columns < part.size(); ++row) {
      const Dims in_part = IndexOf(row, Pick(rows.shape().dims(), row_dims));
      Dims index(lhs.rank());
      for (size_t i = 0; i < row_dims.size(); ++i)
        index[row_dims[i]] = in_part[i];
      index[dim] += start;
      if (!groups.Holds(group, index)) continue;
      const int64_t to =
          OffsetOf(Pick(index, row_dims), RowMajorStrides(row_sizes));
      for (int64_t i = 0; i < columns; ++i)
        result.CopyCell(to * columns + i, part, row * columns + i);
    }
  }
  return result;
}

absl::StatusOr<Value> SumOfEachGroup(const Invocation& op, int64_t dim,
                                     const Groups& groups) {
  const Domain& domain = op.evaluator.domain();
  const Dims& contracting = op.Get(attr::kLhsContractingDims);
  const int64_t rhs_dim =
      op.Get(attr::kRhsContractingDims)[std::ranges::find(contracting, dim) -
                                        contracting.begin()];
  const Value zero =
      domain.FromLiteral(Literal::Integer(op.operands[0].type(), 0));
  Value result = domain.Unknown(op.shape());
  for (int64_t group = 0; group < groups.count(); ++group) {
    const auto [start, end] = groups.ExtentOf(group);
    Value terms = SliceAlong(op.operands[0], dim, start, end);
    for (int64_t i = 0; i < terms.size(); ++i) {
      Dims index = IndexOf(i, terms.shape().dims());
      index[dim] += start;
      if (!groups.Holds(group, index)) terms.CopyCell(i, zero, 0);
    }
    HLO_ASSIGN_OR_RETURN(
        const Value sums,
        PlainDot(op, terms, SliceAlong(op.operands[1], rhs_dim, start, end)));
    Put(sums, OffsetsAt(op.shape(), 0, group), result);
  }
  return result;
}

// XLA scales in the wider of the two types, or in bf16 if both are narrower.
ElementType TypeToScaleIn(ElementType values, ElementType scales) {
  const ElementType wider =
      BitWidth(values) > BitWidth(scales) ? values : scales;
  if (BitWidth(wider) < 16) return ElementType::kBF16;
  return IsFloat(wider) ? wider : ElementType::kF32;
}

absl::StatusOr<Value> Scaled(const Invocation& op, const Value& values,
                             const Value& scales) {
  const Shape& shape = values.shape();
  Offsets blocks(values.size());
  for (int64_t i = 0; !scales.shape().is_scalar() && i < values.size(); ++i) {
    const Dims index = IndexOf(i, shape.dims());
    for (int64_t dim = 0; dim < shape.rank(); ++dim) {
      const int64_t count = scales.shape().dim(dim);
      blocks[i] = blocks[i] * count + index[dim] / (shape.dim(dim) / count);
    }
  }
  const Shape product =
      shape.WithType(TypeToScaleIn(values.type(), scales.type()));
  ValueList factors = {values,
                       scales.Take(shape.WithType(scales.type()), blocks)};
  for (Value& factor : factors) {
    HLO_ASSIGN_OR_RETURN(
        factor, op.evaluator.ApplyMadeUp(
                    op.instruction,
                    {.opcode = Opcode::kConvert, .shape = product}, {factor}));
  }
  return op.evaluator.ApplyMadeUp(
      op.instruction, {.opcode = Opcode::kMultiply, .shape = product}, factors);
}

}  // namespace

absl::StatusOr<Value> RaggedDot(const Invocation& op) {
  const Shape& lhs = op.operands[0].shape();
  const RaggedDim ragged =
      RaggedDim::Of(op.instruction.attributes(), lhs.rank());
  if (op.operands[2].size() == 0) return absl::UnknownError("");
  HLO_ASSIGN_OR_RETURN(const Groups groups, Groups::Of(op, ragged));
  if (ragged.role == RaggedDim::Role::kFree)
    return DotOfEachGroupOfRows(op, ragged.dim, groups);
  if (ragged.role == RaggedDim::Role::kContracting)
    return SumOfEachGroup(op, ragged.dim, groups);
  if (!groups.Fill(lhs.dim(ragged.dim))) return absl::UnknownError("");
  return PlainDot(op, op.operands[0], op.operands[1]);
}

absl::StatusOr<Value> ScaledDot(const Invocation& op) {
  HLO_ASSIGN_OR_RETURN(const Value lhs,
                       Scaled(op, op.operands[0], op.operands[2]));
  HLO_ASSIGN_OR_RETURN(const Value rhs,
                       Scaled(op, op.operands[1], op.operands[3]));
  return PlainDot(op, lhs, rhs);
}

}  // namespace hlofuzz::structural
