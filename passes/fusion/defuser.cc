// Takes every fusion apart, with one output or several:
//
//   y = fusion(x), calls={ p = parameter(0); ROOT negate(abs(p)) }
//   =>  y = negate(abs(x))

#include "base/status.h"
#include "passes/calls/call_inliner.h"
#include "passes/pass.h"
#include "passes/rewriter.h"

namespace hlofuzz {
namespace {

absl::StatusOr<bool> Defuse(Module& module) {
  HLO_RETURN_IF_ERROR(CheckSizeWithOwnFusions(module));
  return Rewriter(module).RewriteEach([](Instruction* instruction) {
    if (!instruction->Is(Opcode::kFusion)) return false;
    Inline(instruction);
    return true;
  });
}

const PassRegistration kDefuser({
    .name = "defuser",
    .description = "Takes all fusions apart",
    .run = Defuse,
});

}  // namespace
}  // namespace hlofuzz
