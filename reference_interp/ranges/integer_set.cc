#include "reference_interp/ranges/integer_set.h"

#include <algorithm>

#include "absl/container/inlined_vector.h"

namespace hlofuzz {
namespace {

auto AscendingIn(ElementType type) {
  return [type](int64_t a, int64_t b) { return IsLessIn(type, a, b); };
}

}  // namespace

bool IntegerSet::Contains(int64_t value, ElementType type) const {
  if (is_anything()) return true;
  const auto less = AscendingIn(type);
  return is_interval_ ? !less(value, low()) && !less(high(), value)
                      : std::ranges::count(listed(), value) > 0;
}

bool IntegerSet::Covers(const IntegerSet& other, ElementType type) const {
  if (is_anything()) return true;
  if (other.is_of_a_chain_ && !is_of_a_chain_) return false;
  if (other.is_anything() || (other.is_interval_ && !is_interval_))
    return false;
  return std::all_of(other.values_.begin(),
                     other.values_.begin() + other.count_,
                     [&](int64_t value) { return Contains(value, type); });
}

void IntegerSet::Include(const IntegerSet& other, ElementType type) {
  if (Covers(other, type)) return;
  if (other.is_anything()) {
    *this = other;
    return;
  }
  absl::InlinedVector<int64_t, 8> all(values_.begin(),
                                      values_.begin() + count_);
  all.insert(all.end(), other.values_.begin(),
             other.values_.begin() + other.count_);
  std::ranges::sort(all, AscendingIn(type));
  all.erase(std::unique(all.begin(), all.end()), all.end());
  is_interval_ |= other.is_interval_ || all.size() > values_.size();
  is_of_a_chain_ |= other.is_of_a_chain_;
  if (is_interval_) all = {all.front(), all.back()};
  std::ranges::copy(all, values_.begin());
  count_ = all.size();
}

}  // namespace hlofuzz
