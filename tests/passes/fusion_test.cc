#include "passes/analysis/reachability.h"
#include "tests/support/testing.h"

namespace hlofuzz {
namespace {

std::string Fused(const Instruction* fusion) {
  return fusion->Is(Opcode::kFusion) ? Expression(fusion->callee()->root())
                                     : "no fusion";
}

TEST(FusionTest, FusesADiamondAndDefusesIt) {
  constexpr absl::string_view kDiamond =
      "x = f32[4] parameter(0)  e = exponential(x)  r = add(negate(e), abs(e))";
  const auto module = Rewritten("fusion", kDiamond);
  EXPECT_EQ(Expression(module->entry()->root()), "fusion(x)");
  EXPECT_EQ(CountOps(*module, Opcode::kExponential), 1);
  EXPECT_EQ(Expression(Rewritten("fusion,defuser", kDiamond)->entry()->root()),
            "add(negate(exponential(x)), abs(exponential(x)))");
}

TEST(FusionTest, CopiesOnlyCheapProducers) {
  const auto module = Rewritten("fusion", R"(
    x = f32[4] parameter(0)
    e = exponential(x)
    n = negate(e)
    r = tuple(abs(n), floor(n)))");
  EXPECT_EQ(Expression(module->entry()->root()),
            "tuple(fusion(exponential(x)), fusion(exponential(x)))");
}

TEST(FusionTest, DoesNotCopyAProducerThatItMustWaitFor) {
  const auto module = Rewritten("fusion", R"(
    x = f32[4] parameter(0)
    n = negate(x)
    r = abs(add(n, opt-barrier(n))))");
  EXPECT_EQ(Expression(module->entry()->root()),
            "fusion(negate(x), opt-barrier(negate(x)))");
}

TEST(FusionTest, FusesIntoAReduceButNotInsideItsReducer) {
  const auto module = Rewritten("fusion", R"(
    f { a = f32[] parameter(0)  b = f32[] parameter(1)  c = abs(add(a, b)) }
    ENTRY main {
      x = f32[4] parameter(0)
      r = reduce(negate(x), f32[] constant(0)), dimensions={0}, to_apply=f
    })");
  EXPECT_EQ(CountOps(*module, Opcode::kFusion), 1);
  EXPECT_THAT(Fused(module->entry()->root()),
              ::testing::StartsWith("reduce(negate("));
  EXPECT_EQ(module->entry()->root()->Get(attr::kFusionKind),
            FusionKind::kInput);
}

// Each copy would have an operand for each part.
TEST(FusionTest, AWideConcatenateIsNotCopiedIntoEachReader) {
  std::string parts = "x";
  for (int i = 1; i < 100; ++i) parts += ", x";
  const auto module =
      Rewritten("fusion", absl::StrCat(R"(
    x = f32[2] parameter(0)
    all = concatenate()",
                                       parts, R"(), dimensions={0}
    r = tuple(abs(negate(all)), sine(negate(all)), cosine(negate(all))))"));
  EXPECT_EQ(CountOps(*module, Opcode::kConcatenate), 1);
}

TEST(DefuserTest, TakesSeveralOutputsApart) {
  const auto module = Rewritten("defuser,tuple-simplifier", R"(
    f { p = f32[] parameter(0)  t = tuple(abs(p), negate(p)) }
    ENTRY main {
      x = f32[] parameter(0)
      both = fusion(x), kind=kLoop, calls=f
      r = get-tuple-element(both), index=1
    })");
  EXPECT_EQ(Expression(module->entry()->root()), "negate(x)");
}

TEST(ReachabilityTest, FollowsOperandsAndControlEdges) {
  const auto module = ParseValid(R"(
    x = f32[] parameter(0)
    a = abs(x)
    b = negate(x)
    c = sine(b), control-predecessors={a})");
  const ReachabilityMap map(*module->entry());
  const auto reaches = [&](const char* from, const char* to) {
    return map.MayReach(InstructionNamed(*module, from),
                        InstructionNamed(*module, to));
  };
  EXPECT_TRUE(reaches("x", "c"));
  EXPECT_TRUE(reaches("a", "c"));
  EXPECT_FALSE(reaches("a", "b"));
  EXPECT_FALSE(reaches("c", "x"));
}

}  // namespace
}  // namespace hlofuzz
