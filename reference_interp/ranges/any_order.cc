#include <algorithm>
#include <cmath>
#include <vector>

#include "base/status.h"
#include "ir/shape/offsets.h"
#include "reference_interp/core/scalar_callee.h"
#include "reference_interp/ranges/range_ops.h"
#include "reference_interp/ranges/reducer_trial.h"

namespace hlofuzz::ranges {
namespace {

bool Multiplies(const Computation& reducer) {
  return std::ranges::any_of(reducer.instructions(), [](const Instruction* op) {
    return op->Is(Opcode::kMultiply) ||
           std::ranges::any_of(op->callees(), [](const Callee& callee) {
             return Multiplies(*callee.computation);
           });
  });
}

// A complex product has no chain to bound its regroupings, so this asks whether
// some of all the elements could leave the type's range.
bool MayLeaveRange(const Value& array) {
  if (!IsComplex(array.type())) return false;
  const Bounds bounds(array);
  double growth = 0;
  double shrinkage = 0;
  for (int64_t i = 0; i < array.size(); ++i) {
    const double magnitude = bounds.GetBox(i).magnitude();
    if (magnitude != 0)
      (magnitude < 1 ? shrinkage : growth) += std::abs(std::log2(magnitude));
  }
  return std::max(growth, shrinkage) >
         -std::log2(SmallestNormal(RealType(array.type())));
}

bool OrdersFloatsPartially(const Computation& comparator) {
  return std::ranges::any_of(
      comparator.instructions(), [](const Instruction* op) {
        if (!op->Is(Opcode::kCompare)) {
          return std::ranges::any_of(op->callees(), [](const Callee& callee) {
            return OrdersFloatsPartially(*callee.computation);
          });
        }
        return IsKind(op->operand(0)->shape().type(), kInexactKinds) &&
               op->Get(attr::kDirection) >= Direction::kLt &&
               op->Get(attr::kCompareType) != CompareType::kTotalOrder;
      });
}

// With a NaN, such a comparator is no order, and any result may come of it.
bool MayBeNoOrder(const Computation& comparator, ValueSpan arrays) {
  return std::ranges::any_of(
             arrays,
             [](const Value& array) { return Bounds(array).MayHoldNan(); }) &&
         OrdersFloatsPartially(comparator);
}

// Tries a comparator on a row that it has sorted, to see whether it is an order
// at all: `ranks` says how many steps up each element is from the first. It
// tries near pairs, and a few far ones.
absl::StatusOr<bool> IsOrderOf(const Invocation& op, ValueSpan sorted,
                               const Offsets& row, const Dims& ranks) {
  const Computation& comparator = *op.instruction.callee();
  const Instruction& root = *comparator.root();
  if (root.Is(Opcode::kCompare) &&
      root.Get(attr::kDirection) >= Direction::kLt &&
      std::ranges::is_permutation(root.operands(),
                                  comparator.parameters().first(2)))
    return true;
  HLO_ASSIGN_OR_RETURN(const bool of_ties,
                       Holds(op.evaluator, comparator, sorted, row[0], row[0]));
  for (size_t distance = 1; distance < row.size();
       distance += distance < 16 ? 1 : distance) {
    for (size_t i = distance; i < row.size(); ++i) {
      HLO_ASSIGN_OR_RETURN(
          const bool before,
          Holds(op.evaluator, comparator, sorted, row[i - distance], row[i]));
      HLO_ASSIGN_OR_RETURN(
          const bool after,
          Holds(op.evaluator, comparator, sorted, row[i], row[i - distance]));
      if (ranks[i - distance] == ranks[i]
              ? before != of_ties || after != of_ties
              : !before || after)
        return false;
    }
  }
  return true;
}

// Lets each of the elements at `offsets` be any of them.
void Mix(absl::Span<const int64_t> offsets, std::vector<Value>& arrays) {
  for (const Value& array : arrays) {
    Bounds bounds(array);
    for (const int64_t offset : offsets.subspan(1))
      bounds.Include(offsets[0], bounds, offset);
    for (const int64_t offset : offsets.subspan(1))
      bounds.CopyCell(offset, bounds, offsets[0]);
  }
}

// Reduces without the initial value, but for the sums that have no terms, which
// stay as in `with_initial`.
absl::StatusOr<ValueList> ReduceTermsAlone(const Invocation& op,
                                           const Computation& reducer,
                                           ValueSpan arrays,
                                           ValueSpan with_initial,
                                           bool backwards) {
  ValueList sums;
  for (const Value& array : with_initial) sums.push_back(array.Clone());
  Combiner combiner(op.evaluator, reducer, sums, arrays);
  std::vector<bool> has_begun(sums[0].size());
  HLO_RETURN_IF_ERROR(structural::ForEachReducedTerm(
      op, [&](int64_t sum, int64_t base, const Offsets& terms) -> absl::Status {
        for (size_t i = 0; i < terms.size(); ++i) {
          const int64_t term =
              base + terms[backwards ? terms.size() - 1 - i : i];
          if (has_begun[sum]) {
            HLO_RETURN_IF_ERROR(combiner.Fold(sum, term));
            continue;
          }
          has_begun[sum] = true;
          for (size_t k = 0; k < sums.size(); ++k)
            sums[k].CopyCell(sum, arrays[k], term);
        }
        return absl::OkStatus();
      }));
  return sums;
}

// Whether applying the initial value twice is the same as applying it once.
absl::StatusOr<bool> TwiceIsAsOnce(ReducerTrial& trial, ValueSpan initial) {
  HLO_ASSIGN_OR_RETURN(const ValueList twice, trial.Apply(initial, initial));
  return std::ranges::equal(initial, twice, [](const Value& a, const Value& b) {
    return Bounds(a).Covers(0, Bounds(b), 0);
  });
}

// Whether a scan's body gives the result of one associative op on its two
// parameters as both the output and the carry.
bool IsPlainScan(const Computation& body) {
  using enum Opcode;
  const Instruction& root = *body.root();
  if (!root.Is(kTuple) || root.operand_count() != 2 ||
      root.operand(0) != root.operand(1))
    return false;
  const Instruction& op = *root.operand(0);
  constexpr Opcode kAssociative[] = {kAdd, kMultiply, kMaximum, kMinimum,
                                     kAnd, kOr,       kXor};
  return std::ranges::count(kAssociative, op.opcode()) > 0 &&
         !(op.Is(kMultiply) && IsComplex(op.shape().type())) &&
         std::ranges::is_permutation(op.operands(), body.parameters());
}

}  // namespace

// XLA may apply the initial value any number of times. If the order is free and
// twice is as once, that leaves two results: with it, and without. An element
// is known if they agree, even where the value is no identity of every term, as
// in an argmax of several -inf.
absl::StatusOr<Value> Reduction(const Invocation& op) {
  const Computation& reducer = *op.instruction.callee();
  const ValueSpan arrays = op.operands.first(op.operands.size() / 2);
  const ValueSpan initial = op.operands.last(arrays.size());
  ReducerTrial trial(op.evaluator, reducer);
  HLO_ASSIGN_OR_RETURN(const bool order_free,
                       trial.IsOrderFree(arrays, initial));
  HLO_ASSIGN_OR_RETURN(const bool repeatable, TwiceIsAsOnce(trial, initial));
  if (!order_free || !repeatable ||
      (std::ranges::any_of(arrays, MayLeaveRange) && Multiplies(reducer)))
    return UnknownBounds(op.shape());
  HLO_ASSIGN_OR_RETURN(Value result,
                       FindStructuralOp(op.instruction.opcode())(op));
  const std::vector<Value> with_initial = result.Leaves();
  // Going backwards also tries terms that lie far apart in the other order.
  HLO_ASSIGN_OR_RETURN(const ValueList without,
                       ReduceTermsAlone(op, reducer, arrays, with_initial,
                                        /*backwards=*/!trial.IsPlain()));
  for (size_t k = 0; k < without.size(); ++k) {
    Bounds sums(with_initial[k]);
    const Bounds others(without[k]);
    const Bounds unknown(Shape::Scalar(sums.type()));
    for (int64_t i = 0; i < sums.size(); ++i) {
      sums.MayEqual(i, others, i) ? sums.Include(i, others, i)
                                  : sums.CopyCell(i, unknown, 0);
    }
  }
  return result;
}

// Each element starts as the initial value, which XLA may pass to `scatter` as
// either operand, and more than once: the partitioner pads the source with it.
absl::StatusOr<Value> SelectAndScatter(const Invocation& op) {
  ReducerTrial trial(op.evaluator, *op.instruction.callee(1));
  HLO_ASSIGN_OR_RETURN(
      const bool order_free,
      trial.IsOrderFree(op.operands.subspan(1, 1), op.operands.last(1)));
  HLO_ASSIGN_OR_RETURN(const bool repeatable,
                       TwiceIsAsOnce(trial, op.operands.last(1)));
  if (!order_free || !repeatable ||
      MayBeNoOrder(*op.instruction.callee(0), op.operands.first(1)))
    return UnknownBounds(op.shape());
  return structural::SelectAndScatter(op);
}

absl::StatusOr<Value> Sort(const Invocation& op) {
  const Computation& comparator = *op.instruction.callee();
  if (MayBeNoOrder(comparator, op.operands)) return UnknownBounds(op.shape());
  HLO_ASSIGN_OR_RETURN(Value result, structural::Sort(op));
  std::vector<Value> sorted = result.Leaves();
  const Shape& shape = op.operands[0].shape();
  if (shape.element_count() == 0) return result;
  const Dims& along = op.Get(attr::kDimensions);
  for (const int64_t base :
       OffsetsAlong(shape.dims(), OtherDims(shape.rank(), along))) {
    Offsets row = OffsetsAlong(shape.dims(), along);
    for (int64_t& offset : row) offset += base;
    Dims ranks = {0};
    std::vector<Offsets> ties = {{row[0]}};
    for (size_t i = 1; i < row.size(); ++i) {
      HLO_ASSIGN_OR_RETURN(
          const bool before,
          Holds(op.evaluator, comparator, sorted, row[i - 1], row[i]));
      HLO_ASSIGN_OR_RETURN(const bool after, Holds(op.evaluator, comparator,
                                                   sorted, row[i], row[i - 1]));
      ranks.push_back(ranks.back() + (before != after ? 1 : 0));
      // Stability says nothing of a comparator that holds both ways.
      if (before != after || (!before && op.Get(attr::kIsStable)))
        ties.emplace_back();
      ties.back().push_back(row[i]);
    }
    HLO_ASSIGN_OR_RETURN(const bool is_order,
                         IsOrderOf(op, sorted, row, ranks));
    if (!is_order) return UnknownBounds(op.shape());
    for (const Offsets& tied : ties) Mix(tied, sorted);
  }
  return result;
}

// `is_associative` lets XLA group the steps as it likes. The ranges of a plain
// sum or product hold every grouping, and those of other bodies do not.
absl::StatusOr<Value> Scan(const Invocation& op) {
  return op.Get(attr::kIsAssociative) && !IsPlainScan(*op.instruction.callee())
             ? absl::UnknownError("")
             : structural::Scan(op);
}

}  // namespace hlofuzz::ranges
