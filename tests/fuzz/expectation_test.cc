#include "fuzz/oracle/expectation.h"

#include "fuzz/targets/xla/lowering.h"
#include "ir/check/invariants.h"
#include "ir/text/literal_text.h"
#include "tests/support/opinion.h"
#include "tests/support/testing.h"

namespace hlofuzz {
namespace {

TEST(ExpectationTest, TopKIsKnownAsFarAsEachSurelyBeatsTheRest) {
  const auto positions = [](absl::string_view array, absl::string_view flags) {
    return absl::StrCat("t = topk(", array, "), k=2", flags,
                        "\nr = get-tuple-element(t), index=1");
  };
  const std::string ties = positions("f32[4] constant({1, 3, 1, 3})", "");
  EXPECT_EQ(OpinionOf(ties, "s32[2] {1, 3}"), "allowed");
  EXPECT_NE(OpinionOf(ties, "s32[2] {3, 1}"), "allowed");
  EXPECT_NE(
      OpinionOf(positions("s32[3] constant({5, -1, 2})", ", largest=false"),
                "s32[2] {1, 0}"),
      "allowed");
  const std::string near =
      positions("exponential(f32[3] constant({1, 9, 1}))", "");
  EXPECT_EQ(OpinionOf(near, "s32[2] {1, 2}"), "allowed");
  EXPECT_NE(OpinionOf(near, "s32[2] {0, 2}"), "allowed");
  EXPECT_EQ(
      OpinionOf(positions("f32[3] constant({1, nan, 2})", ""), "s32[2] {0, 1}"),
      "undecided");
  // Place by place, this would take hours.
  EXPECT_EQ(OpinionOf("i = s32[300000] iota(), iota_dimension=0\nt = topk(i), "
                      "k=300000\nv = get-tuple-element(t), index=0\nr = "
                      "slice(v), slice={[299999:300000]}",
                      "s32[1] {0}"),
            "allowed");
}

TEST(ExpectationTest, AnIntegerWithSeveralValuesMayWinATopK) {
  const auto best = [](absl::string_view updates, absl::string_view flags) {
    return absl::StrCat(
        "s = scatter(s32[3] constant({5, 3, 0}), s32[2] constant({2, 2}), ",
        updates, R"(), update_window_dims={}, inserted_window_dims={0},
            scatter_dims_to_operand_dims={0}, index_vector_dim=1, to_apply=second
        t = topk(s), k=1)",
        flags, "\nr = get-tuple-element(t), index=0");
  };
  const std::string wide = "s32[2] constant({1, 9})";
  EXPECT_EQ(OpinionOf(best(wide, ""), "s32[1] {9}"), "undecided");
  EXPECT_EQ(OpinionOf(best(wide, ", largest=false"), "s32[1] {1}"),
            "undecided");
  EXPECT_THAT(OpinionOf(best("s32[2] constant({1, 4})", ""), "s32[1] {4}"),
              HasSubstr("expected 5"));
}

TEST(ExpectationTest, SmallSumsAndConversionsStayExact) {
  const std::string sum =
      "r = reduce(f32[4] constant({1, 2.5, -7, 100}), f32[] constant(0)), "
      "dimensions={0}, to_apply=plus";
  EXPECT_EQ(OpinionOf(sum, "f32[] 96.5"), "allowed");
  EXPECT_EQ(OpinionOf(sum, "f32[] 96.50001"),
            "output 0 at [] is 96.50001, expected 96.5 (1 ULPs away) (1 of 1 "
            "elements are wrong)");
  // Just above a tie, which rounding by way of f16 would miss.
  const std::string narrowed = "r = f8e4m3fn[] convert(f32[] constant(1.0626))";
  EXPECT_EQ(OpinionOf(narrowed, "f8e4m3fn[] 1.125"), "allowed");
  EXPECT_THAT(OpinionOf(narrowed, "f8e4m3fn[] 1"), HasSubstr("expected 1.125"));
}

TEST(ExpectationTest, ARemainderIsDecidedAwayFromItsJumps) {
  const auto of = [](absl::string_view logarithm) {
    return absl::StrCat("r = remainder(exponential(f32[] constant(", logarithm,
                        ")), f32[] constant(2))");
  };
  EXPECT_EQ(OpinionOf(of("1"), "f32[] 0.7182818"), "allowed");
  EXPECT_THAT(OpinionOf(of("1"), "f32[] 0.719"), HasSubstr("expected"));
  EXPECT_EQ(OpinionOf(of("0.6931472"), "f32[] 1.9999999"), "undecided");
}

TEST(ExpectationTest, ASortByWhatIsNoOrderIsUndecided) {
  EXPECT_EQ(OpinionOf("r = sort(s32[3] constant({-7, 0, -7})), dimensions={0}, "
                      "is_stable=true, to_apply=same",
                      "s32[3] {-7, -7, 0}"),
            "undecided");
}

TEST(ExpectationTest, AChainGoesOnThroughAChoiceThatIsNone) {
  EXPECT_EQ(OpinionOf(R"(p = f32[] constant(2147614720)  one = divide(p, p)
      undecided = compare(one, one), direction=NE
      s = select(undecided, one, one)
      r = divide(divide(s, s), divide(s, divide(one, p))))",
                      "f32[] 0"),
            "undecided");
}

TEST(ExpectationTest, OnlyAHermitianMatrixHasACholeskyFactor) {
  const auto factor = [](absl::string_view element) {
    return absl::StrCat("r = c64[1,1] cholesky(c64[1,1] constant({{", element,
                        "}})), lower=true");
  };
  EXPECT_EQ(OpinionOf(factor("(4, 6)"), "c64[1,1] {{(2, 3)}}"), "undecided");
  EXPECT_THAT(OpinionOf(factor("(4, 0)"), "c64[1,1] {{(2, 3)}}"),
              HasSubstr("expected"));
}

TEST(ExpectationTest, ADotOfOneTermJoinsAChainOfProducts) {
  const std::string scaled =
      R"(d = f32[] dot(f32[] constant(-7), f32[] constant(0.7523699))
      r = multiply(d, f32[] constant(0.6876681)))";
  EXPECT_EQ(OpinionOf(scaled, "f32[] -3.6216655"), "allowed");
  EXPECT_THAT(OpinionOf(scaled, "f32[] -3.621668"), HasSubstr("expected"));
  EXPECT_EQ(OpinionOf(R"(k = f32[] constant(3e30)
      r = f32[] dot(f32[] dot(f32[] constant(0), k), k))",
                      "f32[] nan"),
            "undecided");
}

// Each turns `p` into `q`, which is the same.
constexpr const char* kOpsThatMayBeDropped[] = {
    "q = add(p, f32[] constant(0))",
    "q = add(f32[] constant(-0.0), p)",
    "q = subtract(p, f32[] constant(0))",
    "q = multiply(f32[] constant(1), p)",
    "q = negate(divide(p, f32[] constant(-1)))",
    "q = maximum(p, p)",
    "q = f32[] convert(f64[] convert(p))",
    "q = f32[] bitcast-convert(p)",
    "q = reduce(p, f32[] constant(0)), dimensions={}, to_apply=plus",
};

TEST(ExpectationTest, AChainGoesOnThroughAnOpThatMayBeDropped) {
  const auto product = [](absl::string_view between) {
    return absl::StrCat(
        "k = f32[] constant(-3.2090158)  "
        "p = multiply(f32[] constant(1.006), k)\n",
        between, "\nr = multiply(q, k)");
  };
  const auto sum = [](absl::string_view between) {
    return absl::StrCat(
        "p = add(f32[] constant(-16777216), f32[] "
        "constant(16777216))\n",
        between, "\nr = add(q, f32[] constant(1))");
  };
  for (const char* between : kOpsThatMayBeDropped) {
    SCOPED_TRACE(between);
    EXPECT_EQ(OpinionOf(product(between), "f32[] 10.3595705"), "allowed");
    EXPECT_THAT(OpinionOf(product(between), "f32[] 10.35959"),
                HasSubstr("expected"));
    EXPECT_EQ(OpinionOf(sum(between), "f32[] 0"), "undecided");
  }
  EXPECT_EQ(OpinionOf(product("q = f32[] bitcast-convert(s32[] "
                              "bitcast-convert(p))"),
                      "f32[] 10.3595705"),
            "undecided");
  // Nothing undoes this one.
  EXPECT_THAT(OpinionOf("c = f32[] constant(1)  r = s32[] "
                        "bitcast-convert(add(c, c))",
                        "s32[] 0"),
              HasSubstr("expected 1073741824"));
}

TEST(ExpectationTest, TheSignAndTheExponentOfAnInexactFloatAreKnown) {
  const auto shifted = [](absl::string_view how, int count) {
    return absl::StrCat("b = s32[] bitcast-convert(sine(f32[] constant(-1)))  ",
                        "r = shift-right-", how, "(b, s32[] constant(", count,
                        "))");
  };
  EXPECT_EQ(OpinionOf(shifted("arithmetic", 31), "s32[] -1"), "allowed");
  EXPECT_THAT(OpinionOf(shifted("arithmetic", 23), "s32[] 382"),
              HasSubstr("expected -130"));
  EXPECT_THAT(OpinionOf(shifted("logical", 23), "s32[] 383"),
              HasSubstr("expected 382"));
}

TEST(ExpectationTest, AScatterMayTakeItsInitialValueOnEitherSide) {
  const auto from = [](absl::string_view initial) {
    return absl::StrCat(
        "one = s32[1] constant({1})  r = select-and-scatter("
        "one, one, s32[] constant(",
        initial, ")), window={size=1}, select=same, scatter=second");
  };
  EXPECT_EQ(OpinionOf(from("0"), "s32[1] {0}"), "undecided");
  EXPECT_THAT(OpinionOf(from("1"), "s32[1] {0}"), HasSubstr("expected 1"));
}

TEST(ExpectationTest, ASelectAndScatterMayAddItsInitialValueTwice) {
  const auto from = [](absl::string_view initial) {
    return absl::StrCat(
        "r = select-and-scatter(f32[1] constant({1}), f32[1] constant({4}), "
        "f32[] constant(",
        initial, ")), window={size=1}, select=at_least, scatter=plus");
  };
  EXPECT_EQ(OpinionOf(from("1"), "f32[1] {6}"), "undecided");
  EXPECT_THAT(OpinionOf(from("0"), "f32[1] {6}"), HasSubstr("expected 4"));
}

TEST(ExpectationTest, AComplexProductThatMayOverflowIsUndecided) {
  const auto of = [](absl::string_view factor) {
    return absl::StrCat(
        "r = reduce(c64[3] constant({(0, 0), ", factor, ", ", factor,
        "}), c64[] constant((1, 0))), dimensions={0}, to_apply=times");
  };
  EXPECT_EQ(OpinionOf(of("(1e30, 1)"), "c64[] (nan, nan)"), "undecided");
  EXPECT_THAT(OpinionOf(of("(3, 1)"), "c64[] (nan, nan)"),
              HasSubstr("expected"));
}

TEST(ExpectationTest, AConvolutionMaySkipTheZerosOfAPad) {
  EXPECT_EQ(
      OpinionOf(
          "r = convolution(f32[1,1,1] constant({{{0}}}), f32[1,1,1] "
          "constant({{{inf}}})), window={size=1}, dim_labels=b0f_0io->b0f",
          "f32[1,1,1] {{{0}}}"),
      "undecided");
}

TEST(ExpectationTest, AHugePhaseIsUndecided) {
  EXPECT_EQ(OpinionOf("a = f32[] convert(s32[] constant(2147483629))\nr = "
                      "exponential(complex(f32[] constant(0), a))",
                      "c64[] (0.2378162, -0.9713102)"),
            "undecided");
}

TEST(ExpectationTest, AComplexAngleOfHalfATurnIsUndecided) {
  EXPECT_EQ(
      OpinionOf(
          "z = atan2(c128[] constant((-2.25, -4)), c128[] constant((1, 0)))\n"
          "r = atan2(c128[] constant((0, 0)), z)",
          "c128[] (-3.141592653589793, 0)"),
      "undecided");
}

TEST(ExpectationTest, AllowsWhatXlaIsKnownToDo) {
  const std::pair<const char*, const char*> cases[] = {
      {"r = add(add(f32[] constant(-16777216), f32[] constant(16777216)), "
       "f32[] constant(1))",
       "f32[] 0"},
      {"c = f32[] constant(1.2676506e30) r = multiply(multiply(f32[] "
       "constant(7.888609e-31), c), c)",
       "f32[] inf"},
      {"r = minimum(f32[] constant(1e-39), f32[] constant(0))", "f32[] 1e-39"},
      {"a = f32[] constant(-1e-45) b = f32[] constant(1) less = compare(a, b), "
       "direction=LT r = select(less, a, b)",
       "f32[] -0.0"},
      {"z = f32[1] constant({0}) t = batch-norm-training(f64[1,3] "
       "constant({{1, 2, 3}}), z, z), epsilon=0.001, feature_index=0 r = "
       "get-tuple-element(t), index=2",
       "f32[1] {0.6666667}"},
      {"one = f32[] constant(1) r = log(divide(power(f32[] constant(-4), one), "
       "one))",
       "f32[] 1.3862944"},
      {"c = f32[] constant(41) r = divide(c, c)", "f32[] 0.99999994"},
      {"c = f32[] constant(3e38) r = divide(c, c)", "f32[] 0"},
      {"z = f32[] constant(0) r = multiply(divide(f32[] constant(3e38), f32[] "
       "constant(3e38)), z)",
       "f32[] 0"},
      {"r = logistic(f16[] constant(-12))", "f16[] 0"},
      {"r = power(c64[] constant((0, 0)), c64[] constant((1, -1)))",
       "c64[] (nan, nan)"},
      {"r = log(sqrt(power(f32[] constant(-2), f32[] constant(3))))",
       "f32[] 1.0397208"},
      {"r = log(exponential(f32[] constant(1000)))", "f32[] 1000"},
      {"r = log(power(f32[] constant(-2), f32[] constant(3)))",
       "f32[] 2.0794415"},
      {"r = f32[] convert(add(bf16[] constant(4096), bf16[] constant(1)))",
       "f32[] 4097"},
      {"r = add(f32[] constant(1e-40), f32[] constant(1e-40))", "f32[] 0"},
      {"r = divide(f32[] constant(1), add(f32[] constant(-0.0), f32[] "
       "constant(0)))",
       "f32[] -inf"},
  };
  for (const auto& [instructions, actual] : cases) {
    EXPECT_THAT(OpinionOf(instructions, actual),
                ::testing::AnyOf("allowed", "undecided"))
        << instructions;
  }
}

TEST(ExpectationTest, WhatTheSpecificationLeavesOpenIsUndecided) {
  for (const char* instructions : {
           "r = divide(s32[] constant(1), s32[] constant(0))",
           "r = s32[] convert(tanh(f32[] constant(20)))",
       }) {
    EXPECT_EQ(OpinionOf(instructions, "s32[] 12345"), "undecided")
        << instructions;
  }
  EXPECT_EQ(OpinionOf("r = reduce(f32[1] constant({1}), f32[] constant(5)), "
                      "dimensions={0}, to_apply=plus",
                      "f32[] 1"),
            "undecided");
  // This initial value leaves the element as it is, but not the padding.
  EXPECT_EQ(
      OpinionOf("r = reduce-window(f32[1] constant({inf}), f32[] constant(5)), "
                "window={size=1 pad=1_0}, to_apply=plus",
                "f32[2] {10, inf}"),
      "undecided");
  // And this one does so only from the left.
  EXPECT_EQ(
      OpinionOf("r = reduce-window(s32[1] constant({0}), s32[] constant(1)), "
                "window={size=2 pad=0_1}, to_apply=second",
                "s32[1] {1}"),
      "undecided");
}

TEST(ExpectationTest, OnlyContestedElementsAndUnstableTiesAreOpen) {
  const std::string scatter = R"(
    r = scatter(s32[2] constant({0, 0}), s32[3] constant({0, 0, 1}), s32[3] constant({1, 2, 3})),
        update_window_dims={}, inserted_window_dims={0}, scatter_dims_to_operand_dims={0},
        index_vector_dim=1, to_apply=second)";
  EXPECT_EQ(OpinionOf(scatter, "s32[2] {1, 3}"), "allowed");
  EXPECT_THAT(OpinionOf(scatter, "s32[2] {2, 0}"),
              HasSubstr("at [1] is 0, expected 3"));
  const std::string sort =
      "r = sort(s32[3] constant({1, 1, 0}), s32[3] constant({7, 8, 9})), "
      "dimensions={0}, to_apply=by_key";
  const std::string swapped = "(s32[3], s32[3]) ({0, 1, 1}, {9, 8, 7})";
  EXPECT_EQ(OpinionOf(sort, swapped), "allowed");
  EXPECT_THAT(OpinionOf(sort + ", is_stable=true", swapped),
              HasSubstr("output 1 at [1]"));
}

TEST(ExpectationTest, SaysWhenAFindingRestsOnSignedOverflow) {
  EXPECT_THAT(
      OpinionOf("r = add(s8[] constant(127), s8[] constant(1))", "s8[] 127"),
      HasSubstr("signed overflow"));
  EXPECT_THAT(
      OpinionOf("r = add(u8[] constant(255), u8[] constant(1))", "u8[] 255"),
      AllOf(HasSubstr("expected 0"), Not(HasSubstr("signed overflow"))));
}

TEST(ExpectationTest, AToleranceIsAboutTheExactResult) {
  const Expectation expectation = Expectation::Within(
      {.relative = 0.01}, ParseLiteral("f32[] 100").value());
  EXPECT_EQ(expectation.FindMismatch(ParseLiteral("f32[] 100.9").value()),
            std::nullopt);
  EXPECT_NE(expectation.FindMismatch(ParseLiteral("f32[] 101.1").value()),
            std::nullopt);
}

TEST(LoweringTest, KeepsTheArraysAndLeavesNothingThatJaxlibRefuses) {
  const auto module = ParseValid(R"(
    main { p = u16[2,4]{0,1} parameter(0)  b = u32[2,2]{0,1} bitcast(p) }
    ENTRY e {
      t = (u16[2,4]{0,1}) parameter(0)
      x = get-tuple-element(t), index=0
      f = fusion(x), kind=kLoop, calls=main
      c = call(x), to_apply=main
      r = tuple(tuple(f), c)
    })");
  const auto lowered =
      LowerForJaxlib(*module, /*on_accelerator=*/false).value();
  EXPECT_EQ(MessageOf(CheckInvariants(*lowered)), "ok");
  EXPECT_EQ(CountOps(*lowered, Opcode::kBitcast) +
                CountOps(*lowered, Opcode::kFusion),
            0);
  EXPECT_EQ(ComputationNamed(*lowered, "main"), nullptr);
  const std::string bits = "{{65536, 327684}, {196610, 458758}}";
  EXPECT_EQ(ResultOf(*lowered, {"u16[2,4] {{0, 2, 4, 6}, {1, 3, 5, 7}}"}),
            absl::StrCat("(", bits, ", ", bits, ")"));
}

}  // namespace
}  // namespace hlofuzz
