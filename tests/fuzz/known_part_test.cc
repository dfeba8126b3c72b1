#include "fuzz/oracle/known_part.h"

#include <memory>
#include <string>

#include "ir/check/invariants.h"
#include "tests/support/testing.h"

namespace hlofuzz {
namespace {

// A loop whose state is (counter, doubted, later), where `later` gets
// `doubted`.
std::string KnownResultOfLoop(const std::string& tested) {
  const std::unique_ptr<Module> part = KnownPartOf(*ParseValid(R"(
    twice {
      x = s32[] parameter(0)
      r = add(x, x)
    }
    test {
      s = (s32[], s32[], s32[]) parameter(0)
      r = compare(s#)" + tested + R"(, s32[] constant(3)), direction=LT
    }
    body {
      s = (s32[], s32[], s32[]) parameter(0)
      u = s32[] custom-call(s#0), custom_call_target="unknown"
      next = call(s#0), to_apply=twice
      doubted = call(u), to_apply=twice
      r = tuple(next, doubted, s#1)
    }
    ENTRY main {
      one = s32[] constant(1)
      r = while((s32[], s32[], s32[]) tuple(one, one, one)), condition=test, body=body
    })"));
  if (part == nullptr) return "nothing";
  EXPECT_EQ(MessageOf(CheckInvariants(*part)), "ok");
  return ResultOf(*part);
}

TEST(KnownPartTest, FollowsEachElementThroughLoopsAndSharedFunctions) {
  EXPECT_EQ(KnownResultOfLoop("0"), "(4, {}, {})");
}

TEST(KnownPartTest, ALoopWhoseTestIsInDoubtLeavesNothing) {
  EXPECT_EQ(KnownResultOfLoop("2"), "nothing");
}

}  // namespace
}  // namespace hlofuzz
