#ifndef HLOFUZZ_REFERENCE_INTERP_CORE_BLOCKS_H_
#define HLOFUZZ_REFERENCE_INTERP_CORE_BLOCKS_H_

#include <cstdint>

#include "ir/shape/offsets.h"
#include "reference_interp/core/domain.h"

// Cuts blocks out of arrays and puts them in, in any Domain.

namespace hlofuzz {

// Writes all cells of `from`, in order, to `offsets` of `to`.
void Put(const Value& from, const Offsets& offsets, Value& to);

// The part of `array` whose index along `dim` is from `start` to before `end`.
Value SliceAlong(const Value& array, int64_t dim, int64_t start, int64_t end);

// Cuts each dimension short at its end, or extends it with unknown elements.
Value Resized(const Domain& domain, const Value& array, DimSpan sizes);

// A value of which nothing is known. It may be a tuple.
Value UnknownValue(const Domain& domain, const Shape& shape);

}  // namespace hlofuzz

#endif  // HLOFUZZ_REFERENCE_INTERP_CORE_BLOCKS_H_
