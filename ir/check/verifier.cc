#include "ir/check/verifier.h"

#include "base/status.h"
#include "ir/graph/infer_shape.h"

namespace hlofuzz {
namespace {

absl::Status VerifyCalleeRoles(const Instruction& instruction) {
  if (instruction.callees().empty() || instruction.Is(Opcode::kOpaque)) {
    return absl::OkStatus();
  }
  absl::InlinedVector<Computation*, 2> computations;
  for (const auto [role, computation] : instruction.callees()) {
    HLO_REQUIRE(InfoOf(instruction.opcode()).callees.contains(role),
                instruction.opcode_name(), " has no attribute ", NameOf(role));
    HLO_REQUIRE(!computation->is_entry(), "it calls the entry computation");
    computations.push_back(computation);
  }
  if (instruction.Is(Opcode::kCustomCall)) return absl::OkStatus();
  const CalleeList expected =
      CalleesFor(instruction.opcode(), instruction.operands(), computations);
  for (size_t i = 0; i < expected.size(); ++i) {
    HLO_REQUIRE(instruction.callees()[i].role == expected[i].role,
                "it needs the attribute ", NameOf(expected[i].role));
  }
  return absl::OkStatus();
}

absl::Status VerifyInstruction(const Instruction& instruction) {
  HLO_RETURN_IF_ERROR(VerifyCalleeRoles(instruction));
  const Shape& declared = instruction.shape();
  HLO_ASSIGN_OR_RETURN(const Shape inferred,
                       InferShape(instruction.spec(), &declared));
  HLO_REQUIRE(inferred.Compatible(declared), "its shape must be ",
              inferred.ToString(), ", not ", declared.ToString());
  return absl::OkStatus();
}

}  // namespace

absl::Status Verify(const Module& module) {
  for (const Computation* computation : module.computations()) {
    for (const Instruction* instruction : computation->instructions()) {
      const absl::Status status = VerifyInstruction(*instruction);
      if (!status.ok()) return WithContext(status, Describe(*instruction));
    }
  }
  return absl::OkStatus();
}

}  // namespace hlofuzz
