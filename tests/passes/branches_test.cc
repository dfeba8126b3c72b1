// Conditionals, and what is known of a loop before it runs.

#include "tests/support/testing.h"

namespace hlofuzz {
namespace {

std::string LoopFrom(absl::string_view start) {
  return absl::StrCat(R"(
    more {
      s = (s32[], s32[]) parameter(0)
      i = get-tuple-element(s), index=0
      n = s32[] constant(1)
      r = compare(i, n), direction=LT
    }
    body {
      s = (s32[], s32[]) parameter(0)
      i = get-tuple-element(s), index=0
      step = get-tuple-element(s), index=1
      r = tuple(add(i, step), step)
    }
    ENTRY main {
      i = s32[] )",
                      start, R"(
      step = s32[] constant(3)
      w = while(tuple(i, step)), condition=more, body=body
    })");
}

TEST(ConstantSinkingTest, TheBodyGetsTheConstant) {
  const auto module =
      Rewritten("while-constant-sinking", LoopFrom("parameter(0)"));
  EXPECT_EQ(Expression(module->entry()->root()->while_body()->root()),
            "tuple(add(s[0], 3), s[1])");
}

TEST(WhilePeelerTest, TestsTheConditionUnlessATripIsCertain) {
  EXPECT_THAT(
      Expression(
          Rewritten("while-peeler", LoopFrom("constant(-5)"))->entry()->root()),
      ::testing::StartsWith("while(tuple(add("));
  EXPECT_TRUE(Rewritten("while-peeler", LoopFrom("parameter(0)"))
                  ->entry()
                  ->root()
                  ->Is(Opcode::kConditional));
  EXPECT_FALSE(Changes("while-peeler", LoopFrom("constant(1)")));
}

TEST(TripCountAnnotatorTest, AStepPastTheBoundIsStillATrip) {
  const auto module =
      Rewritten("while-trip-count-annotator", LoopFrom("constant(0)"));
  EXPECT_EQ(module->entry()->root()->attributes().OpaqueText("backend_config"),
            R"({"known_trip_count":{"n":"1"}})");
  EXPECT_FALSE(Changes("while-trip-count-annotator", LoopFrom("parameter(0)")));
}

std::string AfterBranching(absl::string_view selector,
                           absl::string_view second_op) {
  const auto module = Rewritten("conditional-simplifier,tuple-simplifier",
                                absl::StrCat(R"(
    f {
      a = f32[2] parameter(0)
      r = tuple(a, negate(a))
    }
    g {
      a = f32[2] parameter(0)
      r = tuple(a, )",
                                             second_op, R"((a))
    }
    ENTRY main {
      x = f32[2] parameter(0)
      i = s32[] )",
                                             selector, R"(
      c = conditional(i, x, x), branch_computations={f, g}
      r = get-tuple-element(c), index=1
    })"));
  return Expression(module->entry()->root());
}

TEST(ConditionalSimplifierTest, AnIndexOutOfRangeTakesTheLastBranch) {
  EXPECT_EQ(AfterBranching("constant(-1)", "tanh"), "tanh(x)");
}

TEST(ConditionalSimplifierTest, CheapBranchesBecomeASelect) {
  EXPECT_EQ(AfterBranching("parameter(1)", "abs"),
            "select(broadcast(compare(i, 0)), negate(x), abs(x))");
}

TEST(ConditionalSimplifierTest, OthersLoseTheirUnusedResults) {
  EXPECT_EQ(AfterBranching("parameter(1)", "tanh"), "conditional(i, x, x)[0]");
}

TEST(ConditionalSimplifierTest, BranchesThatGetOtherOperandsAreNotTheSame) {
  const auto module = Rewritten("conditional-simplifier", R"(
    f { p = pred[] parameter(0)  n = not(p) }
    ENTRY main {
      p = pred[] parameter(0)
      c = conditional(p, not(p), p), true_computation=f, false_computation=f
    })");
  EXPECT_EQ(module->entry()->root()->opcode(), Opcode::kSelect);
}

TEST(ConditionalSimplifierTest, DoesNotSpeculateABranchThatCallsMore) {
  EXPECT_FALSE(Changes("conditional-simplifier", R"(
    same { x = f32[] parameter(0) }
    calls { x = f32[] parameter(0)  c = call(x), to_apply=same }
    ENTRY main {
      p = pred[] parameter(0)
      x = f32[] parameter(1)
      c = conditional(p, x, x), true_computation=calls, false_computation=same
    })"));
}

TEST(ConditionalSimplifierTest, DoesNotSpeculateAChangeOfAStaticSize) {
  EXPECT_FALSE(Changes("conditional-simplifier", R"(
    same { x = f32[2] parameter(0) }
    cuts {
      r = f32[2] set-dimension-size(f32[2] parameter(0), s32[] constant(1)),
                 dimensions={0}
    }
    ENTRY main {
      p = pred[] parameter(0)
      x = f32[2] parameter(1)
      c = conditional(p, x, x), true_computation=cuts, false_computation=same
    })"));
}

}  // namespace
}  // namespace hlofuzz
