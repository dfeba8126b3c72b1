// Edits that move many values to where rewrites go wrong: to the ends of a
// type, or onto the constants of the module. Only cases for hlofuzz's own
// passes get them.

#include <cmath>
#include <vector>

#include "fuzz/generator/near_misses/editor.h"
#include "fuzz/generator/near_misses/refit.h"
#include "fuzz/generator/values.h"
#include "ir/literal/float_format.h"
#include "passes/inserter.h"

namespace hlofuzz {
namespace {

constexpr int64_t kMaxTellingValues = 256;

// The constants of `type` in the module that have an element.
std::vector<Literal> ConstantsOf(const Module& module, ElementType type) {
  std::vector<Literal> constants;
  for (const Computation* computation : module.computations()) {
    for (const Instruction* op : computation->instructions()) {
      if (op->Is(Opcode::kConstant) && op->shape().type() == type &&
          op->shape().element_count() > 0)
        constants.push_back(op->Get(attr::kValue));
    }
  }
  return constants;
}

// Random inputs seldom equal the constant that they are compared with or
// clamped to. So this copies elements of the constants into the inputs.
bool PutConstantsIntoInputs(Editor& editor, Instruction* /*op*/) {
  Choices& choices = editor.choices();
  Case& test_case = editor.test_case();
  bool has_changed = false;
  for (Literal& input : test_case.inputs) {
    if (!input.shape().is_array()) continue;
    const std::vector<Literal> constants =
        ConstantsOf(*test_case.module, input.type());
    if (constants.empty()) continue;
    input = Literal(input.Clone());
    // A fork keeps a large array from using up a fuzzer's bytes.
    Choices data = choices.Fork();
    for (int64_t i = 0; i < input.size(); ++i) {
      if (!data.Percent(40)) continue;
      const Literal& constant = constants[data.Below(constants.size())];
      input.CopyCell(i, constant, data.Below(constant.size()));
      has_changed = true;
    }
  }
  return has_changed;
}

// A *telling* value: an end of `type`, or the identity of some op.
Literal TellingScalar(Choices& choices, ElementType type) {
  if (choices.Percent(30) || !(IsFloat(type) || IsInteger(type)))
    return Literal::Integer(type, choices.OneOf({0, 1, -1}));
  if (IsInteger(type)) {
    return Literal::Integer(
        type, choices.OneOf({LowestInteger(type), HighestInteger(type),
                             SpecialInteger(choices, type)}));
  }
  const FloatFormat format = FormatOf(type);
  const double end = format.has_infinity ? HUGE_VAL : format.Largest();
  const double size =
      choices.OneOf({0.0, format.SmallestSubnormal(), format.SmallestNormal(),
                     format.Largest(), end, end});
  return Literal::Float(type, choices.OneOf({size, -size}));
}

// Fills a constant with one telling value.
bool FillConstant(Editor& editor, Instruction* op) {
  if (!op->Is(Opcode::kConstant) || !op->shape().is_array()) return false;
  const Literal value = TellingScalar(editor.choices(), op->shape().type());
  op->mutable_attributes()
      .Set(attr::kValue, Literal(value.Splat(op->Get(attr::kValue).shape())))
      .Remove(AttributeId::kValueText);
  return true;
}

bool ReadTellingValues(Editor& editor, Instruction* op) {
  if (op->operands().empty()) return false;
  const int64_t index = editor.choices().Below(op->operand_count());
  Instruction* values =
      TellingValuesLike(*op->operand(index), editor.choices());
  if (values != nullptr) op->SetOperand(index, values);
  return values != nullptr;
}

constexpr Edit kValueEdits[] = {{PutConstantsIntoInputs, 8, kNeverSpreads},
                                {FillConstant, 10, 90},
                                {ReadTellingValues, 4, 80}};

}  // namespace

Instruction* TellingValuesLike(const Instruction& old, Choices& choices) {
  const Shape& shape = old.shape();
  if (!shape.is_array() || shape.element_count() > kMaxTellingValues ||
      old.Is(Opcode::kConstant) || old.Is(Opcode::kBroadcast) ||
      !RunsInSequence(old))
    return nullptr;
  Literal values(Shape::Array(shape.type(), shape.dims()));
  Choices data = choices.Fork();
  for (int64_t i = 0; i < values.size(); ++i)
    values.CopyCell(i, TellingScalar(data, shape.type()), 0);
  const Inserter add(old);
  return Fitted(add.Op(Opcode::kOptBarrier, {add.Constant(values)}), shape);
}

absl::Span<const Edit> ValueEdits() { return kValueEdits; }

}  // namespace hlofuzz
