// Where XLA has a choice, the ranges allow each answer and no other.

#include <string>

#include "absl/strings/str_cat.h"
#include "tests/support/opinion.h"
#include "tests/support/testing.h"

namespace hlofuzz {
namespace {

auto IsWrong() { return HasSubstr("expected"); }
auto IsNotWrong() { return ::testing::AnyOf("allowed", "undecided"); }

TEST(LatitudeTest, DivisorsMayOverflowTogetherInATypeWithALargeBias) {
  const auto twice_divided = [](absl::string_view x) {
    return OpinionOf(absl::StrCat("x = f8e4m3b11fnuz[] constant(", x,
                                  ")\nr = divide(divide(x, x), x)"),
                     "f8e4m3b11fnuz[] nan");
  };
  EXPECT_EQ(twice_divided("12"), "undecided");
  EXPECT_THAT(twice_divided("2"), HasSubstr("expected"));
}

TEST(LatitudeTest, AnF8ThatOtherOpsUseMayBeRoundedToF16First) {
  const std::string below_a_tie =
      "x = f8e5m2[] convert(f32[] constant(2.7499237))";
  EXPECT_EQ(OpinionOf(below_a_tie + "\nr = negate(x)", "f8e5m2[] -3"),
            "allowed");
  EXPECT_THAT(OpinionOf(below_a_tie, "f8e5m2[] 3"), HasSubstr("expected 2.5"));
  EXPECT_THAT(
      OpinionOf(below_a_tie + "\nr = u8[] bitcast-convert(x)", "u8[] 66"),
      HasSubstr("expected 65"));
  EXPECT_THAT(OpinionOf("x = f8e5m2[] convert(f32[] constant(2.74))\n"
                        "r = negate(x)",
                        "f8e5m2[] -3"),
              HasSubstr("expected -2.5"));
}

TEST(LatitudeTest, AComplexFunctionNearAPoleIsNoFinding) {
  const std::pair<const char*, const char*> cases[] = {
      {"atanh(c128[] constant((-1, 1e-90)))",
       "c128[] (-103.96290277501203, 0.7853981633974483)"},
      {"atanh(c64[] constant((1, -1e-20)))", "c64[] (23.372425, -0.7853982)"},
      {"log-plus-one(c64[] constant((-1, 1e-20)))",
       "c64[] (-46.0517, 1.5707964)"},
      {"tan(c64[] constant((1.5707964, 0)))", "c64[] (-22877332, 0)"},
      {"tanh(c64[] constant((0, 1.5707964)))", "c64[] (0, -22877332)"},
  };
  for (const auto& [op, actual] : cases)
    EXPECT_THAT(OpinionOf(absl::StrCat("r = ", op), actual), IsNotWrong());
  EXPECT_THAT(OpinionOf("r = atanh(c64[] constant((0.5, 0)))", "c64[] (1, 0)"),
              IsWrong());
}

TEST(LatitudeTest, AComplexLogisticDoesNotOverflowOnTheWay) {
  EXPECT_THAT(OpinionOf("r = logistic(c128[] constant((-720, 0)))",
                        "c128[] (2.03e-313, 0)"),
              IsNotWrong());
}

TEST(LatitudeTest, ASolveAllowsForTheWholeRangeOfItsOperands) {
  // The f32 may keep its excess precision, and so be either number.
  const std::string solve = R"(
    big = f64[] convert(f32[] convert(s32[] constant(2147483642)))
    a = select(pred[2,2] constant({{1, 0}, {0, 1}}), f64[2,2] constant({{1, 0}, {0, 1}}),
               f64[2,2] broadcast(big))
    r = triangular-solve(a, f64[2,1] constant({{1}, {0}})), left_side=true, lower=true)";
  EXPECT_EQ(OpinionOf(solve, "f64[2,1] {{1}, {-2147483648}}"), "allowed");
  EXPECT_EQ(OpinionOf(solve, "f64[2,1] {{1}, {-2147483642}}"), "allowed");
  EXPECT_THAT(OpinionOf(solve, "f64[2,1] {{1}, {-2147480000}}"), IsWrong());
  EXPECT_THAT(OpinionOf(solve, "f64[2,1] {{1.001}, {-2147483648}}"), IsWrong());
}

TEST(LatitudeTest, AnFftAllowsForTheWholeRangeOfItsOperand) {
  const std::string fft = R"(
    x = c128[2] convert(f32[2] convert(s32[2] constant({2147483642, 2147483520})))
    r = fft(x), fft_type=FFT, fft_length={2})";
  EXPECT_THAT(OpinionOf(fft, "c128[2] {(4294967162, 0), (122, 0)}"),
              IsNotWrong());
  EXPECT_THAT(OpinionOf(fft, "c128[2] {(4294967168, 0), (1000, 0)}"),
              IsWrong());
}

TEST(LatitudeTest, AGatherOfEmptySlicesHasNoElementsToGive) {
  const auto gather = [](absl::string_view sizes) {
    return absl::StrCat(
        "r = gather(s32[2,1] constant({{7}, {8}}), s32[2] constant({0, 0})), "
        "index_vector_dim=1, offset_dims={}, collapsed_slice_dims={1}, "
        "start_index_map={1}, operand_batching_dims={0}, "
        "start_indices_batching_dims={0}, slice_sizes=",
        sizes);
  };
  EXPECT_EQ(OpinionOf(gather("{0,1}"), "s32[2] {0, 0}"), "undecided");
  EXPECT_THAT(OpinionOf(gather("{1,1}"), "s32[2] {0, 0}"), IsWrong());
}

TEST(LatitudeTest, AnImpliedZeroIsOpenInATypeWithoutZero) {
  EXPECT_EQ(
      OpinionOf("x = f8e8m0fnu[] constant(4)\n"
                "r = f8e8m0fnu[] collective-permute(x), source_target_pairs={}",
                "f8e8m0fnu[] nan"),
      "undecided");
  EXPECT_EQ(OpinionOf("x = f8e8m0fnu[1,1,1] constant({{{4}}})\n"
                      "r = convolution(x, x), window={size=1 pad=1_-1}, "
                      "dim_labels=bf0_oi0->bf0",
                      "f8e8m0fnu[1,1,1] {{{nan}}}"),
            "undecided");
  EXPECT_EQ(OpinionOf("e = f8e8m0fnu[0] constant({})\n"
                      "r = dot(e, e), lhs_contracting_dims={0}, "
                      "rhs_contracting_dims={0}",
                      "f8e8m0fnu[] 1"),
            "undecided");
}

TEST(LatitudeTest, AProductThatUnderflowsIsOpenInATypeWithoutZero) {
  const auto square = [](absl::string_view number) {
    return absl::StrCat("x = f8e8m0fnu[] constant(", number,
                        ")  r = dot(x, x)");
  };
  EXPECT_THAT(OpinionOf(square("5.42101086e-20"), "f8e8m0fnu[] nan"),
              IsNotWrong());
  EXPECT_THAT(OpinionOf(square("4"), "f8e8m0fnu[] nan"), IsWrong());
}

TEST(LatitudeTest, AnInitialValueMayBeAppliedNoTimes) {
  EXPECT_EQ(OpinionOf("r = reduce(f32[1] constant({3}), f32[] constant(5)), "
                      "dimensions={0}, to_apply=first",
                      "f32[] 3"),
            "undecided");
  const auto largest_of = [](absl::string_view elements) {
    return absl::StrCat(
        "r = reduce(u8[2] constant(", elements,
        "), u8[] constant(5)), dimensions={0}, to_apply=larger");
  };
  EXPECT_EQ(OpinionOf(largest_of("{1, 2}"), "u8[] 2"), "undecided");
  EXPECT_THAT(OpinionOf(largest_of("{1, 9}"), "u8[] 5"), IsWrong());
}

TEST(LatitudeTest, AnArgmaxIsKnownThoughElementsEqualTheInitialValue) {
  const auto argmax_of = [](absl::string_view elements) {
    return absl::StrCat(
        "i = s32[4] iota(), iota_dimension=0\nt = reduce(f32[4] constant(",
        elements,
        "), i, f32[] constant(-inf), s32[] constant(0)), dimensions={0}, "
        "to_apply=argmax\nr = get-tuple-element(t), index=1");
  };
  EXPECT_EQ(OpinionOf(argmax_of("{1, 3, -inf, 2}"), "s32[] 1"), "allowed");
  EXPECT_THAT(OpinionOf(argmax_of("{1, 3, -inf, 2}"), "s32[] 3"), IsWrong());
  EXPECT_EQ(OpinionOf(argmax_of("{-inf, -inf, -inf, -inf}"), "s32[] 0"),
            "allowed");
}

TEST(LatitudeTest, AReducerMustBeAssociativeWithItsInitialValueToo) {
  const auto starting_with_tag = [](absl::string_view tag) {
    return absl::StrCat(
        "t = reduce(s32[5] constant({0, 12, 0, 0, 0}), s32[5] constant({0, 0, "
        "0, 0, 0}), s32[] constant(1), s32[] constant(",
        tag,
        ")), dimensions={0}, to_apply=tag_of_loser\n"
        "r = get-tuple-element(t), index=1");
  };
  EXPECT_EQ(OpinionOf(starting_with_tag("1"), "s32[] 1"), "undecided");
  EXPECT_THAT(OpinionOf(starting_with_tag("0"), "s32[] 1"), IsWrong());
}

TEST(LatitudeTest, AProductOfFloatsIsConvertedToAnIntegerLast) {
  const std::string dot =
      "r = s32[] dot(f32[] constant(2.5), f32[] constant(3.5))";
  EXPECT_EQ(OpinionOf(dot, "s32[] 8"), "allowed");
  EXPECT_THAT(OpinionOf(dot, "s32[] 6"), IsWrong());
  EXPECT_EQ(ResultOf("r = s32[1,1,1] convolution(f32[1,1,1] constant({{{2.5}}}"
                     "), f32[1,1,1] constant({{{3.5}}})), window={size=1}, "
                     "dim_labels=b0f_0io->b0f"),
            "{{{8}}}");
}

TEST(LatitudeTest, AProductThatOverflowsIsOpenBesideANan) {
  const std::string dot =
      "r = dot(f8e4m3fn[3] constant({1, 448, nan}), f8e4m3fn[] constant(3))";
  EXPECT_THAT(OpinionOf(dot, "f8e4m3fn[3] {3, 448, nan}"), IsNotWrong());
  EXPECT_THAT(OpinionOf(dot, "f8e4m3fn[3] {448, 448, nan}"), IsWrong());
  EXPECT_THAT(OpinionOf(dot, "f8e4m3fn[3] {3, 448, 448}"), IsWrong());
}

TEST(LatitudeTest, ASumIsRegroupedAcrossFactorsThatCancel) {
  const auto sum = [](absl::string_view scaled) {
    return absl::StrCat(
        "s = add(f32[] constant(-16777216), f32[] constant(16777216))\n",
        "r = add(", scaled, ", f32[] constant(1))");
  };
  for (const char* cancelling :
       {"multiply(multiply(s, f32[] constant(2)), f32[] constant(0.5))",
        "divide(multiply(s, f32[] constant(3)), f32[] constant(3))",
        "power(s, f32[] constant(1))", "log(exponential(s))",
        "multiply(log(exponential(multiply(s, f32[] constant(2)))), f32[] "
        "constant(0.5))",
        "multiply(subtract(add(multiply(s, f32[] constant(2)), f32[] "
        "constant(3)), f32[] constant(3)), f32[] constant(0.5))"})
    EXPECT_THAT(OpinionOf(sum(cancelling), "f32[] 0"), IsNotWrong())
        << cancelling;
  // (0.1 + 0.7) + 0.2 and 0.1 + (0.7 + 0.2) differ by one rounding.
  const std::string ordinary =
      "s = add(f32[] constant(0.1), f32[] constant(0.7))\n"
      "r = add(multiply(multiply(s, f32[] constant(2)), f32[] constant(0.5)), "
      "f32[] constant(0.2))";
  EXPECT_EQ(OpinionOf(ordinary, "f32[] 1"), "allowed");
  EXPECT_EQ(OpinionOf(ordinary, "f32[] 0.99999994"), "allowed");
  EXPECT_THAT(OpinionOf(ordinary, "f32[] 1.00001"), IsWrong());
  EXPECT_THAT(
      OpinionOf(
          sum("multiply(multiply(s, f32[] constant(2)), f32[] constant(4))"),
          "f32[] 0"),
      IsWrong());
}

std::string Scatter(absl::string_view indices, absl::string_view updates,
                    absl::string_view attributes) {
  return absl::StrCat(
      "r = scatter(s32[3] constant({0, 0, 0}), ", indices, ", ", updates,
      "), scatter_dims_to_operand_dims={0}, index_vector_dim=1, ", attributes);
}

constexpr char kOverwriteElements[] =
    "update_window_dims={}, inserted_window_dims={0}, to_apply=second";

TEST(LatitudeTest, AWindowThatIsPartlyOutsideMayUpdateWhatIsInside) {
  const std::string scatter = Scatter(
      "s32[1,1] constant({{2}})", "s32[1,2] constant({{7, 8}})",
      "update_window_dims={1}, inserted_window_dims={}, to_apply=second");
  EXPECT_EQ(OpinionOf(scatter, "s32[3] {0, 0, 0}"), "allowed");
  EXPECT_EQ(OpinionOf(scatter, "s32[3] {0, 0, 7}"), "allowed");
  EXPECT_THAT(OpinionOf(scatter, "s32[3] {0, 0, 8}"),
              HasSubstr("expected 0 or 7"));
  EXPECT_THAT(OpinionOf(scatter, "s32[3] {0, 7, 8}"), IsWrong());
}

TEST(LatitudeTest, OneOfTheUpdatesToAPlaceWins) {
  const auto twice = [](absl::string_view attributes) {
    return Scatter("s32[2,1] constant({{0}, {0}})", "s32[2] constant({7, 9})",
                   attributes);
  };
  EXPECT_EQ(OpinionOf(twice(kOverwriteElements), "s32[3] {7, 0, 0}"),
            "allowed");
  EXPECT_EQ(OpinionOf(twice(kOverwriteElements), "s32[3] {9, 0, 0}"),
            "allowed");
  for (const char* wrong : {"s32[3] {0, 0, 0}", "s32[3] {8, 0, 0}"}) {
    EXPECT_THAT(OpinionOf(twice(kOverwriteElements), wrong),
                HasSubstr("expected 7 or 9"));
  }
  EXPECT_THAT(OpinionOf(twice("update_window_dims={}, "
                              "inserted_window_dims={0}, to_apply=minus"),
                        "s32[3] {-7, 0, 0}"),
              HasSubstr("expected -16"));
}

TEST(LatitudeTest, WhatHoldsOfEveryChoiceIsKnown) {
  const std::string below_ten = absl::StrCat(
      Scatter("s32[2,1] constant({{0}, {0}})", "s32[2] constant({7, 9})",
              kOverwriteElements),
      "\nless = compare(r, s32[3] constant({10, 0, 0})), direction=LT");
  EXPECT_THAT(OpinionOf(below_ten, "pred[3] {false, false, false}"), IsWrong());
}

TEST(LatitudeTest, AFalseClaimAboutIndicesLeavesTheResultUnknown) {
  const auto gather = [](absl::string_view indices) {
    return absl::StrCat(
        "r = gather(s32[4] constant({10, 20, 30, 40}), s32[2,1] constant(",
        indices,
        ")), offset_dims={}, collapsed_slice_dims={0}, start_index_map={0}, "
        "index_vector_dim=1, slice_sizes={1}, indices_are_sorted=true");
  };
  EXPECT_EQ(OpinionOf(gather("{{3}, {0}}"), "s32[2] {1, 2}"), "undecided");
  EXPECT_THAT(OpinionOf(gather("{{0}, {3}}"), "s32[2] {1, 2}"), IsWrong());
  const auto scatter = [](absl::string_view indices, absl::string_view claim) {
    return Scatter(absl::StrCat("s32[2,1] constant(", indices, ")"),
                   "s32[2] constant({7, 9})",
                   absl::StrCat(kOverwriteElements, ", ", claim, "=true"));
  };
  const std::string garbage = "s32[3] {1, 2, 3}";
  EXPECT_EQ(OpinionOf(scatter("{{1}, {0}}", "indices_are_sorted"), garbage),
            "undecided");
  EXPECT_EQ(OpinionOf(scatter("{{1}, {1}}", "unique_indices"), garbage),
            "undecided");
  EXPECT_THAT(OpinionOf(scatter("{{1}, {0}}", "unique_indices"), garbage),
              IsWrong());
}

TEST(LatitudeTest, WhatXlaPinsIsKnownAndTheFindingSaysSo) {
  const std::string shift =
      "r = shift-left(s32[3] constant({1, -3, 77}), "
      "s32[3] constant({32, 100, -1}))";
  EXPECT_EQ(OpinionOf(shift, "s32[3] {0, 0, 0}"), "allowed");
  EXPECT_THAT(OpinionOf(shift, "s32[3] {1, 0, 0}"),
              HasSubstr("only if a shift by the width or more"));
  EXPECT_EQ(OpinionOf("r = shift-right-arithmetic(s8[] constant(-3), "
                      "s8[] constant(8))",
                      "s8[] -1"),
            "allowed");
  const std::string convert =
      "r = s8[4] convert(f32[4] constant({300, -inf, nan, 5}))";
  EXPECT_EQ(OpinionOf(convert, "s8[4] {127, -128, 0, 5}"), "allowed");
  EXPECT_THAT(OpinionOf(convert, "s8[4] {44, -128, 0, 5}"),
              HasSubstr("only if a conversion to an integer saturates"));
  EXPECT_THAT(OpinionOf(convert, "s8[4] {44, -128, 0, 6}"),
              AllOf(HasSubstr("expected 5"), Not(HasSubstr("only if"))));
  const std::string narrow =
      "r = f4e2m1fn[2] convert(f32[2] constant({-inf, 2}))";
  EXPECT_EQ(OpinionOf(narrow, "f4e2m1fn[2] {-6, 2}"), "allowed");
  EXPECT_THAT(OpinionOf(narrow, "f4e2m1fn[2] {0, 2}"),
              HasSubstr("only if a conversion to a float type without"));
  EXPECT_THAT(OpinionOf(narrow, "f4e2m1fn[2] {0, 4}"),
              AllOf(HasSubstr("expected 2"), Not(HasSubstr("only if"))));
}

// 1 + 2^-9 + 2^-13, of which bf16 keeps one term and TF32 two.
std::string DotWith(absl::string_view attribute) {
  return absl::StrCat(
      "r = f32[] dot(f32[1] constant({1.0020751953125}), f32[1] constant({1})),"
      " lhs_contracting_dims={0}, rhs_contracting_dims={0}, ",
      attribute);
}

TEST(LatitudeTest, ADotMayRoundAsItsAlgorithmAndItsPrecisionSay) {
  constexpr char kInBf16[] = "f32[] 1";
  constexpr char kInTf32[] = "f32[] 1.001953125";
  EXPECT_THAT(OpinionOf(DotWith("algorithm=dot_bf16_bf16_f32"), kInBf16),
              IsNotWrong());
  for (const char* attribute :
       {"algorithm=dot_tf32_tf32_f32", "operand_precision={high,high}"}) {
    EXPECT_THAT(OpinionOf(DotWith(attribute), kInTf32), IsNotWrong());
    EXPECT_THAT(OpinionOf(DotWith(attribute), kInBf16), IsWrong());
  }
  for (const char* attribute :
       {"algorithm=dot_f32_f32_f32", "algorithm=dot_bf16_bf16_f32_x6",
        "operand_precision={highest,highest}"})
    EXPECT_THAT(OpinionOf(DotWith(attribute), kInTf32), IsWrong());
  EXPECT_EQ(OpinionOf(DotWith("algorithm=dot_of_a_later_version"), "f32[] 7"),
            "undecided");
}

}  // namespace
}  // namespace hlofuzz
