// The ops and types that XLA has gained most recently, and those that order
// others.

#include <string>

#include "tests/support/opinion.h"
#include "tests/support/testing.h"

namespace hlofuzz {
namespace {

auto IsOutOfRange() { return HasSubstr("expected"); }

TEST(RecentOpsTest, AnFmaRoundsOnce) {
  // 4097^2 = 2^24 + 2^13 + 1, whose last bit no f32 holds.
  const std::string fma =
      "x = f32[] constant(4097)\nr = fma(x, x, f32[] constant(-16785408))";
  EXPECT_EQ(ResultOf(fma), "1");
  EXPECT_EQ(OpinionOf(fma, "f32[] 1"), "allowed");
  EXPECT_THAT(OpinionOf(fma, "f32[] 100"), IsOutOfRange());
}

TEST(RecentOpsTest, PowersAndLogarithmsOfTwo) {
  EXPECT_EQ(ResultOf("r = exp2(f32[3] constant({-1, 10, -inf}))"),
            "{0.5, 1024, 0}");
  EXPECT_EQ(ResultOf("r = log2(f32[3] constant({0.5, 1024, 0}))"),
            "{-1, 10, -inf}");
}

TEST(RecentOpsTest, AResultAccuracyWidensTheRange) {
  const std::string plain = "r = exponential(f32[] constant(1))";
  const std::string coarse =
      plain + ", result_accuracy={tolerance={atol=0,rtol=0.01,ulps=0}}";
  EXPECT_THAT(OpinionOf(plain, "f32[] 2.73"), IsOutOfRange());
  EXPECT_THAT(OpinionOf(coarse, "f32[] 2.73"), Not(IsOutOfRange()));
  EXPECT_THAT(OpinionOf(coarse, "f32[] 2.8"), IsOutOfRange());
}

TEST(RecentOpsTest, AStochasticConvertGoesOutwardsForSmallRandomNumbers) {
  EXPECT_EQ(ResultOf(R"(
      x = f32[4] constant({1.25, 1.25, -1.25, 300})
      r = s8[4] stochastic-convert(x, u32[4] constant({1073741823, 1073741824, 0, 0})))"),
            "{2, 1, -2, 127}");
}

TEST(RecentOpsTest, AScanCarriesItsStateFromEitherEnd) {
  const std::string scan = R"(
    step {
      x = s32[] parameter(0)
      carry = s32[] parameter(1)
      ROOT t = tuple(carry, s32[] add(x, carry))
    }
    ENTRY main {
      r = scan(s32[3] constant({1, 2, 3}), s32[] constant(10)), dimensions={0}, num_carries=1, to_apply=step)";
  EXPECT_EQ(ResultOf(scan + "}"), "({10, 11, 13}, 16)");
  EXPECT_EQ(ResultOf(scan + ", is_reverse=true}"), "({15, 13, 10}, 16)");
}

TEST(RecentOpsTest, ARaggedDotGivesEachGroupOfRowsItsOwnMatrix) {
  EXPECT_EQ(ResultOf(R"(
      r = ragged-dot(s32[3,1] constant({{1}, {2}, {3}}), s32[2,1,1] constant({{{10}}, {{100}}}), s32[2] constant({1, 2})),
          lhs_contracting_dims={1}, rhs_contracting_dims={1}, lhs_ragged_dims={0}, rhs_group_dims={0})"),
            "{{10}, {200}, {300}}");
}

TEST(RecentOpsTest, AScaledDotScalesEachBlock) {
  EXPECT_EQ(ResultOf(R"(
      x = f4e2m1fn[1,4] constant({{1, 1, 2, 2}})
      r = f32[1,1] scaled-dot(x, x, f8e8m0fnu[1,2] constant({{1, 4}}), f8e8m0fnu[1,2] constant({{2, 2}})),
          lhs_contracting_dims={1}, rhs_contracting_dims={1})"),
            "{{68}}");
}

TEST(RecentOpsTest, OrderingOpsPassTheirValueOn) {
  EXPECT_EQ(ResultOf(R"(
      x = s32[] add-dependency(s32[] constant(5), token[] after-all())
      y = s32[] copy-done((s32[], s32[], u32[]) copy-start(x))
      start = ((s32[]), s32[], s32[]) negate-start(y)
      r = s32[] negate-done(start))"),
            "-5");
}

TEST(RecentOpsTest, ACollectiveInTheShortAsyncFormIsNotTheOpOfThatName) {
  for (const char* state : {"((s32[1]), s32[1])", "(s32[1], s32[1])"}) {
    EXPECT_EQ(ResultOf(absl::StrCat("start = ", state,
                                    " all-gather-start(s32[1] constant({5})), "
                                    "dimensions={0}, replica_groups={}\n"
                                    "r = s32[1] all-gather-done(start)")),
              "{5}");
  }
}

TEST(RecentOpsTest, AUniformRngStaysWithinItsBounds) {
  const std::string rng =
      "r = s32[2] rng(s32[] constant(3), s32[] constant(6)), "
      "distribution=rng_uniform";
  EXPECT_THAT(OpinionOf(rng, "s32[2] {3, 5}"), Not(IsOutOfRange()));
  EXPECT_THAT(OpinionOf(rng, "s32[2] {3, 6}"), IsOutOfRange());
}

TEST(RecentOpsTest, AUniformRngNeverRoundsToItsUpperBound) {
  // No bf16 lies between these bounds.
  EXPECT_EQ(ResultOf("r = bf16[6] rng(bf16[] constant(1), "
                     "bf16[] constant(1.0078125)), distribution=rng_uniform"),
            "{1, 1, 1, 1, 1, 1}");
}

// In steps of the smallest f16, the products are 2.75, 0.75 and almost -0. They
// give 4 if each is rounded, and 3 if only their sum is.
TEST(StorageTypesTest, ASumOfProductsMayBeRoundedOnceToASubnormal) {
  const std::string sum = R"(
    step = f16[] constant(-5.96e-08)
    a = multiply(step, f16[] constant(-2.75))
    b = multiply(step, f16[] constant(-0.75))
    c = multiply(step, f16[] constant(5.96e-08))
    r = add(add(a, b), c))";
  EXPECT_THAT(OpinionOf(sum, "f16[] 1.788e-07"), Not(IsOutOfRange()));
  EXPECT_THAT(OpinionOf(sum, "f16[] 4.768e-07"), IsOutOfRange());
}

TEST(StorageTypesTest, SmallIntegersWrapAndSaturate) {
  EXPECT_EQ(ResultOf("x = s4[2] constant({7, -8})\nr = add(x, x)"), "{-2, 0}");
  EXPECT_EQ(ResultOf("r = u2[3] convert(f32[3] constant({-1, 2.5, 9}))"),
            "{0, 2, 3}");
  EXPECT_EQ(ResultOf("r = count-leading-zeros(u4[2] constant({0, 5}))"),
            "{4, 1}");
}

TEST(StorageTypesTest, TheFirstElementTakesTheLowestBits) {
  EXPECT_EQ(ResultOf("r = u8[] bitcast-convert(s4[2] constant({1, -1}))"),
            "241");
  EXPECT_EQ(ResultOf("r = u2[4] bitcast-convert(u8[] constant(228))"),
            "{0, 1, 2, 3}");
  EXPECT_EQ(ResultOf("r = u8[1] bitcast(u4[2]{0:E(4)} constant({1, 2}))"),
            "{33}");
}

TEST(StorageTypesTest, EachFloatOverflowsInItsOwnWay) {
  const auto through = [](const std::string& type) {
    return ResultOf("r = f32[3] convert(" + type +
                    "[3] convert(f32[3] constant({1e6, -0, 3})))");
  };
  EXPECT_EQ(through("f4e2m1fn"), "{6, -0.0, 3}");
  EXPECT_EQ(through("f6e3m2fn"), "{28, -0.0, 3}");
  EXPECT_EQ(through("f8e4m3"), "{inf, -0.0, 3}");
  EXPECT_EQ(through("f8e4m3fnuz"), "{-nan, 0, 3}");
  EXPECT_EQ(through("f8e8m0fnu"), "{1048576, nan, 4}");
}

TEST(StorageTypesTest, ASumOfScalesStartsFromZero) {
  EXPECT_THAT(
      OpinionOf(
          "r = dot(f8e8m0fnu[] constant(2), f8e8m0fnu[2] constant({nan, 4}))",
          "f8e8m0fnu[2] {nan, 8}"),
      Not(IsOutOfRange()));
}

TEST(JaxCallsTest, ASpecialFunctionMayFlushItsOperand) {
  const std::string call =
      R"(r = f32[2] custom-call(f32[2] constant({-1e-45, 3})), custom_call_target="cpu_lgamma_ffi")";
  EXPECT_THAT(OpinionOf(call, "f32[2] {inf, 0.6931472}"), Not(IsOutOfRange()));
  EXPECT_THAT(OpinionOf(call, "f32[2] {inf, 0.6932}"), IsOutOfRange());
}

TEST(FloatBitsTest, ARangeFollowsASignThatIsCopiedByMasks) {
  const std::string copied = R"(
    bits = u32[] bitcast-convert(f32[] multiply(f32[] constant(0.1), f32[] constant(3)))
    r = f32[] bitcast-convert(u32[] xor(bits, u32[] constant(MASK))))";
  const auto with = [&](const std::string& mask) {
    return std::string(copied).replace(copied.find("MASK"), 4, mask);
  };
  EXPECT_EQ(OpinionOf(with("2147483648"), "f32[] -0.3"), "allowed");
  EXPECT_THAT(OpinionOf(with("2147483648"), "f32[] 0.3"), IsOutOfRange());
  // XLA may drop this mask and both casts, and regroup the product with its
  // users.
  EXPECT_EQ(OpinionOf(with("0"), "f32[] 0.3"), "undecided");
}

TEST(FloatBitsTest, AnInexactValueEqualsItself) {
  const std::string is_nan =
      "x = f32[] tanh(f32[] constant(0.3))\nr = compare(x, x), direction=NE";
  EXPECT_EQ(OpinionOf(is_nan, "pred[] false"), "allowed");
  EXPECT_THAT(OpinionOf(is_nan, "pred[] true"), IsOutOfRange());
}

TEST(JaxCallsTest, ThreefryGivesTheVectorOfItsAuthors) {
  EXPECT_EQ(ResultOf(R"(
      z = u32[] constant(0)
      r = (u32[], u32[]) custom-call(z, z, z, z), custom_call_target="cu_threefry2x32_ffi")"),
            "(1797259609, 2579123966)");
}

TEST(JaxCallsTest, EigenvaluesAreHeldToButNotTheSignsOfVectors) {
  const std::string eigh = R"(
    e = (f32[2,2], f32[2], s32[]) custom-call(f32[2,2] constant({{2, 1}, {1, 2}})),
        custom_call_target="lapack_ssyevd_ffi", backend_config={mode = 86 : ui8, uplo = 76 : ui8}
    r = get-tuple-element(e), index=)";
  EXPECT_EQ(OpinionOf(eigh + "1", "f32[2] {1, 3}"), "allowed");
  EXPECT_THAT(OpinionOf(eigh + "1", "f32[2] {3, 1}"), IsOutOfRange());
  EXPECT_EQ(OpinionOf(eigh + "0", "f32[2,2] {{0.7, 0.7}, {-0.7, 0.7}}"),
            "undecided");
}

TEST(JaxCallsTest, ADecompositionOfHugeNumbersGivesNoStrayMemory) {
  EXPECT_THAT(ResultOf(R"(
    s = (c128[1,1], f64[1], c128[1,1], c128[1,1], s32[]) custom-call(
        c128[1,1] constant({{(1.7e308, 1.7e308)}})), custom_call_target="lapack_zgesdd_ffi"
    r = get-tuple-element(s), index=2)"),
              HasSubstr("(nan, nan)"));
  EXPECT_THAT(ResultOf(R"(
    e = (c128[2], c128[2,2], c128[2,2], s32[]) custom-call(
        c128[2,2] constant({{(1, 0), (1e308, 0)}, {(1e308, 0), (2, 0)}})),
        custom_call_target="lapack_zgeev_ffi"
    values = get-tuple-element(e), index=0
    r = s32[2] convert(log(abs(values))))"),
              HasSubstr("{709, 709}"));
}

TEST(JaxCallsTest, ACallWithTheWrongShapesIsRefused) {
  EXPECT_THAT(
      ResultOf(
          R"(r = (f32[2,3], s32[]) custom-call(f32[2,3] constant({{1, 2, 3}, {4, 5, 6}})),
                              custom_call_target="lapack_spotrf_ffi")"),
      HasSubstr("do not fit together"));
  EXPECT_THAT(
      ResultOf(
          R"(r = f32[] custom-call(f32[] constant(1)), custom_call_target="lapack_sgetrf_ffi")"),
      HasSubstr("gives 3"));
}

}  // namespace
}  // namespace hlofuzz
