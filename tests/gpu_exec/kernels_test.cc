#include <cstdlib>
#include <set>

#include "fuzz/generator/generator.h"
#include "fuzz/oracle/judge.h"
#include "gpu_exec/driver/nvrtc.h"
#include "gpu_exec/executable.h"
#include "gpu_exec/kernels/op_rules.h"
#include "ir/custom_call/registry.h"
#include "tests/support/kernel_testing.h"
#include "tests/support/testing.h"

namespace hlofuzz {
namespace {

using ::testing::StartsWith;

// Only the code under test has a time limit, so a stage that never ends would
// otherwise stop a campaign without a finding.
TEST(KernelsTest, AModuleIsFirstLoweredAsCodeUnderTest) {
  Party running = Party::kHarness;
  std::vector<Party> lowered_as;
  std::vector<LoweringStage> stages = LoweringStages();
  stages.push_back({"watching", [&](Lowering& /*lowering*/) {
                      lowered_as.push_back(running);
                      return absl::OkStatus();
                    }});
  const Case test_case = {ParseValid("r = s32[2] iota(), iota_dimension=0"),
                          {}};
  const Verdict verdict =
      Judge(test_case, {}, *EmulatedTarget(stages),
            {.observer = [&](Party party, absl::string_view /*name*/) {
              running = party;
            }});
  EXPECT_EQ(verdict.kind, "");
  ASSERT_FALSE(lowered_as.empty());
  EXPECT_EQ(lowered_as[0], Party::kUnderTest);
}

TEST(KernelsTest, EveryOpIsEmittedAndAgrees) {
  std::set<absl::string_view> missing;
  for (const OpInfo& op : AllOps()) {
    if (op.opcode != Opcode::kOpaque && !HasTrait(op.opcode, kCommunicates))
      missing.insert(op.name);
  }
  // Lowering refuses collectives, and these.
  for (const char* op :
       {"add-dependency", "after-all", "async-done", "async-start",
        "async-update", "copy-done", "copy-start", "domain", "dynamic-reshape",
        "get-dimension-size", "partition-id", "ragged-dot", "replica-id", "rng",
        "rng-get-and-update-state", "scaled-dot", "scan", "set-dimension-size"})
    missing.erase(op);
  for (const ElementTypeInfo& type : TypesWithValues())
    missing.insert(type.name);
  std::vector<std::unique_ptr<Module>> modules;
  std::vector<Case> cases;
  for (int i = 0; i < 100'000 && !missing.empty(); ++i) {
    Choices choices = ChoicesForCase(0, i);
    Case generated = GenerateCase(choices, {.size = 20, .lowerable = true});
    const size_t before = missing.size();
    for (const Computation* computation : generated.module->computations()) {
      for (const Instruction* op : computation->instructions()) {
        missing.erase(op->opcode_name());
        missing.erase(NameOf(op->shape().type()));
      }
    }
    if (missing.size() == before) continue;
    modules.push_back(generated.module->Clone());
    cases.push_back(std::move(generated));
  }
  EXPECT_THAT(missing, IsEmpty());
  const std::unique_ptr<Target> target = EmulatedTarget();
  target->Foresee(modules);
  for (const Case& test_case : cases) {
    const Verdict verdict = Judge(test_case, {}, *target);
    EXPECT_TRUE(verdict.has_result && verdict.kind.empty()) << verdict.detail;
  }
}

TEST(KernelsTest, GeneratedCasesAgreeAfterPasses) {
  EXPECT_EQ(FirstFinding(*EmulatedTarget(), 40, "standard").kind, "");
}

std::string ListingOf(absl::string_view text) {
  const std::string listing =
      gpu::Listing(gpu::MakeExecutable(*ParseValid(text)).value());
  return listing.substr(gpu::SourceOf({}).size());
}

TEST(KernelsTest, AFusionWithTwoOutputsIsOneKernel) {
  constexpr absl::string_view kText = R"(
    f {
      x = s32[300] parameter(0)
      a = multiply(x, x)
      b = reverse(a), dimensions={0}
      r = tuple(a, b)
    }
    ENTRY main {
      x = s32[300] parameter(0)
      r = (s32[300], s32[300]) fusion(x), kind=kLoop, calls=f
    })";
  EXPECT_EQ(gpu::MakeExecutable(*ParseValid(kText))->kernels.size(), 1);
  EXPECT_THAT(Judged(kText, *EmulatedTarget()), StartsWith("agrees"));
}

TEST(KernelsTest, LargeOpsUseBlocksTilesAndAtomics) {
  constexpr absl::string_view kSum = R"(
    sum {
      a = s16[] parameter(0)
      b = s16[] parameter(1)
      r = add(a, b)
    }
    ENTRY main {
      x = s16[37,1001] parameter(0)
  )";
  const std::unique_ptr<Target> target = EmulatedTarget();
  for (const auto [rest, sign] : {
           std::pair{"z = s16[] constant(0)\nr = reduce(x, z), dimensions={1}, "
                     "to_apply=sum",
                     "Shared<s16>("},
           {"r = s16[37,37] dot(x, x), lhs_contracting_dims={1}, "
            "rhs_contracting_dims={1}",
            "__syncthreads();"},
           {"c = s32[] constant(1)\ni = s32[37,1] broadcast(c), dimensions={}\n"
            "r = scatter(x, i, x), update_window_dims={1}, "
            "inserted_window_dims={0}, "
            "scatter_dims_to_operand_dims={0}, index_vector_dim=1, "
            "to_apply=sum",
            "UpdateAtomically<"},
       }) {
    const std::string text = absl::StrCat(kSum, rest, "\n}");
    EXPECT_THAT(ListingOf(text), HasSubstr(sign));
    EXPECT_THAT(Judged(text, *target), StartsWith("agrees")) << rest;
  }
}

TEST(KernelsTest, AnFftTakesAPhaseForEachFactorOfItsLength) {
  const std::unique_ptr<Target> target = EmulatedTarget();
  for (const auto [text, phases] : {
           std::pair{"x = c64[2,1001] parameter(0)\n"
                     "r = fft(x), fft_type=FFT, fft_length={1001}",
                     3},
           {"x = c128[121,12] parameter(0)\n"
            "r = fft(x), fft_type=IFFT, fft_length={121,12}",
            4},
           {"x = f32[3,1024] parameter(0)\n"
            "r = fft(x), fft_type=RFFT, fft_length={1024}",
            4},
           {"x = f64[10,45] parameter(0)\n"
            "s = fft(x), fft_type=RFFT, fft_length={10,45}\n"
            "r = fft(s), fft_type=IRFFT, fft_length={10,45}",
            10},
       }) {
    EXPECT_EQ(gpu::MakeExecutable(*ParseValid(text))->kernels.size(), phases);
    EXPECT_THAT(Judged(text, *target), StartsWith("agrees")) << text;
  }
}

TEST(KernelsTest, ACustomCallRunsOnTheHostUnlessItHasAKernel) {
  constexpr absl::string_view kText = R"(
    x = s32[2,3]{0,1} parameter(0)
    r = s32[2,3]{0,1} custom-call(x), custom_call_target="same")";
  RegisterCustomCall(
      "same", [](const Instruction&, absl::Span<const Literal> operands) {
        return operands[0];
      });
  EXPECT_THAT(ListingOf(kText), HasSubstr("on the host"));
  EXPECT_THAT(Judged(kText, *EmulatedTarget()), StartsWith("agrees"));

  gpu::RegisterDeviceCustomCall("same", [](gpu::OpWriter& writer) {
    const gpu::Array& output = writer.outputs()[0];
    writer.ForEach(output.shape, [&](gpu::Code& code, const gpu::Index& index) {
      code.Assign(output[index], writer.inputs()[0][index]);
    });
    return absl::OkStatus();
  });
  EXPECT_THAT(ListingOf(kText), Not(HasSubstr("on the host")));
  EXPECT_THAT(Judged(kText, *EmulatedTarget()), StartsWith("agrees"));
}

TEST(KernelsTest, NvrtcCompilesThem) {
  const absl::StatusOr<gpu::Nvrtc> nvrtc = gpu::Nvrtc::Load();
  if (!nvrtc.ok()) GTEST_SKIP() << nvrtc.status().message();
  const char* const wanted = std::getenv("HLOFUZZ_NVRTC_CASES");
  const int cases = wanted == nullptr ? 50 : std::stoi(wanted);
  std::vector<gpu::DefinitionPtr> kernels;
  for (int i = 1; i <= cases; ++i) {
    Choices choices = ChoicesForCase(0, i);
    const Case generated = GenerateCase(choices, {.lowerable = true});
    ASSERT_TRUE(RunPipeline(GeneratePipeline(choices), *generated.module).ok());
    const absl::StatusOr<gpu::Executable> executable =
        gpu::MakeExecutable(*generated.module);
    ASSERT_EQ(MessageOf(executable.status()), "ok");
    kernels.insert(kernels.end(), executable->kernels.begin(),
                   executable->kernels.end());
    if (i % 50 != 0 && i < cases) continue;
    const auto cubin =
        nvrtc->Compile(gpu::SourceOf(std::exchange(kernels, {})), 90);
    ASSERT_EQ(MessageOf(cubin.status()), "ok");
    EXPECT_THAT(*cubin, StartsWith("\177ELF"));
  }
}

// Taking the fusion apart adds a copy of its tuple, which must be split in
// turn.
TEST(KernelsTest, AFusionThatIsTakenApartMayReturnATupleInOtherLayouts) {
  EXPECT_THAT(Judged(R"(
    less { a = f32[] parameter(0)  b = f32[] parameter(1)  c = compare(a, b), direction=LT }
    fused {
      a = f32[2,3] parameter(0)
      s = sort(a), dimensions={0}, to_apply=less
      t = tuple(s, negate(a))
    }
    ENTRY main {
      a = f32[2,3] parameter(0)
      r = (f32[2,3]{0,1}, f32[2,3]{0,1}) fusion(a), kind=kLoop, calls=fused
    })",
                     *EmulatedTarget()),
              StartsWith("agrees"));
}

}  // namespace
}  // namespace hlofuzz
