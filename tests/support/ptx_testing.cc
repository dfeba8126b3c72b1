#include "tests/support/ptx_testing.h"

#include <cstring>

#include "absl/strings/str_cat.h"
#include "gpu_exec/ptx/loader.h"

namespace hlofuzz::ptx {

TestRun RunPtx(absl::string_view body, const TestLaunch& launch) {
  constexpr int64_t kSteps = 1'000'000;
  const auto module = Module::Parse(absl::StrCat(
      launch.preamble, "\n.visible .entry test(.param .u64 buffer) ",
      launch.directives, R"( {
      .reg .pred %p<8>; .reg .b16 %h<8>; .reg .b32 %r<16>, %t; .reg .b64 %d<8>, %base, %own;
      .shared .align 1024 .b8 tile[4096];
      ld.param.u64 %base, [buffer];
      mov.u32 %t, %tid.x;
      mad.wide.u32 %own, %t, 4, %base;
  )",
      body, "}"));
  if (!module.ok()) return {.status = module.status()};
  const absl::StatusOr<Kernel> kernel = LoadKernel(**module, "test");
  if (!kernel.ok()) return {.status = kernel.status()};
  Gpu gpu(launch.conditions, kSteps);
  const int64_t bytes = 4 * launch.buffer_words;
  const Address buffer = gpu.memory().Allocate(bytes).value();
  gpu.memory()
      .Write(buffer, {reinterpret_cast<const char*>(launch.words.data()),
                      4 * launch.words.size()})
      .IgnoreError();
  TestRun run = {
      .status = gpu.Launch(*kernel, {.blocks = {launch.blocks, 1, 1},
                                     .threads = {launch.threads, 1, 1},
                                     .arguments = {AsArgument(buffer)}}),
      .words = std::vector<uint32_t>(launch.buffer_words),
      .hazards = gpu.hazards()};
  std::memcpy(run.words.data(), gpu.memory().Read(buffer, bytes)->data(),
              bytes);
  return run;
}

}  // namespace hlofuzz::ptx
