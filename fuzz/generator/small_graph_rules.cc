// Graphs of two to four ops that move or index data, in exact relations to each
// other. Rewrites such as
//
//   slice(pad(x))                                       =>  x
//   dynamic-update-slice(x, dynamic-slice(x, i), i)     =>  x
//
// need the ops to share operands, indices and offsets, which independent draws
// almost never do. So a graph is drawn from the complete list: each op is any
// of the kinds below, reads any earlier values of the graph, and works at the
// same place as an earlier op or at another.

#include <algorithm>
#include <vector>

#include "fuzz/generator/operands.h"
#include "fuzz/generator/rearranged.h"
#include "fuzz/generator/rules.h"
#include "fuzz/generator/scalar_functions.h"
#include "ir/ops/indexing.h"
#include "passes/inserter.h"

namespace hlofuzz {
namespace {

class SmallGraph {
 public:
  explicit SmallGraph(Scope& scope)
      : scope_(scope), choices_(scope.choices()) {}

  Instruction* Make() {
    Instruction* source = AnyArray(scope_, kArrayKinds, 1);
    if (choices_.Percent(30)) source = Rearranged(scope_, source->shape());
    values_ = {source};
    absl::Span<const Kind> group;
    for (int ops = choices_.OneOf({2, 2, 3, 3, 3, 4}); ops > 0; --ops) {
      array_ = choices_.Percent(25) ? choices_.OneOf(values_) : values_.back();
      if (shape().is_scalar() || shape().element_count() == 0 ||
          scope_.state().too_costly)
        break;
      if (!places_.empty()) place_ = choices_.OneOf(places_);
      if (places_.empty() || choices_.Percent(40)) Move();
      if (group.empty() || choices_.Percent(50))
        group = choices_.OneOf(kGroups);
      values_.push_back((this->*choices_.OneOf(group))());
      places_.push_back(place_);
    }
    if (values_.size() == 1) return nullptr;
    for (Instruction* value : InstructionSpan(values_).subspan(1)) {
      if (value != values_.back() && value->uses().empty()) scope_.Offer(value);
    }
    return values_.back();
  }

 private:
  // Where an op works: on `size` elements of dimension `dim`, from `start` or
  // from indices that are known only at run time.
  struct Place {
    int64_t dim = 0;
    int64_t start = 0;
    int64_t size = 1;
    int64_t stride = 1;
    // These are made when an op first needs them.
    Instruction* index = nullptr;
    Instruction* indices = nullptr;
  };

  // These describe the place within `array_`, which may have another shape than
  // the array for which the place was chosen.
  const Shape& shape() const { return array_->shape(); }
  int64_t dim() const { return std::min(place_.dim, shape().rank() - 1); }
  int64_t length() const { return shape().dim(dim()); }
  int64_t size() const { return std::min(place_.size, length()); }
  Dims WithLength(int64_t length) const {
    Dims sizes = shape().dims();
    sizes[dim()] = length;
    return sizes;
  }

  // Chooses each part of the place anew for the first op, and some for others.
  void Move() {
    const auto changes = [&] {
      return values_.size() == 1 || choices_.Percent(40);
    };
    if (changes()) place_.dim = choices_.Below(shape().rank());
    if (changes())
      place_.size = choices_.Between(
          1, choices_.Percent(50) ? length() : std::min<int64_t>(length(), 3));
    if (changes()) place_.start = choices_.Between(0, length() - size());
    if (changes()) place_.stride = choices_.OneOf({1, 1, 1, 2, 3});
    if (changes()) place_.index = place_.indices = nullptr;
  }

  // Mostly a value of the graph that suits, or else a new one of `sizes`.
  Instruction* Partner(DimSpan sizes,
                       absl::FunctionRef<bool(const Shape&)> suits) {
    InstructionList suitable;
    for (Instruction* value : values_) {
      if (suits(value->shape()))
        suitable.insert(suitable.end(), value->uses().empty() ? 3 : 1, value);
    }
    if (!suitable.empty() && !choices_.Percent(30))
      return choices_.OneOf(suitable);
    const Shape fresh = Shape::Array(shape().type(), sizes);
    return choices_.Percent(30) ? NotableConstant(scope_, fresh)
                                : WithShape(scope_, fresh);
  }
  Instruction* Partner(DimSpan sizes) {
    return Partner(sizes,
                   [&](const Shape& other) { return other.dims() == sizes; });
  }

  Instruction* Index() {
    if (place_.index == nullptr) {
      place_.index =
          Indices(scope_, Shape::Scalar(IndexType(scope_)), length() - size());
    } else if (choices_.Percent(10)) {
      return scope_.Op(Opcode::kAdd,
                       {place_.index, Splat(scope_, place_.index->shape(),
                                            choices_.OneOf({1, -1}))});
    }
    return place_.index;
  }
  Instruction* IndexVector() {
    if (place_.indices == nullptr) {
      const Dims count = {std::min<int64_t>(size(), 8)};
      place_.indices =
          place_.index != nullptr && choices_.Percent(30)
              ? Coerce(scope_, place_.index,
                       Shape::Array(place_.index->shape().type(), count))
              : Indices(scope_, Shape::Array(IndexType(scope_), count),
                        length() - 1);
    }
    return place_.indices;
  }
  InstructionList WithStarts(InstructionList operands) {
    Instruction* index = Index();
    if (zero_ == nullptr || zero_->shape() != index->shape())
      zero_ = Splat(scope_, index->shape(), 0);
    for (int64_t d = 0; d < shape().rank(); ++d)
      operands.push_back(d == dim() ? index : zero_);
    return operands;
  }
  // A scalar that the ops of the graph mostly share, such as a pad's value.
  Instruction* Fill() {
    if (fill_ == nullptr || choices_.Percent(20))
      fill_ = choices_.Percent(60)
                  ? NotableConstant(scope_, Shape::Scalar(shape().type()))
                  : WithShape(scope_, Shape::Scalar(shape().type()));
    return fill_;
  }
  // Addresses one slice of the array for each of the indices, as `take` does.
  Indexing BySlices() const {
    Indexing indexing;
    indexing.window_dims = OtherDims(shape().rank(), {dim()});
    indexing.collapsed_dims = indexing.indexed_dims = {dim()};
    indexing.index_vector_dim = 1;
    return indexing;
  }

  Instruction* Slice() {
    SliceDims slice = WholeSlice(shape().dims());
    const int64_t start = std::min(place_.start, length() - size());
    const int64_t span = (size() - 1) * place_.stride + 1;
    slice[dim()] = {start, std::min(start + span, length()), place_.stride};
    return scope_.Op(Opcode::kSlice, {array_},
                     {.attributes = {attr::kSlice, slice}});
  }
  Instruction* Pad() {
    Padding padding(shape().rank());
    padding[dim()] = {place_.start, choices_.Below(3), place_.stride - 1};
    if (place_.start < length() && choices_.Percent(20))
      padding[dim()].low = -place_.start;
    return scope_.Op(Opcode::kPad, {array_, Fill()},
                     {.attributes = {attr::kPadding, padding}});
  }
  Instruction* DynamicSlice() {
    return scope_.Op(
        Opcode::kDynamicSlice, WithStarts({array_}),
        {.attributes = {attr::kDynamicSliceSizes, WithLength(size())}});
  }
  Instruction* DynamicUpdateSlice() {
    const auto fits = [&](const Shape& update) {
      return update.dims() != shape().dims() &&
             std::ranges::equal(update.dims(), shape().dims(),
                                std::less_equal<>());
    };
    return scope_.Op(Opcode::kDynamicUpdateSlice,
                     WithStarts({array_, Partner(WithLength(size()), fits)}));
  }
  // The same op, with the array as the update.
  Instruction* WriteBack() {
    const auto holds = [&](const Shape& whole) {
      return whole.dims() != shape().dims() &&
             std::ranges::equal(shape().dims(), whole.dims(),
                                std::less_equal<>());
    };
    Instruction* whole = Partner(WithLength(length() + place_.size), holds);
    return scope_.Op(Opcode::kDynamicUpdateSlice, WithStarts({whole, array_}));
  }
  Instruction* Gather() {
    return scope_.Op(Opcode::kGather, {array_, IndexVector()},
                     {.attributes = BySlices().AsGather(WithLength(1))});
  }
  Instruction* Scatter() {
    Instruction* indices = IndexVector();
    Instruction* updates = Partner(WithLength(indices->shape().dim(0)));
    return scope_.Op(Opcode::kScatter, {array_, indices, updates},
                     {.attributes = BySlices().AsScatter(),
                      .callees = {ChooseCombiner(scope_, {array_})}});
  }
  Instruction* Concatenate() {
    const auto joins = [&](const Shape& other) {
      return other.rank() == shape().rank() &&
             other.dims() == WithLength(other.dim(dim()));
    };
    InstructionList parts = {array_};
    for (int more = choices_.OneOf({1, 1, 2}); more > 0; --more) {
      const int64_t count = choices_.OneOf({place_.start, place_.size});
      parts.push_back(Partner(WithLength(count), joins));
    }
    return scope_.Op(Opcode::kConcatenate, choices_.Shuffled(parts),
                     {.attributes = {attr::kDimensions, {dim()}}});
  }
  Instruction* Reverse() {
    return scope_.Op(Opcode::kReverse, {array_},
                     {.attributes = {attr::kDimensions, {dim()}}});
  }
  Instruction* Transpose() {
    if (shape().rank() == 1) return Broadcast();
    const Dims order = choices_.Permutation(shape().rank());
    // Later ops at this place follow the dimension to where it goes.
    if (choices_.Percent(70)) place_.dim = InversePermutation(order)[dim()];
    return scope_.Op(Opcode::kTranspose, {array_},
                     {.attributes = {attr::kDimensions, order}});
  }
  Instruction* Reshape() {
    const Dims sizes = choices_.Percent(30) ? values_[0]->shape().dims()
                       : choices_.Percent(40)
                           ? WithUnitDimToggled(choices_, shape().dims())
                           : Regrouped(choices_, shape().dims());
    return Coerce(scope_, array_, Shape::Array(shape().type(), sizes));
  }
  Instruction* Broadcast() {
    const int64_t added = choices_.Between(0, shape().rank());
    Dims sizes = shape().dims();
    sizes.insert(sizes.begin() + added, std::min<int64_t>(place_.size, 4));
    return scope_.Op(Opcode::kBroadcast, {array_},
                     {.attributes = {attr::kDimensions,
                                     OtherDims(shape().rank() + 1, {added})},
                      .shape = Shape::Array(shape().type(), sizes)});
  }
  Instruction* Reduction(Opcode opcode, const Attributes& attributes) {
    const Reducer reducer = ChooseReducer(scope_, {array_});
    fill_ = scope_.Constant(reducer.identities[0]);
    // A pad with the identity can be folded into the reduction.
    if (array_->Is(Opcode::kPad) &&
        scope_.ValueOf(array_->operand(1)) == reducer.identities[0])
      fill_ = array_->operand(1);
    return scope_.Op(
        opcode, {array_, fill_},
        {.attributes = attributes, .callees = {reducer.computation}});
  }
  Instruction* Reduce() {
    return Reduction(Opcode::kReduce, {attr::kDimensions, {dim()}});
  }
  Instruction* ReduceWindow() {
    Window window(shape().rank());
    window[dim()] = {.size = std::min<int64_t>(size(), 8),
                     .stride = place_.stride,
                     .pad_low = choices_.OneOf<int64_t>({0, place_.start})};
    return Reduction(Opcode::kReduceWindow, {attr::kWindow, window});
  }
  Instruction* Dot() {
    if (!IsKind(shape().type(), kNumberKinds) || IsStorageType(shape().type()))
      return Combine();
    const auto contracts = [&](const Shape& other) {
      return other.rank() <= 2 && other.rank() > dim() &&
             other.dim(dim()) == length();
    };
    const int64_t others = choices_.Between(1, 3);
    Instruction* other =
        Partner(dim() == 0 ? Dims{length(), others} : Dims{others, length()},
                contracts);
    InstructionList operands = {array_, other};
    Dims contracted = {dim(), std::min<int64_t>(dim(), 1)};
    if (choices_.Percent(50)) {
      std::ranges::reverse(operands);
      std::ranges::reverse(contracted);
    }
    Attributes attributes(attr::kLhsContractingDims, {contracted[0]});
    attributes.Set(attr::kRhsContractingDims, {contracted[1]});
    return scope_.Op(Opcode::kDot, operands, {.attributes = attributes});
  }
  // Takes the elements on one side of the index from the array.
  Instruction* Mask() {
    Instruction* index = Index();
    const Shape places = Shape::Array(index->shape().type(), shape().dims());
    Instruction* iota = scope_.Op(
        Opcode::kIota, {},
        {.attributes = {attr::kIotaDimension, dim()}, .shape = places});
    Instruction* mask =
        scope_.Op(Opcode::kCompare, {iota, Coerce(scope_, index, places)},
                  {.attributes = {attr::kDirection,
                                  static_cast<Direction>(choices_.Below(6))}});
    return scope_.Op(Opcode::kSelect, {mask, array_, Partner(shape().dims())});
  }
  Instruction* Combine() {
    const Opcode opcode =
        IsComplex(shape().type())
            ? choices_.OneOf({Opcode::kAdd, Opcode::kMultiply})
            : choices_.OneOf({Opcode::kAdd, Opcode::kAdd, Opcode::kMultiply,
                              Opcode::kMaximum});
    return scope_.Op(opcode, choices_.Shuffled(InstructionList{
                                 array_, Partner(shape().dims())}));
  }

  // The kinds of op, in groups whose members most often cancel or merge.
  using Kind = Instruction* (SmallGraph::*)();
  static constexpr Kind kBlockKinds[] = {
      &SmallGraph::Slice, &SmallGraph::DynamicSlice,
      &SmallGraph::DynamicUpdateSlice, &SmallGraph::WriteBack};
  static constexpr Kind kIndexedKinds[] = {
      &SmallGraph::Gather, &SmallGraph::Scatter, &SmallGraph::Mask};
  static constexpr Kind kEdgeKinds[] = {
      &SmallGraph::Slice, &SmallGraph::Pad, &SmallGraph::Concatenate,
      &SmallGraph::Reverse, &SmallGraph::ReduceWindow};
  static constexpr Kind kDimensionKinds[] = {
      &SmallGraph::Transpose, &SmallGraph::Reshape, &SmallGraph::Broadcast,
      &SmallGraph::Reduce,    &SmallGraph::Dot,     &SmallGraph::Combine};
  static constexpr absl::Span<const Kind> kGroups[] = {
      kBlockKinds, kIndexedKinds, kEdgeKinds, kDimensionKinds};

  Scope& scope_;
  Choices& choices_;
  // The source, and then the result of each op. All have one element type.
  InstructionList values_;
  // The main operand of the op that is being added.
  Instruction* array_ = nullptr;
  // Where each op so far works, and where the one that is being added does.
  std::vector<Place> places_;
  Place place_;
  Instruction* zero_ = nullptr;
  Instruction* fill_ = nullptr;
};

constexpr Rule kSmallGraphRules[] = {
    {[](Scope& scope) { return SmallGraph(scope).Make(); }, 24, 3}};

}  // namespace

absl::Span<const Rule> SmallGraphRules() { return kSmallGraphRules; }

}  // namespace hlofuzz
