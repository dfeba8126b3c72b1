#include "fuzz/generator/hazards.h"

#include <utility>

#include "fuzz/generator/near_misses/editor.h"
#include "ir/builder/builder.h"
#include "ir/builder/loops.h"
#include "ir/graph/async_steps.h"
#include "passes/inserter.h"
#include "passes/rewriter.h"

namespace hlofuzz {
namespace {

constexpr char kNameWithNestOrChain[] = "nest_or_chain";

// Nests and chains compute on s32 scalars.
Shape Word() { return Shape::Scalar(ElementType::kS32); }

Instruction* WordOf(Builder& builder, int64_t number) {
  return builder.Constant(Literal::Integer(ElementType::kS32, number));
}

// Each op reads the two before it, so the paths from the last op to `x` are
// exponentially many.
Instruction* ChainFrom(Builder& builder, Instruction* x, int64_t length,
                       Choices& choices) {
  using enum Opcode;
  Choices opcodes = choices.Fork();
  Instruction* before = WordOf(builder, choices.Between(2, 9));
  for (int64_t i = 0; i < length; ++i) {
    const Opcode opcode = opcodes.OneOf({kAdd, kMultiply, kXor, kMaximum});
    before = std::exchange(x, builder.Op(opcode, {x, before}));
  }
  return x;
}

// Builds levels of callees, whose callers all have one opcode. With a mixture,
// a pass might expand some levels to a size that is allowed, but very slow.
class Nest {
 public:
  Nest(Module& module, Choices& choices)
      : module_(module),
        choices_(choices),
        caller_(
            choices.OneOf({Opcode::kCall, Opcode::kConditional, Opcode::kFusion,
                           Opcode::kMap, Opcode::kWhile, Opcode::kWhile})),
        calls_per_level_(choices.Between(1, 2)),
        trips_(choices.OnLogScale(1, 32)) {}

  Instruction* CalledOn(Builder& builder, Instruction* x) {
    Computation* level = Level([&](Builder& inner, Instruction* y) {
      return ChainFrom(inner, y, choices_.Between(1, 4), choices_);
    });
    for (int64_t depth = choices_.Between(40, 60); depth > 0; --depth) {
      level = Level([&](Builder& inner, Instruction* y) {
        for (int64_t i = 0; i < calls_per_level_; ++i)
          y = Call(inner, level, y);
        return y;
      });
    }
    return Call(builder, level, x);
  }

 private:
  // The state of a loop is its counter and the value.
  static Shape State() { return Shape::Tuple({Word(), Word()}); }

  Computation* Level(
      absl::FunctionRef<Instruction*(Builder&, Instruction*)> compute) {
    Builder level(module_, module_.NumberedName("level"));
    if (caller_ != Opcode::kWhile)
      return level.Build(compute(level, level.Parameter(Word()))).value();
    InstructionList state = level.Elements(level.Parameter(State()));
    state[0] = level.Op(Opcode::kAdd, {state[0], WordOf(level, 1)});
    state[1] = compute(level, state[1]);
    return level.Build(level.Op(Opcode::kTuple, state)).value();
  }

  Instruction* Call(Builder& builder, Computation* level, Instruction* x) {
    switch (caller_) {
      case Opcode::kWhile: {
        Instruction* start =
            builder.Op(Opcode::kTuple, {WordOf(builder, 0), x});
        return builder.Element(
            builder.Op(caller_, {start}, {.callees = {Condition(), level}}), 1);
      }
      case Opcode::kConditional:
        return builder.Op(caller_, {x, x, x}, {.callees = {level, level}});
      case Opcode::kFusion:
        return builder.Op(caller_, {x},
                          {.attributes = {attr::kFusionKind, FusionKind::kLoop},
                           .callees = {level}});
      case Opcode::kMap:
        return builder.Op(
            caller_, {x},
            {.attributes = {attr::kDimensions, {}}, .callees = {level}});
      default: return builder.Op(caller_, {x}, {.callees = {level}});
    }
  }

  Computation* Condition() {
    if (condition_ != nullptr) return condition_;
    Builder test(module_, module_.NumberedName("goes_on"));
    Instruction* counter = test.Element(test.Parameter(State()), 0);
    Instruction* goes_on =
        test.Compare(Direction::kLt, counter, WordOf(test, trips_));
    return condition_ = test.Build(goes_on).value();
  }

  Module& module_;
  Choices& choices_;
  Opcode caller_;
  int64_t calls_per_level_;
  int64_t trips_;
  Computation* condition_ = nullptr;
};

Computation* IdentityOnWords(Module& module) {
  Builder same(module, module.NumberedName("same"));
  return same.Build(same.Parameter(Word())).value();
}

// A chain whose end chooses a branch and limits a loop, since passes follow
// such values back to see whether they are constant.
Instruction* ChainToControlFlow(Builder& builder, Instruction* x,
                                Choices& choices) {
  // Only a long chain overflows the stack of a recursion, but it is slow.
  const int64_t length = choices.Percent(5) ? choices.Between(1 << 15, 1 << 16)
                                            : choices.OnLogScale(64, 1024);
  Instruction* end = ChainFrom(builder, x, length, choices);
  Instruction* limits[] = {end, WordOf(builder, 3)};
  if (choices.Percent(50)) std::swap(limits[0], limits[1]);
  Instruction* sum =
      ForiLoop(builder, limits[0], limits[1],
               [](Builder& body, Instruction* index, InstructionSpan carried,
                  InstructionSpan) -> InstructionList {
                 return {body.Op(Opcode::kAdd, {index, carried[0]})};
               },
               {x})[0];
  Module& module = builder.module();
  return builder.Op(
      Opcode::kConditional, {end, sum, x},
      {.callees = {IdentityOnWords(module), IdentityOnWords(module)}});
}

// Gives the case one more input, which chooses a branch that does nothing, and
// one more result. The other branch computes `hazard`.
void AddUntakenBranch(
    Case& test_case, Choices& choices,
    absl::FunctionRef<Instruction*(Builder&, Instruction*)> hazard) {
  Module& module = *test_case.module;
  Builder untaken(module, module.NumberedName("untaken"));
  Instruction* x = untaken.Parameter(Word());
  if (choices.Percent(30)) x = WordOf(untaken, 1);
  Computation* const branches[] = {untaken.Build(hazard(untaken, x)).value(),
                                   IdentityOnWords(module)};

  Computation& entry = *module.entry();
  Instruction* input = entry.AddParameter(Word());
  test_case.inputs.push_back(Literal::Integer(ElementType::kS32, 0));
  const Inserter add(*entry.root());
  // Nor are the seeded inputs of `run` and `check` likely to hit this value.
  Instruction* is_taken =
      add.Compare(input, Direction::kEq, add.Splat(1'234'567'890, Word()));
  entry.set_root(add.Tuple(
      {entry.root(),
       add.Op(Opcode::kConditional, {is_taken, input, input}, {}, branches)}));
}

// An op with the operands, callees and shape of `op`, and no known meaning.
InstructionSpec UnknownLike(const Instruction& op, Choices& choices) {
  InstructionSpec spec = op.spec();
  if (op.Is(Opcode::kConstant)) {
    spec.attributes = {attr::kValueText, "{...}"};
  } else if (op.callees().empty() && IsOrdinary(op) && choices.Percent(30)) {
    // custom-call-normalization would decline tokens and dynamic sizes.
    spec.opcode = Opcode::kCustomCall;
    spec.attributes = {attr::kCustomCallTarget, "unknown"};
  } else {
    spec.opcode = Opcode::kOpaque;
    // Only the first has no side effects (ir/ops/unmodelled_ops.def).
    spec.attributes = {attr::kOpaqueOpcode,
                       choices.Percent(70) ? "shuffle" : "unheard-of"};
  }
  return spec;
}

void MakeOpsUnknown(Module& module, Choices& choices) {
  const int share_of_constants = choices.OneOf({0, 30, 100});
  const int share_of_callers = choices.OneOf({0, 20, 50});
  const int share_of_others = choices.OneOf({2, 5, 10});
  for (Computation* computation : module.computations()) {
    if (!IsRewritable(*computation)) continue;
    for (Instruction* op : computation->instructions()) {
      const int share = op->Is(Opcode::kConstant) ? share_of_constants
                        : op->callees().empty()   ? share_of_others
                                                  : share_of_callers;
      if (op->Is(Opcode::kParameter) || op->has_control_edges() ||
          IsAsyncStep(*op) || !choices.Percent(share))
        continue;
      computation->ReplaceUses(op, computation->Add(UnknownLike(*op, choices)));
      computation->Remove(op);
    }
  }
}

}  // namespace

void AddHazard(Case& test_case, Choices& choices) {
  Module& module = *test_case.module;
  if (choices.Percent(45)) {
    MakeOpsUnknown(module, choices);
  } else {
    module.mutable_header().name = kNameWithNestOrChain;
    AddUntakenBranch(test_case, choices, [&](Builder& branch, Instruction* x) {
      return choices.Percent(25) ? ChainToControlFlow(branch, x, choices)
                                 : Nest(module, choices).CalledOn(branch, x);
    });
  }
  module.Compact();
}

bool HasNestOrChain(const Module& module) {
  return module.header().name == kNameWithNestOrChain;
}

}  // namespace hlofuzz
