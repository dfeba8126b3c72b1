// One kernel for a fusion, or for an op with an element rule. Results of the
// same sizes share a grid-stride loop, and so all that they have in common.

#include <algorithm>
#include <vector>

#include "base/status.h"
#include "gpu_exec/emitter/element_rules.h"
#include "gpu_exec/emitter/fused.h"
#include "gpu_exec/kernels/op_rules.h"

namespace hlofuzz::gpu::kernels {

absl::Status ElementByElement(OpWriter& writer) {
  const Instruction& op = writer.op();
  HLO_REQUIRE(op.Is(Opcode::kFusion) || FindElementRule(op.opcode()) != nullptr,
              "the emitter lacks ", op.opcode_name());
  const std::vector<Array>& outputs = writer.outputs();
  std::vector<Dims> groups;
  int64_t work = 0;
  for (int64_t leaf = 0; leaf < outputs.size(); ++leaf) {
    const auto same = std::ranges::find_if(groups, [&](const Dims& group) {
      return outputs[group[0]].shape.dims() == outputs[leaf].shape.dims();
    });
    (same == groups.end() ? groups.emplace_back() : *same).push_back(leaf);
    work = std::max(work, outputs[leaf].shape.element_count());
  }
  writer.Phase(work, [&](Code& code) {
    Fused fused(op, writer.inputs(), code);
    for (const Dims& group : groups) {
      writer.Share(outputs[group[0]].shape, code, [&](const Index& index) {
        const Exprs results = fused.Results(group, index);
        for (size_t i = 0; i < group.size(); ++i)
          code.Assign(outputs[group[i]][index], results[i]);
      });
    }
  });
  return absl::OkStatus();
}

}  // namespace hlofuzz::gpu::kernels
