#include "passes/simplifier/rule.h"

#include <cstring>

#include "ir/builder/builder.h"
#include "reference_interp/interpreter.h"

namespace hlofuzz::simplifier {

std::optional<Literal> SplatOf(const Instruction* value) {
  if (value->Is(Opcode::kBroadcast)) value = value->operand(0);
  if (!value->Is(Opcode::kConstant) || !value->attributes().Has(attr::kValue))
    return std::nullopt;
  const Literal& array = value->Get(attr::kValue);
  if (array.size() == 0 ||
      std::memcmp(array.cell(0), array.cell(1),
                  (array.size() - 1) * array.cell_size()) != 0) {
    return std::nullopt;
  }
  return Literal(array.Splat(Shape::Scalar(array.type())));
}

std::optional<int64_t> IntegerSplatOf(const Instruction* value) {
  const std::optional<Literal> scalar = SplatOf(value);
  if (!scalar.has_value() || !IsKind(scalar->type(), kBitKinds))
    return std::nullopt;
  return scalar->Get<int64_t>(0);
}

bool IsAll(const Instruction* value, int64_t number) {
  const std::optional<Literal> scalar = SplatOf(value);
  return scalar.has_value() &&
         *scalar == Literal::Integer(scalar->type(), number);
}

Literal Fold(Opcode opcode, const Literal& a, const Literal& b) {
  Module module("scratch");
  Builder builder(module, "scratch");
  return Evaluate(
             *builder.Op(opcode, {builder.Constant(a), builder.Constant(b)}),
             {a, b})
      .value();
}

bool IsModest(const Site& site, const Padding& padding) {
  double elements = 1;
  for (size_t i = 0; i < padding.size(); ++i) {
    const auto [low, high, interior] = padding[i];
    elements *= static_cast<double>(site.x->shape().dim(i)) *
                    static_cast<double>(interior + 1) +
                static_cast<double>(low + high);
  }
  return elements <= 64 * static_cast<double>(site.x->shape().element_count() +
                                              site.shape().element_count());
}

bool AbsorbPadding(const PadDim& pad, WindowDim& window) {
  if (pad == PadDim()) return true;
  if (window.base_dilation > 1) return false;
  window.pad_low += pad.low;
  window.pad_high += pad.high;
  window.base_dilation = pad.interior + 1;
  return true;
}

}  // namespace hlofuzz::simplifier
