#include "absl/strings/str_replace.h"
#include "fuzz/generator/seeded_inputs.h"
#include "ir/text/printer.h"
#include "passes/pass.h"
#include "reference_interp/interpreter.h"
#include "tests/support/testing.h"

namespace hlofuzz {
namespace {

std::string BatchNorm(absl::string_view call, absl::string_view type = "f32") {
  return absl::StrCat("x = ", type, "[4,3] parameter(0)\nv = ", type,
                      "[3] parameter(1)\nw = abs(v)\nr = batch-norm-", call,
                      ", epsilon=0.25, feature_index=1");
}

constexpr absl::string_view kBatchNorms[] = {
    "inference(x, v, v, v, w)", "training(x, v, v)", "grad(x, v, v, w, x)"};

TEST(BatchNormExpanderTest, LeavesSumsAndOneRoot) {
  for (const absl::string_view call : kBatchNorms) {
    const auto module = Rewritten("batch-norm-expander", BatchNorm(call));
    EXPECT_THAT(Expression(module->entry()->root()),
                Not(HasSubstr("batch-norm")));
    EXPECT_EQ(CountOps(*module, Opcode::kRsqrt), 1);
  }
}

TEST(CudnnBatchNormRewriterTest,
     PassesEpsilonTheFeatureIndexAndAnInverseDeviation) {
  const auto root_after = [](absl::string_view call) {
    return Expression(Rewritten("cudnn-batch-norm-rewriter", BatchNorm(call))
                          ->entry()
                          ->root());
  };
  EXPECT_EQ(root_after(kBatchNorms[0]),
            "custom-call(x, v, v, v, abs(v), 0.25, 1)");
  EXPECT_THAT(root_after(kBatchNorms[1]), HasSubstr("subtract(divide("));
  EXPECT_EQ(
      root_after(kBatchNorms[2]),
      "custom-call(x, v, v, rsqrt(add(abs(v), broadcast(0.25))), x, 0.25, 1)");
  EXPECT_FALSE(
      Changes("cudnn-batch-norm-rewriter", BatchNorm(kBatchNorms[0], "bf16")));
}

TEST(ConvolutionGroupConverterTest, GroupsBecomeASpatialDimension) {
  for (const char* text :
       {"x = f32[1,5,6] parameter(0)\nk = f32[2,2,9] parameter(1)\n"
        "r = convolution(x, k), window={size=2}, dim_labels=b0f_0io->b0f, "
        "feature_group_count=3",
        "x = f32[6,5,2] parameter(0)\nk = f32[2,2,9] parameter(1)\n"
        "r = convolution(x, k), window={size=2}, dim_labels=b0f_0io->b0f, "
        "batch_group_count=3"}) {
    EXPECT_THAT(PrintModule(*Rewritten("convolution-group-converter", text)),
                AllOf(HasSubstr("size=2x3 stride=1x2 lhs_dilate=1x3"),
                      Not(HasSubstr("group_count"))));
  }
}

TEST(SpaceToBatchTest, ALayerIsCutOnceAndJoinedOnce) {
  const auto module = Rewritten("space-to-batch-converter", R"(
    larger {
      a = s32[] parameter(0)
      b = s32[] parameter(1)
      r = maximum(a, b)
    }
    ENTRY main {
      x = s32[1,31,2] parameter(0)
      k = s32[3,2,2] parameter(1)
      c = convolution(x, k), window={size=3 pad=1_1}, dim_labels=b0f_0io->b0f
      low = s32[] constant(-2147483648)
      r = reduce-window(negate(c), low), window={size=1x3x1 stride=1x2x1 pad=0_0x1_1x0_0}, to_apply=larger
    })");
  EXPECT_THAT(PrintModule(*module),
              AllOf(HasSubstr("s32[8,4,2] convolution("),
                    HasSubstr("s32[8,4,2] negate("),
                    HasSubstr("s32[8,2,2] reduce-window(")));
}

std::string AfterBf16(absl::string_view pass, absl::string_view text) {
  return Expression(
      Rewritten(pass, absl::StrCat(
                          "x = bf16[4] parameter(0)\ny = f32[4] parameter(1)\n",
                          text))
          ->entry()
          ->root());
}

TEST(Bf16NormalizationTest, WidensWhatIsNotSupportedAndDoesNotRoundInBetween) {
  EXPECT_EQ(AfterBf16("bf16-normalization", "r = add(x, tanh(floor(x)))"),
            "add(x, convert(tanh(floor(convert(x)))))");
  EXPECT_EQ(AfterBf16("bf16-normalization",
                      "r = f32[] dot(x, y), lhs_contracting_dims={0}, "
                      "rhs_contracting_dims={0}"),
            "dot(convert(x), y)");
}

TEST(Bf16NormalizationTest, WidensSeveralResultsAndTheirComparator) {
  const auto module = Rewritten("bf16-normalization", R"(
    less {
      a = bf16[] parameter(0)
      b = bf16[] parameter(1)
      c = s32[] parameter(2)
      d = s32[] parameter(3)
      r = compare(a, b), direction=LT
    }
    ENTRY main {
      x = bf16[4] parameter(0)
      i = s32[4] parameter(1)
      r = sort(x, i), dimensions={0}, is_stable=true, to_apply=less
    })");
  EXPECT_EQ(Expression(module->entry()->root()),
            "tuple(convert(sort(convert(x), i)[0]), sort(convert(x), i)[1])");
  EXPECT_EQ(CountOps(*module, Opcode::kConvert), 2);
}

TEST(Bf16ConversionFoldingTest, FoldsIntoWhatIsSupported) {
  EXPECT_EQ(AfterBf16("bf16-conversion-folding",
                      "w = f32[4] convert(x)\nr = bf16[4] convert(add(w, w))"),
            "add(x, x)");
  EXPECT_EQ(AfterBf16("bf16-conversion-folding",
                      "w = f32[4] convert(x)\nr = dot(w, w), "
                      "lhs_contracting_dims={0}, rhs_contracting_dims={0}"),
            "dot(x, x)");
  EXPECT_FALSE(Changes(
      "bf16-conversion-folding",
      "x = bf16[4] parameter(0)\nw = f32[4] convert(x)\nr = add(w, w)"));
}

std::string CallWith(absl::string_view attributes) {
  return absl::StrCat(R"(
      a = f32[2,3]{0,1} parameter(0)
      b = s32[4] parameter(1)
      c = s32[] parameter(2)
      fine = (s32[]) custom-call(c), custom_call_target="hlofuzz.reverse"
      call = (s32[], (f32[2,3], s32[4])) custom-call(tuple(a, b), c), custom_call_target="hlofuzz.reverse", )",
                      attributes, R"(
      pair = get-tuple-element(call), index=1
      r = get-tuple-element(pair), index=1)");
}

TEST(CustomCallNormalizationTest, GivesEachArrayAPlaceAndALayout) {
  const auto module = Rewritten(
      "custom-call-normalization",
      CallWith(
          R"(frontend_attributes={note="see device=",input_placements="d,h"})"));
  EXPECT_EQ(Expression(module->entry()->root()), "custom-call(a, b, c)[2]");
  EXPECT_THAT(PrintModule(*module),
              AllOf(HasSubstr(R"(input_placements="d,d,h")"),
                    HasSubstr(R"(input_layouts="0,1;0;")"),
                    HasSubstr(R"(output_placements="d,d,d")"),
                    HasSubstr(R"(device="d")")));
}

TEST(CustomCallNormalizationTest, CopiesToTheLayoutsThatTheCallDemands) {
  const auto module = Rewritten(
      "custom-call-normalization",
      CallWith(
          "operand_layout_constraints={(f32[2,3]{1,0}, s32[4]{0}), s32[]}"));
  EXPECT_EQ(Expression(module->entry()->root()),
            "custom-call(copy(a), b, c)[2]");
}

TEST(CustomCallNormalizationTest, AFlatCallNeedsAPlaceForEachArray) {
  const std::string flat = PrintModule(
      *Rewritten("custom-call-normalization", CallWith("metadata={}")));
  const auto outcome_with = [&](absl::string_view places) {
    const auto module = ParseValid(absl::StrReplaceAll(
        flat, {{R"(input_placements="d,d,d")",
                absl::StrCat("input_placements=\"", places, "\"")}}));
    return MessageOf(
        Evaluate(*module, SeededInputs(*module, 0).value()).status());
  };
  EXPECT_EQ(outcome_with("d,h,d"), "ok");
  EXPECT_THAT(outcome_with("d,h"),
              HasSubstr("input_placements has 2 entries, for 3 arrays"));
}

TEST(CustomCallNormalizationTest, LeavesNoUnusedEmptyTupleInAFusion) {
  const auto module = Rewritten("custom-call-normalization", R"(
    fused {
      none = () parameter(0)
      pair = ((), f32[2]) parameter(1)
      call = (((), f32[2]), ()) custom-call(none, pair), custom_call_target="hlofuzz.reverse"
      back = get-tuple-element(call), index=0
      r = get-tuple-element(back), index=1
    }
    ENTRY main {
      none = () tuple()
      pair = tuple(none, f32[2] parameter(0))
      r = f32[2] fusion(none, pair), kind=kLoop, calls=fused
    })");
  EXPECT_EQ(module->entry()->root()->operand_count(), 1);
}

TEST(CustomCallNormalizationTest, RefusesByNameAndChangesNothing) {
  for (const char* attributes :
       {R"(frontend_attributes={input_placements="d,d,d,d"})",
        R"(frontend_attributes={device="tpu"})",
        R"(frontend_attributes={input_placements="d,,h,"})",
        "operand_layout_constraints={s32[]}",
        "output_to_operand_aliasing={{0}: (1, {})}"}) {
    const auto module = ParseValid(CallWith(attributes));
    const std::string before = PrintModule(*module);
    EXPECT_THAT(
        MessageOf(FindPass("custom-call-normalization")->run(*module).status()),
        HasSubstr("%call in %main"));
    EXPECT_EQ(PrintModule(*module), before);
  }
}

}  // namespace
}  // namespace hlofuzz
