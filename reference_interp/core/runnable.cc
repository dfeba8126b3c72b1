#include "reference_interp/core/runnable.h"

#include <optional>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "base/status.h"
#include "ir/custom_call/registry.h"
#include "ir/directives/directives.h"
#include "ir/directives/replica_groups.h"
#include "ir/graph/async_steps.h"
#include "ir/graph/collectives.h"
#include "ir/graph/manual_regions.h"
#include "ir/shape/layout_details.h"
#include "reference_interp/core/structural_ops.h"
#include "reference_interp/library/jax_calls.h"

namespace hlofuzz {
namespace {

constexpr absl::string_view kCutItOut =
    "; to run the rest, make its result a parameter";

absl::Status CheckShape(const Shape& shape) {
  if (shape.is_unbounded()) {
    return Unimplemented(
        "the shape ", shape.ToString(),
        " has a dimension with no bound; export the program with fixed sizes");
  }
  for (const Shape& element : shape.elements()) {
    HLO_RETURN_IF_ERROR(CheckShape(element));
  }
  if (shape.is_tuple() || HasValues(shape.type()) ||
      shape.type() == ElementType::kToken)
    return absl::OkStatus();
  return Unimplemented("the interpreter has no values of type ",
                       NameOf(shape.type()),
                       "; run a part of the module that does without them");
}

// How many bits of memory each element takes, unless the layout is one that
// only a backend understands.
std::optional<int64_t> BitsInMemory(const Shape& shape) {
  LayoutDetails details = LayoutDetails::Parse(shape.layout_details());
  const int64_t bits = std::exchange(details.element_bits, 0);
  if (details.moves_elements()) return std::nullopt;
  return bits != 0 ? bits : int64_t{8} * ByteWidth(shape.type());
}

// The spare bits of an element that is not packed may hold anything.
bool IsPortableBitcast(const Shape& from, const Shape& to) {
  const bool are_dense = BitsInMemory(from) == BitWidth(from.type()) &&
                         BitsInMemory(to) == BitWidth(to.type());
  const bool are_alike = BitsInMemory(from).has_value() &&
                         BitsInMemory(from) == BitsInMemory(to) &&
                         BitWidth(from.type()) == BitWidth(to.type());
  return (are_dense || are_alike) &&
         from.element_count() * BitWidth(from.type()) ==
             to.element_count() * BitWidth(to.type());
}

absl::Status CheckFormOfCollective(const Instruction& op) {
  const Attributes& attributes = op.attributes();
  const bool is_transfer = op.Is(Opcode::kSend) || op.Is(Opcode::kRecv);
  const char* form =
      op.Get(attr::kIsHostTransfer) ? "a transfer to or from the host"
      : !attributes.OpaqueText("slice_sizes").empty() ? "a permute in place"
      : attributes.OpaqueText("has_dynamic_root") == "true" ? "a dynamic root"
      : op.shape().is_dynamic() ? "a collective on dynamic arrays"
      : is_transfer && !op.directives().frontend.Get(kTransferPairs).has_value()
          ? "a transfer that has no _xla_send_recv_source_target_pairs"
          : nullptr;
  if (form == nullptr) return absl::OkStatus();
  return Unimplemented("the interpreter does not model ", form, kCutItOut);
}

absl::Status CheckMeaning(const Instruction& instruction) {
  if (IsCollective(instruction))
    HLO_RETURN_IF_ERROR(CheckFormOfCollective(instruction));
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
      RegisterJaxCalls();
      if (IsCallback(instruction) && !IsCallbackWithoutResults(instruction))
        return Unimplemented("only Python knows what this callback gives",
                             kCutItOut);
      if (FindCustomCall(instruction.Get(attr::kCustomCallTarget)) == nullptr &&
          !IsPadderCall(instruction) && !IsManualBoundary(instruction)) {
        return Unimplemented(
            "no host function is registered for the custom-call target \"",
            instruction.Get(attr::kCustomCallTarget), "\"", kCutItOut,
            ", or use RegisterCustomCall");
      }
      break;
    case Opcode::kBitcast:
      if (!IsPortableBitcast(instruction.operand(0)->shape(),
                             instruction.shape())) {
        return Unimplemented(
            "a bitcast of a tiled or padded layout depends on the backend; use "
            "a dump from before layout assignment");
      }
      break;
    case Opcode::kConvolution:
      if (instruction.attributes().OpaqueText("convolution_kind") == "dgrad") {
        return Unimplemented(
            "a convolution of the kind dgrad means what cuDNN makes of it; use "
            "a dump from before conv-kind-assignment");
      }
      break;
    case Opcode::kAsyncStart:
    case Opcode::kAsyncUpdate:
    case Opcode::kAsyncDone:
      if (!IsBoundAtStart(instruction)) {
        return Unimplemented(
            "the interpreter does not model an async op that gets "
            "operands or its result after its start",
            kCutItOut);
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

bool IsUnknownOp(const Instruction& instruction) {
  return !CheckMeaning(instruction).ok();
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
