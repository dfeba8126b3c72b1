#include "ir/check/invariants.h"
#include "ir/graph/call_context.h"
#include "ir/graph/cloner.h"
#include "ir/graph/fuse.h"
#include "ir/text/printer.h"
#include "tests/support/testing.h"

namespace hlofuzz {
namespace {

class CallerMapsTest : public ::testing::Test {
 protected:
  void TearDown() override {
    EXPECT_EQ(MessageOf(CheckInvariants(*module_)), "ok");
  }

  std::unique_ptr<Module> module_ = ParseValid(R"(
    f { a = s32[] parameter(0)  n = negate(a) }
    g { b = s32[] parameter(0)  mapped = map(b), to_apply=f }
    ENTRY main {
      x = s32[] parameter(0)
      twice = conditional(x, x, x), branch_computations={f, f}
      once = call(twice), to_apply=g
    })");
  Computation* f_ = ComputationNamed(*module_, "f");
  Computation* g_ = ComputationNamed(*module_, "g");
  Computation* main_ = module_->entry();
  Instruction* twice_ = InstructionNamed(*module_, "twice");
  Instruction* mapped_ = InstructionNamed(*module_, "mapped");
};

TEST_F(CallerMapsTest, CountEachSlotAndListEachCallerOnce) {
  EXPECT_THAT(f_->caller_instructions(), ElementsAre(mapped_, twice_));
  EXPECT_THAT(f_->caller_instructions(Opcode::kMap), ElementsAre(mapped_));
  EXPECT_EQ(f_->caller_computations().count(main_), 2);
  EXPECT_EQ(main_->callee_computations().count(f_), 2);
  EXPECT_EQ(f_->UniqueCaller(Opcode::kConditional), twice_);
  EXPECT_EQ(f_->UniqueCaller(Opcode::kCall), nullptr);
}

TEST_F(CallerMapsTest, RetargetingOneSlotKeepsTheOther) {
  twice_->SetCallee(0, g_);
  EXPECT_EQ(f_->call_sites().count(twice_), 1);
  EXPECT_FALSE(g_->has_single_call_site());
}

TEST_F(CallerMapsTest, ACloneCallsTheSameComputations) {
  Computation* clone = CloneComputation(*g_);
  EXPECT_EQ(f_->caller_computations().count(clone), 1);
  EXPECT_EQ(f_->UniqueCaller(Opcode::kMap), nullptr);
}

TEST_F(CallerMapsTest, FusingMovesTheCallIntoTheFusion) {
  const Instruction* fusion = Fuse({mapped_}, FusionKind::kLoop);
  EXPECT_EQ(f_->caller_computations().count(g_), 0);
  EXPECT_EQ(f_->caller_computations().count(fusion->callee()), 1);
}

TEST_F(CallerMapsTest, ACalleeMayGoBeforeItsCaller) {
  module_->RemoveComputation(g_);
  EXPECT_THAT(f_->caller_instructions(), ElementsAre(twice_));
  EXPECT_THAT(MessageOf(CheckInvariants(*module_)), HasSubstr("dangling"));
  main_->root()->SetCallee(0, f_);
}

TEST_F(CallerMapsTest, ContextsFollowTheCallers) {
  const std::vector<CallContext> contexts = CallContexts(*module_);
  EXPECT_EQ(contexts[g_->id()], kSequential);
  EXPECT_EQ(contexts[f_->id()], kSequential | kEmbedded);
}

TEST_F(CallerMapsTest, AModulesCloneIsItsEqualAndItsOwn) {
  const std::unique_ptr<Module> clone = module_->Clone();
  EXPECT_EQ(PrintModule(*clone), PrintModule(*module_));
  EXPECT_EQ(f_->call_sites().size(), 2);
}

TEST(GraphTest, ReplacingByAnotherLayoutInsertsACopy) {
  const auto module = ParseValid(R"(
    x = s32[2,2]{1,0} parameter(0)
    y = s32[2,2]{0,1} copy(x)
    z = s32[4] bitcast(y))");
  module->entry()->ReplaceUses(InstructionNamed(*module, "y"),
                               InstructionNamed(*module, "x"));
  EXPECT_EQ(ResultOf(*module, {"s32[2,2] {{1, 2}, {3, 4}}"}), "{1, 3, 2, 4}");
}

TEST(GraphTest, SeveralParametersAndOperandsGoAtOnce) {
  const auto module = ParseValid(R"(
    a = s32[] parameter(0)
    b = s32[] parameter(1)
    c = s32[] parameter(2)
    d = s32[] parameter(3)
    r = tuple(a, d, c, b, c))");
  Instruction* root = module->entry()->root();
  root->RemoveOperands({0, 2, 4});
  root->set_shape(
      Shape::Tuple({root->operand(0)->shape(), root->operand(1)->shape()}));
  module->entry()->RemoveParameters({0, 2});
  EXPECT_EQ(MessageOf(CheckInvariants(*module)), "ok");
  EXPECT_EQ(Expression(root), "tuple(d, b)");
  EXPECT_EQ(InstructionNamed(*module, "d")->Get(attr::kParameterNumber), 1);
}

TEST(GraphTest, ACycleOfOperandsIsFound) {
  const auto module =
      ParseValid("x = s32[] parameter(0)  y = negate(x)  z = abs(y)");
  InstructionNamed(*module, "y")->SetOperand(0, InstructionNamed(*module, "z"));
  EXPECT_THAT(MessageOf(CheckInvariants(*module)),
              HasSubstr("depends on itself"));
}

}  // namespace
}  // namespace hlofuzz
