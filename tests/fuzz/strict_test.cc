// What --strict and growth hazards report beyond a wrong result.

#include "fuzz/generator/seeded_inputs.h"
#include "fuzz/oracle/judge.h"
#include "fuzz/oracle/trip_claims.h"
#include "fuzz/targets/interp_target.h"
#include "ir/directives/directives.h"
#include "passes/inserter.h"
#include "passes/rewriter.h"
#include "tests/support/testing.h"

namespace hlofuzz {
namespace {

using Replacement = Instruction* (*)(Instruction& old);

// Judges a pass that replaces the instruction named "old".
Verdict JudgeReplacing(absl::string_view text, Replacement replacement,
                       const JudgeOptions& options = {.strict = true}) {
  const Pass pass = {.name = "replaces",
                     .run =
                         [&](Module& module) {
                           Instruction* old = InstructionNamed(module, "old");
                           Rewriter(module).Replace(old, replacement(*old));
                           return true;
                         },
                     .keeps = Keeps::kTheRange};
  Case test_case = {ParseValid(text), {}};
  test_case.inputs = SeededInputs(*test_case.module, 0).value();
  InterpTarget target;
  return Judge(test_case, {&pass}, target, options);
}

Instruction* ItsOperand(Instruction& old) { return old.operand(0); }
Instruction* Twin(Instruction& old) { return old.parent()->Add(old.spec()); }
Instruction* Plain(Instruction& old) {
  return Inserter(old).Op(old.opcode(), old.operands());
}
Instruction* One(Instruction& old) {
  return Inserter(old).Splat(1, old.shape());
}

TEST(StrictTest, ABarrierMayBeCopiedButNotBypassedOrFolded) {
  constexpr char kText[] = R"(
    old = f32[] opt-barrier(f32[] constant(1))
    r = add(old, f32[] parameter(0)))";
  EXPECT_EQ(JudgeReplacing(kText, Twin).kind, "");
  EXPECT_EQ(JudgeReplacing(kText, ItsOperand, {}).kind, "");
  EXPECT_EQ(JudgeReplacing(kText, ItsOperand).checker, "protected");
  EXPECT_THAT(JudgeReplacing(kText, One).detail,
              HasSubstr("the opt-barrier that %r"));
}

TEST(StrictTest, AnAccurateFunctionMayBeFoldedButNotMadePlain) {
  constexpr char kText[] = R"(
    old = exponential(f32[2] constant({0, 0})), result_accuracy={mode=highest}
    r = add(old, f32[2] parameter(0)))";
  EXPECT_EQ(JudgeReplacing(kText, One).kind, "");
  EXPECT_THAT(JudgeReplacing(kText, Plain).detail,
              HasSubstr("the exponential with result_accuracy={mode=highest}"));
}

TEST(StrictTest, AnAccuracyIsMissedEvenIfItsReaderIsReplacedToo) {
  constexpr char kText[] = R"(
    e = exponential(f32[2] parameter(0)), result_accuracy={mode=highest}
    old = multiply(e, e))";
  const auto exp_of_sum = [](Instruction& old) {
    Instruction* x = old.operand(0)->operand(0);
    const Inserter add(old);
    return add.Op(Opcode::kExponential, {add.Op(Opcode::kAdd, {x, x})});
  };
  EXPECT_THAT(JudgeReplacing(kText, exp_of_sum).detail,
              HasSubstr("lacks the accuracy of the op that it replaces"));
  EXPECT_EQ(JudgeReplacing(kText, Twin).kind, "");
}

TEST(StrictTest, AnAccurateOpThatWasDeadMayGoWhileAPlainOneComes) {
  constexpr char kText[] = R"(
    x = f32[2] parameter(0)
    e = exponential(x), result_accuracy={mode=highest}
    dead = negate(e)
    old = abs(x)
    r = subtract(old, old))";
  const auto with_exp = [](Instruction& old) {
    Module& module = *old.parent()->parent();
    Rewriter(module).Erase(InstructionNamed(module, "dead"));
    const Inserter add(old);
    return add.Op(Opcode::kMinimum,
                  {add.Splat(1, old.shape()),
                   add.Op(Opcode::kExponential, {old.operand(0)})});
  };
  EXPECT_EQ(JudgeReplacing(kText, with_exp).kind, "");
}

TEST(StrictTest, ATripCountMustHoldEvenForALoopThatDoesNotRun) {
  const auto loop_with = [](int bound, int claim) {
    return ParseValid(
        absl::StrCat("more { r = compare(u8[] parameter(0), u8[] constant(",
                     bound, R"()), direction=LE }
        step { r = add(u8[] parameter(0), u8[] constant(1)) }
        ENTRY main {
          r = while(u8[] constant(0)), condition=more, body=step, backend_config=)",
                     BackendConfigFor(claim), "}"));
  };
  EXPECT_EQ(MessageOf(CheckTripClaims(*loop_with(254, 255))), "ok");
  EXPECT_THAT(MessageOf(CheckTripClaims(*loop_with(254, 254))),
              HasSubstr("takes more than"));
  EXPECT_THAT(MessageOf(CheckTripClaims(*loop_with(255, 256))),
              HasSubstr("takes more than"));
  EXPECT_EQ(MessageOf(CheckTripClaims(*loop_with(255, 256), {.steps = 1000})),
            "ok");
}

TEST(StrictTest, TheTripsOfOtherDevicesDoNotCount) {
  const auto module = ParseValid(absl::StrCat(R"(HloModule m, replica_count=2
    more { r = compare(u8[] parameter(0), u8[] constant(3)), direction=LT }
    step {
      i = u8[] parameter(0)
      sent = u8[] collective-permute(i), source_target_pairs={{0,1},{1,0}}
      r = add(sent, u8[] constant(1))
    }
    ENTRY main {
      r = while(u8[] constant(0)), condition=more, body=step, backend_config=)",
                                              BackendConfigFor(3), "}"));
  EXPECT_EQ(MessageOf(CheckTripClaims(*module)), "ok");
}

TEST(StrictTest, RandomNumbersMustBeDrawnInTheirOwnType) {
  const auto drawn_wider = [](Instruction& old) {
    const Inserter add(old);
    const Shape wide = old.shape().WithType(ElementType::kF32);
    return add.Convert(add.Shaped(Opcode::kRng, wide,
                                  {add.Convert(old.operand(0), wide.type()),
                                   add.Convert(old.operand(1), wide.type())},
                                  old.attributes()),
                       old.shape().type());
  };
  EXPECT_THAT(JudgeReplacing(R"(
    old = bf16[4] rng(bf16[] constant(0), bf16[] constant(1)),
                  distribution=rng_uniform
    r = negate(old))",
                             drawn_wider)
                  .detail,
              HasSubstr("the rng of bf16"));
}

// Gives the operand of `old` by way of an array of this many elements.
template <int64_t kElements>
Instruction* Detour(Instruction& old) {
  const Inserter add(old);
  Instruction* many = add.Broadcast(old.operand(0), {kElements}, {});
  return add.Reshape(add.SliceAlong(many, 0, {0, 1}), {});
}

constexpr char kGrowthHazard[] = R"(
  HloModule growth_hazard
  ENTRY main { ROOT old = copy(s8[] parameter(0)) })";

TEST(StrictTest, AGrowthHazardThatGetsFarSlowerIsAHang) {
  constexpr int64_t kFar = int64_t{1} << 40;
  EXPECT_EQ(JudgeReplacing(kGrowthHazard, Detour<100'000>).kind, "");
  EXPECT_EQ(
      JudgeReplacing("old = copy(s8[] parameter(0))", Detour<kFar>).outcome,
      Verdict::Outcome::kUnjudged);
  const Verdict slow = JudgeReplacing(kGrowthHazard, Detour<100'000'000>);
  EXPECT_EQ(slow.kind, kind::kHang);
  EXPECT_EQ(slow.blame, "replaces");
  EXPECT_EQ(JudgeReplacing(kGrowthHazard, Detour<kFar>).kind, kind::kHang);
}

TEST(StrictTest, RunningOutOfAUsersSmallBudgetIsNoFinding) {
  EXPECT_EQ(JudgeReplacing(kGrowthHazard, Detour<100'000>,
                           {.budget = {.steps = 10'000}, .strict = true})
                .outcome,
            Verdict::Outcome::kUnjudged);
}

}  // namespace
}  // namespace hlofuzz
