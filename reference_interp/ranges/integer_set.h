#ifndef HLOFUZZ_REFERENCE_INTERP_RANGES_INTEGER_SET_H_
#define HLOFUZZ_REFERENCE_INTERP_RANGES_INTEGER_SET_H_

#include <array>
#include <cstdint>
#include <optional>

#include "absl/types/span.h"
#include "ir/shape/element_type.h"

namespace hlofuzz {

// An integer or a pred, if it is known.
using MaybeInteger = std::optional<int64_t>;

// The values that an integer or a pred may have: a short list, an interval, or
// anything. It has several where XLA may choose, as among the updates that a
// scatter writes to one place. `type` gives their order.
class IntegerSet {
 public:
  IntegerSet() = default;
  // That one, or anything.
  explicit IntegerSet(MaybeInteger only)
      : values_{only.value_or(0)}, count_(only.has_value()) {}

  bool is_anything() const { return count_ == 0; }
  MaybeInteger only() const {
    return count_ == 1 ? MaybeInteger(values_[0]) : std::nullopt;
  }
  // In ascending order. It is empty for an interval, and for anything.
  absl::Span<const int64_t> listed() const {
    return {values_.data(), is_interval_ ? 0U : count_};
  }
  // Unless it is anything.
  int64_t low() const { return values_[0]; }
  int64_t high() const { return values_[count_ - 1]; }

  bool Contains(int64_t value, ElementType type) const;
  bool Covers(const IntegerSet& other, ElementType type) const;
  void Include(const IntegerSet& other, ElementType type);

 private:
  std::array<int64_t, 4> values_ = {};
  uint8_t count_ = 0;
  bool is_interval_ = false;
};

}  // namespace hlofuzz

#endif  // HLOFUZZ_REFERENCE_INTERP_RANGES_INTEGER_SET_H_
