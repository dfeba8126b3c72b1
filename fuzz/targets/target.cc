#include "fuzz/targets/target.h"

#include <vector>

#include "base/facts.h"
#include "base/nearest_name.h"
#include "base/status.h"
#include "fuzz/targets/cuda_target.h"
#include "fuzz/targets/dropped.h"
#include "fuzz/targets/interp_target.h"
#include "fuzz/targets/lowering_target.h"
#include "fuzz/targets/rewriter_target.h"
#include "fuzz/targets/stored_targets.h"
#include "fuzz/targets/xla/xla_target.h"
#include "fuzz/targets/xla_gpu/library_calls.h"

namespace hlofuzz {
namespace {

std::unique_ptr<Target> MakeInterpTarget(const TargetOptions& /*options*/) {
  return std::make_unique<InterpTarget>();
}

std::unique_ptr<Target> MakeLoweringTarget(const TargetOptions& /*options*/) {
  return std::make_unique<LoweringTarget>();
}

constexpr char kToGetJaxlib[] =
    "python3 -m venv venv && venv/bin/pip install jaxlib, and give "
    "--python=venv/bin/python";

constexpr char kToGetCuda[] =
    "it needs an NVIDIA GPU and its driver, and libnvrtc from the CUDA "
    "toolkit on LD_LIBRARY_PATH";

constexpr TargetEntry kTargets[] = {
    {InterpTarget::kName, MakeInterpTarget, "it is built in, so report this"},
    {LoweringTarget::kName, MakeLoweringTarget,
     "it is built in, so report this"},
    {"cuda", MakeCudaTarget, kToGetCuda},
    {"cuda-host", MakeCudaHostTarget,
     "apt install clang-19, or name a C++20 compiler with --host-compiler"},
    {"cuda-ptx", MakeCudaPtxTarget,
     "install the CUDA toolkit or pip's nvidia-cuda-nvrtc, and set CUDA_HOME "
     "to the folder above its lib"},
    {"cuda-compare", MakeCudaCompareTarget, kToGetCuda},
    {"xla", MakeXlaTarget, kToGetJaxlib},
    {"xla-passes", MakeXlaPassesTarget, kToGetJaxlib},
    {"rewriter", MakeRewriterTarget,
     "give --rewriter a command from HLO to HLO, such as XLA's hlo-opt"},
};

// A full compile costs about five times as much, so it gets some 40% of the
// time.
constexpr HuntedTarget kHuntedTargets[] = {{"xla-passes", 1}, {"xla", 6}};

constexpr absl::string_view kCannotDriveFact = "hlofuzz/cannot-drive";

}  // namespace

absl::Status CannotDrive(absl::string_view message) {
  return WithFact(InvalidArgument(message), kCannotDriveFact, "");
}

bool IsCannotDrive(const absl::Status& status) {
  return TextFact(status, kCannotDriveFact).has_value();
}

TargetTraits Target::traits() const {
  return {.aim = is_reference() || is_own_backend() ? Aim::kOwnPasses
                                                    : Aim::kOtherPasses,
          .runs_in_process = is_own_backend(),
          .compiles_ahead = is_own_backend(),
          .needs_lowering = is_own_backend()};
}

Coverage Target::CoverageOf(const Module& module) const {
  return {.dropped = DroppedOnOneDevice(module)};
}

std::filesystem::path DefaultScratch() {
  std::error_code error;
  const std::filesystem::path folder =
      std::filesystem::temp_directory_path(error);
  return error ? "/tmp" : folder;
}

absl::Span<const TargetEntry> AllTargets() { return kTargets; }

absl::Span<const HuntedTarget> HuntedTargets() { return kHuntedTargets; }

std::vector<std::string> TargetNames() {
  std::vector<std::string> names;
  for (const TargetEntry& entry : kTargets) names.emplace_back(entry.name);
  return names;
}

absl::StatusOr<std::unique_ptr<Target>> MakeTarget(
    const TargetOptions& options) {
  xla_gpu::RegisterLibraryCalls();
  if (std::unique_ptr<Target> stored = MakeStoredTarget(options)) return stored;
  for (const TargetEntry& entry : kTargets) {
    if (entry.name != options.name) continue;
    std::unique_ptr<Target> target = entry.make(options);
    HLO_REQUIRE(options.gpu.empty() ||
                    (target->traits().is_xla_gpu && options.platform == "cpu"),
                "--gpu emulates a GPU for --target=xla or xla-passes, and "
                "takes no --platform");
    return target;
  }
  return InvalidArgument(NoSuchName("target", options.name, TargetNames()));
}

}  // namespace hlofuzz
