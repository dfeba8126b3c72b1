#include "fuzz/case/files.h"
#include "ir/text/printer.h"
#include "passes/pipeline.h"
#include "tests/support/testing.h"

namespace hlofuzz {
namespace {

TEST(TupleSimplifierTest, SeesThroughPackingAndRepacking) {
  const std::string unpacked = R"(
    t = (f32[], f32[]) parameter(0)
    a = get-tuple-element(t), index=0
    b = get-tuple-element(t), index=1
    r = )";
  const auto simplified = [&](const char* root) {
    return Expression(
        Rewritten("tuple-simplifier", unpacked + root)->entry()->root());
  };
  EXPECT_EQ(simplified("tuple(a, b)"), "t");
  EXPECT_EQ(simplified("get-tuple-element(tuple(b, a)), index=0"), "t[1]");
  EXPECT_FALSE(Changes("tuple-simplifier", unpacked + "tuple(b, a)"));
  EXPECT_FALSE(Changes("tuple-simplifier", unpacked + "tuple(a)"));
}

TEST(CseTest, MergesCommutedOperandsAndAlikeCallees) {
  const auto module = Rewritten("cse", R"(
    f { p = f32[] parameter(0)  n = negate(p) }
    g { q = f32[] parameter(0)  m = negate(q) }
    ENTRY main {
      x = f32[] parameter(0)
      y = f32[] parameter(1)
      a = call(add(x, y)), to_apply=f
      b = call(add(y, x)), to_apply=g
      r = tuple(a, b)
    })");
  EXPECT_EQ(module->entry()->root()->operand(0),
            module->entry()->root()->operand(1));
  EXPECT_EQ(module->computations().size(), 2);
}

TEST(CseTest, KeepsApartWhatOnlyLooksAlike) {
  EXPECT_FALSE(Changes("cse", R"(
    f { p = f32[2,2] parameter(0)  ROOT n = negate(p)  a = abs(p) }
    weights { w = f32[99] constant({...}) }
    other_weights { w = f32[99] constant({...}) }
    g { p = f32[2,2] parameter(0)  n = negate(p)  ROOT a = abs(p) }
    ENTRY main {
      x = f32[2,2] parameter(0)
      y = f32[2,2] parameter(1)
      a = tuple(subtract(x, y), subtract(y, x))
      b = tuple(f32[] constant(0), f32[] constant(-0.0))
      c = tuple(f32[2,2]{1,0} copy(x), f32[2,2]{0,1} copy(x))
      d = tuple(f32[2,2] new-op(x, y), f32[2,2] new-op(x, y))
      z = f32[] constant(1)
      u = f32[2] rng(z, z), distribution=rng_normal
      v = f32[2] rng(z, z), distribution=rng_normal
      k = tuple(f32[99] constant({...}), f32[99] constant({...}))
      l = f32[99] call(), to_apply=weights
      m = f32[99] call(), to_apply=other_weights
      e = call(x), to_apply=f
      h = call(x), to_apply=g
      i = abs(x), sharding={replicated}
      j = abs(x)
    })"));
}

TEST(DceTest, RemovesDeadChainsAndComputations) {
  const auto module = Rewritten("dce", R"(
    uncalled { p = f32[] parameter(0) }
    f { p = f32[] parameter(0) }
    ENTRY main {
      x = f32[] parameter(0)
      unused = f32[] parameter(1)
      dead = call(negate(x)), to_apply=f
      r = abs(x)
    })");
  EXPECT_EQ(module->instruction_count(), 3);
}

TEST(DceTest, KeepsSideEffectsInCalleesAndControlEdges) {
  EXPECT_FALSE(Changes("dce", R"(
    f {
      p = f32[] parameter(0)
      c = f32[] custom-call(p), custom_call_target="log", custom_call_has_side_effect=true
      n = negate(p)
    }
    ENTRY main {
      x = f32[] parameter(0)
      logs = call(x), to_apply=f
      first = negate(x)
      r = abs(x), control-predecessors={first}
    })"));
}

TEST(PipelineTest, EveryPassKeepsOpaqueOps) {
  const auto module = ReadModule(HLOFUZZ_CORPUS "/parser/syntax.hlo").value();
  const int before = CountOps(*module, Opcode::kOpaque);
  EXPECT_EQ(MessageOf(RunPipeline(AllPasses(), *module).status()), "ok");
  EXPECT_EQ(CountOps(*module, Opcode::kOpaque), before);
  EXPECT_THAT(PrintModule(*module), Not(HasSubstr("is_scheduled")));
}

TEST(PipelineTest, PlacedInstructionsStay) {
  EXPECT_FALSE(Changes("standard", R"(
    f { p = f32[2] parameter(0) }
    ENTRY main {
      x = f32[2] parameter(0)
      c = call(x), to_apply=f, frontend_attributes={_xla_compute_type="host"}
      n = negate(c), sharding={devices=[2]<=[2]}
      r = abs(n)
    })"));
}

TEST(PipelineTest, AnUnknownNameGetsTheChoices) {
  EXPECT_THAT(MessageOf(ParsePipeline("dce,inline").status()),
              AllOf(HasSubstr("\"inline\""), HasSubstr("call-inliner")));
}

TEST(ConstantFoldingTest, KeepsAnOpThatCutsAnArrayOfStaticShape) {
  EXPECT_FALSE(Changes("constant-folding", R"(
    r = f32[2] set-dimension-size(f32[2] constant({1, 2}), s32[] constant(1)),
               dimensions={0})"));
}

TEST(ConstantFoldingTest, DoesNotFoldThroughABarrierInACallee) {
  EXPECT_FALSE(Changes("constant-folding", R"(
    hide { ROOT b = f32[] opt-barrier(f32[] parameter(0)) }
    ENTRY main { ROOT c = f32[] call(f32[] constant(2)), to_apply=hide })"));
}

TEST(ConstantFoldingTest, NoOtherPassKnowsTheValueOfABarrier) {
  EXPECT_FALSE(Changes("conditional-simplifier", R"(
    cheap { ROOT n = f32[] negate(f32[] parameter(0)) }
    costly { ROOT e = f32[] exponential(f32[] parameter(0)) }
    ENTRY main {
      x = f32[] parameter(0)
      p = pred[] opt-barrier(pred[] constant(true))
      ROOT c = f32[] conditional(p, x, x), true_computation=cheap,
                                           false_computation=costly
    })"));
}

TEST(ConstantFoldingTest, DoesNotFoldThroughABarrierBesideAConstant) {
  EXPECT_FALSE(Changes("constant-folding", R"(
    two = f32[] constant(2)
    r = add(two, f32[] opt-barrier(two)))"));
}

}  // namespace
}  // namespace hlofuzz
