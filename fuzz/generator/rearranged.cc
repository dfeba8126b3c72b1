#include "fuzz/generator/rearranged.h"

#include <algorithm>

#include "fuzz/generator/operands.h"
#include "passes/inserter.h"

namespace hlofuzz {
namespace {

// Some sizes with this product.
Dims Factorize(Choices& choices, int64_t count) {
  Dims dims;
  for (int64_t cuts = choices.Below(3); cuts > 0 && count > 0; --cuts) {
    Dims divisors;
    for (int64_t n = 1; n <= count; ++n) {
      if (count % n == 0) divisors.push_back(n);
    }
    dims.push_back(choices.OneOf(divisors));
    count /= dims.back();
  }
  if (count != 1 || choices.Percent(50)) dims.push_back(count);
  return dims;
}

// Each of these gives an array of `shape`, which is no scalar.
using Mover = Instruction*(Scope& scope, const Shape& shape);

Instruction* Sized(Scope& scope, const Shape& like, DimSpan sizes) {
  return WithShape(scope, Shape::Array(like.type(), sizes));
}

Instruction* Transposed(Scope& scope, const Shape& shape) {
  const Dims order = scope.choices().Permutation(shape.rank());
  return scope.Op(
      Opcode::kTranspose,
      {Sized(scope, shape, Pick(shape.dims(), InversePermutation(order)))},
      {.attributes = {attr::kDimensions, order}});
}

Instruction* Reversed(Scope& scope, const Shape& shape) {
  return scope.Op(
      Opcode::kReverse, {WithShape(scope, shape)},
      {.attributes = {attr::kDimensions,
                      scope.choices().Subset(Sequence(shape.rank()), 40)}});
}

Instruction* Joined(Scope& scope, const Shape& shape) {
  const int64_t dim = scope.choices().Below(shape.rank());
  Dims first = shape.dims();
  Dims rest = first;
  rest[dim] -= first[dim] = scope.choices().Between(0, first[dim]);
  return scope.Op(Opcode::kConcatenate,
                  {Sized(scope, shape, first), Sized(scope, shape, rest)},
                  {.attributes = {attr::kDimensions, {dim}}});
}

Instruction* PaddedAlongLongest(Scope& scope, const Shape& shape) {
  return Padded(scope, shape,
                std::ranges::max_element(shape.dims()) - shape.dims().begin());
}

Instruction* Spread(Scope& scope, const Shape& shape) {
  Dims dims = scope.choices().Subset(Sequence(shape.rank()));
  if (scope.choices().Percent(15)) dims = scope.choices().Shuffled(dims);
  return scope.Op(Opcode::kBroadcast,
                  {Sized(scope, shape, Pick(shape.dims(), dims))},
                  {.attributes = {attr::kDimensions, dims},
                   .shape = Shape::Array(shape.type(), shape.dims())});
}

Instruction* Reshaped(Scope& scope, const Shape& shape) {
  return scope.Op(
      Opcode::kReshape,
      {Sized(scope, shape, Regrouped(scope.choices(), shape.dims()))},
      {.shape = Shape::Array(shape.type(), shape.dims())});
}

Instruction* Sliced(Scope& scope, const Shape& shape) {
  Choices& choices = scope.choices();
  const int64_t dim = choices.Below(shape.rank());
  SliceDims slice = WholeSlice(shape.dims());
  const int64_t start = choices.Below(3);
  const int64_t stride = choices.OneOf({1, 1, 2});
  slice[dim] = {start, start + stride * shape.dim(dim), stride};
  Dims sizes = shape.dims();
  sizes[dim] = slice[dim].limit + choices.Below(2);
  return scope.Op(Opcode::kSlice, {Sized(scope, shape, sizes)},
                  {.attributes = {attr::kSlice, slice}});
}

Instruction* Counting(Scope& scope, const Shape& shape) {
  // A narrow float cannot count far.
  const ElementType type =
      IsInteger(shape.type()) ? shape.type() : ElementType::kS32;
  return Coerce(scope,
                scope.Op(Opcode::kIota, {},
                         {.attributes = {attr::kIotaDimension,
                                         scope.choices().Below(shape.rank())},
                          .shape = Shape::Array(type, shape.dims())}),
                shape);
}

Instruction* OfAnotherType(Scope& scope, const Shape& shape) {
  const ElementType type =
      scope.choices().Percent(30)
          ? ElementType::kPred
          : AnyType(scope.choices(), IsInteger(shape.type())
                                         ? kBitKinds
                                         : kBitKinds | kFloatKind);
  return Coerce(scope, WithShape(scope, shape.WithType(type)), shape);
}

}  // namespace

Instruction* Rearranged(Scope& scope, const Shape& shape) {
  if (shape.is_scalar() || (scope.families() & ~kElementwiseFamily) == 0 ||
      !scope.choices().Percent(45))
    return WithShape(scope, shape);
  return scope.choices().OneOf<Mover*>(
      {Transposed, Transposed, Reversed, Reversed, Joined, Joined,
       PaddedAlongLongest, PaddedAlongLongest, NotableConstant, NotableConstant,
       Spread, Spread, Reshaped, Sliced, Counting, OfAnotherType})(scope,
                                                                   shape);
}

Instruction* Padded(Scope& scope, const Shape& shape, int64_t dim) {
  Choices& choices = scope.choices();
  Dims sizes = shape.dims();
  const int64_t interior = choices.Below(2);
  const int64_t count = choices.Between(
      1, std::max<int64_t>((sizes[dim] + interior) / (interior + 1), 1));
  const int64_t spare = sizes[dim] - count - (count - 1) * interior;
  const int64_t low =
      choices.Between(-1, std::max<int64_t>(spare, 0) + (count > 1 ? 1 : 0));
  Padding padding(shape.rank());
  padding[dim] = {low, spare - low, interior};
  sizes[dim] = count;
  const Shape& scalar = Shape::Scalar(shape.type());
  return scope.Op(Opcode::kPad,
                  {Sized(scope, shape, sizes),
                   choices.Percent(50) ? NotableConstant(scope, scalar)
                                       : Splat(scope, scalar, 0)},
                  {.attributes = {attr::kPadding, padding}});
}

Padding ChoosePadding(Choices& choices, const Shape& array) {
  Padding padding;
  for (const int64_t size : array.dims()) {
    PadDim& dim = padding.emplace_back();
    if (!choices.Percent(array.rank() > 3 ? 30 : 65)) continue;
    const auto edge = [&] { return choices.OneOf({0, 0, 1, 1, 2, 3, -1, -2}); };
    dim = {edge(), edge(), choices.OneOf({0, 0, 0, 1, 1, 2})};
    if (size + std::min<int64_t>(dim.low, 0) + std::min<int64_t>(dim.high, 0) <
        0)
      dim = {.interior = dim.interior};
  }
  return padding;
}

Dims Regrouped(Choices& choices, DimSpan sizes) {
  if (sizes.empty() || choices.Percent(40))
    return Factorize(choices, Product(sizes));
  // Most reshapes split a dimension, merge two, or add or drop one of size 1.
  const size_t first = choices.Below(sizes.size());
  const DimSpan changed = sizes.subspan(first, choices.Between(0, 2));
  return Concat(
      Concat(sizes.first(first), Factorize(choices, Product(changed))),
      sizes.subspan(first + changed.size()));
}

Dims WithUnitDimToggled(Choices& choices, Dims sizes) {
  const auto place = sizes.begin() + choices.Between(0, std::ssize(sizes));
  if (place != sizes.end() && *place == 1) {
    sizes.erase(place);
  } else {
    sizes.insert(place, 1);
  }
  return sizes;
}

}  // namespace hlofuzz
