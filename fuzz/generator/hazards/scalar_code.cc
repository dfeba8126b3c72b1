#include "fuzz/generator/hazards/scalar_code.h"

#include <utility>

#include "ir/builder/loops.h"
#include "ir/custom_call/registry.h"
#include "passes/expansion/cudnn_batch_norm.h"

namespace hlofuzz {
namespace {

Shape Word() { return Shape::Scalar(ElementType::kS32); }

// Each op reads the two before it, so the paths from the last op to `x` are
// exponentially many.
Instruction* ChainFrom(Builder& builder, Instruction* x, int64_t length,
                       Choices& choices) {
  using enum Opcode;
  Choices opcodes = choices.Fork();
  Instruction* before = x;
  if (choices.Percent(60)) {
    before = WordOf(builder, choices.Between(2, 9));
    // An op on a constant invites a pass to hoist it.
    if (choices.Percent(50)) before = builder.Op(kNegate, {before});
  }
  for (int64_t i = 0; i < length; ++i) {
    const Opcode opcode = opcodes.OneOf({kAdd, kMultiply, kXor, kMaximum});
    before = std::exchange(x, builder.Op(opcode, {x, before}));
  }
  return x;
}

// Builds levels of callees, which are all alike. With a mixture, a pass might
// expand some levels to a size that is allowed, but very slow.
class Nest {
 public:
  // If `runs_once`, running the nest runs each level only once.
  Nest(Module& module, Choices& choices, bool runs_once)
      : module_(module),
        choices_(choices),
        caller_(runs_once && choices.Percent(60)
                    ? Opcode::kConditional
                    : choices.OneOf({Opcode::kCall, Opcode::kConditional,
                                     Opcode::kFusion, Opcode::kMap,
                                     Opcode::kWhile, Opcode::kWhile})),
        calls_per_level_(runs_once ? 1 : choices.Between(1, 2)),
        trips_(runs_once || choices.Percent(30) ? 1
                                                : choices.OnLogScale(2, 32)),
        has_calls_between_(caller_ != Opcode::kFusion &&
                           choices.Percent(runs_once ? 80 : 30)),
        odd_operand_(choices.Below(4)) {}

  Instruction* CalledOn(Builder& builder, Instruction* x) {
    Computation* level = Level([&](Builder& inner, Instruction* y) {
      // A pass may have one limit for small callees, and one for large ones.
      const int64_t size = choices_.Percent(20) ? choices_.OnLogScale(64, 2500)
                                                : choices_.Between(1, 4);
      return ChainFrom(inner, y, size, choices_);
    });
    for (int64_t depth = choices_.Between(40, 60); depth > 0; --depth) {
      level = Level([&](Builder& inner, Instruction* y) {
        for (int64_t i = 0; i < calls_per_level_; ++i)
          y = Call(inner, level, y);
        return y;
      });
      if (has_calls_between_) level = ThroughACall(level);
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

  Computation* ThroughACall(Computation* level) {
    Builder between(module_, module_.NumberedName("between"));
    Instruction* argument = between.Parameter(level->parameter(0)->shape());
    return between
        .Build(between.Op(Opcode::kCall, {argument}, {.callees = {level}}))
        .value();
  }

  Instruction* Call(Builder& builder, Computation* level, Instruction* x) {
    switch (caller_) {
      case Opcode::kWhile: {
        Instruction* start =
            builder.Op(Opcode::kTuple, {WordOf(builder, 0), x});
        return builder.Element(
            builder.Op(caller_, {start}, {.callees = {Condition(), level}}), 1);
      }
      case Opcode::kConditional: {
        InstructionList operands = {x, x, x};
        if (odd_operand_ < std::ssize(operands))
          operands[odd_operand_] = builder.Op(Opcode::kNot, {x});
        return builder.Op(caller_, operands, {.callees = {level, level}});
      }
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
  // A pass that expands only the other callers need not decline such a nest.
  bool has_calls_between_;
  // The operand of each conditional that differs from the others. It may be
  // past the last one.
  int64_t odd_operand_;
  Computation* condition_ = nullptr;
};

}  // namespace

Instruction* WordOf(Builder& builder, int64_t number) {
  return builder.Constant(Literal::Integer(ElementType::kS32, number));
}

Computation* IdentityOnWords(Module& module) {
  Builder same(module, module.NumberedName("same"));
  return same.Build(same.Parameter(Word())).value();
}

Instruction* AddNest(Builder& builder, Instruction* x, Choices& choices) {
  return Nest(builder.module(), choices, /*runs_once=*/false)
      .CalledOn(builder, x);
}

Instruction* AddQuickNest(Builder& builder, Instruction* x, Choices& choices) {
  return Nest(builder.module(), choices, /*runs_once=*/true)
      .CalledOn(builder, x);
}

Instruction* AddChain(Builder& builder, Instruction* x, Choices& choices) {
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

Instruction* AddTrap(Builder& builder, Instruction* x, Choices& choices) {
  if (choices.Percent(50)) {
    return builder.Op(
        Opcode::kCustomCall, {x},
        {.attributes = {attr::kCustomCallTarget, std::string(kFailingTarget)},
         .shape = Word()});
  }
  // A dynamic size that is past its bound, or else is not the declared size.
  const Shape two = Shape::Array(ElementType::kS32, {2});
  const Builder::Options along = {.attributes = {attr::kDimensions, {0}}};
  Instruction* pair =
      builder.Op(Opcode::kBroadcast, {x},
                 {.attributes = {attr::kDimensions, {}}, .shape = two});
  const bool is_static = choices.Percent(40);
  Builder::Options declared = along;
  if (is_static) declared.shape = two;
  Instruction* resized =
      builder.Op(Opcode::kSetDimensionSize,
                 {pair, WordOf(builder, is_static ? 1 : 3)}, declared);
  return builder.Op(Opcode::kGetDimensionSize, {resized}, along);
}

Instruction* AddMisusedCall(Builder& builder, Instruction* x,
                            Choices& choices) {
  using enum ElementType;
  InstructionList operands;
  for (int64_t i = choices.Below(8); i > 0; --i) {
    const Shape shape =
        Shape::Array(choices.OneOf({kF32, kF32, kF32, kS64, kS32}),
                     Dims(choices.Below(2), 2));
    operands.push_back(builder.Constant(Literal(shape)));
  }
  const absl::string_view target = choices.OneOf<absl::string_view>(
      {"Sharding", kCudnnInference, kCudnnTraining, kCudnnGradient});
  return builder.Op(
      Opcode::kAdd,
      {x,
       builder.Op(Opcode::kCustomCall, operands,
                  {.attributes = {attr::kCustomCallTarget, std::string(target)},
                   .shape = Word()})});
}

}  // namespace hlofuzz
