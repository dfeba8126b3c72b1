#include "fuzz/generator/scalar_functions.h"

#include <cmath>
#include <utility>

#include "fuzz/generator/operands.h"
#include "fuzz/generator/rearranged.h"
#include "ir/ops/op_table.h"

namespace hlofuzz {
namespace {

Opcode ChooseOp(Choices& choices, ElementType type) {
  using enum Opcode;
  if (type == ElementType::kPred) return choices.OneOf({kOr, kAnd, kXor});
  if (IsComplex(type)) return choices.OneOf({kAdd, kAdd, kMultiply});
  // A type without zero has no identity for a sum.
  if (IsFloat(type) && FormatOf(type).is_scale)
    return choices.OneOf({kMaximum, kMinimum, kMultiply});
  if (IsInteger(type) && choices.Percent(25))
    return choices.OneOf({kOr, kAnd, kXor});
  return choices.OneOf({kAdd, kAdd, kAdd, kMaximum, kMinimum, kMultiply});
}

Literal IdentityOf(Opcode opcode, ElementType type) {
  if (opcode == Opcode::kMultiply) return Literal::Integer(type, 1);
  if (opcode == Opcode::kAnd) return Literal::Integer(type, -1);
  if (opcode != Opcode::kMaximum && opcode != Opcode::kMinimum) {
    return Literal::Integer(type, 0);
  }
  const bool lowest = opcode == Opcode::kMaximum;
  if (IsInteger(type)) {
    return Literal::Integer(
        type, lowest ? LowestInteger(type) : HighestInteger(type));
  }
  const FloatFormat format = FormatOf(type);
  if (format.is_scale && lowest) return Literal::Float(type, format.Decode(0));
  const double end = format.has_infinity ? HUGE_VAL : format.Largest();
  return Literal::Float(type, lowest ? -end : end);
}

Instruction* ScalarParameter(Scope& scope, const Instruction* array) {
  const Shape& shape = Shape::Scalar(array->shape().type());
  return scope.Parameter(shape, Literal(shape));
}

// The largest value, and the first index at which it is.
Reducer ArgMax(Scope& outer, InstructionSpan arrays) {
  Scope scope(outer, "argmax");
  InstructionList p;
  for (int i = 0; i < 4; ++i)
    p.push_back(ScalarParameter(scope, arrays[i % 2]));
  const auto compare = [&](Direction direction, int i) {
    return scope.Op(Opcode::kCompare, {p[i], p[i + 2]},
                    {.attributes = {attr::kDirection, direction}});
  };
  Instruction* first_wins = scope.Op(
      Opcode::kOr, {compare(Direction::kGt, 0),
                    scope.Op(Opcode::kAnd, {compare(Direction::kEq, 0),
                                            compare(Direction::kLt, 1)})});
  Instruction* root = scope.Op(
      Opcode::kTuple, {scope.Op(Opcode::kSelect, {first_wins, p[0], p[2]}),
                       scope.Op(Opcode::kSelect, {first_wins, p[1], p[3]})});
  return {scope.Finish(root),
          {IdentityOf(Opcode::kMaximum, p[0]->shape().type()),
           IdentityOf(Opcode::kMinimum, p[1]->shape().type())}};
}

// One op for each array.
Reducer NewReducer(Scope& outer, InstructionSpan arrays) {
  Choices& choices = outer.choices();
  Scope scope(outer, "reducer");
  const size_t count = arrays.size();
  InstructionList parameters;
  for (size_t i = 0; i < 2 * count; ++i) {
    parameters.push_back(ScalarParameter(scope, arrays[i % count]));
  }
  Reducer reducer = {};
  InstructionList results;
  for (size_t i = 0; i < count; ++i) {
    InstructionList pair = {parameters[i], parameters[count + i]};
    if (choices.Percent(15)) std::swap(pair[0], pair[1]);
    if (scope.depth() < 4 && choices.Percent(8)) {
      const Reducer inner = ChooseReducer(scope, arrays.subspan(i, 1));
      results.push_back(
          scope.Op(Opcode::kCall, pair, {.callees = {inner.computation}}));
      reducer.identities.push_back(inner.identities[0]);
    } else {
      const ElementType type = arrays[i]->shape().type();
      results.push_back(scope.Op(ChooseOp(choices, type), pair));
      reducer.identities.push_back(IdentityOf(results.back()->opcode(), type));
    }
  }
  reducer.computation =
      scope.Finish(count == 1 ? results[0] : scope.Op(Opcode::kTuple, results));
  if (count == 1 && !results[0]->Is(Opcode::kCall)) {
    outer.state().reducers.push_back(reducer.computation);
  }
  return reducer;
}

// Its order matters.
Computation* OneSided(Scope& outer, InstructionSpan arrays) {
  Scope scope(outer, "combiner");
  const size_t count = arrays.size();
  InstructionList parameters;
  for (size_t i = 0; i < 2 * count; ++i)
    parameters.push_back(ScalarParameter(scope, arrays[i % count]));
  InstructionList results;
  for (size_t i = 0; i < count; ++i) {
    InstructionList pair = {parameters[i], parameters[count + i]};
    if (outer.choices().Percent(15)) std::swap(pair[0], pair[1]);
    const bool subtracts = pair[0]->shape().type() != ElementType::kPred &&
                           outer.choices().Percent(30);
    results.push_back(subtracts ? scope.Op(Opcode::kSubtract, pair) : pair[1]);
  }
  return scope.Finish(count == 1 ? results[0]
                                 : scope.Op(Opcode::kTuple, results));
}

// Its root is a `root`, but does not combine the two parameters.
Computation* AlmostPlain(Scope& outer, const Instruction* array, Opcode root) {
  Choices& choices = outer.choices();
  Scope scope(outer, "combiner");
  const ElementType type = array->shape().type();
  InstructionList pair = {ScalarParameter(scope, array),
                          ScalarParameter(scope, array)};
  const int64_t odd = choices.Below(2);
  pair[odd] = choices.Percent(30) ? pair[1 - odd]
                                  : scope.Op(ChooseOp(choices, type),
                                             {pair[odd], choices.OneOf(pair)});
  return scope.Finish(scope.Op(root, pair));
}

}  // namespace

InstructionList ArraysOfOneSize(Scope& scope, int64_t min_rank,
                                TypeKinds kinds) {
  InstructionList arrays = {AnyArray(scope, kinds, min_rank)};
  while (arrays.size() < 3 && scope.choices().Percent(20)) {
    const ElementType type =
        scope.features().Type(scope.choices(), kArrayKinds);
    arrays.push_back(Rearranged(scope, arrays[0]->shape().WithType(type)));
  }
  return arrays;
}

bool HaveOneFloatType(InstructionSpan arrays) {
  std::optional<ElementType> seen;
  for (const Instruction* array : arrays) {
    const ElementType type = array->shape().type();
    if (IsFloat(type) && std::exchange(seen, type).value_or(type) != type)
      return false;
  }
  return true;
}

Reducer ChooseReducer(Scope& scope, InstructionSpan arrays) {
  Choices& choices = scope.choices();
  const ElementType type = arrays[0]->shape().type();
  const std::vector<Computation*>& earlier = scope.state().reducers;
  if (arrays.size() == 1 && !earlier.empty() && choices.Percent(70)) {
    Computation* shared = choices.OneOf(earlier);
    if (!shared->is_removed() && shared->root()->shape().type() == type) {
      return {shared, {IdentityOf(shared->root()->opcode(), type)}};
    }
  }
  // With a NaN, the order would matter.
  if (arrays.size() == 2 && IsInteger(type) &&
      IsInteger(arrays[1]->shape().type()) && choices.Percent(50)) {
    return ArgMax(scope, arrays);
  }
  return NewReducer(scope, arrays);
}

Instruction* ReduceAlong(Scope& scope, Instruction* array, const Dims& dims) {
  const Reducer reducer = ChooseReducer(scope, {array});
  return scope.Op(Opcode::kReduce,
                  {array, scope.Constant(reducer.identities[0])},
                  {.attributes = {attr::kDimensions, dims},
                   .callees = {reducer.computation}});
}

Computation* OddReducer(Scope& scope, InstructionSpan arrays,
                        const Computation& plain) {
  const Instruction& root = *plain.root();
  return HasTrait(root.opcode(), kElementwise) && scope.choices().Percent(60)
             ? AlmostPlain(scope, arrays[0], root.opcode())
             : ChooseCombiner(scope, arrays);
}

Computation* ChooseCombiner(Scope& scope, InstructionSpan arrays) {
  if (scope.features().odd_reducers && arrays.size() == 1 &&
      scope.choices().Percent(25))
    return AlmostPlain(scope, arrays[0],
                       ChooseOp(scope.choices(), arrays[0]->shape().type()));
  return scope.choices().Percent(30) ? OneSided(scope, arrays)
                                     : ChooseReducer(scope, arrays).computation;
}

Computation* Comparator(Scope& outer, InstructionSpan arrays,
                        Direction direction) {
  Scope scope(outer, "comparator");
  InstructionList parameters;
  for (size_t i = 0; i < 2 * arrays.size(); ++i) {
    parameters.push_back(ScalarParameter(scope, arrays[i / 2]));
  }
  const auto compare = [&](int key, Direction by) {
    Attributes attributes(attr::kDirection, by);
    if (IsFloat(arrays[key]->shape().type()))
      attributes.Set(attr::kCompareType, CompareType::kTotalOrder);
    return scope.Op(
        Opcode::kCompare,
        InstructionSpan(parameters).subspan(2 * static_cast<size_t>(key), 2),
        {.attributes = attributes});
  };
  Instruction* before = compare(0, direction);
  if (arrays.size() > 1 && !IsComplex(arrays[1]->shape().type()) &&
      outer.choices().Percent(40)) {
    before = scope.Op(Opcode::kSelect, {compare(0, Direction::kEq),
                                        compare(1, direction), before});
  }
  return scope.Finish(before);
}

}  // namespace hlofuzz
