#include "gpu_exec/runtime/running_time.h"

#include "absl/strings/substitute.h"
#include "tests/support/testing.h"

namespace hlofuzz {
namespace {

constexpr char kPricedCallees[] = R"(
  sum {
    a = f32[] parameter(0)
    b = f32[] parameter(1)
    r = add(a, b)
  }
  less {
    a = f32[] parameter(0)
    b = f32[] parameter(1)
    r = compare(a, b), direction=LT
  }
  long_sum {
    a = f32[] parameter(0)
    many = f32[4000] broadcast(a), dimensions={}
    r = reduce(many, a), dimensions={0}, to_apply=sum
  }
  sum_in_a_broadcast {
    x = f32[4000] parameter(0)
    zero = f32[] constant(0)
    s = reduce(x, zero), dimensions={0}, to_apply=sum
    r = f32[60] broadcast(s), dimensions={}
  })";

// The estimate for an entry computation, in steps of one processor.
double EstimatedSteps(absl::string_view entry) {
  const gpu::Executable executable =
      gpu::MakeExecutable(
          *ParseValid(
              absl::StrCat(kPricedCallees, "\nENTRY main {\n", entry, "\n}")))
          .value();
  const std::chrono::seconds step(1);
  const gpu::Backend backend = {.time_of_a_step = step,
                                .time_of_a_lone_step = step};
  std::chrono::duration<double> time = {};
  for (const Step& launch : executable.program.steps)
    time += gpu::RunningTime(launch, executable, backend);
  return time / step;
}

// `terms` is how often the innermost statement of its kernel runs.
auto IsAFewStepsEach(double terms) {
  return AllOf(::testing::Ge(terms), ::testing::Le(30 * terms));
}

TEST(RunningTimeTest, FollowsTheKernelAndNotTheInterpreter) {
  constexpr char kFft[] =
      "x = c64[$0] parameter(0)\nr = c64[$0] fft(x), fft_type=FFT, "
      "fft_length={$0}";
  EXPECT_THAT(EstimatedSteps(absl::Substitute(kFft, 32768)),
              IsAFewStepsEach(32768.0 * 8 * 5));
  EXPECT_THAT(EstimatedSteps(absl::Substitute(kFft, 32749)),
              IsAFewStepsEach(32749.0 * 32749));
  EXPECT_THAT(EstimatedSteps(R"(
                x = f32[65536] parameter(0)
                r = sort(x), dimensions={0}, to_apply=less)"),
              IsAFewStepsEach(65536.0 * 16));
  EXPECT_THAT(EstimatedSteps(R"(
                x = f32[300,300] parameter(0)
                r = cholesky(x), lower=true)"),
              IsAFewStepsEach(300.0 * 300 * 300 / 6));
  // Each element has each window that covers it select anew.
  EXPECT_THAT(EstimatedSteps(R"(
                x = f32[1099] parameter(0)
                s = f32[1000] parameter(1)
                zero = f32[] constant(0)
                r = select-and-scatter(x, s, zero), window={size=100}, select=less, scatter=sum)"),
              IsAFewStepsEach(1000.0 * 100 * 100));
}

TEST(RunningTimeTest, CountsWhatIsComputedAgainForEachElement) {
  EXPECT_THAT(EstimatedSteps(R"(
                x = f32[4000] parameter(0)
                r = f32[60] fusion(x), kind=kLoop, calls=sum_in_a_broadcast)"),
              IsAFewStepsEach(60.0 * 4000));
  EXPECT_THAT(EstimatedSteps(R"(
                x = f32[4000] parameter(0)
                r = map(x), dimensions={0}, to_apply=long_sum)"),
              IsAFewStepsEach(4000.0 * 4000));
}

TEST(RunningTimeTest, AnUpdateInPlaceCostsOnlyItsOwnElements) {
  EXPECT_LT(EstimatedSteps(R"(
              x = f32[1000000] parameter(0)
              u = f32[4] parameter(1)
              i = s32[] parameter(2)
              r = dynamic-update-slice(x, u, i))"),
            1000);
}

}  // namespace
}  // namespace hlofuzz
