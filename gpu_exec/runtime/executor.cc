#include "gpu_exec/runtime/executor.h"

#include <algorithm>
#include <vector>

#include "base/status.h"
#include "ir/custom_call/registry.h"
#include "passes/leaves.h"

namespace hlofuzz::gpu {

absl::StatusOr<Literal> Executor::Run(const Executable& executable,
                                      absl::Span<const Literal> inputs,
                                      const Meter& meter) {
  const Program& program = executable.program;
  HLO_RETURN_IF_ERROR(cache_.Load(executable.kernels));
  HLO_RETURN_IF_ERROR(arena_.Reset(executable.bytes));
  HLO_RETURN_IF_ERROR(Write(program.inputs, inputs));
  for (const auto& [constant, view] : program.constants)
    HLO_RETURN_IF_ERROR(arena_.Write(view, constant->Get(attr::kValue)));
  HLO_RETURN_IF_ERROR(Run(program.steps, executable, meter));
  return Read(executable.lowering.signature.result, program.results);
}

absl::Status Executor::Run(const std::vector<Step>& steps,
                           const Executable& executable, const Meter& meter) {
  for (const Step& step : steps) {
    switch (step.kind) {
      case Step::Kind::kLoop:
        HLO_RETURN_IF_ERROR(Loop(step, executable, meter));
        break;
      case Step::Kind::kBranch:
        HLO_RETURN_IF_ERROR(Branch(step, executable, meter));
        break;
      case Step::Kind::kCopy:
        HLO_RETURN_IF_ERROR(arena_.Copy(step.writes[0], step.reads[0]));
        break;
      case Step::Kind::kLaunch: {
        HLO_RETURN_IF_ERROR(meter(step));
        const auto launch = executable.launches.find(step.op);
        const absl::Status status = launch == executable.launches.end()
                                        ? RunOnHost(step)
                                        : RunOnDevice(step, launch->second);
        if (!status.ok()) return WithContext(status, Describe(*step.op));
      }
    }
  }
  return absl::OkStatus();
}

absl::Status Executor::Loop(const Step& step, const Executable& executable,
                            const Meter& meter) {
  while (true) {
    HLO_RETURN_IF_ERROR(Run(step.blocks[0], executable, meter));
    HLO_ASSIGN_OR_RETURN(const Literal goes_on, arena_.Read(step.reads[0]));
    if (goes_on.Get<int64_t>(0) == 0) return absl::OkStatus();
    HLO_RETURN_IF_ERROR(meter(step));
    HLO_RETURN_IF_ERROR(Run(step.blocks[1], executable, meter));
  }
}

absl::Status Executor::Branch(const Step& step, const Executable& executable,
                              const Meter& meter) {
  HLO_ASSIGN_OR_RETURN(const Literal selector, arena_.Read(step.reads[0]));
  const int64_t value = selector.Get<int64_t>(0);
  // An index that is out of range, on either side, chooses the last.
  const size_t branch = selector.type() == ElementType::kPred
                            ? value == 0
                            : std::min<size_t>(value, step.blocks.size() - 1);
  return Run(step.blocks[branch], executable, meter);
}

absl::Status Executor::RunOnDevice(const Step& step, const Launch& launch) {
  std::vector<View> written = step.writes;
  written.insert(written.end(), launch.scratch.begin(), launch.scratch.end());
  std::vector<DeviceAddress> buffers;
  for (const View& view : step.reads) buffers.push_back(arena_.AddressOf(view));
  for (const View& view : written) {
    buffers.push_back(arena_.AddressOf(view));
    const bool in_place =
        std::ranges::count(step.reads, view.offset, &View::offset) > 0;
    HLO_RETURN_IF_ERROR(arena_.Poison(view, /*keeps_contents=*/in_place));
  }
  for (const Kernel& kernel : launch.kernels)
    HLO_RETURN_IF_ERROR(
        backend_.device->Run(cache_.LibraryOf(kernel), kernel, buffers));
  for (const View& view : written) {
    HLO_ASSIGN_OR_RETURN(const bool is_whole, arena_.HasWholeGuards(view));
    if (!is_whole)
      return absl::DataLossError("its kernel wrote outside of " +
                                 view.shape.ToString());
  }
  return absl::OkStatus();
}

absl::Status Executor::RunOnHost(const Step& step) {
  const Instruction& call = *step.op;
  std::vector<Literal> operands;
  absl::Span<const View> rest = step.reads;
  for (const Instruction* operand : call.operands()) {
    const size_t count = LeafCount(operand->shape());
    HLO_ASSIGN_OR_RETURN(operands.emplace_back(),
                         Read(operand->shape(), rest.first(count)));
    rest.remove_prefix(count);
  }
  const absl::StatusOr<Literal> result =
      (*FindCustomCall(call.Get(attr::kCustomCallTarget)))(call, operands);
  if (!result.ok()) return Unimplemented(result.status().message());
  if (!result->shape().Compatible(call.shape()))
    return Unimplemented("its function gives ", result->shape().ToString());
  return Write(step.writes, {*result});
}

absl::StatusOr<Literal> Executor::Read(const Shape& shape,
                                       absl::Span<const View> views) {
  std::vector<Value> leaves;
  for (const View& view : views) {
    HLO_ASSIGN_OR_RETURN(leaves.emplace_back(), arena_.Read(view));
  }
  return Literal(Value::FromLeaves(shape, leaves));
}

absl::Status Executor::Write(absl::Span<const View> views,
                             absl::Span<const Literal> values) {
  const View* view = views.data();
  for (const Literal& value : values) {
    for (const Value& array : value.Leaves())
      HLO_RETURN_IF_ERROR(arena_.Write(*view++, Literal(array)));
  }
  return absl::OkStatus();
}

}  // namespace hlofuzz::gpu
