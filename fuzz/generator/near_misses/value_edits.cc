// Edits that move many values to where rewrites go wrong: to the ends of a
// type, or onto the constants of the module. Only cases for hlofuzz's own
// passes get them.

#include <cmath>
#include <vector>

#include "fuzz/generator/near_misses/editor.h"
#include "ir/literal/float_format.h"

namespace hlofuzz {
namespace {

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

// Fills a float constant with an extreme value of its type. Integers are left
// alone, since many of them count the trips of a loop.
bool MakeExtreme(Editor& editor, Instruction* op) {
  const ElementType type = op->shape().type();
  if (!op->Is(Opcode::kConstant) || !IsFloat(type)) return false;
  Choices& choices = editor.choices();
  const FloatFormat format = FormatOf(type);
  const double end = format.has_infinity ? HUGE_VAL : format.Largest();
  const double size =
      choices.OneOf({0.0, format.SmallestSubnormal(), format.SmallestNormal(),
                     format.Largest(), end, end});
  const Literal value = Literal::Float(type, choices.OneOf({size, -size}));
  op->mutable_attributes()
      .Set(attr::kValue, Literal(value.Splat(op->Get(attr::kValue).shape())))
      .Remove(AttributeId::kValueText);
  return true;
}

constexpr Edit kValueEdits[] = {{PutConstantsIntoInputs, 8},
                                {AllOver<MakeExtreme>, 8}};

}  // namespace

absl::Span<const Edit> ValueEdits() { return kValueEdits; }

}  // namespace hlofuzz
