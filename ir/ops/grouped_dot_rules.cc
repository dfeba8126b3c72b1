#include <algorithm>

#include "base/status.h"
#include "ir/ops/ragged_dot.h"
#include "ir/ops/shape_rules.h"

namespace hlofuzz::rules {
namespace {

absl::StatusOr<Shape> PlainDot(const ShapeQuery& query, const Shape& rhs) {
  return Dot({query.declared, {query.operands[0], rhs}, query.attributes, {}});
}

// The shape for a ragged-dot whose rhs has a matrix for each of `groups`.
absl::StatusOr<Shape> DotWithEachGroup(const ShapeQuery& query,
                                       int64_t groups) {
  const Shape& rhs = query.operands[1];
  const Dims& group_dims = query.attributes.Get(attr::kRhsGroupDims);
  const Dims free = OtherDims(
      rhs.rank(), Concat(query.attributes.Get(attr::kRhsBatchDims),
                         query.attributes.Get(attr::kRhsContractingDims)));
  HLO_REQUIRE(group_dims.size() == 1 && Contains(free, group_dims[0]) &&
                  rhs.dim(group_dims[0]) == groups,
              "rhs_group_dims must name a free dimension of size ", groups,
              " in ", rhs.ToString());
  Dims one_group = rhs.dims();
  one_group[group_dims[0]] = 1;
  HLO_ASSIGN_OR_RETURN(const Shape product,
                       PlainDot(query, Shape::Array(rhs.type(), one_group)));
  Dims dims = product.dims();
  dims.erase(dims.end() -
             (free.end() - std::ranges::find(free, group_dims[0])));
  return Shape::Array(product.type(), dims);
}

absl::Status CheckScale(const Shape& operand, const Shape& scale) {
  bool fits = scale.is_scalar() || scale.rank() == operand.rank();
  for (int64_t i = 0; fits && i < scale.rank(); ++i) {
    fits = scale.dim(i) == operand.dim(i) ||
           (scale.dim(i) > 0 && operand.dim(i) % scale.dim(i) == 0);
  }
  HLO_REQUIRE(fits, "each size of the scale ", scale.ToString(),
              " must divide that of ", operand.ToString());
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Shape> RaggedDot(const ShapeQuery& query) {
  const Shape& lhs = query.operands[0];
  const Shape& sizes = query.operands[2];
  const Dims& ragged_dims = query.attributes.Get(attr::kLhsRaggedDims);
  HLO_REQUIRE(ragged_dims.size() == 1, "it has exactly one ragged dimension");
  HLO_RETURN_IF_ERROR(
      CheckDistinctDims("lhs_ragged_dims", ragged_dims, lhs.rank()));
  HLO_RETURN_IF_ERROR(
      CheckDistinctDims("the lhs batch and contracting dimensions",
                        Concat(query.attributes.Get(attr::kLhsBatchDims),
                               query.attributes.Get(attr::kLhsContractingDims)),
                        lhs.rank()));
  HLO_REQUIRE(IsInteger(sizes.type()) && sizes.rank() > 0,
              "the group sizes must be an array of integers");
  const RaggedDim ragged = RaggedDim::Of(query.attributes, lhs.rank());
  const int64_t groups = sizes.dims().back();
  const Dims in_full = Concat(Pick(lhs.dims(), ragged.outer_dims), {groups});
  HLO_REQUIRE(sizes.rank() == 1 || sizes.dims() == in_full, "the group sizes ",
              sizes.ToString(), " must have one dimension, or sizes ",
              DimsToString(in_full));
  if (ragged.role == RaggedDim::Role::kFree)
    return DotWithEachGroup(query, groups);
  HLO_REQUIRE(query.attributes.Get(attr::kRhsGroupDims).empty(),
              "the rhs has groups only if the ragged dimension is a free one");
  HLO_ASSIGN_OR_RETURN(Shape product, PlainDot(query, query.operands[1]));
  if (ragged.role == RaggedDim::Role::kBatch) return product;
  return Shape::Create(product.type(), Concat({groups}, product.dims()));
}

// The operands are lhs, rhs, and a scale for each block of either.
absl::StatusOr<Shape> ScaledDot(const ShapeQuery& query) {
  for (const int side : {0, 1}) {
    HLO_RETURN_IF_ERROR(
        CheckScale(query.operands[side], query.operands[side + 2]));
  }
  return PlainDot(query, query.operands[1]);
}

}  // namespace hlofuzz::rules
