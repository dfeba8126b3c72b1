// Generating and reducing sharded cases (docs/devices.md).

#include <set>

#include "absl/strings/str_split.h"
#include "fuzz/editing/mesh_shardings.h"
#include "fuzz/generator/generator.h"
#include "fuzz/oracle/judge.h"
#include "fuzz/reducer/reducer.h"
#include "fuzz/targets/interp_target.h"
#include "ir/graph/manual_regions.h"
#include "ir/graph/partitioning.h"
#include "ir/text/printer.h"
#include "tests/support/testing.h"

namespace hlofuzz {
namespace {

Case ShardedCase(int index) {
  Choices choices = ChoicesForCase(0, index);
  return GenerateCase(choices, {.aim = Aim::kOtherPasses,
                                .devices = 8,
                                .named_shardings = index % 2 == 1});
}

void ExpectFitForThePartitioner(const Module& module) {
  const absl::Status status =
      CheckShardingsFit(module, Partitioning::Of(module).devices);
  EXPECT_EQ(MessageOf(status), "ok") << PrintModule(module);
}

// The ops of a case, and what is special about its shardings.
std::set<std::string> TraitsOf(Module& module) {
  std::set<std::string> traits = {
      absl::StrCat(Partitioning::Of(module).devices, " devices")};
  EditMeshShardings(module, [&](const Instruction& op, MeshSharding& sharding) {
    traits.insert(absl::StrCat(sharding.mesh.axes.size(), " axes"));
    if (!sharding.mesh.devices.is_natural()) traits.insert("other order");
    if (!sharding.manual.empty() &&
        SizeOf(sharding.manual) < sharding.mesh.size())
      traits.insert("partly manual");
    if (DescribesARegion(op) || op.shape().is_tuple()) return;
    for (int64_t dim = 0; dim < sharding.dims.size(); ++dim) {
      const int64_t tiles = SizeOf(sharding.dims[dim].axes);
      if (op.shape().dim(dim) % tiles != 0)
        traits.insert(op.shape().dim(dim) < tiles ? "too small" : "uneven");
    }
  });
  for (const Computation* computation : module.computations()) {
    for (const Instruction* op : computation->instructions()) {
      traits.emplace(op->opcode_name());
      if (Communicates(*op))
        traits.insert(absl::StrCat(op->opcode_name(), " that communicates"));
    }
  }
  return traits;
}

TEST(ShardedCasesTest, ReachEachKindOfMeshShardingAndOp) {
  std::set<std::string> missing = absl::StrSplit(
      "2 devices,7 devices,8 devices,1 axes,2 axes,3 axes,other order,uneven,"
      "too small,partly manual,while that communicates,"
      "conditional that communicates,all-reduce,all-gather,reduce-scatter,"
      "all-to-all,collective-permute,partition-id,reduce-window,"
      "select-and-scatter,convolution,dot,gather,scatter,dynamic-slice,"
      "dynamic-update-slice,pad,reshape,reverse,concatenate,sort,topk,fft",
      ',');
  for (int i = 0; i < 20'000 && !missing.empty(); ++i) {
    for (const std::string& trait : TraitsOf(*ShardedCase(i).module))
      missing.erase(trait);
  }
  EXPECT_THAT(missing, IsEmpty());
}

TEST(ShardedCasesTest, AreValidAndOurPassesKeepTheirResults) {
  InterpTarget target;
  int agreed = 0;
  for (int i = 0; i < 300; ++i) {
    const Case generated = ShardedCase(i);
    ExpectFitForThePartitioner(*generated.module);
    EXPECT_EQ(MessageOf(CheckManualRegions(*generated.module)), "ok") << i;
    Choices choices = ChoicesForCase(1, i);
    const Verdict verdict = Judge(generated, GeneratePipeline(choices), target);
    EXPECT_NE(verdict.outcome, Verdict::Outcome::kFinding)
        << i << ": " << Describe(verdict);
    if (verdict.outcome == Verdict::Outcome::kAgrees) ++agreed;
  }
  EXPECT_GT(agreed, 280);
}

TEST(ShardedCasesTest, LoopPassesKeepTheOrderOfCollectives) {
  // The all-reduce reads invariant state, so it need not wait for the loop.
  const Case test_case = {ParseValid(R"(
    sum { a = s32[] parameter(0)  b = s32[] parameter(1)  r = add(a, b) }
    condition {
      s = (s32[], s32[], s32[]) parameter(0)
      i = get-tuple-element(s), index=0
      r = compare(i, s32[] constant(2)), direction=LT
    }
    body {
      s = (s32[], s32[], s32[]) parameter(0)
      i = get-tuple-element(s), index=0
      k = get-tuple-element(s), index=2
      x = s32[] collective-permute(multiply(k, k)), source_target_pairs={{0,0}}
      r = tuple(add(i, s32[] constant(1)), x, k)
    }
    ENTRY main {
      zero = s32[] constant(0)
      loop = while(tuple(zero, zero, zero)), condition=condition, body=body
      k = get-tuple-element(loop), index=2
      r = s32[] all-reduce(k), to_apply=sum
    })"),
                          {}};
  InterpTarget target;
  for (const char* pass : {"while-simplifier", "while-invariant-code-motion"}) {
    const Verdict verdict =
        Judge(test_case, ParsePipeline(pass).value(), target);
    EXPECT_EQ(verdict.outcome, Verdict::Outcome::kAgrees) << Describe(verdict);
  }
}

TEST(ShardedCasesTest, FusionKeepsTheOrderOfCollectives) {
  const Case test_case = {ParseValid(R"(
    sum { a = s32[] parameter(0)  b = s32[] parameter(1)  r = add(a, b) }
    ENTRY main {
      x = s32[2] constant({1, 2})
      zero = s32[] constant(0)
      a = reduce(x, zero), dimensions={0}, to_apply=sum
      first = s32[] collective-permute(a), source_target_pairs={{0,0}}
      second = s32[2] all-reduce(x), to_apply=sum
      b = reduce(second, zero), dimensions={0}, to_apply=sum
      r = tuple(first, b)
    })"),
                          {}};
  InterpTarget target;
  const Verdict verdict = Judge(
      test_case, ParsePipeline("horizontal-input-fusion").value(), target);
  EXPECT_EQ(verdict.outcome, Verdict::Outcome::kAgrees) << Describe(verdict);
}

// Checks every candidate on the way.
std::string ReducedWhile(Case test_case,
                         absl::FunctionRef<bool(Module&)> fails) {
  const auto first_failing = [&](absl::Span<const Candidate> candidates) {
    for (size_t i = 0; i < candidates.size(); ++i) {
      ExpectFitForThePartitioner(*candidates[i].test_case.module);
      if (fails(*Parse(PrintModule(*candidates[i].test_case.module)))) return i;
    }
    return candidates.size();
  };
  return PrintModule(*Reduce({std::move(test_case), {}}, first_failing)
                          ->best.test_case.module);
}

TEST(MeshReductionTest, LeavesTheSmallestMeshThatFails) {
  const auto is_uneven = [](Module& module) {
    return TraitsOf(module).contains("uneven");
  };
  EXPECT_EQ(ReducedWhile({.module = ParseValid(R"(
      x = s32[7,8] parameter(0),
          sharding={mesh['a'=4,'b'=2], device_ids=(7,6,5,4,3,2,1,0), [{'a', ?}, {'b'}]}
      r = s32[7,8] not(x), sharding={mesh['c'=8], [{}, {'c'}]})")},
                         is_uneven),
            R"(HloModule reduced

ENTRY %main {
  ROOT %p0 = s32[3] parameter(0), sharding={mesh['a'=2], [{'a'}]}
}
)");
}

TEST(MeshReductionTest, ARegionKeepsAManualAxis) {
  const auto gathers = [](Module& module) {
    return CheckManualRegions(module).ok() &&
           CountOps(module, Opcode::kAllGather) > 0;
  };
  int index = 1;
  const auto is_fit = [&](Module& module) {
    return gathers(module) && TraitsOf(module).contains("partly manual");
  };
  while (!is_fit(*ShardedCase(index).module)) index += 2;
  const std::string reduced = ReducedWhile(ShardedCase(index), gathers);
  EXPECT_THAT(reduced, HasSubstr("manual={"));
  EXPECT_LE(Parse(reduced)->instruction_count(), 12) << reduced;
  EXPECT_EQ(Partitioning::Of(*Parse(reduced)).devices, 2) << reduced;
}

}  // namespace
}  // namespace hlofuzz
