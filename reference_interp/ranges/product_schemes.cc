#include "reference_interp/ranges/product_schemes.h"

#include <algorithm>
#include <cmath>

#include "ir/directives/directives.h"

namespace hlofuzz::ranges {
namespace {

constexpr int kBf16Bits = 8;
constexpr int kTf32Bits = 11;

// XLA splits by truncating, so each part is below 2^(1 - bits) of the one
// before. The errors bound the rounding of the last part, and the products that
// are left out.
ProductScheme SchemeOf(DotAlgorithm algorithm) {
  using enum DotAlgorithm;
  using enum ElementType;
  switch (algorithm) {
    case kAnyF8AnyF8F32: return {kF8E5M2, kF32};
    // No precision is promised for its partial sums. bf16 has the range of f32.
    case kAnyF8AnyF8F32FastAccum: return {kF8E5M2, kBF16};
    case kF16F16F16: return {kF16, kF16};
    case kF16F16F32: return {kF16, kF32};
    case kBf16Bf16Bf16: return {kBF16, kBF16};
    case kBf16Bf16F32: return {kBF16, kF32};
    case kBf16Bf16F32X3: return {kF32, kF32, 3, kBf16Bits, 0x1p-14};
    case kBf16Bf16F32X6: return {kF32, kF32, 6, kBf16Bits, 0x1p-21};
    case kBf16Bf16F32X9: return {kF32, kF32, 9, kBf16Bits};
    case kTf32Tf32F32: return {kF32, kF32, 1, kTf32Bits};
    case kTf32Tf32F32X3: return {kF32, kF32, 3, kTf32Bits, 0x1p-19};
    case kF32F32F32: return {kF32, kF32};
    default: return {kF64, kF64};
  }
}

// The greatest number of so many significant bits that is not above `value`.
double FloorToBits(double value, int bits) {
  if (value == 0) return value;
  const int shift = bits - 1 - std::ilogb(value);
  return std::ldexp(std::floor(std::ldexp(value, shift)), -shift);
}

}  // namespace

Range ProductScheme::Factor(const Range& element, ElementType own) const {
  using enum ElementType;
  if (BitWidth(operand_type) == 8) {
    return BitWidth(own) <= 8 ? element
                              : Hull(WithRounding(element, kF8E5M2),
                                     WithRounding(element, kF8E4M3FN));
  }
  const Range rounded = WithRounding(element, operand_type);
  if (part_bits == 0) return rounded;
  // The first part may be infinite, and then the rest is NaN.
  if (!(rounded.magnitude() <= Largest(kBF16))) return Range::Anything();
  const Range first_part = {FloorToBits(rounded.low, part_bits),
                            -FloorToBits(-rounded.high, part_bits),
                            rounded.may_be_nan};
  if (products == 1 || first_part.is_point()) return first_part;
  // Below this, the later parts may be flushed.
  const bool is_tiny =
      rounded.magnitude() * UnitRoundoff(kF32) / 2 < SmallestNormal(kF32);
  return Widened(rounded, split_error, is_tiny ? 2 * SmallestNormal(kF32) : 0);
}

std::optional<std::vector<ProductScheme>> SchemesOf(const Instruction& op) {
  const DotAlgorithm algorithm = op.directives().algorithm;
  const std::vector<Precision>& precisions = op.directives().operand_precision;
  if (algorithm == DotAlgorithm::kUnread ||
      std::ranges::count(precisions, Precision::kUnread) > 0)
    return std::nullopt;
  if (algorithm != DotAlgorithm::kUnset) return {{SchemeOf(algorithm)}};
  std::vector<ProductScheme> schemes;
  if (std::ranges::count(precisions, Precision::kHigh) == 0) return schemes;
  const auto lowers = [&](size_t i) {
    return RealType(op.operand(i)->shape().type()) == ElementType::kF32 &&
           (i >= precisions.size() || precisions[i] != Precision::kHighest);
  };
  if (!lowers(0) && !lowers(1)) return schemes;
  // The one on a GPU, and the other on a TPU.
  for (const DotAlgorithm high :
       {DotAlgorithm::kTf32Tf32F32, DotAlgorithm::kBf16Bf16F32X3}) {
    schemes.push_back(SchemeOf(high));
    schemes.back().lowers = {lowers(0), lowers(1)};
  }
  return schemes;
}

}  // namespace hlofuzz::ranges
