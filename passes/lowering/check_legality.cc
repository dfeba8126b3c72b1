// Legalization has left no shared computation, no call in a fusion, no token or
// dynamic array, and no copy or constant of a tuple.

#include <algorithm>

#include "base/status.h"
#include "ir/graph/call_context.h"
#include "passes/lowering/stages.h"

namespace hlofuzz {
namespace {

absl::Status CheckOp(const Instruction& op) {
  HLO_REQUIRE(!op.shape().is_dynamic() &&
                  std::ranges::all_of(op.shape().Leaves(), &Shape::is_array),
              Describe(op), " gives a token or a dynamic array");
  HLO_REQUIRE(op.shape().is_array() ||
                  !(op.Is(Opcode::kCopy) || op.Is(Opcode::kConstant)),
              Describe(op), " is of a tuple");
  HLO_REQUIRE(!IsFused(*op.parent()) ||
                  !(op.Is(Opcode::kCall) || op.Is(Opcode::kFusion)),
              Describe(op), " is a call inside a fusion");
  return absl::OkStatus();
}

// What a custom-call calls is left as it is, and no later stage looks at it.
absl::Status CheckFrom(const Computation& computation) {
  for (const Instruction* op : computation.instructions()) {
    HLO_RETURN_IF_ERROR(CheckOp(*op));
    if (op->Is(Opcode::kCustomCall)) continue;
    for (const auto [role, callee] : op->callees()) {
      HLO_REQUIRE(callee->has_single_call_site(), "%", callee->name(),
                  " has several callers");
      HLO_RETURN_IF_ERROR(CheckFrom(*callee));
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status CheckLegality(const Lowering& lowering) {
  return WithContext(CheckFrom(*lowering.module->entry()), "legality");
}

}  // namespace hlofuzz
