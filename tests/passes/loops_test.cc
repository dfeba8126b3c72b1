#include <optional>

#include "absl/strings/str_replace.h"
#include "absl/strings/substitute.h"
#include "passes/analysis/counting.h"
#include "passes/analysis/trip_count.h"
#include "tests/support/testing.h"

namespace hlofuzz {
namespace {

// The parts of a loop over (i, sum, k), which starts with (start, x, y).
struct Loop {
  std::string start = "0";
  std::string test = "compare(i, s32[] constant(5)), direction=LT";
  std::string next = "add(i, s32[] constant(1))";
  std::string sum = "add(sum, k)";
  std::string result = "get-tuple-element(w), index=1";
  std::string attributes;

  std::string Text() const {
    return absl::Substitute(R"(
      test {
        s = (s32[], f32[2], f32[2]) parameter(0)
        i = get-tuple-element(s), index=0
        more = $1
      }
      step {
        s = (s32[], f32[2], f32[2]) parameter(0)
        i = get-tuple-element(s), index=0
        sum = get-tuple-element(s), index=1
        k = get-tuple-element(s), index=2
        next = $2
        new_sum = $3
        t = tuple(next, new_sum, k)
      }
      ENTRY main {
        x = f32[2] parameter(0)
        y = f32[2] parameter(1)
        w = while(tuple(s32[] constant($0), x, y)), condition=test, body=step $5
        r = $4
      })",
                            start, test, next, sum, result, attributes);
  }
};

std::string Below(int64_t bound) {
  return absl::StrCat("compare(i, s32[] constant(", bound, ")), direction=LT");
}

std::optional<uint64_t> Trips(const Loop& loop) {
  return TripCount(*InstructionNamed(*ParseValid(loop.Text()), "w"));
}

std::string After(absl::string_view pass, const Loop& loop) {
  return Expression(
      Rewritten(absl::StrCat(pass, ",tuple-simplifier"), loop.Text())
          ->entry()
          ->root());
}

TEST(TripCountTest, RoundsUpWhenTheStepOvershoots) {
  EXPECT_EQ(Trips({.test = Below(1), .next = "add(i, s32[] constant(3))"}), 1);
  EXPECT_EQ(Trips({.start = "-7",
                   .test = Below(0),
                   .next = "add(s32[] constant(3), i)"}),
            3);
}

TEST(TripCountTest, ReadsMirroredTestsAndSubtraction) {
  EXPECT_EQ(Trips({.start = "1000000",
                   .test = "compare(s32[] constant(0), i), direction=LE",
                   .next = "subtract(i, s32[] constant(10))"}),
            100001);
}

TEST(TripCountTest, FollowsCountersThatAreNotLinear) {
  EXPECT_EQ(Trips({.start = "1", .test = Below(10), .next = "add(i, i)"}), 4);
  EXPECT_EQ(Trips({.start = "1",
                   .test = Below(10),
                   .next = "subtract(s32[] constant(1), i)"}),
            std::nullopt);
}

TEST(TripCountTest, DoesNotGuessFromData) {
  EXPECT_EQ(Trips({.next = "add(i, s32[] bitcast-convert(f16[2] convert(k)))"}),
            std::nullopt);
}

TEST(CountTripsTest, AgreesWithRunningEveryKindOfEightBitLoop) {
  for (const ElementType type : {ElementType::kS8, ElementType::kU8}) {
    // Every step and direction, with starts and bounds that take in both ends.
    for (int n = 0; n < 256 * 6 * 6 * 6; ++n) {
      const auto value = [&](int index) {
        constexpr int kValues[] = {0, 1, 77, 127, 128, 255};
        return WrapInteger(type, kValues[index % 6]);
      };
      const Counter counter = {type, value(n),
                               static_cast<Direction>(n / 6 % 6), value(n / 36),
                               WrapInteger(type, n / 216)};
      std::optional<uint64_t> expected;
      int64_t i = counter.start;
      for (int trips = 0; trips <= 256 && !expected.has_value(); ++trips) {
        const int64_t b = counter.bound;
        const bool goes_on[] = {i == b, i != b,  (i < b),
                                i <= b, (i > b), i >= b};
        if (!goes_on[static_cast<int>(counter.direction)]) expected = trips;
        i = WrapInteger(type, i + counter.step);
      }
      ASSERT_EQ(CountTrips(counter), expected) << NameOf(type) << " " << n;
    }
  }
}

TEST(CountTripsTest, SolvesSixtyFourBitLoopsThatWrap) {
  // 3 * 0xAAAAAAAAAAAAAAAB is 1 modulo 2^64.
  EXPECT_EQ(CountTrips({ElementType::kU64, 0, Direction::kNe, 1, 3}),
            0xAAAAAAAAAAAAAAAB);
  EXPECT_EQ(CountTrips({ElementType::kU64, 0, Direction::kLt, -1, 1}),
            ~uint64_t{0});
  EXPECT_EQ(CountTrips({ElementType::kS64, 0, Direction::kLe, INT64_MAX, 1}),
            std::nullopt);
}

TEST(WhileSimplifierTest, RemovesLoopsOfZeroOrOneTrip) {
  EXPECT_EQ(After("while-simplifier", {.test = Below(0)}), "x");
  EXPECT_EQ(After("while-simplifier", {.test = Below(1)}), "add(x, y)");
}

TEST(WhileSimplifierTest, DropsStateThatNothingDependsOn) {
  EXPECT_EQ(After("while-simplifier", {.sum = "negate(sum)"}),
            "while(tuple(0, x))[1]");
  EXPECT_EQ(
      After("while-simplifier", {.result = "get-tuple-element(w), index=0"}),
      "while(tuple(0))[0]");
  EXPECT_FALSE(Changes("while-simplifier", Loop().Text()));
}

TEST(WhileSimplifierTest, ForwardsInvariantState) {
  EXPECT_EQ(
      After("while-simplifier", {.result = "get-tuple-element(w), index=2"}),
      "y");
  EXPECT_EQ(
      After("while-simplifier", {.sum = "negate(sum)", .result = "copy(w)"}),
      "copy(tuple(while(tuple(0, x))[0], while(tuple(0, x))[1], y))");
}

TEST(WhileSimplifierTest, KeepsSideEffectsAndWhatFeedsThem) {
  const Loop loop = {.test = Below(1),
                     .sum = "copy(sum)  sent = () send-to-host(k)",
                     .result = "get-tuple-element(w), index=0"};
  const auto module = Rewritten("while-simplifier", loop.Text());
  EXPECT_EQ(Expression(module->entry()->root()), "while(tuple(0, y))[0]");
  EXPECT_EQ(CountOps(*module, Opcode::kOpaque), 1);
  EXPECT_FALSE(Changes("while-unroller", loop.Text()));
}

TEST(WhileUnrollerTest, UnrollsShortLoopsFully) {
  EXPECT_EQ(After("while-unroller", {.test = Below(3)}),
            "add(add(add(x, y), y), y)");
  EXPECT_FALSE(Changes("while-unroller", Loop{.test = Below(17)}.Text()));
}

TEST(WhileUnrollerTest, PeelsWhatDoesNotFillARoundAndDropsTheOldCount) {
  const Loop loop = {.attributes =
                         R"(, backend_config={"known_trip_count":{"n":"5"}})"};
  const auto module =
      Rewritten("while-unroller-by-2,tuple-simplifier", loop.Text());
  const Instruction* unrolled = module->entry()->root()->operand(0);
  EXPECT_EQ(Expression(unrolled), "while(tuple(add(0, 1), add(x, y), y))");
  EXPECT_EQ(TripCount(*unrolled), 2);
  EXPECT_THAT(unrolled->attributes().opaque(), IsEmpty());
}

TEST(InvariantCodeMotionTest, HoistsWhatIsTheSameOnEveryTrip) {
  EXPECT_EQ(After("while-invariant-code-motion",
                  {.sum = "add(sum, negate(sine(k)))"}),
            "while(tuple(0, x, y, negate(sine(y))))[1]");
}

TEST(InvariantCodeMotionTest, HeavyWorkFromALoopThatNeverRunsIsNoHang) {
  const Loop loop = {.test = Below(0),
                     .sum = R"(f32[2,6000000] broadcast(k), dimensions={0}
                               new_sum.1 = dot(new_sum, new_sum), lhs_batch_dims={0}, rhs_batch_dims={0},
                                   lhs_contracting_dims={1}, rhs_contracting_dims={1})"};
  const std::string text = absl::StrReplaceAll(
      loop.Text(), {{"(next, new_sum,", "(next, new_sum.1,"}});
  EXPECT_EQ(
      CountOps(*Rewritten("while-invariant-code-motion", text), Opcode::kDot),
      1);
}

TEST(InvariantCodeMotionTest, DoesNotDoubleAtEachLevelOfSharedBodies) {
  constexpr int kLevels = 14;
  std::string text = R"(
    test {
      s = (s32[]) parameter(0)
      i = get-tuple-element(s), index=0
      r = compare(i, s32[] constant(0)), direction=LT
    }
    body0 {
      s = (s32[]) parameter(0)
      i = get-tuple-element(s), index=0
      r = tuple(add(i, negate(s32[] constant(-3))))
    })";
  for (int level = 1; level <= kLevels; ++level) {
    absl::SubstituteAndAppend(&text, R"(
      body$1 {
        s = (s32[]) parameter(0)
        i = get-tuple-element(s), index=0
        a = while(tuple(i)), condition=test, body=body$0
        b = while(a), condition=test, body=body$0
        j = get-tuple-element(b), index=0
        r = tuple(j)
      })",
                              level - 1, level);
  }
  absl::SubstituteAndAppend(&text, R"(
    ENTRY main { r = while((s32[]) parameter(0)), condition=test, body=body$0 })",
                            kLevels);
  const auto module = Rewritten("while-invariant-code-motion", text);
  EXPECT_LT(CountOps(*module, Opcode::kNegate), 1 << (kLevels - 3));
}

TEST(InvariantCodeMotionTest, LeavesWhatVariesOrIsFreeOrMayFail) {
  for (const char* sum : {"add(k, sine(sum))", "add(sum, f32[2] reshape(k))",
                          "f32[2] custom-call(k), custom_call_target=\"f\""}) {
    EXPECT_FALSE(
        Changes("while-invariant-code-motion", Loop{.sum = sum}.Text()))
        << sum;
  }
}

}  // namespace
}  // namespace hlofuzz
