#include <algorithm>
#include <utility>
#include <vector>

#include "fuzz/generator/loop_counter.h"
#include "fuzz/generator/operands.h"
#include "fuzz/generator/rearranged.h"
#include "fuzz/generator/rules.h"

// Every loop that runs ends because of its counter, whatever the data are.
// Where a rule changes a counter that was planned to end, Scope runs the loop,
// and the rule is taken back if the loop goes on for too long.

namespace hlofuzz {
namespace {

Instruction* Number(Scope& scope, const LoopCounter& counter, int64_t value) {
  return scope.Constant(counter.Scalar(value));
}

// Compares with the planned bound, unless the loop's state holds a `bound`.
Instruction* Test(Scope& scope, LoopCounter counter, Instruction* value,
                  Instruction* bound = nullptr) {
  // The test may be in a wider type than the one in which the counter wraps.
  if (bound == nullptr && IsInteger(counter.type) &&
      BitWidth(counter.type) < 64 && scope.choices().Percent(12)) {
    counter.type = ElementType::kS64;
    value = Coerce(scope, value, Shape::Scalar(counter.type));
  }
  if (bound == nullptr) bound = Number(scope, counter, counter.bound);
  Direction direction = counter.direction;
  if (scope.choices().Percent(25)) {
    std::swap(value, bound);
    direction = Mirrored(direction);
  }
  return scope.Op(Opcode::kCompare, {value, bound},
                  {.attributes = {attr::kDirection, direction}});
}

Instruction* Advance(Scope& scope, const LoopCounter& counter,
                     Instruction* value) {
  Instruction* step =
      counter.step.has_value() ? Number(scope, counter, *counter.step) : value;
  if (counter.is_step_first) std::swap(value, step);
  return scope.Op(counter.update, {value, step});
}

// As a scan does: reads the row that the counter names, and writes one there or
// beside it.
Instruction* UpdateRow(Scope& scope, Instruction* array, Instruction* counter) {
  Choices& choices = scope.choices();
  const int64_t dim = choices.Below(array->shape().rank());
  InstructionList operands(1 + array->shape().rank(),
                           Splat(scope, counter->shape(), 0));
  operands[0] = array;
  operands[1 + dim] = counter;
  Dims row = array->shape().dims();
  row[dim] = 1;
  Instruction* read = scope.Op(Opcode::kDynamicSlice, operands,
                               {.attributes = {attr::kDynamicSliceSizes, row}});
  if (choices.Percent(40))
    operands[1 + dim] = scope.Op(
        Opcode::kAdd,
        {counter, Splat(scope, counter->shape(), choices.OneOf({1, -1}))});
  operands.insert(operands.begin() + 1, ApplyElementwise(scope, read));
  return scope.Op(Opcode::kDynamicUpdateSlice, operands);
}

// A compiler may treat a loop with little state apart from the others.
Instruction* ArrayToCarry(Scope& scope) {
  const Features& features = scope.features();
  if (features.scale != Scale::kLong || !scope.choices().Percent(60))
    return AnyArray(scope);
  const int64_t length = features.sizes[0];
  return WithShape(
      scope, Shape::Array(features.Type(scope.choices(), kArrayKinds),
                          {features.max_fresh_elements / length, length}));
}

// A loop over a tuple.
class LoopMaker {
 public:
  explicit LoopMaker(Scope& scope)
      : scope_(scope),
        choices_(scope.choices()),
        counter_(ChooseLoopCounter(choices_, scope.features())) {}

  Instruction* Make() {
    ChooseState();
    Instruction* initial = InitialState();
    const Builder::Options options = {
        .callees = {Condition(initial), Body(initial)}};
    Instruction* loop = scope_.Op(Opcode::kWhile, {initial}, options);
    if (!choices_.Percent(18)) return loop;
    // The same computations, on other data and perhaps with other counts.
    scope_.Offer(loop);
    for (Slot& slot : slots_) {
      if (slot.role >= Role::kCarried) {
        slot.initial = WithShape(scope_, slot.initial->shape());
      } else if (choices_.Percent(slot.role == Role::kBound ? 70 : 20)) {
        const int64_t old =
            slot.role == Role::kBound ? counter_.bound : counter_.start;
        slot.initial = Number(scope_, counter_,
                              static_cast<int64_t>(static_cast<uint64_t>(old) +
                                                   counter_.step.value_or(1)));
      }
    }
    return choices_.Percent(25)
               ? scope_.Op(Opcode::kCall, {InitialState()},
                           {.callees = {loop->while_body()}})
               : scope_.Op(Opcode::kWhile, {InitialState()}, options);
  }

 private:
  enum class Role : uint8_t {
    kCounter,
    kSecondCounter,
    kBound,
    kCarried,
    kInvariant
  };
  struct Slot {
    Role role;
    Instruction* initial;
  };

  void ChooseState() {
    if (IsInteger(counter_.type) && choices_.Percent(10)) {
      // A bound that only the data know.
      counter_ = {.type = counter_.type};
      Instruction* data = WithShape(scope_, Shape::Scalar(counter_.type));
      slots_.push_back(
          {Role::kBound,
           scope_.Op(Opcode::kAnd, {data, Number(scope_, counter_, 7)})});
    } else if (choices_.Percent(25)) {
      slots_.push_back(
          {Role::kBound, Number(scope_, counter_, counter_.bound)});
    }
    slots_.push_back(
        {Role::kCounter, Number(scope_, counter_, counter_.start)});
    is_counter_nested_ = choices_.Percent(6);
    if (choices_.Percent(is_counter_nested_ ? 80 : 15))
      slots_.push_back({Role::kSecondCounter,
                        Number(scope_, counter_,
                               choices_.Percent(50) ? choices_.Between(-2, 5)
                                                    : counter_.start ^ 1)});
    Instruction* carried = ArrayToCarry(scope_);
    slots_.push_back({Role::kCarried, carried});
    if (choices_.Percent(60)) {
      slots_.push_back(
          {Role::kInvariant, Rearranged(scope_, carried->shape())});
    }
    while (slots_.size() < 6 && choices_.Percent(25)) {
      Instruction* value = AnyArray(scope_);
      if (choices_.Percent(15)) value = scope_.Op(Opcode::kTuple, {value});
      slots_.push_back(
          {choices_.OneOf({Role::kCarried, Role::kCarried, Role::kInvariant}),
           value});
    }
    slots_ = choices_.Shuffled(slots_);
  }

  // The number of slots if there is none.
  int64_t IndexOf(Role role) const {
    return std::ranges::find(slots_, role, &Slot::role) - slots_.begin();
  }

  Instruction* InitialState() {
    InstructionList elements;
    for (const Slot& slot : slots_) elements.push_back(slot.initial);
    return Pack(scope_, elements);
  }

  Instruction* Pack(Scope& scope, InstructionList elements) const {
    Instruction*& counter = elements[IndexOf(Role::kCounter)];
    if (is_counter_nested_) counter = scope.Op(Opcode::kTuple, {counter});
    return scope.Op(Opcode::kTuple, elements);
  }
  Instruction* Read(Scope& scope, Instruction* state, int64_t index) const {
    Instruction* element = scope.Element(state, index);
    return is_counter_nested_ && index == IndexOf(Role::kCounter)
               ? scope.Element(element, 0)
               : element;
  }

  Computation* Condition(const Instruction* initial) {
    Scope scope(scope_, "condition", kElementwiseFamily);
    Instruction* state =
        scope.Parameter(initial->shape(), scope_.ValueOf(initial));
    Instruction* value = Read(scope, state, IndexOf(Role::kCounter));
    const int64_t bound = IndexOf(Role::kBound);
    Instruction* goes_on =
        Test(scope, counter_, value,
             bound < slots_.size() ? scope.Element(state, bound) : nullptr);
    if (choices_.Percent(8)) {
      // The data may end the loop early.
      scope.Offer(scope.Element(state, IndexOf(Role::kCarried)));
      goes_on =
          scope.Op(Opcode::kAnd, {goes_on, Result(scope, goes_on->shape())});
    }
    // The condition runs once more than the body, and even if the loop is dead.
    if (scope.features().effects && choices_.Percent(30))
      AddSideEffect(scope, value);
    return scope.Finish(goes_on);
  }

  Computation* Body(const Instruction* initial) {
    Scope scope(scope_, "body");
    Instruction* state =
        scope.Parameter(initial->shape(), scope_.ValueOf(initial));
    InstructionList elements;
    for (int64_t i = 0; i < slots_.size(); ++i)
      elements.push_back(Read(scope, state, i));
    InstructionList next = elements;
    const int64_t counter = IndexOf(Role::kCounter);
    const int64_t second = IndexOf(Role::kSecondCounter);
    // The counter may only follow the second one.
    const bool follows = second < slots_.size() && choices_.Percent(30);
    next[counter] =
        Advance(scope, counter_, elements[follows ? second : counter]);
    if (second < slots_.size()) {
      LoopCounter other = counter_;
      if (choices_.Percent(40)) other.step = choices_.Between(1, 3);
      next[second] = Advance(scope, other, elements[second]);
    }
    // Before anything else is on offer, this can only be invariant.
    const int64_t invariant = IndexOf(Role::kInvariant);
    if (invariant < slots_.size() && elements[invariant]->shape().is_array() &&
        choices_.Percent(70)) {
      scope.Offer(ApplyElementwise(scope, elements[invariant]));
    }
    for (size_t i = 0; i < slots_.size(); ++i) {
      if (slots_[i].role == Role::kCarried || choices_.Percent(50))
        scope.Offer(elements[i]);
    }
    Instruction* carried = elements[IndexOf(Role::kCarried)];
    if (carried->shape().is_array() && carried->shape().rank() > 0 &&
        carried->shape().element_count() > 0 && IsInteger(counter_.type) &&
        choices_.Percent(25))
      scope.Offer(UpdateRow(scope, carried, elements[counter]));
    GrowCallee(scope);
    for (size_t i = 0; i < slots_.size(); ++i) {
      if (slots_[i].role != Role::kCarried) continue;
      next[i] = Result(scope, elements[i]->shape());
      if (next[i] == elements[i] && next[i]->shape().is_array()) {
        next[i] = ApplyElementwise(scope, next[i]);
      }
    }
    // Two values that change places each need the other's buffer.
    const int64_t a = IndexOf(Role::kCarried);
    for (size_t b = a + 1; b < slots_.size(); ++b) {
      if (slots_[b].role >= Role::kCarried &&
          next[a]->shape().Compatible(next[b]->shape()) && choices_.Percent(15))
        std::swap(next[a], next[b]);
    }
    return scope.Finish(Pack(scope, next));
  }

  Scope& scope_;
  Choices& choices_;
  LoopCounter counter_;
  std::vector<Slot> slots_;
  // Whether the state has the counter in a tuple of its own.
  bool is_counter_nested_ = false;
};

Instruction* TupleLoop(Scope& scope) { return LoopMaker(scope).Make(); }

// The condition and the body of a loop whose counter is all its state.
Builder::Options CalleesOfScalarLoop(Scope& scope, const LoopCounter& counter) {
  const Literal start = counter.Scalar(counter.start);
  Scope condition(scope, "condition");
  Instruction* goes_on =
      Test(condition, counter, condition.Parameter(start.shape(), start));
  Scope body(scope, "body");
  Instruction* next =
      Advance(body, counter, body.Parameter(start.shape(), start));
  return {.callees = {condition.Finish(goes_on), body.Finish(next)}};
}

Instruction* ScalarLoop(Scope& scope) {
  const LoopCounter counter =
      ChooseLoopCounter(scope.choices(), scope.features());
  Instruction* start = Number(scope, counter, counter.start);
  return scope.Op(Opcode::kWhile, {start}, CalleesOfScalarLoop(scope, counter));
}

// A loop that may never end, in a branch that is not taken. Passes still
// analyse it, and must neither fail, nor hang, nor have it run.
Instruction* RunawayLoop(Scope& scope) {
  if (!scope.features().beyond_xla || scope.features().lowerable)
    return nullptr;
  const LoopCounter counter =
      ChooseRunawayCounter(scope.choices(), scope.features());
  Instruction* value = WithShape(scope, Shape::Scalar(counter.type));
  // A Scope would run the loop.
  Builder untaken(scope.state().module,
                  scope.state().module.NumberedName("untaken"));
  untaken.Parameter(value->shape());
  Instruction* start = untaken.Constant(counter.Scalar(counter.start));
  Instruction* loop =
      untaken.Op(Opcode::kWhile, {start}, CalleesOfScalarLoop(scope, counter));
  Scope taken(scope, "taken");
  Instruction* same = taken.Parameter(value->shape(), scope.ValueOf(value));
  const Literal no = Literal::Integer(ElementType::kPred, 0);
  return scope.Op(
      Opcode::kConditional, {ParameterOrConstant(scope, no), value, value},
      {.callees = {untaken.Build(loop).value(), taken.Finish(same)}});
}

constexpr Rule kLoopRules[] = {
    {TupleLoop, 20, 14}, {ScalarLoop, 1, 8}, {RunawayLoop, 1, 10}};

}  // namespace

absl::Span<const Rule> LoopRules() { return kLoopRules; }

}  // namespace hlofuzz
