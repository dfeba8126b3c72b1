#include "passes/steps.h"
#include "tests/support/testing.h"

namespace hlofuzz {
namespace {

constexpr absl::string_view kOperands = R"(
    sum {
      a = s32[] parameter(0)
      b = s32[] parameter(1)
      r = add(a, b)
    }
    ENTRY main {
      x = s32[4] parameter(0)
      y = s32[4] parameter(1)
      f = f32[4] parameter(2)
      m = s32[4,6] parameter(3)
      i = s32[] parameter(4)
      image = s32[1,5,2] parameter(5)
      kernel = s32[1,2,3] parameter(6)
      zero = s32[] constant(0)
      fours = s32[4] constant({4, 4, 4, 4})
      ones = f32[4] constant({1, 1, 1, 1})
)";

std::string WithOperands(absl::string_view text) {
  return absl::StrCat(kOperands, text, "\n}");
}

std::string Simplified(absl::string_view text,
                       absl::string_view pass = "algebraic-simplifier") {
  return Expression(Rewritten(pass, WithOperands(text))->entry()->root());
}

bool IsKept(absl::string_view text,
            absl::string_view pass = "algebraic-simplifier") {
  return !Changes(pass, WithOperands(text));
}

TEST(SimplifierTest, Arithmetic) {
  EXPECT_EQ(Simplified("r = subtract(add(x, y), y)"), "x");
  EXPECT_EQ(Simplified("r = multiply(fours, x)"),
            "shift-left(x, broadcast(2))");
  EXPECT_EQ(Simplified("r = add(add(x, fours), fours)"),
            "add(x, broadcast(8))");
  EXPECT_THAT(Simplified("r = divide(x, fours)"),
              HasSubstr("shift-right-arithmetic(add(x, "));
  EXPECT_TRUE(IsKept("r = remainder(x, fours)"));
  EXPECT_TRUE(IsKept("r = subtract(f, f)"));
}

TEST(SimplifierTest, NoReciprocalIsTakenThatWouldSaturate) {
  const auto divided_by = [](absl::string_view divisor) {
    return absl::StrCat(
        "n = f6e3m2fn[] parameter(7)\nr = divide(n, f6e3m2fn[] constant(",
        divisor, "))");
  };
  EXPECT_TRUE(IsKept(divided_by("0")));
  EXPECT_EQ(Simplified(divided_by("0.5")), "multiply(n, 2)");
}

TEST(SimplifierTest, OnlyOnePassMayChangeBits) {
  EXPECT_EQ(Simplified("r = log(exponential(multiply(f, ones)))"), "f");
  EXPECT_TRUE(
      IsKept("r = log(exponential(multiply(f, ones)))", "exact-simplifier"));
  EXPECT_EQ(Simplified("r = negate(negate(x))", "exact-simplifier"), "x");
}

TEST(SimplifierTest, ExponentsAreNotAddedInATypeWithoutInfinity) {
  EXPECT_EQ(Simplified("e = exponential(f)\nr = multiply(e, e)"),
            "exponential(add(f, f))");
  EXPECT_TRUE(IsKept(
      "n = f8e4m3fn[4] convert(f)\ne = exponential(n)\nr = multiply(e, e)"));
}

TEST(SimplifierTest, CompareAndSelect) {
  EXPECT_EQ(
      Simplified("p = compare(x, y), direction=LT\nr = select(not(p), x, y)"),
      "maximum(x, y)");
  EXPECT_TRUE(IsKept("r = compare(f, f), direction=EQ"));
  EXPECT_TRUE(IsKept("p = compare(f, ones), direction=LT\nr = not(p)"));
}

TEST(SimplifierTest, ShapesSlicesAndPads) {
  EXPECT_EQ(Simplified("t = transpose(m), dimensions={1,0}\nr = transpose(t), "
                       "dimensions={1,0}"),
            "m");
  EXPECT_EQ(
      Simplified(
          "c = concatenate(x, y), dimensions={0}\nr = slice(c), slice={[4:8]}"),
      "y");
  EXPECT_EQ(
      Simplified("p = pad(x, i), padding=2_1\nr = slice(p), slice={[2:6]}"),
      "x");
  EXPECT_EQ(Simplified("r = pad(x, i), padding=-1_0"), "slice(x)");
}

TEST(SimplifierTest, ReduceDotAndConvolution) {
  EXPECT_EQ(Simplified("a = reduce(m, zero), dimensions={0}, to_apply=sum\n"
                       "r = reduce(a, zero), dimensions={0}, to_apply=sum"),
            "reduce(m, 0)");
  EXPECT_TRUE(
      IsKept("a = reduce(m, i), dimensions={0}, to_apply=sum\n"
             "r = reduce(a, i), dimensions={0}, to_apply=sum"));
  EXPECT_EQ(
      Simplified(
          "r = dot(x, y), lhs_contracting_dims={0}, rhs_contracting_dims={0}"),
      "reduce(multiply(x, y), 0)");
  EXPECT_THAT(Simplified("r = convolution(image, kernel), window={size=1}, "
                         "dim_labels=b0f_0io->b0f"),
              ::testing::StartsWith("dot("));
}

TEST(SimplifierTest, KeepsWhatOtherOpsWouldComputeWorse) {
  EXPECT_TRUE(
      IsKept("n = bf16[4] convert(f)\nr = dot(n, n), lhs_contracting_dims={0}, "
             "rhs_contracting_dims={0}"));
  EXPECT_TRUE(
      IsKept("e = exponential(f), result_accuracy={mode=highest}\nr = "
             "multiply(e, e)"));
  EXPECT_TRUE(IsKept(
      "r = pad(m, i), padding=-2000000000_2000000000x-2000000000_2000000000"));
}

TEST(SimplifierTest, AFusionLosesTheOperandsThatItNoLongerReads) {
  const auto text = [](absl::string_view kind) {
    return absl::StrCat(R"(
      f {
        a = s32[4] parameter(0)
        b = s32[4] parameter(1)
        r = add(a, subtract(b, b))
      }
      ENTRY main {
        x = s32[4] parameter(0)
        y = s32[4] parameter(1)
        r = s32[4] fusion(x, y), calls=f, kind=)",
                        kind, "\n}");
  };
  EXPECT_EQ(
      Expression(Rewritten("exact-simplifier", text("kLoop"))->entry()->root()),
      "fusion(x)");
  EXPECT_FALSE(Changes("exact-simplifier", text("kCustom")));
}

// XLA has had each of these wrong.

TEST(SimplifierTest, ASquareMayWrap) {
  EXPECT_TRUE(IsKept("r = abs(multiply(x, x))"));
}

TEST(SimplifierTest, NestedDynamicSlicesClampEachStart) {
  const auto module = Rewritten("exact-simplifier", R"(
      i = s32[] parameter(0)
      j = s32[] parameter(1)
      x = s32[6] constant({0, 1, 2, 3, 4, 5})
      a = dynamic-slice(x, i), dynamic_slice_sizes={3}
      r = dynamic-slice(a, j), dynamic_slice_sizes={1})");
  EXPECT_EQ(CountOps(*module, Opcode::kDynamicSlice), 1);
  EXPECT_EQ(ResultOf(*module, {"s32[] -4", "s32[] 9"}), "{2}");
}

TEST(SimplifierTest, AnUnsignedStartHasNoSign) {
  EXPECT_EQ(ResultOf(*Rewritten("exact-simplifier", R"(
      i = u64[] constant(18446744073709551615)
      x = s32[3] constant({0, 1, 2})
      r = dynamic-slice(x, i), dynamic_slice_sizes={1})")),
            "{2}");
}

TEST(SimplifierTest, WhatIsCroppedStaysOutOfAWindow) {
  EXPECT_EQ(
      Simplified(
          "p = pad(x, zero), padding=-1_0\n"
          "r = reduce-window(p, zero), window={size=2 pad=1_0}, to_apply=sum"),
      "reduce-window(slice(x), 0)");
  EXPECT_EQ(
      Simplified(
          "r = reduce-window(x, zero), window={size=1 pad=-1_0}, to_apply=sum"),
      "slice(x)");
}

TEST(SimplifierTest, ABroadcastIsTheInverseOfItsTranspose) {
  const auto module = Rewritten("exact-simplifier",
                                "x = s32[2,3,4] parameter(0)\nr = s32[4,2,3] "
                                "broadcast(x), dimensions={1,2,0}");
  EXPECT_THAT(module->entry()->root()->Get(attr::kDimensions),
              ElementsAre(2, 0, 1));
}

TEST(SimplifierTest, AChainOfMaximaTakesLinearTime) {
  std::string text = "m0 = negate(x)";
  for (int i = 0; i < 200; ++i)
    absl::StrAppend(&text, "\nm", i + 1, " = maximum(m", i, ", m", i, ")");
  EXPECT_EQ(Simplified(text), "negate(x)");
}

// Else the longest run of rewrites anywhere would set the number of sweeps.
TEST(SimplifierTest, WhatARuleMakesIsSimplifiedWithinTheSameSweep) {
  std::vector<std::string> steps;
  const StepListener listener(
      [&](const Module&, absl::string_view name) { steps.emplace_back(name); });
  Simplified("r = slice(subtract(subtract(x, fours), fours)), slice={[0:4]}",
             "exact-simplifier");
  EXPECT_THAT(steps, ElementsAre("subtract-constant", "subtract-constant",
                                 "add-constants", "idle-slice"));
}

TEST(ConstantFoldingTest, FoldsValuesButNotBroadcasts) {
  EXPECT_EQ(
      Simplified("c = s32[2] constant({-1, 1})\nr = count-leading-zeros(c)",
                 "constant-folding"),
      "{0, 31}");
  EXPECT_EQ(Simplified("r = add(i, divide(zero, zero))", "constant-folding"),
            "add(i, -1)");
  EXPECT_TRUE(
      IsKept("r = s32[9] broadcast(zero), dimensions={}", "constant-folding"));
  EXPECT_TRUE(IsKept("r = opt-barrier(fours)", "constant-folding"));
}

TEST(SimplifierTest, KeepsATransposeUnderAReducerWhoseOrderMatters) {
  EXPECT_FALSE(Changes("exact-simplifier", R"(
    last { a = s32[] parameter(0)  ROOT b = s32[] parameter(1) }
    ENTRY main {
      x = s32[2,3] parameter(0)
      t = transpose(x), dimensions={1,0}
      r = reduce(t, s32[] constant(0)), dimensions={0,1}, to_apply=last
    })"));
}

}  // namespace
}  // namespace hlofuzz
