#include "ir/builder/loops.h"

#include <algorithm>
#include <utility>

#include "base/status.h"
#include "ir/graph/cloner.h"

namespace hlofuzz {
namespace {

// The loop's tuple is known only once the callbacks have run and shown what
// they capture. So each first builds a draft with a parameter for each value,
// which is then inlined into the real computation.
class Draft {
 public:
  Draft(Builder& outer, InstructionSpan initial) : builder_(outer, "draft") {
    for (const Instruction* value : initial) {
      state_.push_back(builder_.Parameter(value->shape()));
    }
  }
  ~Draft() { builder_.module().RemoveIfUncalled(&builder_.computation()); }
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;

  Builder& builder() { return builder_; }
  InstructionSpan state() const { return state_; }

  void AppendCaptured(InstructionList& inputs) const {
    for (Instruction* value : builder_.captured()) {
      if (std::find(inputs.begin() + state_.size(), inputs.end(), value) ==
          inputs.end()) {
        inputs.push_back(value);
      }
    }
  }

  // Inlines the draft into `target`, where `element(i)` stands for `inputs[i]`.
  InstructionList Inline(Builder& target, InstructionSpan inputs,
                         absl::FunctionRef<Instruction*(int64_t)> element,
                         InstructionSpan results) {
    Computation& draft = builder_.computation();
    Cloner cloner(draft, target.computation());
    for (int64_t i = 0; i < draft.parameters().size(); ++i) {
      const Instruction* parameter = draft.parameter(i);
      if (parameter->uses().empty() &&
          std::ranges::count(results, parameter) == 0) {
        continue;
      }
      cloner.Map(parameter, element(PositionOfParameter(i, inputs)));
    }
    for (const Instruction* instruction : draft.instructions()) {
      if (!instruction->Is(Opcode::kParameter)) {
        cloner.CloneExpression(instruction);
      }
    }
    InstructionList inlined;
    for (const Instruction* result : results) {
      inlined.push_back(cloner.counterpart(result));
    }
    return inlined;
  }

 private:
  int64_t PositionOfParameter(int64_t number, InstructionSpan inputs) const {
    if (number < state_.size()) return number;
    const Instruction* value = builder_.captured()[number - state_.size()];
    return std::find(inputs.begin() + state_.size(), inputs.end(), value) -
           inputs.begin();
  }

  Builder builder_;
  InstructionList state_;
};

absl::StatusOr<Instruction*> BuildWhile(Builder& builder,
                                        InstructionSpan initial,
                                        LoopCondition condition,
                                        LoopBody body) {
  InstructionList inputs;
  for (Instruction* value : initial) inputs.push_back(builder.Import(value));
  HLO_RETURN_IF_ERROR(builder.status());

  Draft test(builder, inputs);
  Instruction* verdict =
      test.builder().Import(condition(test.builder(), test.state()));
  HLO_RETURN_IF_ERROR(test.builder().status());
  Draft step(builder, inputs);
  InstructionList next = body(step.builder(), step.state());
  for (Instruction*& value : next) value = step.builder().Import(value);
  HLO_RETURN_IF_ERROR(step.builder().status());
  HLO_REQUIRE(next.size() == initial.size(), "the body returns ", next.size(),
              " values for a state of ", initial.size());
  test.AppendCaptured(inputs);
  step.AppendCaptured(inputs);

  Instruction* tuple = builder.Op(Opcode::kTuple, inputs);
  Builder::Options loop;
  for (Draft* draft : {&test, &step}) {
    Builder real(builder, builder.module().NumberedName(
                              draft == &test ? "condition" : "body"));
    Instruction* state = real.Parameter(tuple->shape());
    InstructionList elements(inputs.size());
    const auto element = [&](int64_t i) {
      if (elements[i] == nullptr) elements[i] = real.Element(state, i);
      return elements[i];
    };
    Instruction* root = nullptr;
    if (draft == &test) {
      root = test.Inline(real, inputs, element, {verdict}).front();
    } else {
      InstructionList results = step.Inline(real, inputs, element, next);
      while (results.size() < inputs.size()) {
        results.push_back(element(static_cast<int64_t>(results.size())));
      }
      root = real.Op(Opcode::kTuple, results);
    }
    HLO_ASSIGN_OR_RETURN(loop.callees.emplace_back(), real.Build(root));
  }
  return builder.Op(Opcode::kWhile, {tuple}, std::move(loop));
}

}  // namespace

InstructionList While(Builder& builder, InstructionSpan initial,
                      LoopCondition condition, LoopBody body) {
  const absl::StatusOr<Instruction*> loop =
      BuildWhile(builder, initial, condition, body);
  builder.Fail(loop.status());
  InstructionList state;
  for (int64_t i = 0; i < initial.size(); ++i) {
    state.push_back(builder.Element(loop.value_or(nullptr), i));
  }
  return state;
}

InstructionList ForiLoop(Builder& builder, Instruction* lower,
                         Instruction* upper, ForiBody body,
                         InstructionSpan carried, InstructionSpan additional) {
  if (lower != nullptr && !IsInteger(lower->shape().type())) {
    builder.Fail(InvalidArgument("the bounds of a loop must be integers, not ",
                                 lower->shape().ToString()));
  }
  InstructionList initial = {lower};
  initial.insert(initial.end(), carried.begin(), carried.end());
  InstructionList state = While(
      builder, initial,
      [&](Builder& inner, InstructionSpan now) {
        return inner.Compare(Direction::kLt, now[0], upper);
      },
      [&](Builder& inner, InstructionSpan now) {
        InstructionList extra;
        for (Instruction* value : additional) {
          extra.push_back(inner.Import(value));
        }
        InstructionList next = body(inner, now[0], now.subspan(1), extra);
        Instruction* one =
            inner.Constant(Literal::Integer(now[0]->shape().type(), 1));
        next.insert(next.begin(), inner.Op(Opcode::kAdd, {now[0], one}));
        return next;
      });
  if (state[0] != nullptr) builder.computation().Remove(state[0]);
  state.erase(state.begin());
  return state;
}

}  // namespace hlofuzz
