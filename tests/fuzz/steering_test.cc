#include "fuzz/campaign/steering.h"

#include <algorithm>
#include <climits>
#include <functional>
#include <map>
#include <set>

#include "base/files.h"
#include "fuzz/campaign/hunt.h"
#include "fuzz/corpus/pieces.h"
#include "fuzz/generator/disguises.h"
#include "fuzz/generator/generator.h"
#include "fuzz/generator/xla_options.h"
#include "fuzz/libfuzzer/entry_points.h"
#include "fuzz/oracle/compare.h"
#include "ir/check/invariants.h"
#include "ir/text/printer.h"
#include "reference_interp/interpreter.h"
#include "tests/support/testing.h"

namespace hlofuzz {
namespace {

using OpTest = std::function<bool(const Instruction*)>;

int CasesWith(const Profile& profile, int cases, const OpTest& test,
              int enough = INT_MAX) {
  int count = 0;
  for (int i = 0; i < cases && count < enough; ++i) {
    Choices choices = ChoicesForCase(1, i);
    const Case generated = GenerateCase(choices, profile);
    EXPECT_EQ(MessageOf(CheckInvariants(*generated.module)), "ok");
    count += std::ranges::any_of(generated.module->computations(),
                                 [&](const Computation* computation) {
                                   return std::ranges::any_of(
                                       computation->instructions(), test);
                                 })
                 ? 1
                 : 0;
  }
  return count;
}

TEST(ReachTest, CasesForXlaHaveTheEdges) {
  const auto has_window =
      [](const std::function<bool(const WindowDim&)>& test) {
        return [=](const Instruction* op) {
          return op->Is(Opcode::kReduceWindow) &&
                 std::ranges::any_of(op->Get(attr::kWindow), test);
        };
      };
  const std::map<std::string, OpTest> edges = {
      {"a narrow index into a long dimension",
       [](const Instruction* op) {
         return op->Is(Opcode::kGather) &&
                BitWidth(op->operand(1)->shape().type()) == 8 &&
                std::ranges::max(op->operand(0)->shape().dims()) > 255;
       }},
      {"a large reduction",
       [](const Instruction* op) {
         return op->Is(Opcode::kReduce) &&
                op->operand(0)->shape().element_count() >= 4096;
       }},
      {"a large dot, with arithmetic and a reduce after it",
       [](const Instruction* op) {
         return op->Is(Opcode::kReduce) &&
                HasTrait(op->operand(0)->opcode(), kElementwise) &&
                op->operand(0)->operand(0)->Is(Opcode::kDot) &&
                op->operand(0)->shape().element_count() > 1 << 15;
       }},
      {"a dimension that a window only dilates",
       has_window([](const WindowDim& dim) {
         return dim == WindowDim{.base_dilation = 2};
       })},
      {"a loop with a float counter",
       [](const Instruction* op) {
         if (!op->Is(Opcode::kWhile)) return false;
         const Instruction& test = *op->while_condition()->root();
         return test.Is(Opcode::kCompare) &&
                IsFloat(test.operand(0)->shape().type());
       }},
      {"rank 8", [](const Instruction* op) { return op->shape().rank() == 8; }},
      {"a window that crops",
       has_window([](const WindowDim& dim) { return dim.pad_high < 0; })},
      {"control flow in a reducer",
       [](const Instruction* op) {
         return (op->Is(Opcode::kWhile) || op->Is(Opcode::kConditional)) &&
                !op->parent()->caller_instructions(Opcode::kReduce).empty();
       }},
      {"a loop with kilobytes of state",
       [](const Instruction* op) {
         return op->Is(Opcode::kWhile) &&
                std::ranges::any_of(
                    op->shape().elements(), [](const Shape& part) {
                      return part.is_array() && part.element_count() > 750 &&
                             part.element_count() <= 1024;
                    });
       }},
      {"a hidden constant",
       [](const Instruction* op) {
         return op->Is(Opcode::kCall) &&
                op->callee()->root()->Is(Opcode::kConstant);
       }},
  };
  for (const auto& [name, test] : edges)
    EXPECT_GT(CasesWith({.size = 40, .aim = Aim::kCodeGenerators}, 2000, test,
                        /*enough=*/1),
              0)
        << name;
}

TEST(DisguisesTest, KeepEveryBit) {
  for (int i = 0; i < 300; ++i) {
    Choices choices = ChoicesForCase(2, i);
    Case generated =
        GenerateCase(choices, {.size = 20, .aim = Aim::kOtherPasses});
    const Literal before =
        Evaluate(*generated.module, generated.inputs).value().result;
    FixAnInput(generated, choices);
    HideConstants(*generated.module, choices);
    for (int wraps = 0; wraps < 3; ++wraps)
      WrapSomething(*generated.module, choices);
    ASSERT_EQ(MessageOf(CheckInvariants(*generated.module)), "ok");
    EXPECT_EQ(FindMismatch(
                  before,
                  Evaluate(*generated.module, generated.inputs).value().result),
              std::nullopt)
        << i;
  }
}

TEST(TriggerTest, KeepsItsPatternOutButNotItsOps) {
  Trigger trigger = Trigger::Of(
      *ParseValid("x = s32[2] parameter(0)  r = add(multiply(x, x), x)"));
  trigger.shunned_share = 100;
  const OpTest adds_to_a_square = [](const Instruction* op) {
    return op->Is(Opcode::kAdd) && IsInteger(op->shape().type()) &&
           op->operand(0)->Is(Opcode::kMultiply) &&
           op->operand(0)->operand(0) == op->operand(0)->operand(1);
  };
  const Profile shunning = {.aim = Aim::kOtherPasses, .shunned = {trigger}};
  EXPECT_EQ(CasesWith({.aim = Aim::kOtherPasses}, 2500, adds_to_a_square,
                      /*enough=*/3),
            3);
  EXPECT_EQ(CasesWith(shunning, 2500, adds_to_a_square), 0);
  EXPECT_GT(
      CasesWith(shunning, 300,
                [](const Instruction* op) { return op->Is(Opcode::kAdd); }),
      10);
}

TEST(TriggerTest, NeedsAsManyOpsOfAKindAsTheBugHad) {
  const auto module = ParseValid(R"(
      x = s32[4] parameter(0)
      once = s32[4] reverse(x), dimensions={0}
      twice = s32[4] reverse(once), dimensions={0})");
  const Trigger trigger = Trigger::Of(*module);
  const Instruction& twice = *module->entry()->root();
  EXPECT_TRUE(trigger.HoldsAt(twice));
  EXPECT_FALSE(trigger.HoldsAt(*twice.operand(0)));
}

TEST(TriggerTest, HoldsAtTheCaseThatItIsTakenFrom) {
  for (const absl::string_view root : {"add(add(x, y), s32[] constant(1))",
                                       "abs(abs(abs(abs(abs(abs(x))))))"}) {
    const auto module = ParseValid(absl::StrCat(
        "x = s32[] parameter(0)  y = s32[] parameter(1)  r = ", root));
    EXPECT_TRUE(Trigger::Of(*module).HoldsAt(*module->entry()->root())) << root;
  }
}

TEST(ShunningTest, FollowsHowOftenABugShows) {
  Finding finding = {.cause = "crash in a",
                     .reduced = Finding::SavedCase(),
                     .path = TestFolder(),
                     .count = 20};
  ASSERT_EQ(
      MessageOf(WriteFile(finding.smallest_file(),
                          "ENTRY m { x = f32[] parameter(0)  r = abs(x) }")),
      "ok");
  Shunning shunning({});
  shunning.Learn({}, {.cases = 1000, .findings = {finding}});
  EXPECT_EQ(shunning.triggers().at(0).shunned_share, 90);
  shunning.Learn({finding}, {.cases = 1000, .findings = {finding}});
  EXPECT_EQ(shunning.triggers().at(0).shunned_share, 80);
}

constexpr absl::string_view kLayer = R"(
  x = f32[512,4096] parameter(0)
  w = f32[4096,1024] constant({...})
  d = dot(x, w), lhs_contracting_dims={1}, rhs_contracting_dims={0}, sharding={replicated}
  all = f32[1024,1024] all-gather(d), dimensions={0}
  r = erf(add(all, all)))";

TEST(PiecesTest, AModelThatCannotRunGivesSmallOnesThatCan) {
  const Pieces pieces = CutIntoPieces(*ParseValid(kLayer), 25);
  ASSERT_EQ(pieces.size(), 1);
  EXPECT_THAT(PrintModule(*pieces[0]),
              AllOf(HasSubstr("f32[8,8] dot("), HasSubstr(" erf("),
                    Not(HasSubstr("all-gather(")), Not(HasSubstr("sharding"))));
  const Profile profile = {.pieces = pieces, .spliced_share = 100};
  const int kept = CasesWith(
      profile, 100, [](const Instruction* op) { return op->Is(Opcode::kErf); });
  EXPECT_GT(kept, 50);
  EXPECT_LT(kept, 100);
}

TEST(PiecesTest, ACallOfCodeWithDynamicSizesIsLeftOut) {
  const Pieces pieces = CutIntoPieces(*ParseValid(R"(
    size {
      cut = f32[<=4] set-dimension-size(f32[4] parameter(0), s32[] constant(3)),
                     dimensions={0}
      ROOT n = s32[] get-dimension-size(cut), dimensions={0}
    }
    ENTRY main {
      n = s32[] call(f32[4] parameter(0)), to_apply=size
      ROOT r = s32[] negate(n)
    })"),
                                      25);
  ASSERT_EQ(pieces.size(), 1);
  EXPECT_THAT(PrintModule(*pieces[0]),
              AllOf(HasSubstr(" negate("), Not(HasSubstr("dimension-size"))));
}

TEST(PiecesTest, AnEmptyArrayShrinksToo) {
  const Pieces pieces = CutIntoPieces(
      *ParseValid("x = f32[0,4000000000] parameter(0)  r = abs(x)"), 25);
  ASSERT_EQ(pieces.size(), 1);
  EXPECT_THAT(PrintModule(*pieces[0]), HasSubstr("f32[0,8] abs("));
}

TEST(TriggerTest, ReadsTheLabelsOfCauses) {
  const auto module = ParseValid("x = c64[] parameter(0)  r = negate(x)");
  EXPECT_TRUE(
      Trigger::Of({"complex-elementwise"}).HoldsAt(*module->entry()->root()));
  EXPECT_FALSE(
      Trigger::Of({"float-elementwise"}).HoldsAt(*module->entry()->root()));
}

TEST(TriggerTest, TellsAPadThatCropsFromOneThatAdds) {
  const auto adds = ParseValid(
      "x = s32[4] parameter(0)  v = s32[] parameter(1)  "
      "r = pad(x, v), padding=1_0");
  const auto crops = ParseValid(
      "x = s32[4] parameter(0)  v = s32[] parameter(1)  "
      "r = pad(x, v), padding=-1_0");
  for (const Trigger& trigger :
       {Trigger::Of(*crops), Trigger::Of({"pad-cropping"})}) {
    EXPECT_TRUE(trigger.HoldsAt(*crops->entry()->root()));
    EXPECT_FALSE(trigger.HoldsAt(*adds->entry()->root()));
  }
  EXPECT_FALSE(Trigger::Of(*adds).HoldsAt(*crops->entry()->root()));
}

TEST(TriggerTest, ABugInPlainWindowsIsNoReasonToShunDilatedOnes) {
  const auto pooling = [](absl::string_view window) {
    return ParseValid(absl::StrCat(
        "sum { a = s32[] parameter(0)  b = s32[] parameter(1)  r = add(a, b) }"
        "ENTRY m { x = s32[4] parameter(0)  v = s32[] parameter(1)  "
        "r = reduce-window(x, v), to_apply=sum, window={",
        window, "} }"));
  };
  const auto plain = pooling("size=2");
  const auto dilated = pooling("size=2 lhs_dilate=2");
  EXPECT_FALSE(Trigger::Of(*plain).HoldsAt(*dilated->entry()->root()));
  for (const Trigger& trigger :
       {Trigger::Of(*dilated), Trigger::Of({"reduce-window+dilated"})}) {
    EXPECT_TRUE(trigger.HoldsAt(*dilated->entry()->root()));
    EXPECT_FALSE(trigger.HoldsAt(*plain->entry()->root()));
  }
}

TEST(OffspringTest, HasOpsOfBothParentsAndPassesItsTarget) {
  const std::string first = PrintModule(*ParseValid(kLayer));
  const std::string second = PrintModule(*ParseValid(
      "x = c64[4] parameter(0)  r = fft(x), fft_type=FFT, fft_length={4}"));
  int with_both = 0;
  for (int seed = 0; seed < 100; ++seed) {
    const std::string child = Offspring({first, second}, seed);
    const auto module = ParseValid(child);
    with_both += CountOps(*module, Opcode::kDot) > 0 &&
                         CountOps(*module, Opcode::kFft) > 0
                     ? 1
                     : 0;
    EXPECT_EQ(MessageOf(FuzzModule(child)), "ok");
  }
  EXPECT_GT(with_both, 70);
  EXPECT_GT(ParseValid(Offspring({"no module"}, 0))->instruction_count(), 1);
}

// libFuzzer crosses whatever it has, so each op must be safe to mutate.
TEST(OffspringTest, AnyGeneratedCaseCanBeAParent) {
  for (int seed = 0; seed < 300; ++seed) {
    Choices choices = ChoicesForCase(3, seed);
    const std::string parent = PrintModule(*GenerateCase(choices).module);
    ParseValid(Offspring({parent}, seed));
  }
  const std::string lonely =
      PrintModule(*ParseValid("x = f32[2] parameter(0)  r = fma(x, x, x)"));
  for (int seed = 0; seed < 20; ++seed) ParseValid(Offspring({lonely}, seed));
}

TEST(XlaOptionsTest, SurvivePrintingAndOnlyOursCount) {
  const auto module = ParseValid("x = f32[] parameter(0)");
  SetXlaOptions(*module, {{"xla_disable_hlo_passes", "reshape-mover"},
                          {"xla_dump_to", "elsewhere"}});
  EXPECT_EQ(AsXlaFlags(XlaOptionsOf(*ParseValid(PrintModule(*module)))),
            " --xla_disable_hlo_passes=reshape-mover");
}

TEST(HuntTest, NeighbouringSeedsShareNoRound) {
  std::set<uint64_t> seeds;
  for (int seed = 0; seed < 50; ++seed) {
    for (int round = 0; round < 50; ++round)
      seeds.insert(SeedOfRound(seed, round));
  }
  EXPECT_EQ(seeds.size(), 50 * 50);
}

}  // namespace
}  // namespace hlofuzz
