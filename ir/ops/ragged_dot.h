#ifndef HLOFUZZ_IR_OPS_RAGGED_DOT_H_
#define HLOFUZZ_IR_OPS_RAGGED_DOT_H_

#include <cstdint>

#include "ir/ops/attributes.h"

namespace hlofuzz {

// A ragged-dot cuts one dimension of its lhs into groups, whose sizes are its
// third operand. What it does with them depends on that dimension's role.
struct RaggedDim {
  enum class Role : uint8_t {
    // Each group of rows is multiplied by its own matrix of the rhs.
    kFree,
    // Each group is summed by itself, and the result gains a first dimension.
    kContracting,
    // The groups make no difference.
    kBatch,
  };

  // `lhs_ragged_dims` must name one dimension below `lhs_rank`.
  static RaggedDim Of(const Attributes& attributes, int64_t lhs_rank);

  int64_t dim;
  Role role;
  // The sizes may differ along these dimensions of the lhs: the batch, and
  // those of the same role that come before `dim`.
  Dims outer_dims;
};

}  // namespace hlofuzz

#endif  // HLOFUZZ_IR_OPS_RAGGED_DOT_H_
