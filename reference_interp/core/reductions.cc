#include "base/status.h"
#include "ir/shape/offsets.h"
#include "reference_interp/core/scalar_callee.h"
#include "reference_interp/core/structural_ops.h"
#include "reference_interp/core/window_taps.h"

namespace hlofuzz::structural {
namespace {

absl::Status VisitReduce(const Invocation& op, TermsVisitor visit) {
  const Shape& array = op.operands[0].shape();
  if (array.element_count() == 0) return absl::OkStatus();
  const Dims kept = OtherDims(array.rank(), op.Get(attr::kDimensions));
  const Offsets bases = OffsetsAlong(array.dims(), kept);
  const Offsets terms =
      OffsetsAlong(array.dims(), OtherDims(array.rank(), kept));
  for (int64_t i = 0; i < bases.size(); ++i)
    HLO_RETURN_IF_ERROR(visit(i, bases[i], terms));
  return absl::OkStatus();
}

absl::Status VisitWindows(const Invocation& op, const Shape& places,
                          TermsVisitor visit) {
  SlidingWindow window(op.Get(attr::kWindow), op.operands[0].shape());
  Dims place(places.rank());
  for (int64_t i = 0; i < places.element_count(); ++i) {
    HLO_RETURN_IF_ERROR(visit(i, 0, window.At(place).array));
    NextIndex(place, places.dims());
  }
  return absl::OkStatus();
}

absl::Status VisitSelected(const Invocation& op, TermsVisitor visit) {
  const Offsets one_term = {0};
  return VisitWindows(
      op, op.operands[1].shape(),
      [&](int64_t source, int64_t, const Offsets& taps) -> absl::Status {
        if (taps.empty()) return absl::OkStatus();
        int64_t selected = taps[0];
        for (const int64_t rival : absl::MakeSpan(taps).subspan(1)) {
          HLO_ASSIGN_OR_RETURN(const bool stays,
                               Holds(op.evaluator, *op.instruction.callee(0),
                                     op.operands.first(1), selected, rival));
          if (!stays) selected = rival;
        }
        return visit(selected, source, one_term);
      });
}

absl::StatusOr<Value> FoldTerms(const Invocation& op,
                                const Computation& reducer, ValueSpan arrays) {
  ValueList sums;
  for (const Value& initial : op.operands.last(arrays.size())) {
    sums.push_back(initial.Splat(arrays.size() == 1
                                     ? op.shape()
                                     : op.shape().element(std::ssize(sums))));
  }
  Combiner combiner(op.evaluator, reducer, std::move(sums), arrays);
  HLO_RETURN_IF_ERROR(ForEachReducedTerm(
      op, [&](int64_t sum, int64_t base, const Offsets& terms) -> absl::Status {
        for (const int64_t term : terms)
          HLO_RETURN_IF_ERROR(combiner.Fold(sum, base + term));
        return absl::OkStatus();
      }));
  return Value::FromLeaves(op.shape(), combiner.sums());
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

absl::Status ForEachReducedTerm(const Invocation& op, TermsVisitor visit) {
  if (op.instruction.Is(Opcode::kReduce)) return VisitReduce(op, visit);
  if (op.instruction.Is(Opcode::kSelectAndScatter))
    return VisitSelected(op, visit);
  return VisitWindows(
      op, op.shape().is_tuple() ? op.shape().element(0) : op.shape(), visit);
}

absl::StatusOr<Value> Reduce(const Invocation& op) {
  return FoldTerms(op, *op.instruction.callee(),
                   op.operands.first(op.operands.size() / 2));
}

absl::StatusOr<Value> ReduceWindow(const Invocation& op) { return Reduce(op); }

absl::StatusOr<Value> SelectAndScatter(const Invocation& op) {
  return FoldTerms(op, *op.instruction.callee(1), op.operands.subspan(1, 1));
}

}  // namespace hlofuzz::structural
