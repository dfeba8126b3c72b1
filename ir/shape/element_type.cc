#include "ir/shape/element_type.h"

#include <algorithm>
#include <iterator>

namespace hlofuzz {

using enum ElementType;

constexpr ElementTypeInfo kElementTypes[] = {
    {kPred, "pred", kPredKind, 8},
    {kS8, "s8", kSignedKind, 8},
    {kS16, "s16", kSignedKind, 16},
    {kS32, "s32", kSignedKind, 32},
    {kS64, "s64", kSignedKind, 64},
    {kU8, "u8", kUnsignedKind, 8},
    {kU16, "u16", kUnsignedKind, 16},
    {kU32, "u32", kUnsignedKind, 32},
    {kU64, "u64", kUnsignedKind, 64},
    {kF8E4M3FN, "f8e4m3fn", kFloatKind, 8},
    {kF8E5M2, "f8e5m2", kFloatKind, 8},
    {kF16, "f16", kFloatKind, 16},
    {kBF16, "bf16", kFloatKind, 16},
    {kF32, "f32", kFloatKind, 32},
    {kF64, "f64", kFloatKind, 64},
    {kC64, "c64", kComplexKind, 64},
    {kC128, "c128", kComplexKind, 128},
    {kS1, "s1", kSignedKind, 1},
    {kS2, "s2", kSignedKind, 2},
    {kS4, "s4", kSignedKind, 4},
    {kU1, "u1", kUnsignedKind, 1},
    {kU2, "u2", kUnsignedKind, 2},
    {kU4, "u4", kUnsignedKind, 4},
    {kF4E2M1FN, "f4e2m1fn", kFloatKind, 4},
    {kF6E2M3FN, "f6e2m3fn", kFloatKind, 6},
    {kF6E3M2FN, "f6e3m2fn", kFloatKind, 6},
    {kF8E3M4, "f8e3m4", kFloatKind, 8},
    {kF8E4M3, "f8e4m3", kFloatKind, 8},
    {kF8E4M3FNUZ, "f8e4m3fnuz", kFloatKind, 8},
    {kF8E4M3B11FNUZ, "f8e4m3b11fnuz", kFloatKind, 8},
    {kF8E5M2FNUZ, "f8e5m2fnuz", kFloatKind, 8},
    {kF8E8M0FNU, "f8e8m0fnu", kFloatKind, 8},
    {kToken, "token", 0, 0},
    {kOpaque, "opaque", 0, 0},
    {kBuffer, "buffer", 0, 0},
    {kTuple, "tuple", 0, 0},
};

static_assert(std::size(kElementTypes) == static_cast<int>(kTuple) + 1 &&
              std::ranges::is_sorted(kElementTypes, {},
                                     &ElementTypeInfo::type));

absl::Span<const ElementTypeInfo> TypesWithValues() {
  return {kElementTypes, static_cast<int>(kToken)};
}

std::optional<ElementType> ComplexType(ElementType part) {
  if (part == kF32) return kC64;
  if (part == kF64) return kC128;
  return std::nullopt;
}

std::optional<ElementType> ElementTypeNamed(absl::string_view name) {
  for (const ElementTypeInfo& info : kElementTypes) {
    // Tuples and buffers are written with brackets, not by name.
    if (info.name == name && info.type < kBuffer) return info.type;
  }
  return std::nullopt;
}

int64_t WrapInteger(ElementType type, uint64_t bits) {
  if (type == kPred) return bits != 0 ? 1 : 0;
  const int spare = 64 - BitWidth(type);
  return IsSigned(type) ? static_cast<int64_t>(bits << spare) >> spare
                        : static_cast<int64_t>(bits << spare >> spare);
}

int64_t LowestInteger(ElementType type) {
  return IsSigned(type) ? ~HighestInteger(type) : 0;
}

int64_t HighestInteger(ElementType type) {
  return IsSigned(type)
             ? static_cast<int64_t>((uint64_t{1} << (BitWidth(type) - 1)) - 1)
             : WrapInteger(type, ~uint64_t{0});
}

}  // namespace hlofuzz
