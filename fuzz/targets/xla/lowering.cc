#include "fuzz/targets/xla/lowering.h"

#include <algorithm>

#include "base/status.h"
#include "ir/builder/builder.h"
#include "ir/custom_call/registry.h"
#include "ir/graph/cloner.h"
#include "ir/graph/infer_shape.h"
#include "passes/inserter.h"
#include "passes/pipeline.h"

namespace hlofuzz {
namespace {

Instruction* Then(Instruction* operand, Opcode opcode, ElementType type,
                  DimSpan sizes, Attributes attributes = {}) {
  return operand->parent()->Add({.opcode = opcode,
                                 .shape = Shape::Array(type, sizes),
                                 .operands = {operand},
                                 .attributes = std::move(attributes)});
}

Dims MajorToMinor(const Shape& shape) {
  Dims order = shape.minor_to_major();
  std::ranges::reverse(order);
  return order;
}

// Puts the elements in the order of memory, changes their type, and takes them
// out of that order again.
absl::Status LowerBitcast(Instruction* bitcast) {
  const Shape& from = bitcast->operand(0)->shape();
  const Shape& to = bitcast->shape();
  Instruction* value = Then(bitcast->operand(0), Opcode::kTranspose,
                            from.type(), Pick(from.dims(), MajorToMinor(from)),
                            {attr::kDimensions, MajorToMinor(from)});
  if (from.type() != to.type()) {
    if (IsKind(from.type(), kComplexKind | kPredKind) ||
        IsKind(to.type(), kComplexKind | kPredKind)) {
      return Unimplemented("jaxlib cannot take ", Describe(*bitcast),
                           ", a bitcast from ", NameOf(from.type()), " to ",
                           NameOf(to.type()));
    }
    const int64_t groups = std::min(from.element_count(), to.element_count());
    const int wider = std::max(BitWidth(from.type()), BitWidth(to.type()));
    const auto grouped = [&](ElementType type) {
      return BitWidth(type) == wider ? Dims{groups}
                                     : Dims{groups, wider / BitWidth(type)};
    };
    value = Then(value, Opcode::kReshape, from.type(), grouped(from.type()));
    value = Then(value, Opcode::kBitcastConvert, to.type(), grouped(to.type()));
  }
  const Dims order = MajorToMinor(to);
  value = Then(value, Opcode::kReshape, to.type(), Pick(to.dims(), order));
  value = Then(value, Opcode::kTranspose, to.type(), to.dims(),
               {attr::kDimensions, InversePermutation(order)});
  bitcast->parent()->ReplaceUses(bitcast, value);
  bitcast->parent()->Remove(bitcast);
  return absl::OkStatus();
}

// XLA has no function for it.
void LowerReverseCall(Instruction* call) {
  const InstructionList reversed(call->operands().rbegin(),
                                 call->operands().rend());
  call->parent()->ReplaceUses(call, Inserter(*call).Tuple(reversed));
  call->parent()->Remove(call);
}

// jaxlib takes no constant that is a tuple.
void LowerTupleConstant(Instruction* constant) {
  constant->parent()->ReplaceUses(
      constant, Inserter(*constant).Constants(constant->shape(),
                                              constant->Get(attr::kValue)));
  constant->parent()->Remove(constant);
}

Instruction* ParametersFor(Builder& builder, const Shape& shape) {
  if (!shape.is_tuple())
    return builder.Parameter(Shape::Array(shape.type(), shape.dims()));
  InstructionList elements;
  for (const Shape& element : shape.elements())
    elements.push_back(ParametersFor(builder, element));
  return builder.Op(Opcode::kTuple, elements);
}

void AppendArrays(Builder& builder, Instruction* value,
                  InstructionList& arrays) {
  if (!value->shape().is_tuple()) return arrays.push_back(value);
  for (Instruction* element : builder.Elements(value))
    AppendArrays(builder, element, arrays);
}

absl::Status FlattenSignature(Module& module) {
  Computation* old = module.entry();
  const Signature signature = old->signature();
  if (std::ranges::none_of(signature.parameters, &Shape::is_tuple) &&
      std::ranges::none_of(signature.result.elements(), &Shape::is_tuple)) {
    return absl::OkStatus();
  }
  Builder builder(module, old->name());
  InstructionList arguments;
  for (const Shape& shape : signature.parameters)
    arguments.push_back(ParametersFor(builder, shape));
  InstructionList arrays;
  AppendArrays(builder, InlineInto(builder.computation(), *old, arguments),
               arrays);
  HLO_ASSIGN_OR_RETURN(Computation * flat,
                       builder.Build(builder.Op(Opcode::kTuple, arrays)));
  module.set_entry(flat);
  module.RemoveIfUncalled(old);
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<std::unique_ptr<Module>> LowerForJaxlib(const Module& module,
                                                       bool highest_precision) {
  std::unique_ptr<Module> lowered = module.Clone();
  HLO_RETURN_IF_ERROR(FindPass("defuser")->run(*lowered).status());
  HLO_RETURN_IF_ERROR(FlattenSignature(*lowered));
  // They describe the old signature and schedule. Older parsers lack the
  // tables.
  lowered->mutable_header() = {.name = "lowered"};
  for (Computation* computation : lowered->computations()) {
    if (!computation->is_entry() && computation->name() == "main")
      computation->set_name("main.callee");
    for (Instruction* instruction : computation->instructions()) {
      Attributes& attributes = instruction->mutable_attributes();
      attributes.set_metadata("");
      if (highest_precision && (instruction->Is(Opcode::kDot) ||
                                instruction->Is(Opcode::kConvolution))) {
        attributes.SetOpaque("operand_precision", "{highest,highest}");
      }
      if (attributes.Get(attr::kCustomCallTarget) == kReverseTarget)
        LowerReverseCall(instruction);
      if (instruction->shape().is_tuple() && attributes.Has(attr::kValue))
        LowerTupleConstant(instruction);
      if (instruction->Is(Opcode::kBitcast))
        HLO_RETURN_IF_ERROR(LowerBitcast(instruction));
    }
  }
  return lowered;
}

}  // namespace hlofuzz
