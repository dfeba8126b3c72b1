#include "gpu_exec/kernels/op_rules.h"

#include <utility>

#include "absl/container/flat_hash_map.h"
#include "base/status.h"

namespace hlofuzz::gpu {
namespace {

absl::flat_hash_map<std::string, std::function<OpRule>>& DeviceCustomCalls() {
  static auto* const kRules =
      new absl::flat_hash_map<std::string, std::function<OpRule>>{
          {"TopK", kernels::TopK}};
  return *kRules;
}

absl::Status CustomCall(OpWriter& writer) {
  HLO_REQUIRE(IsOnDevice(writer.op()),
              "a custom-call on the host cannot run inside a reducer or a map");
  return DeviceCustomCalls().at(writer.op().Get(attr::kCustomCallTarget))(
      writer);
}

absl::Status InTheBestWay(OpWriter& writer) {
  const bool written =
      writer.has_blocks() &&
      (kernels::ReduceInBlocks(writer) || kernels::MultiplyInTiles(writer));
  return written ? absl::OkStatus() : kernels::ElementByElement(writer);
}

}  // namespace

OpRule* FindOpRule(Opcode opcode) {
  switch (opcode) {
    case Opcode::kDynamicUpdateSlice: return kernels::UpdateSlice;
    case Opcode::kScatter: return kernels::Scatter;
    case Opcode::kSort: return kernels::Sort;
    case Opcode::kTopK: return kernels::TopK;
    case Opcode::kBatchNormInference:
    case Opcode::kBatchNormTraining:
    case Opcode::kBatchNormGrad: return kernels::BatchNorm;
    case Opcode::kCholesky: return kernels::Cholesky;
    case Opcode::kTriangularSolve: return kernels::TriangularSolve;
    case Opcode::kFft: return kernels::Fft;
    case Opcode::kRngBitGenerator: return kernels::RandomBits;
    case Opcode::kCustomCall: return CustomCall;
    default: return InTheBestWay;
  }
}

void RegisterDeviceCustomCall(std::string target, std::function<OpRule> rule) {
  DeviceCustomCalls().insert_or_assign(std::move(target), std::move(rule));
}

bool IsOnDevice(const Instruction& custom_call) {
  return DeviceCustomCalls().contains(custom_call.Get(attr::kCustomCallTarget));
}

}  // namespace hlofuzz::gpu
