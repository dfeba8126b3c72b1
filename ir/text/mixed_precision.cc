#include "ir/text/mixed_precision.h"

#include <algorithm>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "ir/graph/infer_shape.h"
#include "ir/literal/float_format.h"

namespace hlofuzz {
namespace {

constexpr char kMadeUpName[] = "mixed_precision";

// The float types of the operands and the result, each once.
absl::InlinedVector<ElementType, 4> FloatTypesOf(const InstructionSpec& spec) {
  absl::InlinedVector<ElementType, 4> types;
  const auto note = [&](const Shape& shape) {
    if (IsFloat(shape.type()) && std::ranges::count(types, shape.type()) == 0)
      types.push_back(shape.type());
  };
  note(spec.shape);
  for (const Instruction* operand : spec.operands) note(operand->shape());
  if (spec.callees.size() == 1 && spec.operands.size() <= 3) {
    for (const Instruction* parameter :
         spec.callees[0].computation->parameters())
      note(parameter->shape());
  }
  return types;
}

// One that holds all values of `types`.
ElementType CommonType(absl::Span<const ElementType> types) {
  const ElementType widest = std::ranges::max(types, {}, BitWidth);
  const auto fits = [&](ElementType type) {
    return FormatOf(type).mantissa_bits <= FormatOf(widest).mantissa_bits &&
           FormatOf(type).Largest() <= FormatOf(widest).Largest();
  };
  return BitWidth(widest) > 8 && std::ranges::all_of(types, fits)
             ? widest
             : ElementType::kF32;
}

Shape WithFloatType(const Shape& shape, ElementType type) {
  return IsFloat(shape.type()) ? shape.WithType(type) : shape;
}

bool IsValidIn(ElementType type, const InstructionSpec& spec) {
  std::vector<Shape> operands;
  for (const Instruction* operand : spec.operands)
    operands.push_back(WithFloatType(operand->shape(), type));
  std::vector<Signature> callees;
  for (const Callee& callee : spec.callees)
    callees.push_back(callee.computation->signature());
  const Shape declared = WithFloatType(spec.shape, type);
  const absl::StatusOr<Shape> inferred =
      InferShape(spec.opcode, {&declared, operands, spec.attributes, callees});
  return inferred.ok() && inferred->Compatible(declared);
}

// The one type in which to compute an op that is invalid for having several.
std::optional<ElementType> TypeToComputeIn(const InstructionSpec& spec) {
  // The widths of a cast's types are its meaning.
  if (InfoOf(spec.opcode).types == 0 || spec.opcode == Opcode::kBitcast ||
      spec.opcode == Opcode::kBitcastConvert)
    return std::nullopt;
  auto types = FloatTypesOf(spec);
  if (types.size() < 2) return std::nullopt;
  const absl::StatusOr<Shape> inferred = InferShape(spec, &spec.shape);
  if (inferred.ok() && inferred->Compatible(spec.shape)) return std::nullopt;
  // A reducer's own type decides, and that may be a narrower one.
  types.insert(types.begin(), CommonType(types));
  const auto* suitable = std::ranges::find_if(
      types, [&](ElementType type) { return IsValidIn(type, spec); });
  return suitable == types.end() ? std::nullopt : std::optional(*suitable);
}

Instruction* AddConversion(Instruction* value, const Shape& shape,
                           std::string name) {
  return value->parent()->Add({.opcode = Opcode::kConvert,
                               .shape = shape,
                               .operands = {value},
                               .name = std::move(name)});
}

}  // namespace

Instruction* AddWithConversions(Computation& computation,
                                InstructionSpec spec) {
  const std::optional<ElementType> type = TypeToComputeIn(spec);
  if (!type.has_value()) return computation.Add(std::move(spec));
  for (Instruction*& operand : spec.operands) {
    const Shape wanted = WithFloatType(operand->shape(), *type);
    if (wanted != operand->shape())
      operand = AddConversion(operand, wanted, kMadeUpName);
  }
  const Shape declared = spec.shape;
  spec.shape = WithFloatType(declared, *type);
  if (spec.shape == declared) return computation.Add(std::move(spec));
  std::string name = std::exchange(spec.name, kMadeUpName);
  return AddConversion(computation.Add(std::move(spec)), declared,
                       std::move(name));
}

bool StandsForMixedPrecision(const Instruction& op) {
  return op.name().starts_with(kMadeUpName);
}

}  // namespace hlofuzz
