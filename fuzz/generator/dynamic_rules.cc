#include <algorithm>
#include <vector>

#include "fuzz/generator/operands.h"
#include "fuzz/generator/rearranged.h"
#include "fuzz/generator/rules.h"
#include "fuzz/generator/scalar_functions.h"
#include "passes/inserter.h"

// Chains of ops on an array with bounded dynamic dimensions, such as
// f32[<=8,3]. A chain starts from an array of fixed size, so its padding holds
// ordinary values, which show if XLA lets them into a result. No other rule
// sees a dynamic array, since XLA defines most ops only if their operands'
// sizes match.

namespace hlofuzz {
namespace {

using enum Opcode;

Dims BoundedDims(const Shape& shape) {
  Dims dims = Sequence(shape.rank());
  dims.erase(std::ranges::remove_if(
                 dims, [&](int64_t dim) { return !shape.is_bounded(dim); })
                 .begin(),
             dims.end());
  return dims;
}

int64_t AnyBoundedDim(Scope& scope, const Instruction* array) {
  return scope.choices().OneOf(BoundedDims(array->shape()));
}

Instruction* Number(Scope& scope, int64_t number) {
  return scope.Constant(Literal::Integer(ElementType::kS32, number));
}

// A size from 0 to `bound`, which XLA mostly cannot know when it compiles.
Instruction* AnySize(Scope& scope, int64_t bound) {
  Choices& choices = scope.choices();
  const Shape& scalar = Shape::Scalar(ElementType::kS32);
  const int64_t least = choices.Percent(10) ? 0 : 1;
  const int64_t size = choices.Between(least, bound);
  if (choices.Percent(20)) return Number(scope, size);
  if (scope.depth() == 0 && choices.Percent(80))
    return scope.Parameter(scalar, Literal::Integer(scalar.type(), size));
  return scope.Op(kClamp, {Number(scope, least), WithShape(scope, scalar),
                           Number(scope, bound)});
}

Instruction* SizeOf(Scope& scope, Instruction* array, int64_t dim) {
  return scope.Op(kGetDimensionSize, {array},
                  {.attributes = {attr::kDimensions, {dim}}});
}

Instruction* WithSize(Scope& scope, Instruction* array, int64_t dim,
                      Instruction* size) {
  return scope.Op(kSetDimensionSize, {array, size},
                  {.attributes = {attr::kDimensions, {dim}}});
}

// Another array, whose first dimensions have the sizes that `dims` have in
// `like`. The fixed sizes `more` follow.
Instruction* Matching(Scope& scope, Instruction* like, DimSpan dims,
                      DimSpan more = {}) {
  const Shape& shape = like->shape();
  Instruction* array = WithShape(
      scope,
      Shape::Array(shape.type(), Concat(Pick(shape.dims(), dims), more)));
  for (int64_t i = 0; i < std::ssize(dims); ++i) {
    if (shape.is_bounded(dims[i]))
      array = WithSize(scope, array, i, SizeOf(scope, like, dims[i]));
  }
  return array;
}

Instruction* Alike(Scope& scope, Instruction* like) {
  return Matching(scope, like, Sequence(like->shape().rank()));
}

Instruction* Folded(Scope& scope, Opcode opcode, Instruction* array,
                    const Attributes& along) {
  const Reducer reducer = ChooseReducer(scope, {array});
  return scope.Op(opcode, {array, scope.Constant(reducer.identities[0])},
                  {.attributes = along, .callees = {reducer.computation}});
}

// The steps of a chain. Each takes a dynamic array, and may decline.

Instruction* Combine(Scope& scope, Instruction* array) {
  Choices& choices = scope.choices();
  if (choices.Percent(30)) return scope.Op(kNegate, {array});
  Instruction* other = Alike(scope, array);
  if (!choices.Percent(25))
    return scope.Op(choices.OneOf({kAdd, kSubtract, kMultiply, kMaximum}),
                    {array, other});
  Instruction* is_less =
      scope.Op(kCompare, {array, other},
               {.attributes = {attr::kDirection, Direction::kLt}});
  return scope.Op(kSelect, {is_less, other, array});
}

Instruction* ChangeType(Scope& scope, Instruction* array) {
  const ElementType type =
      scope.features().Type(scope.choices(), kIntegerKinds | kFloatKind);
  return scope.Op(kConvert, {array}, {.shape = array->shape().WithType(type)});
}

Instruction* Permute(Scope& scope, Instruction* array) {
  const Dims order = scope.choices().Permutation(array->shape().rank());
  return scope.choices().Percent(50)
             ? scope.Op(kTranspose, {array},
                        {.attributes = {attr::kDimensions, order}})
             : scope.Op(kReverse, {array},
                        {.attributes = {attr::kDimensions, {order[0]}}});
}

Instruction* Spread(Scope& scope, Instruction* array) {
  Dims sizes = array->shape().dims();
  const int64_t added = scope.choices().Between(0, std::ssize(sizes));
  sizes.insert(sizes.begin() + added, scope.choices().Between(1, 3));
  uint64_t bounded = 0;
  for (const int64_t dim : BoundedDims(array->shape()))
    bounded |= uint64_t{1} << (dim < added ? dim : dim + 1);
  return scope.Op(
      kBroadcast, {array},
      {.attributes = {attr::kDimensions, OtherDims(std::ssize(sizes), {added})},
       .shape = Shape::Array(array->shape().type(), sizes)
                    .WithBoundedDims(bounded)});
}

Instruction* Cut(Scope& scope, Instruction* array) {
  Choices& choices = scope.choices();
  SliceDims slice = WholeSlice(array->shape().dims());
  SliceDim& dim = slice[choices.Below(slice.size())];
  dim.start = choices.Below(std::min<int64_t>(dim.limit, 2));
  dim.limit = choices.Between(dim.start + 1, dim.limit);
  dim.stride = choices.OneOf({1, 1, 1, 2});
  return scope.Op(kSlice, {array}, {.attributes = {attr::kSlice, slice}});
}

Instruction* Surround(Scope& scope, Instruction* array) {
  Choices& choices = scope.choices();
  Padding padding(array->shape().rank());
  padding[choices.Below(padding.size())] = {choices.Below(3), choices.Below(3),
                                            choices.OneOf({0, 0, 1})};
  return scope.Op(kPad,
                  {array, Fresh(scope, Shape::Scalar(array->shape().type()))},
                  {.attributes = {attr::kPadding, padding}});
}

Instruction* Join(Scope& scope, Instruction* array) {
  Choices& choices = scope.choices();
  const int64_t dim = choices.Below(array->shape().rank());
  Instruction* other = Alike(scope, array);
  if (choices.Percent(50))
    other =
        WithSize(scope, other, dim, AnySize(scope, array->shape().dim(dim)));
  return scope.Op(kConcatenate, choices.Shuffled(InstructionList{array, other}),
                  {.attributes = {attr::kDimensions, {dim}}});
}

// Makes one dimension of two, of which at least one is dynamic.
Instruction* Merge(Scope& scope, Instruction* array) {
  const Shape& shape = array->shape();
  if (shape.rank() < 2) return nullptr;
  const int64_t first = std::min(AnyBoundedDim(scope, array), shape.rank() - 2);
  const Dims kept = OtherDims(shape.rank(), {first + 1});
  Dims sizes = Pick(shape.dims(), kept);
  sizes[first] *= shape.dim(first + 1);
  uint64_t bounded = uint64_t{1} << first;
  InstructionList operands = {array};
  const bool is_told = scope.choices().Percent(50);
  for (int64_t i = 0; i < std::ssize(kept); ++i) {
    if (shape.is_bounded(kept[i])) bounded |= uint64_t{1} << i;
    if (!is_told) continue;
    Instruction* size = SizeOf(scope, array, kept[i]);
    operands.push_back(
        i == first ? scope.Op(kMultiply, {size, SizeOf(scope, array, i + 1)})
                   : size);
  }
  return scope.Op(
      is_told ? kDynamicReshape : kReshape, operands,
      {.shape = Shape::Array(shape.type(), sizes).WithBoundedDims(bounded)});
}

// Makes two dimensions of the first, where that of fixed size divides it.
Instruction* Split(Scope& scope, Instruction* array) {
  const Shape& shape = array->shape();
  const int64_t part = scope.choices().Between(2, 3);
  if (!shape.is_bounded(0) || shape.dim(0) % part != 0) return nullptr;
  const int64_t fixed = scope.choices().Below(2);
  Dims sizes = shape.dims();
  sizes[0] /= part;
  sizes.insert(sizes.begin() + fixed, part);
  InstructionList operands = {array};
  for (int64_t dim = 0; dim < shape.rank(); ++dim)
    operands.push_back(SizeOf(scope, array, dim));
  Instruction* divisor = Number(scope, part);
  operands[1] = scope.Op(kDivide, {operands[1], divisor});
  operands.insert(operands.begin() + 1 + fixed, divisor);
  const uint64_t bounded =
      shape.bounded_dims() >> 1 << 2 | (fixed == 0 ? 2 : 1);
  return scope.Op(
      kDynamicReshape, operands,
      {.shape = Shape::Array(shape.type(), sizes).WithBoundedDims(bounded)});
}

Instruction* Collapse(Scope& scope, Instruction* array) {
  Dims dims = scope.choices().Permutation(array->shape().rank());
  dims.resize(scope.choices().Between(1, std::ssize(dims)));
  return Folded(scope, kReduce, array, {attr::kDimensions, dims});
}

// A pooling, or a cumulative sum or the like.
Instruction* Slide(Scope& scope, Instruction* array) {
  Choices& choices = scope.choices();
  Window window(array->shape().rank());
  const int64_t dim = choices.Below(window.size());
  const int64_t bound = array->shape().dim(dim);
  const int64_t size = choices.Between(1, std::min<int64_t>(bound, 3));
  window[dim] = choices.Percent(30)
                    ? WindowDim{.size = bound, .pad_low = bound - 1}
                    : WindowDim{.size = size,
                                .stride = choices.OneOf({1, 1, 2}),
                                .pad_low = choices.Below(size),
                                .pad_high = choices.Below(size)};
  return Folded(scope, kReduceWindow, array, {attr::kWindow, window});
}

Instruction* Order(Scope& scope, Instruction* array) {
  Choices& choices = scope.choices();
  return scope.Op(
      kSort, {array},
      {.attributes = {attr::kDimensions,
                      {choices.Below(array->shape().rank())}},
       .callees = {Comparator(
           scope, {array}, choices.OneOf({Direction::kLt, Direction::kGt}))}});
}

Instruction* Contract(Scope& scope, Instruction* array) {
  Choices& choices = scope.choices();
  Dims paired = choices.Permutation(array->shape().rank());
  paired.resize(std::min<int64_t>(std::ssize(paired), choices.Between(1, 2)));
  Attributes attributes(attr::kLhsContractingDims, {paired[0]});
  attributes.Set(attr::kRhsContractingDims, {0});
  if (paired.size() == 2)
    attributes.Set(attr::kLhsBatchDims, {paired[1]})
        .Set(attr::kRhsBatchDims, {1});
  return scope.Op(
      kDot, {array, Matching(scope, array, paired, {choices.Between(1, 3)})},
      {.attributes = attributes});
}

// Reads the rows that a dynamic number of indices name from a fixed table.
Instruction* LookUp(Scope& scope, Instruction* array) {
  const int64_t rows = scope.choices().Between(2, 5);
  Instruction* table =
      WithShape(scope, Shape::Array(array->shape().type(), {rows, 2}));
  Attributes attributes(attr::kOffsetDims, {array->shape().rank()});
  attributes.Set(attr::kCollapsedSliceDims, {0})
      .Set(attr::kStartIndexMap, {0})
      .Set(attr::kIndexVectorDim, array->shape().rank())
      .Set(attr::kSliceSizes, {1, 2});
  Instruction* indices = scope.Op(
      kConvert, {array}, {.shape = array->shape().WithType(ElementType::kS32)});
  return scope.Op(kGather, {table, indices}, {.attributes = attributes});
}

// Combines a dynamic number of values into a fixed array, as for a histogram.
Instruction* Accumulate(Scope& scope, Instruction* array) {
  const int64_t bins = scope.choices().Between(2, 5);
  Instruction* table =
      WithShape(scope, Shape::Array(array->shape().type(), {bins}));
  Instruction* indices = Indices(
      scope, Shape::Array(ElementType::kS32, array->shape().dims()), bins - 1);
  for (const int64_t dim : BoundedDims(array->shape()))
    indices = WithSize(scope, indices, dim, SizeOf(scope, array, dim));
  Attributes attributes(attr::kUpdateWindowDims, {});
  attributes.Set(attr::kInsertedWindowDims, {0})
      .Set(attr::kScatterDimsToOperandDims, {0})
      .Set(attr::kIndexVectorDim, array->shape().rank());
  return scope.Op(kScatter, {table, indices, array},
                  {.attributes = attributes,
                   .callees = {ChooseReducer(scope, {table}).computation}});
}

// Writes the array over the start of a larger one of fixed size.
Instruction* Overwrite(Scope& scope, Instruction* array) {
  Dims sizes = array->shape().dims();
  for (int64_t& size : sizes) ++size;
  InstructionList operands = {
      WithShape(scope, Shape::Array(array->shape().type(), sizes)), array,
      Number(scope, scope.choices().Below(2))};
  operands.resize(2 + sizes.size(),
                  sizes.size() > 1 ? Number(scope, 0) : nullptr);
  return scope.Op(kDynamicUpdateSlice, operands);
}

// Adds to the array in a map, or in a computation that takes it whole.
Instruction* Delegate(Scope& scope, Instruction* array) {
  const bool maps = scope.choices().Percent(50);
  const Shape& scalar = Shape::Scalar(array->shape().type());
  Scope callee(scope, "delegate");
  Instruction* x = maps
                       ? callee.Parameter(scalar, Literal(scalar))
                       : callee.Parameter(array->shape(), scope.ValueOf(array));
  Builder::Options options = {
      .callees = {callee.Finish(
          callee.Op(kAdd, {x, maps ? NotableConstant(callee, scalar) : x}))}};
  if (maps)
    options.attributes.Set(attr::kDimensions, Sequence(array->shape().rank()));
  return scope.Op(maps ? kMap : kCall, {array}, options);
}

// Carries the array through a loop that doubles it.
Instruction* Iterate(Scope& scope, Instruction* array) {
  Instruction* initial = scope.Op(kTuple, {array, Number(scope, 0)});
  Scope test(scope, "goes_on");
  Instruction* trip =
      test.Element(test.Parameter(initial->shape(), scope.ValueOf(initial)), 1);
  Instruction* goes_on =
      test.Op(kCompare, {trip, Number(test, scope.choices().Below(4))},
              {.attributes = {attr::kDirection, Direction::kLt}});
  Scope body(scope, "body");
  Instruction* state = body.Parameter(initial->shape(), scope.ValueOf(initial));
  Instruction* carried = body.Element(state, 0);
  Instruction* next = body.Op(
      kTuple, {body.Op(kAdd, {carried, carried}),
               body.Op(kAdd, {body.Element(state, 1), Number(body, 1)})});
  return scope.Element(
      scope.Op(kWhile, {initial},
               {.callees = {test.Finish(goes_on), body.Finish(next)}}),
      0);
}

Instruction* Chain(Scope& scope) {
  Choices& choices = scope.choices();
  Instruction* array = AnyArray(scope, kIntegerKinds | kFloatKind, 1);
  const Shape fixed = array->shape();
  if (fixed.element_count() < 2) return nullptr;
  for (int64_t i = choices.OneOf({1, 1, 2}); i > 0; --i) {
    const int64_t dim = choices.Below(fixed.rank());
    if (!array->shape().is_bounded(dim))
      array = WithSize(scope, array, dim, AnySize(scope, fixed.dim(dim)));
  }
  for (int64_t i = choices.Between(1, 3); i > 0; --i) {
    if (!array->shape().is_dynamic() || scope.state().too_costly) return array;
    const auto step = choices.OneOf({Combine, Combine, ChangeType, Permute,
                                     Spread, Cut, Surround, Join, Merge, Split,
                                     Collapse, Slide, Order, Contract, LookUp,
                                     Accumulate, Overwrite, Iterate, Delegate});
    if (Instruction* next = step(scope, array)) array = next;
  }
  // Only the entry returns a dynamic array.
  if (!array->shape().is_dynamic() ||
      (scope.depth() == 0 && choices.Percent(40)))
    return array;
  if (choices.Percent(30))
    scope.Offer(SizeOf(scope, array, AnyBoundedDim(scope, array)));
  return Folded(scope, kReduce, array,
                {attr::kDimensions, BoundedDims(array->shape())});
}

constexpr Rule kDynamicRules[] = {{Chain, 40, 6}};

}  // namespace

absl::Span<const Rule> DynamicRules() { return kDynamicRules; }

}  // namespace hlofuzz
