#include "fuzz/findings/listed_bugs.h"

#include "tests/support/testing.h"

namespace hlofuzz {
namespace {

// Returns the name of the listed bug that a wrong minimum of an array
// resembles, or "" if there is none.
std::string BugLikeWrongMinimum(absl::string_view attributes_of_array) {
  const auto module = ParseValid(absl::StrCat(R"(
      smaller {
        a = f32[] parameter(0)
        b = f32[] parameter(1)
        m = f32[] minimum(a, b)
      }
      ENTRY main {
        x = f32[2] parameter(0))",
                                              attributes_of_array, R"(
        zero = f32[] constant(0)
        r = f32[] reduce(x, zero), dimensions={0}, to_apply=smaller
      })"));
  const Verdict verdict = {.outcome = Verdict::Outcome::kFinding,
                           .kind = std::string(kind::kWrongResult),
                           .blame = "codegen",
                           .stage = "codegen"};
  return ListedBugLike(verdict, *module).value_or(ListedBug{}).name;
}

TEST(ListedBugsTest, OnlyAShardedCaseResemblesABugThatNeedsShardings) {
  EXPECT_EQ(BugLikeWrongMinimum(", sharding={devices=[2]<=[2]}"),
            "sharded_minimum_drops_nan");
  EXPECT_NE(BugLikeWrongMinimum(""), "sharded_minimum_drops_nan");
}

}  // namespace
}  // namespace hlofuzz
