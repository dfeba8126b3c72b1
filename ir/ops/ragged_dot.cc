#include "ir/ops/ragged_dot.h"

#include <algorithm>

namespace hlofuzz {

RaggedDim RaggedDim::Of(const Attributes& attributes, int64_t lhs_rank) {
  const int64_t dim = attributes.Get(attr::kLhsRaggedDims)[0];
  const Dims& batch = attributes.Get(attr::kLhsBatchDims);
  const Dims& contracting = attributes.Get(attr::kLhsContractingDims);
  const bool contracts = Contains(contracting, dim);
  Dims outer = Concat(
      batch, contracts ? contracting
                       : OtherDims(lhs_rank, Concat(batch, contracting)));
  outer.erase(std::ranges::find(outer, dim), outer.end());
  return {.dim = dim,
          .role = contracts              ? Role::kContracting
                  : Contains(batch, dim) ? Role::kBatch
                                         : Role::kFree,
          .outer_dims = outer};
}

}  // namespace hlofuzz
