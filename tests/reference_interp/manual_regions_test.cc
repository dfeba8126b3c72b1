// What JAX makes of a shard_map, in Shardy's form and in GSPMD's.

#include "ir/graph/manual_regions.h"

#include "absl/strings/str_replace.h"
#include "fuzz/editing/mesh_shardings.h"
#include "fuzz/oracle/expectation.h"
#include "ir/text/literal_text.h"
#include "reference_interp/interpreter.h"
#include "tests/support/testing.h"

namespace hlofuzz {
namespace {

// The instructions of one region over the axes `manual`, from %whole to the
// root. `in` and `out` are the axes that split the vectors at its boundaries.
struct SdyRegion {
  std::string Text() const {
    return absl::StrReplaceAll(
        R"(
        local = $shard custom-call(whole),
            custom_call_target="xla.sdy.GlobalToLocalShape",
            frontend_attributes={$axes,xla.sdy.in_shardings="$on{$in}]>]>"}
        inner = $shard call(local), to_apply=xla.sdy.manual_computation_body$n
        ROOT joined = $result custom-call(inner),
            custom_call_target="xla.sdy.LocalToGlobalShape",
            frontend_attributes={$axes,xla.sdy.out_shardings="$on{$out}]>]>"}
        )",
        {{"$shard", shard},
         {"$result", result},
         {"$axes", absl::StrCat(R"(xla.sdy.manual_axes="#sdy<manual_axes{)",
                                Quoted(manual), R"(}>")")},
         {"$on", "#sdy.sharding_per_value<[<@mesh, ["},
         {"$in", Quoted(in)},
         {"$out", Quoted(out)},
         {"$n", body_suffix}});
  }

  static std::string Quoted(const std::string& axes) {
    return absl::StrReplaceAll(axes, {{"'", R"(\")"}});
  }

  std::string manual, in, out, shard, result;
  std::string body_suffix = {};
};

std::string OnTwoByTwoMesh(absl::string_view computations,
                           const SdyRegion& region,
                           absl::string_view whole = "{1, 2, 3, 4}") {
  return absl::StrCat(
      R"(HloModule m, frontend_attributes={xla.sdy.meshes={mesh = #sdy.mesh<["x"=2, "y"=2]>}}
      plus { a = f32[] parameter(0)  b = f32[] parameter(1)  c = add(a, b) }
      )",
      computations, "\nENTRY main {\nwhole = f32[4] constant(", whole, ")",
      region.Text(), "}");
}

// The result must not depend on the spelling of the shardings.
std::string ResultInBothSpellings(absl::string_view text) {
  const std::unique_ptr<Module> module = ParseValid(text);
  EXPECT_EQ(MessageOf(CheckManualRegions(*module)), "ok");
  const std::string result = ResultOf(*module);
  UseNamedShardings(*module);
  EXPECT_EQ(ResultOf(*module), result);
  return result;
}

constexpr char kAddsOwnId[] = R"(
    xla.sdy.manual_computation_body {
      p = f32[1] parameter(0)
      id = f32[1] reshape(f32[] convert(u32[] partition-id()))
      r = add(p, multiply(id, f32[1] constant({10})))
    })";

constexpr char kSumsAll[] = R"(
    xla.sdy.manual_computation_body {
      p = f32[1] parameter(0)
      r = f32[1] all-reduce(p), to_apply=plus, replica_groups={{0,1,2,3}},
          channel_id=1, use_global_device_ids=true
    })";

TEST(ManualRegionsTest, EachDeviceComputesOnItsOwnShard) {
  const auto result = [](const std::string& in, const std::string& out) {
    return ResultInBothSpellings(
        OnTwoByTwoMesh(kAddsOwnId, {"'x', 'y'", in, out, "f32[1]", "f32[4]"}));
  };
  EXPECT_EQ(result("'x', 'y'", "'x', 'y'"), "{1, 12, 23, 34}");
  EXPECT_EQ(result("'y', 'x'", "'y', 'x'"), "{1, 22, 13, 34}");
  EXPECT_EQ(result("'x', 'y'", "'y', 'x'"), "{1, 23, 12, 34}");
}

TEST(ManualRegionsTest, APartlyManualRegionMayHoldAnother) {
  const SdyRegion inner = {"'y'", "'y'", "'y'", "f32[1]", "f32[2]"};
  const std::string computations = absl::StrCat(kAddsOwnId, R"(
      xla.sdy.manual_computation_body_1 {
        whole = f32[2] parameter(0))",
                                                inner.Text(), "}");
  EXPECT_EQ(ResultInBothSpellings(OnTwoByTwoMesh(
                computations, {"'x'", "'x'", "'x'", "f32[2]", "f32[4]", "_1"})),
            "{1, 12, 23, 34}");
}

TEST(ManualRegionsTest, GspmdsFormRunsToo) {
  EXPECT_EQ(ResultOf(R"(
      whole = s32[4] constant({1, 2, 3, 4})
      split = s32[4] custom-call(whole), custom_call_target="Sharding",
          sharding={devices=[2]<=[2]}
      local = s32[2] custom-call(split),
          custom_call_target="SPMDFullToShardShape", sharding={manual}
      turned = s32[2] reverse(local), dimensions={0}
      own = s32[2] custom-call(turned), custom_call_target="Sharding",
          sharding={manual}
      joined = s32[4] custom-call(own),
          custom_call_target="SPMDShardToFullShape", sharding={devices=[2]<=[2]}
      )"),
            "{2, 1, 4, 3}");
}

// What the ranges say if XLA gives `actual`.
std::string OpinionOfRanges(absl::string_view text, absl::string_view actual) {
  const Case test_case = {.module = ParseValid(text)};
  const Expectation expectation =
      Expectation::OfRanges(test_case,
                            Evaluate(*test_case.module, {}).value().result, {})
          .value();
  return expectation.FindMismatch(ParseLiteral(actual).value()).has_value()
             ? "wrong"
             : "allowed";
}

TEST(ManualRegionsTest, AnAllReduceMayAddInAnyOrder) {
  const std::string text =
      OnTwoByTwoMesh(kSumsAll, {"'x', 'y'", "'x', 'y'", "", "f32[1]", "f32[1]"},
                     "{1e8, 1, -1e8, 1}");
  EXPECT_EQ(OpinionOfRanges(text, "f32[1] {0}"), "allowed");
  EXPECT_EQ(OpinionOfRanges(text, "f32[1] {2}"), "allowed");
  EXPECT_EQ(OpinionOfRanges(text, "f32[1] {1e8}"), "wrong");
}

TEST(ManualRegionsTest, IfCopiesOfAResultDifferAnyOfThemIsAllowed) {
  const std::string text = OnTwoByTwoMesh(
      kAddsOwnId, {"'x', 'y'", "'x', 'y'", "", "f32[1]", "f32[1]"});
  EXPECT_EQ(OpinionOfRanges(text, "f32[1] {1}"), "allowed");
  EXPECT_EQ(OpinionOfRanges(text, "f32[1] {34}"), "allowed");
  EXPECT_EQ(OpinionOfRanges(text, "f32[1] {50}"), "wrong");
}

TEST(ShardingRangesTest, ASubnormalMayBeFlushedOnItsWayToAnotherDevice) {
  const std::string moves =
      "r = f32[2] reverse(f32[2] constant({1, 1e-40})), dimensions={0}";
  const std::string sharded = moves + ", sharding={devices=[2]<=[2]}";
  EXPECT_EQ(OpinionOfRanges(moves, "f32[2] {0, 1}"), "wrong");
  EXPECT_EQ(OpinionOfRanges(sharded, "f32[2] {0, 1}"), "allowed");
  EXPECT_EQ(OpinionOfRanges(sharded, "f32[2] {0, 0}"), "wrong");
  const std::string cast =
      "r = f32[2] bitcast-convert(s32[2] constant({1, 0}))";
  EXPECT_EQ(OpinionOfRanges(cast, "f32[2] {0, 0}"), "wrong");
  EXPECT_EQ(
      OpinionOfRanges(cast + ", sharding={devices=[2]<=[2]}", "f32[2] {0, 0}"),
      "allowed");
}

TEST(ManualRegionsTest, ACollectiveOutsideARegionIsNoInputOfThePartitioner) {
  EXPECT_THAT(MessageOf(CheckManualRegions(*ParseValid(R"(
      x = s32[2] parameter(0), sharding={devices=[2]<=[2]}
      r = s32[2] collective-permute(x), source_target_pairs={{0,1}}, channel_id=1
      )"))),
              HasSubstr("outside a manual region"));
}

}  // namespace
}  // namespace hlofuzz
