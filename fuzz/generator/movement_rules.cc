#include <algorithm>
#include <utility>

#include "fuzz/generator/operands.h"
#include "fuzz/generator/rearranged.h"
#include "fuzz/generator/rules.h"

namespace hlofuzz {
namespace {

// An array that may well have been moved already.
Instruction* Moved(Scope& scope, int64_t min_rank) {
  Instruction* value = AnyArray(scope, kArrayKinds, min_rank);
  return HasTrait(value->opcode(), kMovesData) || !scope.choices().Percent(50)
             ? value
             : Rearranged(scope, value->shape());
}

Instruction* Source(Scope& scope) {
  return Fresh(scope, RandomShape(scope, kArrayKinds));
}

Instruction* Iota(Scope& scope) {
  const Shape shape = RandomShape(scope, kNumberKinds, 1);
  return scope.Op(Opcode::kIota, {},
                  {.attributes = {attr::kIotaDimension,
                                  scope.choices().Below(shape.rank())},
                   .shape = shape});
}

Instruction* Copy(Scope& scope) {
  return scope.Op(Opcode::kCopy, {AnyArray(scope)});
}

Instruction* Broadcast(Scope& scope) {
  Choices& choices = scope.choices();
  Instruction* value = AnyArray(scope);
  const int64_t rank = value->shape().rank();
  if (rank >=
      (scope.features().scale == Scale::kManyDims ? kMaxGeneratedRank - 1 : 5))
    return nullptr;
  const int64_t added = choices.Percent(10) ? 0 : choices.Between(1, 2);
  Dims sizes = scope.features().Sizes(choices, rank + added);
  Dims dims = choices.Permutation(static_cast<int64_t>(sizes.size()));
  dims.resize(rank);
  if (added > 0 && !choices.Percent(15)) std::ranges::sort(dims);
  for (int64_t i = 0; i < rank; ++i) sizes[dims[i]] = value->shape().dim(i);
  if (Product(sizes) > scope.features().max_elements) return nullptr;
  return scope.Op(Opcode::kBroadcast, {value},
                  {.attributes = {attr::kDimensions, dims},
                   .shape = Shape::Array(value->shape().type(), sizes)});
}

Instruction* Reshape(Scope& scope) {
  Instruction* value = AnyArray(scope);
  const Dims sizes = Regrouped(scope.choices(), value->shape().dims());
  return scope.Op(Opcode::kReshape, {value},
                  {.shape = Shape::Array(value->shape().type(), sizes)});
}

// A type in which every pattern of bits is a value.
ElementType BitPatternType(Scope& scope) {
  return scope.features().Type(scope.choices(), kIntegerKinds | kFloatKind);
}

Instruction* Bitcast(Scope& scope) {
  Instruction* value = AnyArray(scope, kNumberKinds);
  ElementType type = BitPatternType(scope);
  if (IsComplex(value->shape().type()) ||
      BitWidth(type) != BitWidth(value->shape().type())) {
    type = value->shape().type();
  }
  const Dims sizes = Regrouped(scope.choices(), value->shape().dims());
  return scope.Op(Opcode::kBitcast, {value},
                  {.shape = Shape::Array(type, sizes)});
}

Instruction* BitcastConvert(Scope& scope) {
  Instruction* value = AnyArray(scope, kIntegerKinds | kFloatKind);
  const ElementType from = value->shape().type();
  const ElementType to = BitPatternType(scope);
  // Six bits divide no other width.
  if (BitWidth(from) % BitWidth(to) != 0 && BitWidth(to) % BitWidth(from) != 0)
    return nullptr;
  Dims sizes = value->shape().dims();
  if (BitWidth(from) > BitWidth(to))
    sizes.push_back(BitWidth(from) / BitWidth(to));
  if (BitWidth(from) < BitWidth(to)) {
    if (!sizes.empty()) sizes.pop_back();
    value = Coerce(
        scope, value,
        Shape::Array(from, Concat(sizes, {BitWidth(to) / BitWidth(from)})));
  }
  return scope.Op(Opcode::kBitcastConvert, {value},
                  {.shape = Shape::Array(to, sizes)});
}

Instruction* Transpose(Scope& scope) {
  Instruction* value = Moved(scope, 2);
  return scope.Op(
      Opcode::kTranspose, {value},
      {.attributes = {attr::kDimensions,
                      scope.choices().Permutation(value->shape().rank())}});
}

Instruction* Reverse(Scope& scope) {
  Instruction* value = AnyArray(scope, kArrayKinds, 1);
  const Dims dims = scope.choices().Subset(Sequence(value->shape().rank()), 70);
  return scope.Op(Opcode::kReverse, {value},
                  {.attributes = {attr::kDimensions, dims}});
}

Instruction* Slice(Scope& scope) {
  Choices& choices = scope.choices();
  Instruction* value = Moved(scope, 1);
  SliceDims slice;
  for (const int64_t size : value->shape().dims()) {
    if (size == 0 || !choices.Percent(70)) {
      slice.push_back({0, size});
      continue;
    }
    const int64_t start = choices.Percent(20) ? 0 : choices.Below(size);
    const int64_t limit = choices.Percent(3) ? start
                          : choices.Percent(20)
                              ? size
                              : choices.Between(start + 1, size);
    slice.push_back({start, limit, choices.OneOf({1, 1, 1, 2, 3})});
  }
  return scope.Op(Opcode::kSlice, {value},
                  {.attributes = {attr::kSlice, slice}});
}

Instruction* Concatenate(Scope& scope) {
  Choices& choices = scope.choices();
  InstructionList parts = {AnyArray(scope, kArrayKinds, 1)};
  const Shape& first = parts[0]->shape();
  const int64_t along = choices.Below(first.rank());
  for (int64_t more = choices.OneOf({1, 1, 1, 2, 0}); more > 0; --more) {
    Dims sizes = first.dims();
    if (choices.Percent(40)) sizes[along] = choices.Below(4);
    parts.push_back(Rearranged(scope, Shape::Array(first.type(), sizes)));
  }
  return scope.Op(Opcode::kConcatenate, choices.Shuffled(parts),
                  {.attributes = {attr::kDimensions, {along}}});
}

Instruction* Pad(Scope& scope) {
  Choices& choices = scope.choices();
  Instruction* value = AnyArray(scope, kArrayKinds, 1);
  const Padding padding = ChoosePadding(choices, value->shape());
  return scope.Op(
      Opcode::kPad,
      {value, value->Is(Opcode::kPad) && choices.Percent(70) ? value->operand(1)
              : choices.Percent(40)
                  ? NotableConstant(scope, Shape::Scalar(value->shape().type()))
                  : WithShape(scope, Shape::Scalar(value->shape().type()))},
      {.attributes = {attr::kPadding, padding}});
}

// Cuts an array up, and joins the parts again, not always as they were.
Instruction* Rejoin(Scope& scope) {
  Choices& choices = scope.choices();
  Instruction* value = AnyArray(scope, kArrayKinds, 1);
  const int64_t dim = choices.Below(value->shape().rank());
  const int64_t size = value->shape().dim(dim);
  InstructionList parts;
  int64_t start = 0;
  for (int64_t more = choices.Between(2, 3); more > 0; --more) {
    SliceDims slice;
    for (const int64_t other : value->shape().dims())
      slice.push_back({0, other});
    if (choices.Percent(15)) start = choices.Between(0, size);
    const int64_t limit = choices.Between(std::min(start + 1, size), size);
    slice[dim] = {std::exchange(start, limit), limit,
                  choices.Percent(10) ? 2 : 1};
    parts.push_back(scope.Op(
        Opcode::kSlice,
        {choices.Percent(10) ? WithShape(scope, value->shape()) : value},
        {.attributes = {attr::kSlice, slice}}));
  }
  return scope.Op(Opcode::kConcatenate, parts,
                  {.attributes = {attr::kDimensions, {dim}}});
}

constexpr Rule kMovementRules[] = {
    {Rejoin, 1, 3},     {Reshape, 3},     {Broadcast, 3}, {Transpose, 3},
    {Slice, 5},         {Concatenate, 3}, {Pad, 4},       {Reverse, 2},
    {Iota, 1},          {Source, 1},      {Copy, 1},      {Bitcast, 2},
    {BitcastConvert, 1}};

}  // namespace

absl::Span<const Rule> MovementRules() { return kMovementRules; }

}  // namespace hlofuzz
