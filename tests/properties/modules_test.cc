#include "fuzz/generator/generator.h"
#include "fuzz/oracle/judge.h"
#include "fuzz/targets/interp_target.h"
#include "ir/text/parser.h"
#include "ir/text/printer.h"
#include "reference_interp/interpreter.h"
#include "tests/properties/property.h"
#include "tests/support/planted_passes.h"
#include "tests/support/testing.h"

namespace hlofuzz {
namespace {

Case AnyCase() {
  const std::vector<uint8_t> bytes = *ChoiceBytes();
  Choices choices(bytes);
  return GenerateCase(choices);
}

struct Tally {
  int cases = 0;
  int agreed = 0;
  // Of those that agreed, the ones that the pass changed.
  int changed = 0;
  // The last case that failed, which is the smallest.
  Case failed;
};

void JudgeAnyCase(const Pass& pass, Tally& tally) {
  Case generated = AnyCase();
  InterpTarget target;
  const Verdict verdict = Judge(generated, {&pass}, target);
  ++tally.cases;
  if (verdict.outcome == Verdict::Outcome::kAgrees) {
    ++tally.agreed;
    if (verdict.passes.at(0).changed) ++tally.changed;
  }
  if (verdict.outcome != Verdict::Outcome::kFinding) return;
  tally.failed = std::move(generated);
  RC_FAIL(Describe(verdict) + "\n" + PrintModule(*tally.failed.module));
}

TEST(ModuleProperties, EachPassKeepsTheResult) {
  for (const Pass* pass : AllPasses()) {
    SCOPED_TRACE(pass->name);
    Tally tally;
    // Some passes change only three cases in a hundred.
    EXPECT_TRUE(Holds([&] {
      for (int i = 0; i < 4; ++i) JudgeAnyCase(*pass, tally);
    }));
    // A case that is not judged, or not changed, proves nothing.
    EXPECT_GE(tally.agreed, 0.9 * tally.cases);
    EXPECT_GT(tally.changed, 0);
  }
}

TEST(ModuleProperties, AWrongPassFailsAndItsCaseShrinks) {
  const PlantedPasses planted;
  Tally tally;
  ASSERT_FALSE(
      Holds([&] { JudgeAnyCase(*FindPass("planted-dangling"), tally); }));
  // The smallest loop has 18 instructions, and a case starts with about 50.
  EXPECT_LE(tally.failed.module->instruction_count(), 18)
      << PrintModule(*tally.failed.module);
}

TEST(ModuleProperties, PrintingAndParsingChangeNothing) {
  EXPECT_TRUE(Holds([] {
    const Case generated = AnyCase();
    const std::string text = PrintModule(*generated.module);
    const std::unique_ptr<Module> parsed = ParseModule(text).value();
    RC_ASSERT(PrintModule(*parsed) == text);
    const bool same_result =
        Evaluate(*parsed, generated.inputs).value().result ==
        Evaluate(*generated.module, generated.inputs).value().result;
    RC_ASSERT(same_result);
  }));
}

}  // namespace
}  // namespace hlofuzz
