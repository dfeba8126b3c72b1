#include "reference_interp/core/runnable.h"

#include <vector>

#include "absl/container/flat_hash_set.h"
#include "base/status.h"
#include "ir/custom_call/registry.h"
#include "ir/shape/layout_details.h"

namespace hlofuzz {
namespace {

constexpr absl::string_view kCutItOut =
    "; to run the rest, make its result a parameter";

absl::Status CheckShape(const Shape& shape) {
  if (shape.is_dynamic()) {
    return Unimplemented("the shape ", shape.ToString(),
                         " is dynamic; export the program with fixed sizes");
  }
  for (const Shape& element : shape.elements()) {
    HLO_RETURN_IF_ERROR(CheckShape(element));
  }
  if (shape.is_tuple() || HasValues(shape.type())) return absl::OkStatus();
  return Unimplemented("the interpreter has no values of type ",
                       NameOf(shape.type()),
                       "; run a part of the module that does without them");
}

bool HasBackendLayout(const Shape& shape) {
  return LayoutDetails::Parse(shape.layout_details()).moves_elements();
}

absl::Status CheckMeaning(const Instruction& instruction) {
  switch (instruction.opcode()) {
    case Opcode::kOpaque:
      return Unimplemented("the interpreter does not model ",
                           instruction.opcode_name(), kCutItOut);
    case Opcode::kConstant:
      if (IsElidedConstant(instruction)) {
        return Unimplemented(
            "the constant's value was left out of the text; dump the module "
            "again with XLA_FLAGS=--xla_dump_large_constants=true");
      }
      break;
    case Opcode::kCustomCall:
      if (FindCustomCall(instruction.Get(attr::kCustomCallTarget)) == nullptr) {
        return Unimplemented(
            "no host function is registered for the custom-call target \"",
            instruction.Get(attr::kCustomCallTarget),
            "\"; use a dump from before optimization, lower the program for a "
            "TPU, where JAX calls no LAPACK, or use RegisterCustomCall");
      }
      break;
    case Opcode::kBitcast:
      if (HasBackendLayout(instruction.shape()) ||
          HasBackendLayout(instruction.operand(0)->shape()) ||
          instruction.shape().element_count() *
                  ByteWidth(instruction.shape().type()) !=
              instruction.operand(0)->shape().element_count() *
                  ByteWidth(instruction.operand(0)->shape().type())) {
        return Unimplemented(
            "a bitcast of a tiled or packed layout depends on the backend; use "
            "a dump from before layout assignment");
      }
      break;
    case Opcode::kRngBitGenerator:
      if (instruction.Get(attr::kRngAlgorithm) == RngAlgorithm::kDefault) {
        return Unimplemented(
            "each backend chooses what rng_default means; write rng_philox or "
            "rng_three_fry");
      }
      break;
    default: break;
  }
  return CheckShape(instruction.shape());
}

// Checks `pending` and all that they call.
absl::Status CheckAll(std::vector<const Instruction*> pending) {
  absl::flat_hash_set<const Computation*> seen;
  for (size_t i = 0; i < pending.size(); ++i) {
    const Instruction& instruction = *pending[i];
    const absl::Status status = CheckMeaning(instruction);
    if (!status.ok()) {
      return WithContext(status,
                         absl::StrCat("cannot run ", Describe(instruction)));
    }
    for (const auto [role, callee] : instruction.callees()) {
      if (!seen.insert(callee).second) continue;
      const std::vector<Instruction*> inside = callee->instructions();
      pending.insert(pending.end(), inside.begin(), inside.end());
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status CheckRunnable(const Module& module) {
  const std::vector<Instruction*> entry = module.entry()->instructions();
  return CheckAll({entry.begin(), entry.end()});
}

absl::Status CheckRunnable(const Instruction& instruction) {
  return CheckAll({&instruction});
}

absl::Status CheckInputsFit(const Module& module, const Budget& budget,
                            size_t (*cell_size)(ElementType)) {
  int64_t room = budget.bytes;
  for (const Instruction* parameter : module.entry()->parameters()) {
    HLO_RETURN_IF_ERROR(WithContext(CheckShape(parameter->shape()),
                                    "cannot run " + Describe(*parameter)));
    for (const Shape& leaf : parameter->shape().Leaves()) {
      room -=
          leaf.element_count() *
          static_cast<int64_t>(cell_size == nullptr ? ByteWidth(leaf.type())
                                                    : cell_size(leaf.type()));
      if (room < 0) return OutOfMemory(budget, Describe(*parameter));
    }
  }
  return absl::OkStatus();
}

}  // namespace hlofuzz
