#include "base/status.h"
#include "ir/shape/offsets.h"
#include "reference_interp/core/scalar_callee.h"
#include "reference_interp/core/structural_ops.h"
#include "reference_interp/core/window_taps.h"

namespace hlofuzz::structural {
namespace {

// For operands that are N arrays and N initial values.
Combiner StartReduction(const Invocation& op) {
  const size_t count = op.operands.size() / 2;
  ValueList sums;
  for (int64_t i = 0; i < count; ++i) {
    sums.push_back(op.operands[count + i].Splat(
        count == 1 ? op.shape() : op.shape().element(i)));
  }
  return Combiner(op.evaluator, *op.instruction.callee(), std::move(sums),
                  op.operands.first(count));
}

}  // namespace

absl::StatusOr<Value> Map(const Invocation& op) {
  Value result(op.shape(), op.evaluator.domain().CellSize(op.shape().type()));
  for (int64_t i = 0; i < result.size(); ++i) {
    ValueList arguments;
    for (const Value& array : op.operands)
      arguments.push_back(ElementOf(array, i));
    HLO_ASSIGN_OR_RETURN(
        const Value element,
        op.evaluator.Call(*op.instruction.callee(), arguments));
    result.CopyCell(i, element, 0);
  }
  return result;
}

absl::StatusOr<Value> Reduce(const Invocation& op) {
  Combiner combiner = StartReduction(op);
  const Shape& array = op.operands[0].shape();
  if (array.element_count() > 0) {
    const Dims kept = OtherDims(array.rank(), op.Get(attr::kDimensions));
    const Offsets bases = OffsetsAlong(array.dims(), kept);
    const Offsets terms =
        OffsetsAlong(array.dims(), OtherDims(array.rank(), kept));
    for (int64_t i = 0; i < bases.size(); ++i) {
      for (const int64_t term : terms) {
        HLO_RETURN_IF_ERROR(combiner.Fold(i, bases[i] + term));
      }
    }
  }
  return Value::FromLeaves(op.shape(), combiner.sums());
}

absl::StatusOr<Value> ReduceWindow(const Invocation& op) {
  Combiner combiner = StartReduction(op);
  const Shape& places = combiner.sums()[0].shape();
  SlidingWindow window(op.Get(attr::kWindow), op.operands[0].shape());
  Dims place(places.rank());
  for (int64_t i = 0; i < places.element_count(); ++i) {
    for (const int64_t tap : window.At(place).array) {
      HLO_RETURN_IF_ERROR(combiner.Fold(i, tap));
    }
    NextIndex(place, places.dims());
  }
  return Value::FromLeaves(op.shape(), combiner.sums());
}

absl::StatusOr<Value> SelectAndScatter(const Invocation& op) {
  const Shape& places = op.operands[1].shape();
  Combiner combiner(op.evaluator, *op.instruction.callee(1),
                    {op.operands[2].Splat(op.shape())},
                    op.operands.subspan(1, 1));
  SlidingWindow window(op.Get(attr::kWindow), op.shape());
  Dims place(places.rank());
  for (int64_t i = 0; i < places.element_count(); ++i) {
    const Offsets& taps = window.At(place).array;
    NextIndex(place, places.dims());
    if (taps.empty()) continue;
    int64_t selected = taps[0];
    for (const int64_t rival : absl::MakeSpan(taps).subspan(1)) {
      HLO_ASSIGN_OR_RETURN(const bool stays,
                           Holds(op.evaluator, *op.instruction.callee(0),
                                 op.operands.first(1), selected, rival));
      if (!stays) selected = rival;
    }
    HLO_RETURN_IF_ERROR(combiner.Fold(selected, i));
  }
  return combiner.sums()[0];
}

}  // namespace hlofuzz::structural
