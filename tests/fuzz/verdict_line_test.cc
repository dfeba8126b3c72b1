#include "fuzz/workers/verdict_line.h"

#include "tests/support/testing.h"

namespace hlofuzz {
namespace {

TEST(VerdictLineTest, KeepsEveryOpcodeOnOneLine) {
  Verdict sent = {.elements = 7,
                  .decided = 5,
                  .passes = {{"cse", true}, {"dce", false}},
                  .has_result = true,
                  .rules = {"add-zero", "add-zero"}};
  for (int i = 0; i < static_cast<int>(Opcode::kCount); ++i)
    sent.ops.push_back(static_cast<Opcode>(i));
  const std::string line = VerdictToLine(sent);
  EXPECT_EQ(line.find('\n'), std::string::npos);

  const Verdict got = VerdictFromLine(line);
  EXPECT_EQ(got.outcome, Verdict::Outcome::kAgrees);
  EXPECT_EQ(got.elements, 7);
  EXPECT_EQ(got.decided, 5);
  EXPECT_TRUE(got.has_result);
  EXPECT_EQ(got.ops, sent.ops);
  EXPECT_EQ(got.rules, sent.rules);
  ASSERT_EQ(got.passes.size(), 2);
  EXPECT_TRUE(got.passes[0].changed);
  EXPECT_EQ(got.passes[1].name, "dce");
  EXPECT_FALSE(got.passes[1].changed);
}

TEST(VerdictTest, IndentsTheLinesOfAMessage) {
  EXPECT_EQ(
      Describe(Verdict{.outcome = Verdict::Outcome::kFinding,
                       .kind = "error",
                       .blame = "algsimp",
                       .detail = "bad shape\n\t\n\nFailed after algsimp\n"}),
      "error in algsimp: bad shape\n    Failed after algsimp");
}

TEST(VerdictLineTest, KeepsTheFactsOfAFinding) {
  const Verdict got =
      VerdictFromLine(VerdictToLine({.outcome = Verdict::Outcome::kFinding,
                                     .devices = 4,
                                     .dropped = {"layouts"},
                                     .premise = Premise::kConversionSaturates,
                                     .checker = "uses",
                                     .is_of_the_target = true}));
  EXPECT_EQ(got.devices, 4);
  EXPECT_THAT(got.dropped, ElementsAre("layouts"));
  EXPECT_EQ(got.premise, Premise::kConversionSaturates);
  EXPECT_EQ(got.checker, "uses");
  EXPECT_TRUE(got.is_of_the_target);
}

TEST(VerdictLineTest, KeepsTextThatHoldsItsSeparators) {
  const Verdict sent = {.outcome = Verdict::Outcome::kFinding,
                        .detail = "one\ntwo\x1fthree",
                        .target_passes = std::vector<std::string>()};
  const Verdict got = VerdictFromLine(VerdictToLine(sent));
  EXPECT_EQ(got.outcome, sent.outcome);
  EXPECT_EQ(got.detail, sent.detail);
  EXPECT_EQ(got.target_passes, sent.target_passes);
}

}  // namespace
}  // namespace hlofuzz
