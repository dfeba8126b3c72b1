#ifndef HLOFUZZ_FUZZ_REDUCER_REFIT_H_
#define HLOFUZZ_FUZZ_REDUCER_REFIT_H_

#include <cstdint>
#include <utility>

#include "fuzz/editing/draft.h"
#include "fuzz/reducer/dim_classes.h"

// Changes of size and of rank, carried through shapes, attributes and values.

namespace hlofuzz {

// Which end of a dimension stays when it shrinks.
enum class Keep : uint8_t { kStart, kEnd };

// Gives each class its entry in `sizes`, where the module allows that. A size
// that follows from others, such as that of a pad, becomes what it must, and so
// this also mends the shapes after a change to operands or attributes.
void Refit(Draft& draft, const DimClasses& classes, Dims sizes, Keep keep);

inline void Refit(Draft& draft, const DimClasses& classes) {
  Refit(draft, classes, classes.sizes(), Keep::kStart);
}

// Removes classes of size one.
void DropClasses(Draft& draft, const DimClasses& classes, DimSpan dropped);

// `shape`, with `change` applied to each of its arrays in order.
Shape MapArrays(const Shape& shape,
                absl::FunctionRef<Shape(const Shape&)> change);

// Gives an input or a constant the new shape of its instruction, array by
// array.
void RemakeValue(
    Draft& draft, Instruction* op,
    absl::FunctionRef<Value(const Literal& old, const Shape& shape)> remake);

}  // namespace hlofuzz

#endif  // HLOFUZZ_FUZZ_REDUCER_REFIT_H_
