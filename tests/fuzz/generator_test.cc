#include "fuzz/generator/generator.h"

#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <utility>

#include "fuzz/campaign/campaign.h"
#include "fuzz/generator/scope.h"
#include "fuzz/generator/seeded_inputs.h"
#include "ir/text/printer.h"
#include "tests/support/testing.h"

namespace hlofuzz {
namespace {

Case CaseNumber(int index, int64_t size = kDefaultCaseSize) {
  Choices choices = ChoicesForCase(0, index);
  return GenerateCase(choices, {.size = size});
}

// The generator evaluates all that it adds, so this lists the ops that the
// interpreter lacks too.
TEST(GeneratorTest, EmitsEveryOpAndTypeAndOtherLayouts) {
  std::set<std::string> missing;
  for (const OpInfo& op : AllOps()) {
    // Only sharded cases communicate (devices_test.cc).
    if (op.opcode == Opcode::kOpaque || HasTrait(op.opcode, kCommunicates))
      continue;
    missing.emplace(op.name);
    // The functions of one float share a rule, for which `tanh` stands. It
    // takes some 80,000 cases to see the rarest of them with a layout.
    const bool is_like_tanh = op.opcode != Opcode::kTanh &&
                              op.rule == InfoOf(Opcode::kTanh).rule &&
                              op.types == InfoOf(Opcode::kTanh).types;
    if (op.opcode != Opcode::kConstant && !is_like_tanh)
      missing.insert(absl::StrCat(op.name, " with a layout"));
  }
  for (const ElementTypeInfo& type : TypesWithValues())
    missing.emplace(type.name);
  // Their operands and results are tuples, tokens, scalars and vectors, or they
  // are made from those.
  for (const char* op : {"while", "rng-bit-generator", "conditional",
                         "after-all", "async-update", "partition-id",
                         "replica-id", "rng", "rng-get-and-update-state"}) {
    missing.erase(absl::StrCat(op, " with a layout"));
  }
  const auto has_layout = [](const Instruction* value) {
    const Dims order = value->shape().minor_to_major();
    return !std::ranges::is_sorted(order, std::greater<>());
  };
  for (int i = 0; i < 200'000 && !missing.empty(); ++i) {
    const Case generated = CaseNumber(i);
    for (const Computation* computation : generated.module->computations()) {
      for (const Instruction* op : computation->instructions()) {
        missing.erase(std::string(op->opcode_name()));
        missing.erase(std::string(NameOf(op->shape().type())));
        if (has_layout(op) || std::ranges::any_of(op->operands(), has_layout)) {
          missing.erase(absl::StrCat(op->opcode_name(), " with a layout"));
        }
      }
    }
  }
  EXPECT_THAT(missing, IsEmpty());
}

TEST(GeneratorTest, SomeLoopConditionsHaveASideEffect) {
  const auto has_effect_in_condition = [](const Instruction* op) {
    return op->Is(Opcode::kWhile) &&
           std::ranges::any_of(op->while_condition()->instructions(),
                               [](const Instruction* inner) {
                                 return HasOwnSideEffects(*inner);
                               });
  };
  int cases = 0;
  for (int i = 0; i < 1000; ++i) {
    const Case generated = CaseNumber(i);
    cases += std::ranges::any_of(generated.module->entry()->instructions(),
                                 has_effect_in_condition);
  }
  EXPECT_GT(cases, 0);
}

// Pairs of signed ops, as (user, operand). A product of a value with itself
// counts as "square".
std::map<std::pair<std::string, std::string>, int> CountSignedPairs(int cases) {
  std::map<std::pair<std::string, std::string>, int> counts;
  for (int i = 0; i < cases; ++i) {
    Choices choices = ChoicesForCase(0, i);
    const Case generated = GenerateCase(choices, {.aim = Aim::kOtherPasses});
    for (const Instruction* op : generated.module->entry()->instructions()) {
      if (!op->shape().is_array() || !IsKind(op->shape().type(), kSignedKind))
        continue;
      const bool is_square =
          op->Is(Opcode::kMultiply) && op->operand(0) == op->operand(1);
      for (const Instruction* user : op->users()) {
        ++counts[{std::string(user->opcode_name()),
                  std::string(is_square ? "square" : op->opcode_name())}];
      }
    }
  }
  return counts;
}

TEST(GeneratorTest, OpsThatSetABoundOftenMeetOpsThatCouldUseIt) {
  auto counts = CountSignedPairs(5000);
  for (const char* user : {"abs", "compare", "divide"}) {
    for (const char* operand : {"square", "abs", "maximum"})
      EXPECT_GE((counts[{user, operand}]), 3) << user << " of " << operand;
  }
}

TEST(GeneratorTest, ASeedAndAnIndexFixTheCase) {
  EXPECT_EQ(PrintModule(*CaseNumber(7).module),
            PrintModule(*CaseNumber(7).module));
  EXPECT_TRUE(CaseNumber(7).inputs == CaseNumber(7).inputs);
  EXPECT_NE(PrintModule(*CaseNumber(7).module),
            PrintModule(*CaseNumber(8).module));
}

TEST(GeneratorTest, AValueThatIsFarTooLargeIsNotHeld) {
  Module module("m");
  Choices choices(1);
  GeneratorState state = {.module = module, .choices = choices};
  Scope scope(state);
  Instruction* huge =
      scope.Op(Opcode::kBroadcast,
               {scope.Constant(Literal::Float(ElementType::kF64, 1))},
               {.shape = Shape::Array(ElementType::kF64, {1 << 20, 1 << 20})});
  scope.Op(Opcode::kNegate, {huge});
  EXPECT_TRUE(state.too_costly);
}

TEST(GeneratorTest, SizesAreAboutAsAsked) {
  for (const int size : {30, 300}) {
    double total = 0;
    for (int i = 0; i < 50; ++i)
      total +=
          static_cast<double>(CaseNumber(i, size).module->instruction_count());
    EXPECT_NEAR(total / 50, size, 0.2 * size);
  }
}

TEST(GeneratorTest, EachPassChangesATwentiethOfItsCasesAndNoneIsWrong) {
  const CampaignSummary summary =
      RunCampaign(
          {.setup = {.findings = TestFolder()}, .runs = 8000, .jobs = 2})
          .value();
  for (const Finding& finding : summary.findings)
    ADD_FAILURE() << Describe(finding);
  EXPECT_THAT(summary.generator_faults, IsEmpty());
  EXPECT_LT(summary.unjudged, summary.cases / 50);
  EXPECT_EQ(summary.passes.size(), AllPasses().size());
  for (const auto& [name, tally] : summary.passes) {
    EXPECT_GT(20 * tally.changed, tally.ran) << name;
  }
}

TEST(SeededInputsTest, SuitTheirUseThroughCallsAndTuples) {
  const auto module = ParseValid(R"(
    look_up {
      both = (f32[5000], s32[400]) parameter(0)
      table = get-tuple-element(both), index=0
      at = get-tuple-element(both), index=1
      g = gather(log(table), s32[400,1] reshape(at)), offset_dims={}, collapsed_slice_dims={0},
          start_index_map={0}, index_vector_dim=1, slice_sizes={1}
    }
    ENTRY main {
      table = f32[5000] parameter(0)
      at = s32[400] parameter(1)
      other = f32[100] parameter(2)
      r = call(tuple(table, at)), to_apply=look_up
    })");
  const std::vector<Literal> inputs = SeededInputs(*module, 1).value();
  EXPECT_GT(std::ranges::min(inputs[0].GetAll<double>()), 0);
  EXPECT_LT(std::ranges::min(inputs[2].GetAll<double>()), 0);
  const std::vector<int64_t> indices = inputs[1].GetAll<int64_t>();
  EXPECT_GT(std::ranges::count_if(indices,
                                  [](int64_t i) { return i > 12 && i < 5000; }),
            360);
  EXPECT_FALSE(inputs == SeededInputs(*module, 2).value());
}

}  // namespace
}  // namespace hlofuzz
