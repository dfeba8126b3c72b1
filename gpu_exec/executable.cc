#include "gpu_exec/executable.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "base/status.h"
#include "gpu_exec/emitter/element_rules.h"
#include "gpu_exec/kernels/op_rules.h"
#include "passes/leaves.h"

namespace hlofuzz::gpu {
namespace {

void EmitLaunches(const std::vector<Step>& steps, EmitterState& state,
                  Executable& executable) {
  for (const Step& step : steps) {
    for (const std::vector<Step>& block : step.blocks)
      EmitLaunches(block, state, executable);
    if (step.kind != Step::Kind::kLaunch ||
        (step.op->Is(Opcode::kCustomCall) && !IsOnDevice(*step.op))) {
      continue;
    }
    OpWriter writer(*step.op, state);
    writer.Write();
    Launch& launch = executable.launches[step.op];
    launch.kernels = writer.kernels();
    for (const Kernel& kernel : launch.kernels)
      executable.kernels.push_back(kernel.code);
    int64_t end = executable.program.bytes;
    for (const Array& array : writer.scratch()) {
      launch.scratch.push_back({array.shape, end + kGuardBytes});
      end += CeilOfRatio(ByteSize(array.shape), kBufferAlignment) *
                 kBufferAlignment +
             2 * kGuardBytes;
    }
    executable.bytes = std::max(executable.bytes, end);
  }
}

std::string LaunchToString(const Launch& launch) {
  if (launch.kernels.empty()) return "nothing";
  return absl::StrJoin(
      launch.kernels, " then ", [](std::string* text, const Kernel& kernel) {
        const auto [blocks, threads, shared_bytes] = kernel.grid;
        absl::StrAppend(text, kernel.code->name, "<<<", blocks, ", ", threads,
                        shared_bytes > 0 ? Cat(", ", shared_bytes) : "", ">>>");
      });
}

}  // namespace

LoweringOptions CudaLoweringOptions() {
  return {.can_fuse =
              [](const Instruction& op) {
                return FindElementRule(op.opcode()) != nullptr;
              },
          .padding = kGuardBytes};
}

absl::StatusOr<Executable> Emit(Lowering lowering) {
  Executable executable;
  executable.lowering = std::move(lowering);
  executable.program = MakeProgram(executable.lowering);
  executable.bytes = executable.program.bytes;
  EmitterState state;
  EmitLaunches(executable.program.steps, state, executable);
  HLO_RETURN_IF_ERROR(state.status);
  return executable;
}

absl::StatusOr<Executable> MakeExecutable(const Module& module) {
  HLO_ASSIGN_OR_RETURN(Lowering lowering, Lower(module, CudaLoweringOptions()));
  return Emit(std::move(lowering));
}

std::string Listing(const Executable& executable) {
  const std::string program =
      ProgramToString(executable.program, [&](const Step& step) {
        const auto found = executable.launches.find(step.op);
        return found == executable.launches.end()
                   ? "on the host"
                   : LaunchToString(found->second);
      });
  std::string listing = SourceOf(executable.kernels) + "\n";
  for (const absl::string_view line :
       absl::StrSplit(program, '\n', absl::SkipEmpty()))
    absl::StrAppend(&listing, "// ", line, "\n");
  return listing;
}

}  // namespace hlofuzz::gpu
