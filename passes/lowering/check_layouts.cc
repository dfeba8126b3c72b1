// Wherever two instructions name one array, they give it one layout. The same
// holds between the entry and its caller, and for what a bitcast reads.

#include "base/status.h"
#include "passes/leaves.h"
#include "passes/lowering/in_place.h"
#include "passes/lowering/stages.h"

namespace hlofuzz {
namespace {

absl::Status Agree(const Shape& written, const Shape& read) {
  HLO_REQUIRE(written == read, "it takes ", written.ToString(), " for ",
              read.ToString());
  return absl::OkStatus();
}

absl::Status CheckRowMajor(const Shape& shape) {
  for (const Shape& array : shape.Leaves())
    HLO_RETURN_IF_ERROR(Agree(array, Shape::Array(array.type(), array.dims())));
  return absl::OkStatus();
}

absl::Status CheckCallees(const Instruction& op) {
  for (int64_t i = 0; i < op.callee_count(); ++i) {
    const Signature callee = op.callee(i)->signature();
    const int64_t first = op.Is(Opcode::kConditional) ? i + 1 : 0;
    for (int64_t k = 0; k < callee.parameters.size(); ++k) {
      HLO_RETURN_IF_ERROR(
          Agree(op.operand(first + k)->shape(), callee.parameters[k]));
    }
    if (op.callees()[i].role != CalleeRole::kCondition)
      HLO_RETURN_IF_ERROR(Agree(callee.result, op.shape()));
  }
  return absl::OkStatus();
}

absl::Status CheckLayoutsOf(const Instruction& op, const Lowering& lowering) {
  if (HasTrait(op.opcode(), kControlFlow))
    HLO_RETURN_IF_ERROR(CheckCallees(op));
  const Shape& shape = op.shape();
  for (int64_t i = 0; i < op.operand_count(); ++i) {
    const Shape& operand = op.operand(i)->shape();
    if (op.Is(Opcode::kTuple) || i < UpdatedOperandCount(op)) {
      HLO_RETURN_IF_ERROR(
          Agree(operand, shape.is_tuple() ? shape.element(i) : shape));
    } else if (op.Is(Opcode::kGetTupleElement)) {
      HLO_RETURN_IF_ERROR(Agree(operand.element(op.Get(attr::kIndex)), shape));
    } else if (op.Is(Opcode::kOptBarrier) || op.Is(Opcode::kWhile)) {
      HLO_RETURN_IF_ERROR(Agree(operand, shape));
    } else if (op.Is(Opcode::kBitcast)) {
      HLO_RETURN_IF_ERROR(Agree(operand, lowering.bitcast_inputs.at(&op)));
    } else if (op.Is(Opcode::kCustomCall)) {
      HLO_RETURN_IF_ERROR(CheckRowMajor(operand));
    }
  }
  return op.Is(Opcode::kCustomCall) ? CheckRowMajor(shape) : absl::OkStatus();
}

}  // namespace

absl::Status CheckLayouts(const Lowering& lowering) {
  const Signature entry = lowering.module->entry()->signature();
  HLO_REQUIRE(entry.parameters == lowering.signature.parameters &&
                  entry.result == lowering.signature.result,
              "layouts: the entry computation's have changed");
  for (const Computation* computation :
       SequentialComputations(*lowering.module)) {
    for (const Instruction* op : computation->instructions()) {
      const absl::Status status = CheckLayoutsOf(*op, lowering);
      HLO_REQUIRE(status.ok(), "layouts: ", Describe(*op), ": ",
                  status.message());
    }
  }
  return absl::OkStatus();
}

}  // namespace hlofuzz
