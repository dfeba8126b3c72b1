#ifndef HLOFUZZ_REFERENCE_INTERP_RANGES_BOUNDS_H_
#define HLOFUZZ_REFERENCE_INTERP_RANGES_BOUNDS_H_

#include <cstdint>
#include <optional>
#include <type_traits>
#include <utility>

#include "ir/literal/literal.h"
#include "reference_interp/ranges/complex_ranges.h"
#include "reference_interp/ranges/integer_set.h"
#include "reference_interp/ranges/range.h"

namespace hlofuzz {

// A Value whose cells say what each element may be: an IntegerSet, a Range or a
// Box, by the element type. An IntegerSet can be read and written as a
// MaybeInteger too.
class Bounds : public Value {
 public:
  // An array of which nothing is known.
  explicit Bounds(const Shape& shape);
  // Takes the cells of `value` to be bounds.
  explicit Bounds(Value value) : Value(std::move(value)) {}

  static size_t CellSize(ElementType type);
  static Bounds Exactly(const Literal& array);

  // A scalar stands for an array that holds it everywhere.
  template <typename Cell>
  Cell Get(int64_t offset) const {
    if constexpr (std::is_same_v<Cell, MaybeInteger>) {
      return Get<IntegerSet>(offset).only();
    } else {
      return LoadAs<Cell>(cell(size() == 1 ? 0 : offset));
    }
  }
  template <typename Cell>
  void Set(int64_t offset, const Cell& value) {
    if constexpr (std::is_same_v<Cell, MaybeInteger>) {
      StoreAs(mutable_cell(offset), IntegerSet(value));
    } else {
      StoreAs(mutable_cell(offset), value);
    }
  }

  // A float is a box with no imaginary part.
  Box GetBox(int64_t offset) const {
    return IsComplex(type()) ? Get<Box>(offset) : Box{Get<Range>(offset), {}};
  }
  void SetBox(int64_t offset, const Box& box) {
    IsComplex(type()) ? Set(offset, box) : Set(offset, box.real);
  }

  // Lets an element also be whatever one of `other` may be, where we cannot
  // tell which is right. Integers that differ become unknown.
  void Join(int64_t offset, const Bounds& other, int64_t other_offset);
  // The same, where XLA may choose. Integers are listed, and a chain goes on.
  void Include(int64_t offset, const Bounds& other, int64_t other_offset);
  // Whether Include would change nothing, the sign of a zero aside.
  bool Covers(int64_t offset, const Bounds& other, int64_t other_offset) const;
  bool MayEqual(int64_t offset, const Bounds& other,
                int64_t other_offset) const;
  bool MayHoldNan() const;

  // The array, if every bit of it is known.
  std::optional<Literal> ToLiteral() const;
};

// Of a tuple too.
Value UnknownBounds(const Shape& shape);
Value ExactBounds(const Literal& value);

}  // namespace hlofuzz

#endif  // HLOFUZZ_REFERENCE_INTERP_RANGES_BOUNDS_H_
