#include <filesystem>

#include "base/files.h"
#include "fuzz/libfuzzer/entry_points.h"
#include "fuzz/oracle/compare.h"
#include "fuzz/oracle/judge.h"
#include "fuzz/targets/interp_target.h"
#include "ir/custom_call/registry.h"
#include "ir/text/literal_text.h"
#include "tests/support/testing.h"

namespace hlofuzz {
namespace {

std::string Mismatch(absl::string_view expected, absl::string_view actual) {
  return FindMismatch(ParseLiteral(expected).value(),
                      ParseLiteral(actual).value())
      .value_or("none");
}

TEST(CompareTest, OnlyTheBitsOfANanMayDiffer) {
  EXPECT_EQ(Mismatch("f32[2] {nan, 1}", "f32[2] {-nan, 1}"), "none");
  EXPECT_EQ(Mismatch("f32[2,2] {{1, 2}, {0, 1}}",
                     "f32[2,2] {{1, 2}, {-0.0, 1.0000001}}"),
            "output 0 at [1,0] is -0.0, expected 0 (2 of 4 elements differ)");
  EXPECT_THAT(Mismatch("c64[] (nan, 1)", "c64[] (nan, 2)"),
              HasSubstr("expected (nan, 1)"));
  EXPECT_THAT(Mismatch("s32[] 1", "u32[] 1"), HasSubstr("the result is u32[]"));
}

class ZeroTarget final : public Target {
 public:
  absl::string_view name() const override { return "zeros"; }
  absl::StatusOr<Literal> Run(const Module& module, absl::Span<const Literal>,
                              const Budget&) override {
    return Literal(module.entry()->root()->shape());
  }
};

TEST(JudgeTest, BlamesTheTargetIfNoPassIsWrong) {
  ZeroTarget target;
  EXPECT_THAT(
      Describe(
          Judge({.module = ParseValid("r = abs(negate(s32[] constant(3)))")},
                StandardPipeline(), target)),
      HasSubstr("wrong-result in zeros: output 0 at [] is 0, expected 3"));
}

class HangingTarget final : public Target {
  absl::string_view name() const override { return "hangs"; }
  absl::StatusOr<Literal> Run(const Module& /*module*/,
                              absl::Span<const Literal> /*inputs*/,
                              const Budget& budget) override {
    return OutOfTrips(budget, "the loop");
  }
};

TEST(JudgeTest, ALoopThatEndsOnlyByTheSignOfANanMayHang) {
  const auto judge_adding = [](absl::string_view step) {
    HangingTarget target;
    return Judge({.module = ParseValid(absl::StrCat(R"(
      body { ROOT a = f32[] add(f32[] parameter(0), f32[] constant()",
                                                    step, R"()) }
      test {
        ROOT c = pred[] compare(f32[] parameter(0), f32[] constant(1)),
                        direction=LT, type=TOTALORDER
      }
      ENTRY main {
        ROOT w = f32[] while(f32[] constant(0)), condition=test, body=body
      })"))},
                 {}, target);
  };
  EXPECT_EQ(judge_adding("2").kind, kind::kHang);
  const Verdict open = judge_adding("-nan");
  EXPECT_EQ(open.outcome, Verdict::Outcome::kUnjudged);
  EXPECT_THAT(open.detail, HasSubstr("which may be right"));
}

TEST(JudgeTest, DoesNotAgreeWhereNothingWasCompared) {
  InterpTarget target;
  for (const char* text : {"r = s32[0] constant({})", "r = u32[] new-op()"}) {
    EXPECT_EQ(Judge({.module = ParseValid(text)}, {}, target).outcome,
              Verdict::Outcome::kUnjudged);
  }
}

TEST(JudgeTest, APassMustNotRelyOnWhatXlaLeavesOpen) {
  const Pass by_zero = {.name = "by-zero", .run = [](Module& module) {
                          InstructionNamed(module, "n")
                              ->mutable_attributes()
                              .Set(attr::kValue,
                                   Literal::Integer(ElementType::kS32, 0));
                          return true;
                        }};
  // The interpreter gives -1 either way.
  const Case test_case = {
      ParseValid("n = s32[] constant(1)  r = divide(s32[] constant(-1), n)"),
      {}};
  InterpTarget target;
  const Verdict verdict = Judge(test_case, {&by_zero}, target);
  EXPECT_EQ(verdict.blame, "by-zero");
  EXPECT_THAT(verdict.detail, HasSubstr("leaves to the implementation"));
}

TEST(JudgeTest, ARangeThatExcludesTheInterpretersResultIsOurOwnFault) {
  // It gives another number to the exact run than to the one over ranges.
  RegisterCustomCall("counter", [calls = 0](const Instruction&,
                                            absl::Span<const Literal>) mutable {
    return Literal::Integer(ElementType::kS32, ++calls);
  });
  ZeroTarget target;
  const Verdict verdict =
      Judge({.module = ParseValid(
                 R"(r = s32[] custom-call(), custom_call_target="counter")")},
            {}, target);
  EXPECT_EQ(verdict.kind, kind::kInternal);
  EXPECT_EQ(verdict.blame, "ranges");
  EXPECT_FALSE(verdict.is_of_the_target);
}

TEST(CorpusTest, EverySeedPassesItsTarget) {
  int seeds = 0;
  for (const auto& entry :
       std::filesystem::recursive_directory_iterator(HLOFUZZ_CORPUS)) {
    if (!entry.is_regular_file()) continue;
    const std::string text = ReadFile(entry.path()).value();
    const std::vector<uint8_t> bytes(text.begin(), text.end());
    const std::string target = entry.path().parent_path().filename();
    absl::Status status;
    if (target == "parser") status = FuzzParser(text);
    if (target == "pipeline") status = FuzzPipeline(bytes);
    if (target == "modules") status = FuzzModule(text);
    if (target == "mutations") status = FuzzMutations(bytes);
    if (target == "ptx") status = FuzzPtx(text);
    EXPECT_EQ(MessageOf(status), "ok") << entry.path();
    ++seeds;
  }
  EXPECT_GT(seeds, 10);
}

}  // namespace
}  // namespace hlofuzz
