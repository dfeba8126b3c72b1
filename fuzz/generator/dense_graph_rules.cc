// Short chains of ops on one large array, such as
//
//   reduce(multiply(x, broadcast(y)))
//
// XLA hands a reduction or a dot to a library or an emitter together with the
// cheap ops around it, and that code has paths of its own for each rank, order
// of dimensions and number of tiles. So a *dense graph* has one or two such
// heavy ops, cheap ops before and after them, and an array of any form.

#include <algorithm>
#include <bit>
#include <cmath>

#include "fuzz/generator/operands.h"
#include "fuzz/generator/rearranged.h"
#include "fuzz/generator/rules.h"
#include "fuzz/generator/scalar_functions.h"

namespace hlofuzz {
namespace {

// Sizes of which one is long and the others are short, as in a list of points.
Dims OneLongDim(Choices& choices, int64_t elements) {
  Dims sizes;
  for (int64_t more = choices.OneOf({0, 1, 1, 1, 2}); more > 0; --more)
    sizes.push_back(choices.OnLogScale(1, 8));
  sizes.push_back(std::max<int64_t>(elements / Product(sizes), 1));
  return sizes;
}

// Sizes that share the elements about evenly, apart from some that are 1.
Dims EvenDims(Choices& choices, int64_t elements) {
  const int64_t rank = choices.Percent(50)
                           ? choices.Between(2, 4)
                           : choices.Between(5, kMaxGeneratedRank);
  Dims sizes;
  for (int64_t left = rank; left > 1; --left) {
    const auto even = static_cast<int64_t>(
        std::pow(static_cast<double>(elements), 1 / static_cast<double>(left)));
    sizes.push_back(choices.Percent(15)
                        ? 1
                        : choices.Between((even + 1) / 2, (3 * even + 1) / 2));
    elements = (elements + sizes.back() - 1) / sizes.back();
  }
  sizes.push_back(elements);
  return sizes;
}

Dims DenseSizes(Choices& choices, int64_t most) {
  const int64_t least = std::min(kLeastLargeElements, most);
  const bool has_long_dim = choices.Percent(35);
  // Large arrays take long to judge, and a long dimension needs them most.
  if (!has_long_dim && !choices.Percent(15)) most = std::min(most, 4 * least);
  const int64_t elements = choices.OnLogScale(least, most);
  Dims sizes = has_long_dim ? OneLongDim(choices, elements)
                            : EvenDims(choices, elements);
  // Vectors and tiles have sizes that are powers of two.
  int64_t& longest = *std::ranges::max_element(sizes);
  if (choices.Percent(40))
    longest = static_cast<int64_t>(std::bit_ceil<uint64_t>(longest)) +
              choices.OneOf({0, 0, 1});
  return choices.Shuffled(sizes);
}

class DenseGraph {
 public:
  explicit DenseGraph(Scope& scope)
      : scope_(scope), choices_(scope.choices()) {}

  Instruction* Make() {
    const Features& features = scope_.features();
    const Shape source =
        Shape::Array(features.Type(choices_, kIntegerKinds | kFloatKind),
                     DenseSizes(choices_, features.max_fresh_elements));
    value_ = choices_.Percent(30) ? Rearranged(scope_, source)
                                  : Fresh(scope_, source);
    Apply(kCheapOps, choices_.OneOf({0, 1, 1, 2}));
    for (int heavy = choices_.Percent(45) ? 2 : 1; heavy > 0; --heavy) {
      Apply(kHeavyOps, 1);
      Apply(kCheapOps, choices_.OneOf({0, 1, 1, 2}));
    }
    return value_;
  }

 private:
  // Adds an op that reads `value_`. Returns null if the op does not suit it.
  using Step = Instruction* (DenseGraph::*)();

  const Shape& shape() const { return value_->shape(); }

  void Apply(absl::Span<const Step> steps, int count) {
    for (; count > 0 && !scope_.state().too_costly; --count) {
      if (shape().element_count() == 0) return;
      Instruction* next = (this->*choices_.OneOf(steps))();
      if (next == nullptr || !next->shape().is_array() ||
          !IsKind(next->shape().type(), kIntegerKinds | kFloatKind))
        continue;
      value_ = next;
    }
  }

  Instruction* Combined(Instruction* a, Instruction* b) {
    using enum Opcode;
    return scope_.Op(choices_.OneOf({kMultiply, kMultiply, kMultiply, kAdd,
                                     kAdd, kSubtract, kMaximum, kMinimum}),
                     choices_.Shuffled(InstructionList{a, b}));
  }

  Instruction* WithItself() { return Combined(value_, value_); }
  Instruction* WithAnother() {
    return Combined(value_, Fresh(scope_, shape()));
  }
  // After a reduce, the partner is the array that was reduced, as in a softmax.
  Instruction* WithBroadcast() {
    if (last_reduce_ != nullptr && last_reduce_->shape().Compatible(shape()) &&
        choices_.Percent(70)) {
      Instruction* whole = last_reduce_->operand(0);
      const Dims kept = OtherDims(whole->shape().rank(),
                                  last_reduce_->Get(attr::kDimensions));
      return Combined(whole,
                      BroadcastAlong(scope_, value_, whole->shape(), kept));
    }
    const Dims dims = choices_.Subset(Sequence(shape().rank()));
    const Shape part = Shape::Array(shape().type(), Pick(shape().dims(), dims));
    return Combined(value_,
                    BroadcastAlong(scope_, Fresh(scope_, part), shape(), dims));
  }
  Instruction* Activate() { return ApplyActivation(scope_, value_); }
  Instruction* Convert() {
    return Coerce(scope_, value_, shape().WithType(LibraryType(choices_)));
  }
  Instruction* Move() {
    scope_.Suggest(value_);
    Instruction* moved = choices_.OneOf(MovementRules()).apply(scope_);
    scope_.Suggest(nullptr);
    return moved;
  }

  Instruction* Reduce() {
    if (shape().is_scalar()) return nullptr;
    Dims dims = choices_.Permutation(shape().rank());
    dims.resize(choices_.Percent(60) ? 1 : choices_.Between(1, dims.size()));
    last_reduce_ = ReduceAlong(scope_, value_, dims);
    return last_reduce_;
  }
  Instruction* Pool() {
    return shape().is_scalar() ? nullptr : ApplyPooling(scope_, value_);
  }
  Instruction* Dot() {
    if (shape().is_scalar() || IsStorageType(shape().type())) return nullptr;
    const int64_t contracted = choices_.Below(shape().rank());
    const Dims batch = choices_.Subset(OtherDims(shape().rank(), {contracted}),
                                       choices_.Percent(30) ? 50 : 0);
    const int64_t most_columns = std::clamp<int64_t>(
        scope_.features().max_elements / shape().element_count(), 1, 64);
    // The other operand has the batch, the contracted dimension and columns.
    Dims sizes = Pick(shape().dims(), Concat(batch, {contracted}));
    if (!choices_.Percent(15))
      sizes.push_back(choices_.OnLogScale(1, most_columns));
    Dims other_batch = Sequence(std::ssize(batch));
    int64_t other_contracted = std::ssize(batch);
    if (sizes.size() > batch.size() + 1 && choices_.Percent(50))
      std::swap(sizes[other_contracted++], sizes.back());

    InstructionList operands = {
        value_, Fresh(scope_, Shape::Array(shape().type(), sizes))};
    Dims contracting[] = {{contracted}, {other_contracted}};
    Dims batches[] = {batch, other_batch};
    const int left = choices_.Percent(50) ? 1 : 0;
    std::swap(operands[0], operands[left]);
    Attributes attributes;
    attributes.Set(attr::kLhsContractingDims, contracting[left])
        .Set(attr::kRhsContractingDims, contracting[1 - left]);
    if (!batch.empty())
      attributes.Set(attr::kLhsBatchDims, batches[left])
          .Set(attr::kRhsBatchDims, batches[1 - left]);
    return AccumulatingDot(scope_, operands, attributes);
  }

  static constexpr Step kCheapOps[] = {
      &DenseGraph::WithItself,    &DenseGraph::WithAnother,
      &DenseGraph::WithBroadcast, &DenseGraph::WithBroadcast,
      &DenseGraph::Activate,      &DenseGraph::Convert,
      &DenseGraph::Move};
  static constexpr Step kHeavyOps[] = {&DenseGraph::Reduce, &DenseGraph::Reduce,
                                       &DenseGraph::Pool, &DenseGraph::Dot};

  Scope& scope_;
  Choices& choices_;
  // The end of the chain.
  Instruction* value_ = nullptr;
  Instruction* last_reduce_ = nullptr;
};

constexpr Rule kDenseGraphRules[] = {
    {[](Scope& scope) { return DenseGraph(scope).Make(); }, 24, 3}};

}  // namespace

absl::Span<const Rule> DenseGraphRules() { return kDenseGraphRules; }

}  // namespace hlofuzz
