#include "reference_interp/ranges/reducer_trial.h"

#include <algorithm>
#include <cmath>

#include "base/status.h"
#include "ir/ops/op_table.h"
#include "reference_interp/core/scalar_callee.h"
#include "reference_interp/ranges/bounds.h"

namespace hlofuzz::ranges {
namespace {

enum class End : uint8_t { kLow, kHigh };

End Opposite(End end) { return end == End::kLow ? End::kHigh : End::kLow; }

// Stands in for an end that is not there. It is no identity of a common op.
int64_t AnyNumberFor(End end) { return end == End::kLow ? 2 : 5; }

Range EndOf(const Range& range, End end) {
  if (!range.has_numbers()) return range;
  const double value = end == End::kLow ? range.low : range.high;
  return Range::Of(std::isfinite(value)
                       ? value
                       : std::clamp(static_cast<double>(AnyNumberFor(end)),
                                    range.low, range.high));
}

int64_t EndOf(const IntegerSet& set, ElementType type, End end) {
  if (!set.is_anything()) return end == End::kLow ? set.low() : set.high();
  return type == ElementType::kPred ? end == End::kHigh : AnyNumberFor(end);
}

// Wide bounds may equal anything, so they would pass any test. This gives one
// of the values that they hold.
ValueList Probe(ValueSpan item, End end) {
  ValueList probe;
  for (const Value& scalar : item) {
    Bounds bounds(scalar.Clone());
    if (IsKind(bounds.type(), kBitKinds)) {
      bounds.Set(0, MaybeInteger(
                        EndOf(bounds.Get<IntegerSet>(0), bounds.type(), end)));
    } else {
      const Box box = bounds.GetBox(0);
      bounds.SetBox(0, {EndOf(box.real, end), EndOf(box.imag, end)});
    }
    probe.push_back(std::move(bounds));
  }
  return probe;
}

}  // namespace

ValueList ItemAt(ValueSpan arrays, int64_t offset) {
  ValueList item;
  for (const Value& array : arrays) item.push_back(ElementOf(array, offset));
  return item;
}

bool MayBeEqual(ValueSpan a, ValueSpan b) {
  return std::ranges::equal(a, b, [](const Value& x, const Value& y) {
    const Bounds unknown(x.shape());
    return Bounds(x).MayEqual(0, Bounds(y), 0) &&
           Bounds(x).Covers(0, unknown, 0) == Bounds(y).Covers(0, unknown, 0);
  });
}

absl::StatusOr<ValueList> ReducerTrial::Apply(ValueSpan a, ValueSpan b) {
  ValueList arguments(a.begin(), a.end());
  arguments.insert(arguments.end(), b.begin(), b.end());
  HLO_ASSIGN_OR_RETURN(const Value result,
                       evaluator_.Call(reducer_, arguments));
  if (a.size() == 1) return ValueList{result};
  return ValueList(result.elements().begin(), result.elements().end());
}

bool ReducerTrial::IsPlain() const {
  const Instruction& root = *reducer_.root();
  return HasTrait(root.opcode(), kCommutative) && !root.Is(Opcode::kMulhi) &&
         std::ranges::is_permutation(root.operands(), reducer_.parameters());
}

absl::StatusOr<bool> ReducerTrial::IsOrderFree(ValueSpan arrays,
                                               ValueSpan initial) {
  if (IsPlain()) return true;
  const int64_t size = arrays[0].size();
  for (int64_t i = 0; i < size; ++i) {
    // Each element comes up three times, and so shows both of its ends.
    const End end = i % 2 == 0 ? End::kLow : End::kHigh;
    const ValueList a = Probe(ItemAt(arrays, i), End::kLow);
    const ValueList b = Probe(ItemAt(arrays, (i + 1) % size), End::kHigh);
    const ValueList c = Probe(ItemAt(arrays, (i + 2) % size), end);
    const ValueList start = Probe(initial, Opposite(end));
    HLO_ASSIGN_OR_RETURN(const bool commutes, Commutes(a, b));
    HLO_ASSIGN_OR_RETURN(const bool associates, Associates(a, b, c));
    HLO_ASSIGN_OR_RETURN(const bool start_commutes, Commutes(start, c));
    HLO_ASSIGN_OR_RETURN(const bool start_associates, Associates(start, a, b));
    if (!commutes || !associates || !start_commutes || !start_associates)
      return false;
  }
  return true;
}

absl::StatusOr<bool> ReducerTrial::MaySwapUpdates(ValueSpan start, ValueSpan a,
                                                  ValueSpan b) {
  if (IsPlain()) return true;
  for (const End end : {End::kLow, End::kHigh}) {
    const ValueList x = Probe(start, end);
    const ValueList y = Probe(a, end);
    const ValueList z = Probe(b, Opposite(end));
    HLO_ASSIGN_OR_RETURN(const ValueList in_order, ApplyTwice(x, y, z));
    HLO_ASSIGN_OR_RETURN(const ValueList swapped, ApplyTwice(x, z, y));
    if (!MayBeEqual(in_order, swapped)) return false;
  }
  return true;
}

absl::StatusOr<bool> ReducerTrial::Commutes(ValueSpan a, ValueSpan b) {
  HLO_ASSIGN_OR_RETURN(const ValueList ab, Apply(a, b));
  HLO_ASSIGN_OR_RETURN(const ValueList ba, Apply(b, a));
  return MayBeEqual(ab, ba);
}

absl::StatusOr<bool> ReducerTrial::Associates(ValueSpan a, ValueSpan b,
                                              ValueSpan c) {
  HLO_ASSIGN_OR_RETURN(const ValueList ab_c, ApplyTwice(a, b, c));
  HLO_ASSIGN_OR_RETURN(const ValueList bc, Apply(b, c));
  HLO_ASSIGN_OR_RETURN(const ValueList a_bc, Apply(a, bc));
  return MayBeEqual(ab_c, a_bc);
}

absl::StatusOr<ValueList> ReducerTrial::ApplyTwice(ValueSpan a, ValueSpan b,
                                                   ValueSpan c) {
  HLO_ASSIGN_OR_RETURN(const ValueList ab, Apply(a, b));
  return Apply(ab, c);
}

}  // namespace hlofuzz::ranges
