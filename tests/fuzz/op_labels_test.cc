#include "fuzz/findings/op_labels.h"

#include "absl/strings/substitute.h"
#include "fuzz/findings/cause.h"
#include "tests/support/testing.h"

namespace hlofuzz {
namespace {

std::unique_ptr<Module> CountingLoop(absl::string_view step,
                                     absl::string_view direction) {
  return ParseValid(
      absl::StrCat("test { s = (s32[]) parameter(0)  i = get-tuple-element(s), "
                   "index=0  r = compare(i, s32[] constant(0)), direction=",
                   direction,
                   " }\n"
                   "trip { s = (s32[]) parameter(0)  i = get-tuple-element(s), "
                   "index=0  r = tuple(",
                   step,
                   "(i, s32[] constant(1))) }\n"
                   "ENTRY e { s = (s32[]) parameter(0)  r = while(s), "
                   "condition=test, body=trip }"));
}

TEST(OpLabelsTest, ALoopHasTheFormsOfItsTestAndStep) {
  const auto labels = [](absl::string_view step, absl::string_view direction) {
    return TellingOps(*CountingLoop(step, direction), kind::kWrongResult);
  };
  EXPECT_THAT(labels("add", "LT"), ElementsAre("while"));
  EXPECT_THAT(labels("add", "GE"), ElementsAre("while+le"));
  EXPECT_THAT(labels("multiply", "NE"), ElementsAre("while+eq+multiply"));
}

TEST(OpLabelsTest, ALoopHasTheFormOfItsCounter) {
  const auto label = [](absl::string_view type, int start,
                        absl::string_view direction, absl::string_view step,
                        int amount) {
    const auto loop =
        ParseValid(absl::Substitute(R"(
        test { s = ($0[]) parameter(0)  i = get-tuple-element(s), index=0
               r = compare(i, $0[] constant(7)), direction=$2 }
        trip { s = ($0[]) parameter(0)  i = get-tuple-element(s), index=0
               r = tuple($3(i, $0[] constant($4))) }
        ENTRY e { r = while(tuple($0[] constant($1))), condition=test, body=trip })",
                                    type, start, direction, step, amount));
    return TellingOps(*loop, kind::kWrongResult).at(0);
  };
  EXPECT_EQ(label("s32", 0, "LT", "add", 1), "while");
  EXPECT_EQ(label("s32", 9, "GT", "add", -1), "while");
  EXPECT_EQ(label("s32", 0, "LT", "add", 3), "while+strided");
  EXPECT_EQ(label("u64", 20, "GT", "subtract", 3), "while+strided+subtract");
  EXPECT_EQ(label("u8", 0, "LT", "add", 255), "while+strided");
  EXPECT_EQ(label("u8", 9, "GT", "add", 255), "while+wrapping");
  EXPECT_EQ(label("s8", 100, "GT", "add", 5), "while+wrapping");
  EXPECT_EQ(label("s8", 0, "LT", "add", -1), "while+wrapping");
}

TEST(OpLabelsTest, TheLabelsOfFormat1StillNameTheirOps) {
  const auto holds = [](const Module& module, const char* label) {
    return !RarestOp(module, {"wrong-result", "algsimp", "", {label}}).empty();
  };
  EXPECT_TRUE(holds(*CountingLoop("subtract", "GE"), "while-subtracting"));
  EXPECT_FALSE(holds(*CountingLoop("subtract", "GE"), "while-inclusive"));
  EXPECT_TRUE(holds(*CountingLoop("add", "LE"), "while-inclusive"));
  EXPECT_TRUE(holds(*CountingLoop("add", "NE"), "while-equality"));
  EXPECT_TRUE(holds(*ParseValid("x = s32[4] parameter(0)  r = pad(x, s32[] "
                                "constant(0)), padding=-1_0_1"),
                    "pad-cropping"));
}

TEST(OpLabelsTest, ARewriteIsToldByTheOpsThatItChanged) {
  const auto before = ParseValid(R"(
      x = f32[8] parameter(0)
      i = s32[2] parameter(1)
      second = slice(i), slice={[1:2]}
      start = s32[] reshape(second)
      outer = dynamic-slice(x, start), dynamic_slice_sizes={4}
      inner = dynamic-slice(outer, start), dynamic_slice_sizes={2}
      r = reverse(inner), dimensions={0})");
  const auto after = ParseValid(R"(
      x = f32[8] parameter(0)
      start = s32[] parameter(1)
      both = dynamic-slice(x, add(start, start)), dynamic_slice_sizes={2}
      r = reverse(both), dimensions={0})");
  EXPECT_THAT(RewrittenOps(*before, *after), ElementsAre("dynamic-slice"));
  EXPECT_THAT(RewrittenOps(*before, *before), IsEmpty());
}

}  // namespace

}  // namespace hlofuzz
