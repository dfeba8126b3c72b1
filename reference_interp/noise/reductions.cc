#include <algorithm>
#include <optional>
#include <vector>

#include "base/status.h"
#include "reference_interp/core/scalar_callee.h"
#include "reference_interp/core/window_taps.h"
#include "reference_interp/exact/exact_domain.h"
#include "reference_interp/noise/arithmetic.h"
#include "reference_interp/noise/arrays.h"
#include "reference_interp/noise/noise_ops.h"
#include "reference_interp/ranges/reducer_trial.h"

namespace hlofuzz::noise {
namespace {

bool FoldsFloats(Opcode opcode, ElementType type) {
  return IsFloat(type) && type != ElementType::kF8E8M0FNU &&
         (opcode == Opcode::kAdd || opcode == Opcode::kMultiply ||
          opcode == Opcode::kMaximum || opcode == Opcode::kMinimum);
}

HLO_INLINE inline Lanes Fold(Opcode opcode, const Lanes& a, const Lanes& b,
                             const Rounding& round) {
  switch (opcode) {
    case Opcode::kAdd: return Sum(a, b, round);
    case Opcode::kMultiply: return round(a * b);
    case Opcode::kMaximum: return Larger(a, b, round.draws());
    default: return Smaller(a, b, round.draws());
  }
}

// XLA may apply a reduction's initial value any number of times.
bool IsIdentity(Opcode opcode, const Value& initial) {
  if (!IsLiteral(initial)) return false;
  const Literal value(initial);
  if (IsComplex(value.type())) return false;
  if (opcode == Opcode::kMaximum || opcode == Opcode::kMinimum ||
      opcode == Opcode::kAnd || opcode == Opcode::kOr)
    return true;
  return value ==
         Literal::Integer(value.type(), opcode == Opcode::kMultiply ? 1 : 0);
}

// XLA may merge a sum of sums into one. Each term then stands for many
// additions, all at the size of the outer sum. This gives their error, as a
// share of that sum.
double ErrorOfMerging(const Instruction& sum) {
  double terms = 1;
  for (const Instruction* inner = sum.operand(0);
       inner->Is(Opcode::kReduce) && inner->shape().element_count() > 0 &&
       inner->callee()->root()->Is(Opcode::kAdd);
       inner = inner->operand(0)) {
    terms *= static_cast<double>(inner->operand(0)->shape().element_count()) /
             static_cast<double>(inner->shape().element_count());
  }
  // A narrow type is summed in f32.
  const double unit =
      std::min(UnitOfNoise(sum.shape().type()), UnitOfNoise(ElementType::kF32));
  return terms > 1 ? unit * std::sqrt(terms) / 2 : 0;
}

// Sums in order, which errs more than a tree of sums does. The odd lanes go
// backwards, since one order may be exact by luck.
absl::StatusOr<Value> ReduceFloats(const Invocation& op, Opcode opcode) {
  const LaneReader x(op.operands[0]);
  const Lanes initial = LaneReader(op.operands[1])[0];
  const Rounding round(op.shape().type(), DomainOf(op).draws());
  const bool rounds = opcode == Opcode::kAdd || opcode == Opcode::kMultiply;
  const double merging =
      opcode == Opcode::kAdd ? ErrorOfMerging(op.instruction) : 0;
  Value sums = Spread(op.operands[1]).Splat(op.shape());
  HLO_RETURN_IF_ERROR(structural::ForEachReducedTerm(
      op, [&](int64_t offset, int64_t base, const Offsets& terms) {
        WithWidestVectors([&](auto /*width*/) HLO_INLINE {
          constexpr Lanes::Bits kIsOdd = {0, 1, 0, 1, 0, 1, 0, 1};
          Lanes sum = initial;
          for (size_t i = 0; i < terms.size(); ++i) {
            Lanes term = x[base + terms[i]];
            if (!rounds) {
              sum = Fold(opcode, sum, term, round);
              continue;
            }
            const Lanes last = x[base + terms[terms.size() - 1 - i]];
            term.all = kIsOdd != 0 ? last.all : term.all;
            sum = round(opcode == Opcode::kAdd ? sum + term : sum * term);
            if (merging > 0 && !sum.is_exact())
              sum = sum + sum * round.draws().ForValue(sum.centre()) * merging;
          }
          SetLanes(sums, offset, sum);
        });
        return absl::OkStatus();
      }));
  return DomainOf(op).ResultOf(op.instruction, sums);
}

// The elements under one window that `select` may end up with.
absl::StatusOr<Offsets> MayBeSelected(const Invocation& op,
                                      const Offsets& taps) {
  Offsets selected = {taps[0]};
  for (const int64_t rival : absl::MakeSpan(taps).subspan(1)) {
    Offsets next;
    bool may_lose = false;
    for (const int64_t holder : selected) {
      const absl::StatusOr<bool> stays =
          Holds(op.evaluator, *op.instruction.callee(0), op.operands.first(1),
                holder, rival);
      if (!absl::IsUnknown(stays.status())) HLO_RETURN_IF_ERROR(stays.status());
      if (stays.value_or(true)) next.push_back(holder);
      may_lose |= !stays.value_or(false);
    }
    if (may_lose) next.push_back(rival);
    selected = std::move(next);
  }
  return selected;
}

absl::StatusOr<Value> ScatterToSelected(const Invocation& op) {
  Value result = op.operands[2].Splat(op.shape());
  const Value& source = op.operands[1];
  Combiner combiner(op.evaluator, *op.instruction.callee(1), {result},
                    {&source, 1});
  SlidingWindow window(op.Get(attr::kWindow), op.operands[0].shape());
  Dims place(source.shape().rank());
  for (int64_t i = 0; i < source.size();
       ++i, NextIndex(place, source.shape().dims())) {
    const Offsets& taps = window.At(place).array;
    if (taps.empty()) continue;
    HLO_ASSIGN_OR_RETURN(const Offsets selected, MayBeSelected(op, taps));
    for (const int64_t offset : selected) {
      const Value without = ElementOf(result, offset);
      HLO_RETURN_IF_ERROR(combiner.Fold(offset, i));
      if (selected.size() > 1)
        Include(result, offset, without, 0, DomainOf(op).draws());
    }
  }
  return result;
}

}  // namespace

absl::StatusOr<Value> Reduction(const Invocation& op) {
  const Computation& reducer = *op.instruction.callee();
  const Opcode opcode = reducer.root()->opcode();
  const bool is_plain = ranges::ReducerTrial(op.evaluator, reducer).IsPlain() &&
                        IsIdentity(opcode, Compacted(op.operands[1]));
  if (is_plain && FoldsFloats(opcode, op.shape().type()))
    return ReduceFloats(op, opcode);
  if (is_plain && IsKind(op.shape().type(), kBitKinds) &&
      std::ranges::all_of(op.operands, IsLiteral)) {
    return op.evaluator.ApplyIn(ExactDomain(), structural::Reduce,
                                op.instruction, op.operands);
  }
  HLO_ASSIGN_OR_RETURN(const Value result,
                       OnSpreadArrays(op, structural::Reduce));
  return is_plain ? result : InAnyOrder(op, result);
}

absl::StatusOr<Value> SelectAndScatter(const Invocation& op) {
  HLO_ASSIGN_OR_RETURN(const Value result,
                       OnSpreadArrays(op, ScatterToSelected));
  const Computation& scatter = *op.instruction.callee(1);
  const bool is_plain =
      ranges::ReducerTrial(op.evaluator, scatter).IsPlain() &&
      IsIdentity(scatter.root()->opcode(), Compacted(op.operands[2]));
  return is_plain ? result : InAnyOrder(op, result);
}

Domain::Accumulator AccumulatorOfFloats(Opcode opcode, ElementType type,
                                        const Draws& draws) {
  if (!FoldsFloats(opcode, type)) return nullptr;
  return [opcode, round = Rounding(type, draws)](std::byte* sum,
                                                 const std::byte* term) {
    StoreAs(sum, Fold(opcode, LoadAs<Lanes>(sum), LoadAs<Lanes>(term), round));
  };
}

}  // namespace hlofuzz::noise
