#include "absl/strings/substitute.h"
#include "ir/check/invariants.h"
#include "passes/calls/call_inliner.h"
#include "passes/pipeline.h"
#include "tests/support/testing.h"

namespace hlofuzz {
namespace {

constexpr absl::string_view kNested = R"(
  inner { p = f32[2] parameter(0)  n = negate(p) }
  outer { q = f32[2] parameter(0)  c = call(q), to_apply=inner  a = abs(c) }
  ENTRY main {
    x = f32[2] parameter(0)
    first = call(x), to_apply=outer
    second = call(first), to_apply=outer
  })";

TEST(CallInlinerTest, InlinesCallsWithinCalls) {
  const auto module = Rewritten("call-inliner", kNested);
  EXPECT_EQ(Expression(module->entry()->root()), "abs(negate(abs(negate(x))))");
  EXPECT_EQ(module->computations().size(), 1);
}

TEST(CallInlinerTest, SingleCallSiteModeRepeatsNoCode) {
  const auto module = Rewritten("single-call-inliner", kNested);
  EXPECT_EQ(Expression(module->entry()->root()), "call(call(x))");
  EXPECT_EQ(Expression(module->entry()->root()->callee()->root()),
            "abs(negate(q))");
}

TEST(CallInlinerTest, InlineMapsOldInstructionsToNew) {
  const auto module = ParseValid(kNested);
  const Computation* outer = ComputationNamed(*module, "outer");
  const InlinedInstructions inlined =
      Inline(InstructionNamed(*module, "second"));
  EXPECT_EQ(inlined.size(), 3);
  EXPECT_EQ(inlined.at(outer->parameter(0)),
            InstructionNamed(*module, "first"));
  EXPECT_EQ(inlined.at(outer->root()), module->entry()->root());
}

TEST(CallInlinerTest, KeepsTheLayoutThatABitcastReads) {
  const auto module = Rewritten("call-inliner", R"(
    f { p = s32[2,3]{0,1} parameter(0)  b = s32[6] bitcast(p) }
    ENTRY main { x = s32[2,3]{1,0} parameter(0)  c = call(x), to_apply=f })");
  EXPECT_EQ(Expression(module->entry()->root()), "bitcast(copy(x))");
}

TEST(CallInlinerTest, HandsControlEdgesOn) {
  for (const char* body : {"n = negate(p)", ""}) {
    const auto module = Rewritten("call-inliner", absl::Substitute(R"(
      f { p = f32[] parameter(0)  $0 }
      ENTRY main {
        x = f32[] parameter(0)
        before = abs(x)
        c = call(x), to_apply=f, control-predecessors={before}
        after = sine(x), control-predecessors={c}
      })",
                                                                   body));
    const InstructionSpan between =
        InstructionNamed(*module, "before")->control_successors();
    ASSERT_EQ(between.size(), 1);
    EXPECT_THAT(between[0]->control_successors(),
                ElementsAre(InstructionNamed(*module, "after")));
  }
}

TEST(CallInlinerTest, LeavesMarkedCallsAndAsyncComputationsAlone) {
  EXPECT_FALSE(Changes("call-inliner", R"(
    f { p = f32[] parameter(0)  n = negate(p) }
    wrapped { p = f32[] parameter(0)  c = call(p), to_apply=f }
    ENTRY main {
      x = f32[] parameter(0)
      a = call(x), to_apply=f, frontend_attributes={inlineable="false"}
      b = call(a), to_apply=f, is_composite=true
      c = ((f32[]), f32[]) async-start(b), calls=wrapped
    })"));
}

TEST(CallInlinerTest, RefusesToGrowAModuleWithoutBound) {
  std::string text = "f0 { p = f32[] parameter(0) }";
  for (int i = 0; i < 60; ++i) {
    absl::SubstituteAndAppend(&text, R"(
      f$0 { p = f32[] parameter(0)  a = call(p), to_apply=f$1  b = call(a), to_apply=f$1 })",
                              i + 1, i);
  }
  const auto module = ParseValid(
      text +
      "ENTRY main { x = f32[] parameter(0)  c = call(x), to_apply=f60 }");
  for (const char* pass : {"call-inliner", "flatten-call-graph"}) {
    EXPECT_TRUE(absl::IsResourceExhausted(
        RunPipeline({FindPass(pass)}, *module).status()));
  }
}

TEST(MapInlinerTest, StopsWhereSharedCalleesHaveGrownLarge) {
  std::string text = "f0 { p = f32[] parameter(0)  n = negate(p) }";
  for (int i = 0; i < 60; ++i) {
    absl::SubstituteAndAppend(&text, R"(
      f$0 { p = f32[] parameter(0)  a = map(p), dimensions={}, to_apply=f$1  b = map(a), dimensions={}, to_apply=f$1 })",
                              i + 1, i);
  }
  const auto module = ParseValid(
      text +
      "ENTRY main { x = f32[] parameter(0)  c = call(x), to_apply=f60 }");
  EXPECT_TRUE(RunPipeline({FindPass("map-inliner")}, *module).value_or(false));
  EXPECT_LT(module->instruction_count(), 2000);
}

TEST(MapInlinerTest, AppliesTheOpsToArrays) {
  const auto module = Rewritten("map-inliner", R"(
    f { a = f32[] parameter(0)  b = s32[] parameter(1)
        c = subtract(f32[] convert(b), multiply(a, f32[] constant(2))) }
    ENTRY main { x = f32[3] parameter(0)  y = s32[3] parameter(1)  m = map(x, y), to_apply=f })");
  EXPECT_EQ(Expression(module->entry()->root()),
            "subtract(convert(y), multiply(x, broadcast(2)))");
}

TEST(MapInlinerTest, LeavesOtherOpsAlone) {
  EXPECT_FALSE(Changes("map-inliner", R"(
    f { a = f32[] parameter(0)  b = f32[] reshape(f32[1] reshape(a)) }
    ENTRY main { x = f32[3] parameter(0)  m = map(x), to_apply=f })"));
}

TEST(FlattenCallGraphTest, MakesATree) {
  const auto module = Rewritten("flatten-call-graph", kNested);
  EXPECT_EQ(module->computations().size(), 5);
  for (const Computation* computation : module->computations()) {
    EXPECT_NE(computation->is_entry(), computation->has_single_call_site());
  }
}

TEST(FlattenCallGraphTest, SplitsTheBranchesOfOneConditional) {
  const auto module = Rewritten("flatten-call-graph", R"(
    f { p = s32[] parameter(0) }
    ENTRY main { x = s32[] parameter(0)  c = conditional(x, x, x), branch_computations={f, f} })");
  EXPECT_NE(module->entry()->root()->callee(0),
            module->entry()->root()->callee(1));
}

}  // namespace
}  // namespace hlofuzz
