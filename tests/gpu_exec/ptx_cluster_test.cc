#include "gmock/gmock.h"
#include "tests/support/ptx_testing.h"

namespace hlofuzz::ptx {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::IsEmpty;
using ::testing::Key;

constexpr char kArrive[] = "barrier.cluster.arrive.aligned;";
constexpr char kWait[] = "barrier.cluster.wait.aligned;";

// Runs four blocks of two warps, in clusters of two.
TestRun RunInPairs(absl::string_view code, const Conditions& conditions = {}) {
  return RunPtx(absl::StrCat("mov.u32 %r9, %ctaid.x;", code),
                {.threads = 64,
                 .blocks = 4,
                 .words = std::vector<uint32_t>(8),
                 .buffer_words = 8,
                 .conditions = conditions,
                 .directives = ".explicitcluster .reqnctapercluster 2, 1, 1"});
}

// Block b writes 10 + b to word b. After `barrier`, it copies the word of the
// block b ^ `partner` to word 4 + b.
std::string SwapWords(absl::string_view barrier, int partner) {
  return absl::StrCat(R"(
      setp.eq.u32 %p0, %t, 0;
      setp.eq.u32 %p1, %t, 40;
      mad.wide.u32 %d0, %r9, 4, %base;
      add.u32 %r0, %r9, 10;
      @%p0 st.global.b32 [%d0], %r0;)",
                      barrier, "xor.b32 %r1, %r9, ", partner, R"(;
      mad.wide.u32 %d1, %r1, 4, %base;
      @%p1 ld.global.b32 %r2, [%d1];
      @%p1 st.global.b32 [%d0+16], %r2;)");
}

TEST(PtxClusterTest, TheBarrierOrdersTheBlocksOfACluster) {
  for (const Conditions::Order order :
       {Conditions::Order::kShuffled, Conditions::Order::kReversed,
        Conditions::Order::kInterleaved}) {
    const TestRun run = RunInPairs(SwapWords(absl::StrCat(kArrive, kWait), 1),
                                   {.order = order});
    ASSERT_TRUE(run.status.ok()) << run.status;
    EXPECT_THAT(run.hazards, IsEmpty());
    EXPECT_THAT(run.words, ElementsAre(10, 11, 12, 13, 11, 10, 13, 12));
  }
}

TEST(PtxClusterTest, TheBarrierDoesNotOrderOtherClusters) {
  EXPECT_THAT(RunInPairs(SwapWords(absl::StrCat(kArrive, kWait), 2)).hazards,
              Contains(Key(Hazard::kRace)));
}

TEST(PtxClusterTest, ABarrierOfABlockOrdersOnlyThatBlock) {
  // The blocks take turns, so that their stamps are mixed.
  const auto hazards = [](int partner) {
    return RunInPairs(
               absl::StrCat(kArrive, kWait, "bar.sync 0;",
                            SwapWords("bar.sync 0; bar.sync 0;", partner)))
        .hazards;
  };
  EXPECT_THAT(hazards(0), IsEmpty());
  EXPECT_THAT(hazards(1), Contains(Key(Hazard::kRace)));
}

TEST(PtxClusterTest, AWarpGoesOnBetweenItsArrivalAndItsWait) {
  const TestRun run =
      RunInPairs(absl::StrCat("setp.lt.u32 %p0, %t, 32;", kArrive, "@%p0 ",
                              kWait, "barrier.sync 0;", "@!%p0 ", kWait));
  EXPECT_TRUE(run.status.ok()) << run.status;
}

TEST(PtxClusterTest, TheBarrierDoesNotWaitForABlockThatHasExited) {
  const TestRun run = RunInPairs(absl::StrCat(
      "setp.eq.u32 %p0, %r9, 1; @%p0 exit;", kArrive, kWait, kArrive, kWait));
  EXPECT_TRUE(run.status.ok()) << run.status;
}

TEST(PtxClusterTest, EachMisuseHasItsCode) {
  EXPECT_EQ(RunInPairs(kWait).status.code(),
            absl::StatusCode::kDeadlineExceeded);
  EXPECT_EQ(RunInPairs(absl::StrCat(kArrive, kArrive)).status.code(),
            absl::StatusCode::kAborted);
  EXPECT_EQ(RunPtx(kArrive).status.code(), absl::StatusCode::kUnimplemented);
}

TEST(PtxClusterTest, TheGridMustBeMadeOfClustersOfAtMostSixteenBlocks) {
  const auto launch = [](absl::string_view sizes) {
    const std::string directive = absl::StrCat(".reqnctapercluster ", sizes);
    return RunPtx("", {.blocks = 32, .directives = directive}).status.code();
  };
  EXPECT_EQ(launch("16"), absl::StatusCode::kOk);
  for (const char* sizes : {"0", "3", "32", "2, 2"})
    EXPECT_EQ(launch(sizes), absl::StatusCode::kInternal) << sizes;
}

}  // namespace
}  // namespace hlofuzz::ptx
