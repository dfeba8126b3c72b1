#include "reference_interp/core/blocks.h"

#include <algorithm>
#include <vector>

namespace hlofuzz {

void Put(const Value& from, const Offsets& offsets, Value& to) {
  for (int64_t i = 0; i < from.size(); ++i) to.CopyCell(offsets[i], from, i);
}

Value SliceAlong(const Value& array, int64_t dim, int64_t start, int64_t end) {
  Dims sizes = array.shape().dims();
  const Dims strides = RowMajorStrides(sizes);
  sizes[dim] = end - start;
  return array.Take(Shape::Array(array.type(), sizes),
                    StridedOffsets(sizes, strides, start * strides[dim]));
}

Value Resized(const Domain& domain, const Value& array, DimSpan sizes) {
  const Dims& old_sizes = array.shape().dims();
  if (old_sizes == sizes) return array;
  Value result = domain.Unknown(Shape::Array(array.type(), sizes));
  if (array.size() == 0 || result.size() == 0) return result;
  Dims kept(sizes.size());
  std::ranges::transform(old_sizes, sizes, kept.begin(), std::ranges::min);
  Put(array.Take(Shape::Array(array.type(), kept),
                 StridedOffsets(kept, RowMajorStrides(old_sizes))),
      StridedOffsets(kept, RowMajorStrides(sizes)), result);
  return result;
}

Value UnknownValue(const Domain& domain, const Shape& shape) {
  std::vector<Value> leaves;
  for (const Shape& leaf : shape.Leaves())
    leaves.push_back(domain.Unknown(leaf));
  return Value::FromLeaves(shape, leaves);
}

}  // namespace hlofuzz
