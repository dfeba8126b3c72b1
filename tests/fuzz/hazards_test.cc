#include "fuzz/generator/hazards/hazards.h"

#include <algorithm>
#include <map>
#include <set>
#include <string>

#include "fuzz/findings/op_labels.h"
#include "fuzz/generator/generator.h"
#include "fuzz/generator/hazards/towers.h"
#include "fuzz/oracle/judge.h"
#include "fuzz/targets/interp_target.h"
#include "fuzz/targets/time_limit.h"
#include "ir/check/invariants.h"
#include "ir/custom_call/registry.h"
#include "ir/graph/search.h"
#include "ir/text/printer.h"
#include "passes/rewriter.h"
#include "tests/support/testing.h"

namespace hlofuzz {
namespace {

Case HazardNumber(int index, double hazard_share = 1) {
  Choices choices = ChoicesForCase(0, index);
  return GenerateCase(choices, {.size = 10, .hazard_share = hazard_share});
}

bool IsUnknownCaller(const Instruction& op) {
  return op.Is(Opcode::kOpaque) && op.callee_count() > 0;
}

// The opcode by which the levels of the module's nest call each other, and how
// often each level does. Empty if there is no nest.
std::string KindOfNest(const Module& module) {
  const bool is_mixed = HasInstruction(module, [](const Instruction& op) {
    return op.parent()->name().starts_with("between");
  });
  for (const Computation* computation : module.computations()) {
    if (!computation->name().starts_with("level")) continue;
    if (HasInstruction(module, IsUnknownCaller)) return "unknown callers";
    const InstructionList callers = computation->caller_instructions();
    return absl::StrCat(callers[0]->opcode_name(), " ", callers.size(),
                        is_mixed ? " and calls" : "");
  }
  return "";
}

// One case for each KindOfNest.
std::map<std::string, Case> Nests() {
  std::map<std::string, Case> nests;
  for (int i = 0; i < 1000; ++i) {
    Case generated = HazardNumber(i);
    nests.try_emplace(KindOfNest(*generated.module), std::move(generated));
  }
  nests.erase("");
  return nests;
}

TEST(HazardsTest, CasesAreValidAndReadBack) {
  std::set<std::string> kinds;
  for (int i = 0; i < 400; ++i) {
    const Case generated = HazardNumber(i);
    const Module& module = *generated.module;
    ASSERT_EQ(MessageOf(CheckInvariants(module)), "ok") << i;
    const std::string text = PrintModule(module);
    const auto again = ParseValid(text);
    EXPECT_EQ(PrintModule(*again), text) << i;
    EXPECT_EQ(HasGrowthHazard(*again), HasGrowthHazard(module)) << i;
    if (HasGrowthHazard(module))
      kinds.insert(KindOfNest(module).empty() ? "other growth" : "nest");
    if (HasInstruction(module, [](const Instruction& op) {
          return std::ranges::any_of(
              op.Get(attr::kWindow),
              [](const WindowDim& dim) { return dim.stride > 1 << 16; });
        }))
      kinds.insert("large stride");
    if (HasInstruction(module, IsElidedConstant)) kinds.insert("elided");
    if (HasInstruction(module, IsUnknownCaller)) kinds.insert("unknown caller");
    if (text.find(std::string(kFailingTarget)) != std::string::npos)
      kinds.insert("trap");
    if (!HasGrowthHazard(module) &&
        HasInstruction(module, [](const Instruction& op) {
          return op.Is(Opcode::kFusion) && !op.callee()->has_single_call_site();
        }))
      kinds.insert("shared fusion");
  }
  EXPECT_THAT(kinds,
              ElementsAre("elided", "large stride", "nest", "other growth",
                          "shared fusion", "trap", "unknown caller"));
}

TEST(HazardsTest, ATowerRepeatsOpsOnTheirOwnResult) {
  const auto module = ParseValid("x = s32[2] parameter(0)  r = add(x, x)");
  // Without bytes, each choice is the simplest, so nothing is fused.
  Choices choices(absl::Span<const uint8_t>{});
  const InstructionList storeys = AddTower(*module->entry(), choices);
  ASSERT_GE(storeys.size(), 30);
  module->entry()->set_root(storeys[2]);
  EXPECT_EQ(ResultOf(*module, {"s32[2] {1, 2}"}), "{16, 32}");
}

TEST(HazardsTest, ATowerMayStandBetweenTwoOpsOfAFusion) {
  const auto module = ParseValid(R"(
    fused { p = s32[2] parameter(0)  twice = add(p, p)  r = not(twice) }
    ENTRY main { r = s32[2] fusion(s32[2] parameter(0)), kind=kLoop, calls=fused })");
  Choices choices(0);
  bool has_tower = false;
  for (int tries = 0; tries < 100 && !has_tower; ++tries)
    has_tower = InterposeTower(*module, choices);
  const Instruction* fused_root = module->entry()->root()->callee()->root();
  EXPECT_EQ(fused_root->name(), "r");
  EXPECT_GT(CountOps(*module, Opcode::kAdd), 30);
  // The tower doubles 2^10 at least 30 times, which leaves no bit of it.
  EXPECT_EQ(ResultOf(*module, {"s32[2] {1024, 0}"}), "{-1, -1}");
}

TEST(HazardsTest, AShareLeavesTheOtherCasesAsTheyAre) {
  int same = 0;
  for (int i = 0; i < 200; ++i) {
    same += PrintModule(*HazardNumber(i, 0.25).module) ==
                    PrintModule(*HazardNumber(i, 0).module)
                ? 1
                : 0;
  }
  // A small case may also get no unknown op.
  EXPECT_NEAR(same, 160, 25);
}

TEST(HazardsTest, EveryPassCopesWithEveryNestOrDeclinesIt) {
  const std::map<std::string, Case> nests = Nests();
  EXPECT_EQ(nests.size(), 19);
  InterpTarget target;
  std::set<std::string> declined;
  for (const auto& [kind, nest] : nests) {
    for (const Pass* pass : AllPasses()) {
      const Verdict verdict = Judge(nest, {pass}, target, {.strict = true});
      EXPECT_EQ(verdict.kind, "") << pass->name << " on " << kind;
      if (verdict.detail.find("would grow past") != std::string::npos)
        declined.insert(absl::StrCat(pass->name, " on ", kind));
    }
  }
  EXPECT_THAT(
      declined,
      testing::IsSupersetOf(
          {"call-inliner on call 2", "flatten-call-graph on while 2",
           "defuser on fusion 2", "conditional-simplifier on conditional 2"}));
  EXPECT_FALSE(declined.contains("call-inliner on call 1"));
  EXPECT_FALSE(declined.contains("while-simplifier on while 2"));
}

TEST(HazardsTest, AskingWhetherANestIsRewritableDoesNotFollowEveryPath) {
  const Case nest = std::move(Nests().at("fusion 2"));
  int levels = 0;
  for (const Computation* computation : nest.module->computations())
    levels += IsRewritable(*computation) ? 1 : 0;
  EXPECT_GE(levels, 40);
}

TEST(HazardsTest, RandomPipelinesHaveNoFinding) {
  InterpTarget target;
  for (int i = 0; i < 150; ++i) {
    Choices choices(i);
    const Verdict verdict = Judge(HazardNumber(i), GeneratePipeline(choices),
                                  target, {.strict = true});
    EXPECT_EQ(verdict.kind, "") << i << ": " << verdict.detail;
  }
}

TEST(HazardsTest, NoPassRunsOnANestThatHasDoubled) {
  InterpTarget target;
  const Verdict verdict = Judge(
      Nests().at("while 2"), ParsePipeline("while-peeler,cse").value(), target);
  EXPECT_EQ(verdict.outcome, Verdict::Outcome::kUnjudged);
  EXPECT_EQ(verdict.passes.size(), 1);
}

TEST(HazardsTest, StrictStillReportsAPassThatDeclinesAUsersNest) {
  Case nest = std::move(Nests().at("call 2"));
  EXPECT_EQ(TimeFactorOf(*nest.module), 1);
  nest.module->mutable_header().name = "mine";
  EXPECT_GT(TimeFactorOf(*nest.module), 1);
  InterpTarget target;
  EXPECT_EQ(
      Judge(nest, {FindPass("call-inliner")}, target, {.strict = true}).kind,
      kind::kError);
}

TEST(HazardsTest, ANestCanBeLabelled) {
  for (const auto& [name, nest] : Nests())
    EXPECT_FALSE(TellingOps(*nest.module, kind::kHang).empty()) << name;
}

}  // namespace
}  // namespace hlofuzz
