#include "fuzz/generator/features.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "absl/container/inlined_vector.h"
#include "absl/functional/function_ref.h"
#include "ir/graph/instruction.h"
#include "ir/ops/op_table.h"

namespace hlofuzz {
namespace {

// In percent of the cases, by Aim.
struct Odds {
  int dense;
  int large;
  int long_dims;
  int many_dims;
  int constants;
};
constexpr Odds kOdds[] = {
    {0, 0, 2, 4, 5}, {0, 2, 12, 6, 20}, {30, 25, 15, 6, 5}};

// Enough for a row that a library splits into several tiles and tasks.
constexpr int64_t kMostDenseElements = 1 << 18;

// In percent, for the families from kMovementFamily to kLoopFamily. Many of our
// own passes are about loops, calls, convolutions and batch norms.
int ChanceOf(Families family, Aim aim) {
  const bool is_own = aim == Aim::kOwnPasses;
  switch (family) {
    case kLoopFamily: return is_own ? 75 : 35;
    case kCallFamily: return is_own ? 65 : 35;
    case kNumericalFamily: return is_own ? 65 : 50;
    case kPrecisionFamily: return is_own ? 40 : 32;
    default: return 50;
  }
}

Families ChooseFamilies(Choices& choices, Aim aim) {
  Families families = kElementwiseFamily;
  for (Families family = 2; family <= kLoopFamily; family <<= 1) {
    if (choices.Percent(ChanceOf(family, aim))) families |= family;
  }
  if (aim != Aim::kOwnPasses && families != kElementwiseFamily &&
      choices.Percent(40))
    families &= ~kElementwiseFamily;
  if (choices.Percent(aim == Aim::kOwnPasses ? 15 : 35)) {
    if (aim != Aim::kOwnPasses && choices.Percent(50)) return kSmallGraphFamily;
    families |= kSmallGraphFamily;
  }
  if (choices.Percent(12)) families |= kDynamicFamily;
  if (choices.Percent(aim == Aim::kOwnPasses ? 12 : 6))
    families |= kOrderingFamily;
  return families;
}

// At least three sizes, with thousands of elements in all: those of a matrix,
// of one long row, or of an array of any rank.
Dims LargeSizes(Choices& choices) {
  // Larger arrays take longer to judge, so most are near the lower end.
  int64_t rest = choices.OnLogScale(kLeastLargeElements,
                                    choices.Percent(20) ? 80'000 : 8192);
  const int64_t rank =
      choices.Percent(60) ? 3 : choices.Between(4, kMaxGeneratedRank);
  Dims sizes;
  for (int64_t i = 2; i < rank; ++i) {
    sizes.push_back(choices.Between(1, rest > 64 ? 3 : 1));
    rest = (rest + sizes.back() - 1) / sizes.back();
  }
  const auto side = static_cast<int64_t>(std::sqrt(rest));
  int64_t rows = choices.Percent(60) ? side : choices.OnLogScale(1, side);
  // Vector code treats whole multiples of its width apart.
  if (choices.Percent(50)) rows = std::bit_ceil(static_cast<uint64_t>(rows));
  int64_t columns = (rest + rows - 1) / rows;
  if (choices.Percent(50)) columns = (columns + 15) / 16 * 16;
  return Concat({columns, rows}, sizes);
}

// The case then has nothing but dense graphs, which choose their own sizes.
void MakeDense(Choices& choices, Features& features) {
  features.scale = Scale::kLarge;
  features.families = kDenseGraphFamily;
  features.types = {LibraryType(choices)};
  features.max_fresh_elements = kMostDenseElements;
  features.max_elements = 4 * kMostDenseElements;
}

void ChooseScale(Choices& choices, const Odds& odds, Features& features) {
  for (int i = 0; i < 3; ++i) {
    features.sizes.push_back(choices.Percent(10)
                                 ? choices.OneOf({0, 0, 7, 8, 16, 17, 33})
                                 : choices.Between(1, 5));
  }
  if (choices.Percent(odds.dense)) {
    MakeDense(choices, features);
  } else if (choices.Percent(odds.large)) {
    features.scale = Scale::kLarge;
    features.sizes = LargeSizes(choices);
    features.max_fresh_elements = Product(features.sizes);
    features.max_elements = 4 * features.max_fresh_elements;
    // What libraries are called for.
    features.families |=
        choices.OneOf({kReductionFamily, kReductionFamily, kNumericalFamily,
                       kIndexingFamily, kMovementFamily});
    // A library takes an op together with the arithmetic around it.
    if (choices.Percent(50)) features.families |= kElementwiseFamily;
    if (choices.Percent(50)) features.types = {LibraryType(choices)};
  } else if (choices.Percent(odds.long_dims)) {
    features.scale = Scale::kLong;
    // At the end of what an 8-bit index can count, or anywhere beyond it.
    features.sizes[0] = choices.Percent(50)
                            ? choices.OneOf({128, 256}) + choices.Between(-1, 2)
                            : choices.OnLogScale(128, 512);
    features.sizes[1] = features.sizes[0];
    features.max_fresh_elements = 1024;
    features.max_elements = 2048;
    if (choices.Percent(50)) features.families |= kIndexingFamily;
    if (choices.Percent(25)) features.families |= kLoopFamily;
  } else if (choices.Percent(odds.many_dims)) {
    features.scale = Scale::kManyDims;
    features.sizes = {2, choices.Between(1, 2), choices.Between(1, 3)};
    features.max_fresh_elements = 256;
    features.max_elements = 1024;
  }
}

ElementType AnyTypeThat(Choices& choices, TypeKinds kinds,
                        absl::FunctionRef<bool(ElementType)> suits) {
  absl::InlinedVector<ElementType, 20> suitable;
  for (const ElementTypeInfo& info : TypesWithValues()) {
    if (IsKind(info.type, kinds) && suits(info.type))
      suitable.push_back(info.type);
  }
  return choices.OneOf(suitable);
}

}  // namespace

ElementType AnyType(Choices& choices, TypeKinds kinds) {
  return AnyTypeThat(choices, kinds,
                     [](ElementType type) { return !IsStorageType(type); });
}

ElementType AnyStorageType(Choices& choices, TypeKinds kinds, int least_bits) {
  return AnyTypeThat(choices, kinds, [&](ElementType type) {
    return IsStorageType(type) && BitWidth(type) >= least_bits;
  });
}

ElementType LibraryType(Choices& choices) {
  using enum ElementType;
  return choices.Percent(55) ? kF32
                             : choices.OneOf({kF64, kF64, kF64, kBF16, kBF16,
                                              kF16, kS8, kS8, kU8, kS32});
}

Features Features::Choose(Choices& choices, Aim aim) {
  const Odds& odds = kOdds[static_cast<int>(aim)];
  const bool is_own = aim == Aim::kOwnPasses;
  Features features = {.families = ChooseFamilies(choices, aim)};
  for (int64_t i = choices.Between(1, 3); i > 0; --i) {
    features.types.push_back(
        choices.Percent(55)
            ? AnyType(choices, kArrayKinds)
            : choices.OneOf({ElementType::kS32, ElementType::kF32}));
  }
  ChooseScale(choices, odds, features);
  // StableHLO has no integer of one bit, so XLA would never see the case.
  if (choices.Percent(12))
    features.types.push_back(
        AnyStorageType(choices, kArrayKinds, is_own ? 1 : 2));
  features.layouts = choices.Percent(30);
  features.values = {.special = choices.Percent(30),
                     .inexact = choices.Percent(40),
                     .wide = choices.Percent(20)};
  features.constants = choices.Percent(odds.constants);
  features.rare_ops = choices.Percent(4);
  features.effects = is_own && choices.Percent(20);
  if (features.effects) features.families |= kTupleFamily;
  features.odd_reducers = is_own && choices.Percent(35);
  features.mixed_operands = is_own && choices.Percent(30);
  features.recent_ops = choices.Percent(20);
  features.accuracies = choices.Percent(15);
  features.library_calls = choices.Percent(8);
  features.bounds = !is_own;
  features.beyond_xla = is_own;
  return features;
}

ElementType Features::Type(Choices& choices, TypeKinds kinds) const {
  absl::InlinedVector<ElementType, 4> suitable;
  for (const ElementType type : types) {
    if (IsKind(type, kinds)) suitable.push_back(type);
  }
  return suitable.empty() ? AnyType(choices, kinds) : choices.OneOf(suitable);
}

bool Features::MayChangeCalleesOf(const Instruction& caller) const {
  return beyond_xla || HasTrait(caller.opcode(), kControlFlow) ||
         caller.Is(Opcode::kFusion) || caller.Is(Opcode::kMap);
}

int64_t Features::Rank(Choices& choices) const {
  if (scale == Scale::kManyDims)
    return choices.OneOf<int64_t>(
        {5, 6, 7, kMaxGeneratedRank, kMaxGeneratedRank});
  return scale == Scale::kLarge ? choices.OneOf({1, 2, 2, 2, 3})
                                : choices.OneOf({0, 1, 1, 2, 2, 2, 3, 4});
}

Dims Features::Sizes(Choices& choices, int64_t rank) const {
  Dims dims;
  int64_t elements = 1;
  for (int64_t i = 0; i < rank; ++i) {
    const int64_t size = choices.OneOf(sizes);
    dims.push_back(elements * size > max_fresh_elements ? 1 : size);
    elements *= std::max<int64_t>(dims.back(), 1);
  }
  return dims;
}

Dims Features::FreshSizes(Choices& choices, int64_t min_rank) const {
  const int64_t rank = std::max(min_rank, Rank(choices));
  if (scale != Scale::kLarge || choices.Percent(10))
    return Sizes(choices, rank);
  if (rank == 1) return {sizes[0] * sizes[1]};
  Dims dims = sizes;
  // Only sizes that were chosen for a high rank number more than three.
  dims.resize(dims.size() > 3 ? std::max<size_t>(dims.size(), rank) : rank, 1);
  return choices.Shuffled(dims);
}

}  // namespace hlofuzz
