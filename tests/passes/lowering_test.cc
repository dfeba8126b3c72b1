#include "passes/lowering/lowering.h"

#include <algorithm>

#include "absl/strings/substitute.h"
#include "gpu_exec/executable.h"
#include "ir/graph/search.h"
#include "passes/lowering/program.h"
#include "passes/lowering/stages.h"
#include "tests/support/testing.h"

namespace hlofuzz {
namespace {

Lowering Lowered(absl::string_view text) {
  return Lower(*ParseValid(text),
               {.can_fuse = gpu::CudaLoweringOptions().can_fuse})
      .value();
}

int64_t OffsetOf(const Lowering& lowering, absl::string_view name) {
  return lowering.buffers.offsets.at(
      InstructionNamed(*lowering.module, name))[0];
}

std::string LoopThatGives(absl::string_view next) {
  return absl::StrCat(R"(
    more {
      s = (s32[], f32[64], f32[64]) parameter(0)
      i = get-tuple-element(s), index=0
      n = s32[] constant(3)
      r = compare(i, n), direction=LT
    }
    body {
      s = (s32[], f32[64], f32[64]) parameter(0)
      i = get-tuple-element(s), index=0
      a = get-tuple-element(s), index=1
      b = get-tuple-element(s), index=2
      one = s32[] constant(1)
      j = add(i, one)
      u = f32[1] constant({7})
      updated = dynamic-update-slice(a, u, i)
      r = tuple(j, )",
                      next, R"()
    }
    ENTRY main {
      s = (s32[], f32[64], f32[64]) parameter(0)
      w = while(s), condition=more, body=body
    })");
}

int64_t CopiesInTheBody(const Lowering& lowering) {
  return std::ranges::count(
      ComputationNamed(*lowering.module, "body")->instructions(), Opcode::kCopy,
      &Instruction::opcode);
}

// Whether lowering keeps a fusion that applies `step` again and again. In
// `step`, $0 is the number of the value that it reads, and $1 that of its own.
bool KeepsFusionOf(absl::string_view step, int times) {
  std::string steps;
  for (int i = 0; i < times; ++i)
    absl::SubstituteAndAppend(&steps, step, i, i + 1);
  const Lowering lowering = Lowered(absl::StrCat(R"(
    sum { r = add(s32[] parameter(0), s32[] parameter(1)) }
    fused {
      v0 = s32[16,2] parameter(0)
      table = s32[4,4,2] parameter(1))",
                                                 steps, R"(
    }
    ENTRY main {
      r = s32[16,2] fusion(s32[16,2] parameter(0), s32[4,4,2] parameter(1)),
                    kind=kLoop, calls=fused
    })"));
  return CountOps(*lowering.module, Opcode::kFusion) == 1;
}

TEST(LoweringTest, TakesApartAFusionWhoseCostMultipliesWithEachMember) {
  constexpr char kGather[] = R"(
    v$1 = gather(table, v$0), offset_dims={1}, collapsed_slice_dims={0,1},
          start_index_map={0,1}, index_vector_dim=1, slice_sizes={1,1,2})";
  EXPECT_TRUE(KeepsFusionOf(kGather, 4));
  EXPECT_FALSE(KeepsFusionOf(kGather, 12));
  constexpr char kReduce[] = R"(
    r$1 = reduce(v$0, s32[] constant(0)), dimensions={0}, to_apply=sum
    v$1 = s32[16,2] broadcast(r$1), dimensions={1})";
  EXPECT_TRUE(KeepsFusionOf(kReduce, 1));
  EXPECT_FALSE(KeepsFusionOf(kReduce, 3));
  constexpr char kJoin[] = R"(
    w$1 = s64[16] bitcast-convert(v$0)
    n$1 = s32[16] convert(w$1)
    v$1 = s32[16,2] broadcast(n$1), dimensions={0})";
  EXPECT_TRUE(KeepsFusionOf(kJoin, 4));
  EXPECT_FALSE(KeepsFusionOf(kJoin, 12));
  EXPECT_TRUE(KeepsFusionOf("\nv$1 = reverse(v$0), dimensions={0}", 40));
}

TEST(LoweringTest, SplitsACopyOfATupleEvenInACustomFusion) {
  const Lowering lowering = Lowered(R"(
    fused {
      p = f32[2] parameter(0)
      both = (f32[2], f32[2]) copy(tuple(p, negate(p)))
      r = get-tuple-element(both), index=1
    }
    ENTRY main { r = f32[2] fusion(f32[2] parameter(0)), kind=kCustom, calls=fused })");
  EXPECT_FALSE(HasInstruction(*lowering.module, [](const Instruction& op) {
    return op.Is(Opcode::kCopy) && op.shape().is_tuple();
  }));
}

TEST(LoweringTest, ALoopUpdatesItsStateInPlace) {
  const Lowering lowering = Lowered(LoopThatGives("updated, b"));
  EXPECT_EQ(CopiesInTheBody(lowering), 0);
  // One for each input, since those are never overwritten.
  EXPECT_EQ(CountOps(*lowering.module, Opcode::kCopy), 3);
}

TEST(LoweringTest, ASwapKeepsOneArrayAside) {
  EXPECT_EQ(CopiesInTheBody(Lowered(LoopThatGives("b, a"))), 3);
}

TEST(LoweringTest, AnUpdateCopiesWhatIsStillNeeded) {
  EXPECT_GT(CopiesInTheBody(Lowered(LoopThatGives("updated, a"))), 0);
}

constexpr absl::string_view kChain = R"(
    x = f32[64] parameter(0)
    a = negate(x)
    b = exponential(a)
    c = reverse(b), dimensions={0}
    d = reverse(c), dimensions={0})";

TEST(LoweringTest, BuffersAreReused) {
  const Lowering lowering = Lowered(kChain);
  EXPECT_EQ(OffsetOf(lowering, "b"), OffsetOf(lowering, "a"));
  EXPECT_NE(OffsetOf(lowering, "c"), OffsetOf(lowering, "b"));
  EXPECT_EQ(lowering.buffers.bytes, 3 * 256);
}

TEST(LoweringTest, TheScheduleLetsOneLargeArrayDieBeforeTheNext) {
  // Post order would keep `a` while it makes `b`.
  const Lowering lowering = Lowered(R"(
    x = f32[] parameter(0)
    a = f32[1024] broadcast(x), dimensions={}
    b = f32[1024] iota(), iota_dimension=0
    a0 = slice(a), slice={[0:1]}
    b0 = slice(b), slice={[0:1]}
    a1 = slice(a), slice={[1:2]}
    r = tuple(a0, b0, a1))");
  EXPECT_LT(lowering.buffers.bytes, 2 * 4096);
}

TEST(LoweringTest, ATransposeMovesNothingUntilALayoutIsFixed) {
  const Lowering lowering = Lowered(R"(
    x = f32[2,3]{1,0} parameter(0)
    t = f32[3,2]{1,0} transpose(x), dimensions={1,0}
    r = f32[3,2]{1,0} negate(t))");
  EXPECT_EQ(CountOps(*lowering.module, Opcode::kTranspose), 0);
  EXPECT_EQ(lowering.module->entry()->root()->shape().ToString(), "f32[3,2]");
}

TEST(LoweringTest, AProgramPrintsItsLaunchesCopiesAndLoops) {
  const Lowering lowering = Lowered(LoopThatGives("updated, b"));
  EXPECT_THAT(ProgramToString(MakeProgram(lowering),
                              [](const Step& step) {
                                return std::string(step.op->opcode_name());
                              }),
              AllOf(HasSubstr("= copy("), HasSubstr("%w: loop {"),
                    HasSubstr("} while pred[]@"),
                    HasSubstr("= dynamic-update-slice(f32[64]")));
}

constexpr absl::string_view kOrderedAnnotation = R"(
    x = f32[4] parameter(0)
    first = negate(x)
    noted = f32[4] custom-call(x), custom_call_target="Sharding", control-predecessors={first}
    r = tuple(noted, first))";

TEST(LoweringTest, WhatReplacesAnAnnotationInheritsItsControlEdges) {
  Lowering lowering = {.module = ParseValid(kOrderedAnnotation)};
  ASSERT_TRUE(Legalize(lowering).ok());
  const Module& module = *lowering.module;
  EXPECT_THAT(module.entry()->root()->operand(0)->control_predecessors(),
              ::testing::ElementsAre(InstructionNamed(module, "first")));
}

TEST(LoweringCheckersTest, AStageMayNotDropAControlEdge) {
  const auto drop = [](Lowering& lowering) {
    InstructionNamed(*lowering.module, "noted")->ClearControlPredecessors();
    return absl::OkStatus();
  };
  EXPECT_THAT(
      MessageOf(Lower(*ParseValid(kOrderedAnnotation), {}, {{"drop", drop}})
                    .status()),
      HasSubstr("has lost a control edge"));
}

TEST(LoweringCheckersTest, AScheduleHoldsEachInstructionOnceAfterItsOperands) {
  Lowering lowering = Lowered(kChain);
  std::vector<Instruction*>& order =
      lowering.schedule.at(lowering.module->entry());
  order.push_back(order.back());
  EXPECT_THAT(MessageOf(CheckSchedule(lowering)), HasSubstr("comes twice"));
  order.resize(order.size() - 2);
  EXPECT_THAT(MessageOf(CheckSchedule(lowering)), HasSubstr("is left out"));
  std::swap(order[1], order[2]);
  EXPECT_THAT(MessageOf(CheckSchedule(lowering)), HasSubstr("comes before %a"));
}

TEST(LoweringCheckersTest, LiveBuffersMayNotOverlapEvenInPart) {
  Lowering lowering = Lowered(kChain);
  const int64_t inside = OffsetOf(lowering, "b") + kBufferAlignment;
  lowering.buffers.bytes *= 2;
  lowering.buffers.offsets[InstructionNamed(*lowering.module, "c")] = {inside};
  EXPECT_THAT(MessageOf(CheckBuffers(lowering, lowering.buffers)),
              HasSubstr("needs %b"));
}

TEST(LoweringCheckersTest, OnlyAFusionThatKeepsIndicesMayRunInPlace) {
  const auto check_in_place = [](absl::string_view root) {
    Lowering lowering = Lowered(
        absl::StrCat("fused { p = f32[64] parameter(0)  r = ", root, R"( }
        ENTRY main {
          a = negate(f32[64] parameter(0))
          b = f32[64] fusion(a), kind=kLoop, calls=fused
        })"));
    lowering.buffers.offsets[InstructionNamed(*lowering.module, "b")] = {
        OffsetOf(lowering, "a")};
    return MessageOf(CheckBuffers(lowering, lowering.buffers));
  };
  EXPECT_EQ(check_in_place("abs(p)"), "ok");
  EXPECT_THAT(check_in_place("reverse(p), dimensions={0}"),
              HasSubstr("needs %a"));
}

TEST(LoweringCheckersTest, LegalizationMayLeaveNoCopyOfATuple) {
  const auto module = ParseValid("t = (f32[]) parameter(0)\nr = copy(t)");
  const auto idle = [](Lowering&) { return absl::OkStatus(); };
  EXPECT_THAT(
      MessageOf(Lower(*module, {}, {{"idle", idle, CheckLegality}}).status()),
      HasSubstr("is of a tuple"));
}

TEST(LoweringCheckersTest, TheEntryKeepsItsLayouts) {
  const Lowering lowering = Lowered("x = f32[2,3] parameter(0)\nr = negate(x)");
  Instruction* root = lowering.module->entry()->root();
  root->set_shape(root->shape().WithLayout({0, 1}));
  EXPECT_THAT(MessageOf(CheckLayouts(lowering)), HasSubstr("layouts: "));
}

}  // namespace
}  // namespace hlofuzz
