#include <algorithm>
#include <cmath>
#include <vector>

#include "base/status.h"
#include "ir/directives/directives.h"
#include "ir/shape/offsets.h"
#include "reference_interp/core/scalar_callee.h"
#include "reference_interp/ranges/range_ops.h"

namespace hlofuzz::ranges {
namespace {

// Tries a reducer on the elements that it is given, to see whether the order
// of its applications could matter. It is a test, not a proof.
class ReducerTest {
 public:
  ReducerTest(Evaluator& evaluator, const Computation& reducer,
              ValueSpan arrays)
      : evaluator_(evaluator), reducer_(reducer), arrays_(arrays) {}

  // Commutative and associative.
  absl::StatusOr<bool> IsOrderFree() {
    if (IsPlainlyOrderFree()) return true;
    for (int64_t i = 0; i < arrays_[0].size(); ++i) {
      const ValueList a = Element(i);
      const ValueList b = Element(i + 1);
      const ValueList c = Element(i + 2);
      HLO_ASSIGN_OR_RETURN(const ValueList ab, Apply(a, b));
      HLO_ASSIGN_OR_RETURN(const ValueList ba, Apply(b, a));
      HLO_ASSIGN_OR_RETURN(const ValueList bc, Apply(b, c));
      HLO_ASSIGN_OR_RETURN(const ValueList ab_c, Apply(ab, c));
      HLO_ASSIGN_OR_RETURN(const ValueList a_bc, Apply(a, bc));
      if (!MayEqual(ab, ba) || !MayEqual(ab_c, a_bc)) return false;
    }
    return true;
  }

  // Padding and partial results put it on either side, and on both.
  absl::StatusOr<bool> IsIdentity(ValueSpan initial) {
    const bool commutes = IsPlainlyOrderFree();
    for (int64_t i = 0; i < arrays_[0].size(); ++i) {
      const ValueList element = Element(i);
      HLO_ASSIGN_OR_RETURN(const ValueList before, Apply(initial, element));
      if (!MayEqual(before, element)) return false;
      if (commutes) continue;
      HLO_ASSIGN_OR_RETURN(const ValueList after, Apply(element, initial));
      if (!MayEqual(after, element)) return false;
    }
    HLO_ASSIGN_OR_RETURN(const ValueList twice, Apply(initial, initial));
    return MayEqual(twice, initial);
  }

  absl::StatusOr<bool> CommutesWith(ValueSpan initial) {
    if (IsPlainlyOrderFree()) return true;
    for (int64_t i = 0; i < arrays_[0].size(); ++i) {
      HLO_ASSIGN_OR_RETURN(const ValueList before, Apply(initial, Element(i)));
      HLO_ASSIGN_OR_RETURN(const ValueList after, Apply(Element(i), initial));
      if (!MayEqual(before, after)) return false;
    }
    return true;
  }

 private:
  bool IsPlainlyOrderFree() const {
    const Instruction& root = *reducer_.root();
    return HasTrait(root.opcode(), kCommutative) && !root.Is(Opcode::kMulhi) &&
           std::ranges::is_permutation(root.operands(), reducer_.parameters());
  }

  ValueList Element(int64_t offset) const {
    ValueList element;
    for (const Value& array : arrays_)
      element.push_back(ElementOf(array, offset % array.size()));
    return element;
  }

  absl::StatusOr<ValueList> Apply(ValueSpan a, ValueSpan b) {
    ValueList arguments(a.begin(), a.end());
    arguments.insert(arguments.end(), b.begin(), b.end());
    HLO_ASSIGN_OR_RETURN(const Value result,
                         evaluator_.Call(reducer_, arguments));
    if (a.size() == 1) return ValueList{result};
    return ValueList(result.elements().begin(), result.elements().end());
  }

  static bool MayEqual(ValueSpan a, ValueSpan b) {
    return std::ranges::equal(a, b, [](const Value& x, const Value& y) {
      return Bounds(x).MayEqual(0, Bounds(y), 0);
    });
  }

  Evaluator& evaluator_;
  const Computation& reducer_;
  ValueSpan arrays_;
};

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
      bounds.Join(offsets[0], bounds, offset);
    for (const int64_t offset : offsets.subspan(1))
      bounds.CopyCell(offset, bounds, offsets[0]);
  }
}

}  // namespace

// XLA may apply the initial value any number of times.
absl::StatusOr<Value> Reduction(const Invocation& op) {
  const size_t count = op.operands.size() / 2;
  ReducerTest test(op.evaluator, *op.instruction.callee(),
                   op.operands.first(count));
  HLO_ASSIGN_OR_RETURN(const bool order_free, test.IsOrderFree());
  HLO_ASSIGN_OR_RETURN(const bool identity,
                       test.IsIdentity(op.operands.last(count)));
  if (!order_free || !identity ||
      (std::ranges::any_of(op.operands.first(count), MayLeaveRange) &&
       Multiplies(*op.instruction.callee())))
    return UnknownBounds(op.shape());
  return FindStructuralOp(op.instruction.opcode())(op);
}

absl::StatusOr<Value> Scatter(const Invocation& op) {
  HLO_ASSIGN_OR_RETURN(Value result, structural::Scatter(op));
  HLO_ASSIGN_OR_RETURN(const Offsets contested,
                       structural::ElementsScatteredToTwice(op));
  if (contested.empty()) return result;
  ReducerTest test(op.evaluator, *op.instruction.callee(),
                   op.operands.last(op.operands.size() / 2));
  HLO_ASSIGN_OR_RETURN(const bool order_free, test.IsOrderFree());
  if (order_free && !op.instruction.directives().unique_indices) return result;
  for (Value& array : result.Leaves()) {
    const Bounds unknown(Shape::Scalar(array.type()));
    for (const int64_t offset : contested) array.CopyCell(offset, unknown, 0);
  }
  return result;
}

absl::StatusOr<Value> SelectAndScatter(const Invocation& op) {
  ReducerTest test(op.evaluator, *op.instruction.callee(1),
                   op.operands.subspan(1, 1));
  HLO_ASSIGN_OR_RETURN(const bool order_free, test.IsOrderFree());
  // XLA may pass the initial value as either operand.
  HLO_ASSIGN_OR_RETURN(const bool commutes,
                       test.CommutesWith(op.operands.last(1)));
  if (!order_free || !commutes ||
      MayBeNoOrder(*op.instruction.callee(0), op.operands.first(1))) {
    return UnknownBounds(op.shape());
  }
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

}  // namespace hlofuzz::ranges
