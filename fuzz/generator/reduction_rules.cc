#include <algorithm>

#include "fuzz/generator/operands.h"
#include "fuzz/generator/rearranged.h"
#include "fuzz/generator/rules.h"
#include "fuzz/generator/scalar_functions.h"
#include "passes/inserter.h"

namespace hlofuzz {
namespace {

constexpr TypeKinds kOrderedKinds = kBitKinds | kFloatKind;

// `along` gives the attributes, for arrays of a shape.
Instruction* Reduction(Scope& scope, Opcode opcode, InstructionList arrays,
                       absl::FunctionRef<Attributes(const Shape&)> along) {
  Choices& choices = scope.choices();
  const auto is_odd = [&] {
    return scope.features().odd_reducers && choices.Percent(40);
  };
  Reducer reducer = ChooseReducer(scope, arrays);
  if (is_odd())
    reducer.computation = OddReducer(scope, arrays, *reducer.computation);
  InstructionList initial;
  for (const Literal& identity : reducer.identities) {
    initial.push_back(is_odd() ? NotableConstant(scope, identity.shape())
                               : scope.Constant(identity));
  }
  // A program may pad by hand, with the identity.
  if (arrays.size() == 1 &&
      choices.Percent(opcode == Opcode::kReduce ? 12 : 30)) {
    Instruction* fill = choices.Percent(15)
                            ? NotableConstant(scope, initial[0]->shape())
                            : initial[0];
    arrays[0] =
        scope.Op(Opcode::kPad, {arrays[0], fill},
                 {.attributes = {attr::kPadding,
                                 ChoosePadding(choices, arrays[0]->shape())}});
  }
  const Attributes attributes = along(arrays[0]->shape());
  arrays.insert(arrays.end(), initial.begin(), initial.end());
  return scope.Op(opcode, arrays,
                  {.attributes = attributes, .callees = {reducer.computation}});
}

Instruction* Reduce(Scope& scope) {
  InstructionList arrays = ArraysOfOneSize(scope, 1);
  if (scope.choices().Percent(75))
    arrays[0] = Rearranged(scope, arrays[0]->shape());
  const int64_t rank = arrays[0]->shape().rank();
  Dims dims = scope.choices().Permutation(rank);
  dims.resize(scope.choices().Percent(5) ? 0
                                         : scope.choices().Between(1, rank));
  const auto along = [&](const Shape&) {
    return Attributes(attr::kDimensions, dims);
  };
  // Statistics come in pairs.
  if (scope.choices().Percent(35))
    scope.Offer(Reduction(scope, Opcode::kReduce,
                          {WithShape(scope, arrays[0]->shape())}, along));
  Instruction* reduced = Reduction(scope, Opcode::kReduce, arrays, along);
  if (reduced->shape().rank() == 0 || !scope.choices().Percent(35))
    return reduced;
  dims = {scope.choices().Below(reduced->shape().rank())};
  return Reduction(scope, Opcode::kReduce, {reduced}, along);
}

// A library takes only windows that tile an array, and tests many fields to see
// that one does. This window is such a one, but for a single field.
Window AlmostTiling(Choices& choices, const Shape& array) {
  Window window(array.rank());
  for (int64_t i = choices.Between(1, 2); i > 0; --i) {
    const int64_t tiled = choices.Below(array.rank());
    WindowDim& dim = window[tiled];
    dim.size = dim.stride =
        choices.OnLogScale(1, std::clamp<int64_t>(array.dim(tiled), 1, 40));
  }
  WindowDim& odd = window[choices.Below(array.rank())];
  *choices.OneOf({&odd.size, &odd.stride, &odd.pad_low, &odd.pad_high,
                  &odd.base_dilation, &odd.window_dilation}) +=
      choices.Between(1, 2);
  return window;
}

// Without `exotic`, there is no dilation, and each place covers an element.
WindowDim ChooseWindowDim(Choices& choices, int64_t length, bool exotic) {
  // The whole dimension, or each start of it, as for a cumulative sum.
  if (length > 0 && choices.Percent(12))
    return {.size = length, .pad_low = choices.Percent(50) ? length - 1 : 0};
  WindowDim dim = {
      .size = choices.Between(
          1, std::clamp<int64_t>(length, 1, choices.Percent(10) ? 40 : 3))};
  dim.stride = choices.OneOf<int64_t>({1, 1, 2, 3, dim.size});
  if (choices.Percent(60)) {
    dim.pad_low = choices.Below(dim.size);
    dim.pad_high = choices.Below(dim.size);
  }
  if (!exotic) return dim;
  if (choices.Percent(20)) {
    dim.pad_low = choices.Between(-std::min<int64_t>(length / 2, 2), 3);
    dim.pad_high = choices.Between(-std::min<int64_t>(length / 2, 2), 3);
  }
  if (choices.Percent(20)) dim.base_dilation = choices.OneOf({2, 2, 3});
  if (choices.Percent(20)) dim.window_dilation = choices.OneOf({2, 2, 3});
  return dim;
}

Window ChooseWindow(Choices& choices, const Shape& array, bool exotic) {
  if (exotic && array.rank() > 0 &&
      choices.Percent(array.element_count() >= kLeastLargeElements ? 60 : 20))
    return AlmostTiling(choices, array);
  Window window;
  for (const int64_t length : array.dims()) {
    window.push_back(choices.Percent(array.rank() > 4 ? 30 : 65)
                         ? ChooseWindowDim(choices, length, exotic)
                         : WindowDim());
  }
  return window;
}

Instruction* Pooling(Scope& scope, const InstructionList& arrays) {
  return Reduction(
      scope, Opcode::kReduceWindow, arrays, [&](const Shape& array) {
        return Attributes(attr::kWindow, ChooseWindow(scope.choices(), array,
                                                      /*exotic=*/true));
      });
}

Instruction* ReduceWindow(Scope& scope) {
  return Pooling(scope, ArraysOfOneSize(scope, 1));
}

Instruction* SelectAndScatter(Scope& scope) {
  Instruction* array = AnyArray(scope, kOrderedKinds, 1);
  const Shape& shape = array->shape();
  if (shape.element_count() == 0) return nullptr;
  const Window window = ChooseWindow(scope.choices(), shape, /*exotic=*/false);
  Dims places;
  for (int64_t i = 0; i < shape.rank(); ++i) {
    const WindowDim& dim = window[i];
    places.push_back((dim.pad_low + shape.dim(i) + dim.pad_high - dim.size) /
                         dim.stride +
                     1);
  }
  Instruction* source = WithShape(scope, Shape::Array(shape.type(), places));
  Computation* select = Comparator(
      scope, {array}, scope.choices().OneOf({Direction::kGe, Direction::kLe}));
  const Reducer reducer = ChooseReducer(scope, {array});
  return scope.Op(Opcode::kSelectAndScatter,
                  {array, source, scope.Constant(reducer.identities[0])},
                  {.attributes = {attr::kWindow, window},
                   .callees = {select, reducer.computation}});
}

Instruction* Sort(Scope& scope) {
  Choices& choices = scope.choices();
  InstructionList arrays = ArraysOfOneSize(scope, 1, kOrderedKinds);
  const int64_t dim = choices.Below(arrays[0]->shape().rank());
  // The places that the elements came from.
  if (choices.Percent(25))
    arrays.push_back(scope.Op(
        Opcode::kIota, {},
        {.attributes = {attr::kIotaDimension, dim},
         .shape = Shape::Array(ElementType::kS32, arrays[0]->shape().dims())}));
  Attributes attributes(attr::kDimensions, {dim});
  // In one array, ties cannot be told apart.
  if (arrays.size() > 1 || choices.Percent(50))
    attributes.Set(attr::kIsStable, true);
  const Direction direction = choices.OneOf({Direction::kLt, Direction::kGt});
  Instruction* sorted =
      scope.Op(Opcode::kSort, arrays,
               {.attributes = attributes,
                .callees = {Comparator(scope, arrays, direction)}});
  const int64_t length = arrays[0]->shape().dim(dim);
  if (length == 0 || !choices.Percent(30)) return sorted;
  // Only the first few are wanted.
  SliceDims slice = WholeSlice(arrays[0]->shape().dims());
  slice[dim].limit = choices.Between(1, std::min<int64_t>(length, 4));
  Instruction* first = nullptr;
  for (int64_t i = 0; i < arrays.size(); ++i) {
    if (first != nullptr) scope.Offer(first);
    first = scope.Op(Opcode::kSlice,
                     {arrays.size() > 1 ? scope.Element(sorted, i) : sorted},
                     {.attributes = {attr::kSlice, slice}});
  }
  return first;
}

Instruction* TopK(Scope& scope) {
  Instruction* array = AnyArray(scope, kIntegerKinds | kFloatKind, 1);
  const int64_t length = array->shape().dims().back();
  if (length == 0) return nullptr;
  Attributes attributes(attr::kK, scope.choices().Between(1, length));
  attributes.Set(attr::kLargest, !scope.choices().Percent(30));
  return scope.Op(Opcode::kTopK, {array}, {.attributes = attributes});
}

constexpr Rule kReductionRules[] = {{Reduce, 13, 3},
                                    {ReduceWindow, 5, 3},
                                    {SelectAndScatter, 1, 8},
                                    {Sort, 2, 3},
                                    {TopK, 1}};

}  // namespace

absl::Span<const Rule> ReductionRules() { return kReductionRules; }

Instruction* ApplyPooling(Scope& scope, Instruction* value) {
  return Pooling(scope, {value});
}

}  // namespace hlofuzz
