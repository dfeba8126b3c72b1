#include "ir/ops/product_type.h"

#include <algorithm>
#include <tuple>

#include "ir/literal/float_format.h"

namespace hlofuzz {
namespace {

int RankOfKind(ElementType type) {
  return IsComplex(type) ? 3 : IsFloat(type) ? 2 : IsInteger(type) ? 1 : 0;
}

// XLA prefers range to precision, so bf16 ranks above f16.
auto RankOfType(ElementType type) {
  const bool has_exponent = IsKind(type, kInexactKinds);
  return std::tuple(RankOfKind(type),
                    has_exponent ? FormatOf(type).exponent_bits : 0,
                    BitWidth(type), IsSigned(type));
}

}  // namespace

ElementType ProductType(ElementType lhs, ElementType rhs, ElementType result) {
  if (std::max(RankOfKind(lhs), RankOfKind(rhs)) <= RankOfKind(result))
    return result;
  return std::ranges::max(lhs, rhs, {}, RankOfType);
}

}  // namespace hlofuzz
