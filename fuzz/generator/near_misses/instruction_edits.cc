// Edits that change one instruction and leave the graph around it alone.

#include <algorithm>
#include <utility>
#include <variant>
#include <vector>

#include "fuzz/generator/near_misses/editor.h"
#include "fuzz/generator/near_misses/refit.h"
#include "fuzz/generator/rules.h"
#include "fuzz/generator/values.h"
#include "ir/ops/op_table.h"

namespace hlofuzz {
namespace {

constexpr int kTriesAtAnAttribute = 6;

bool SwapOperands(Editor& editor, Instruction* op) {
  for (const int64_t a : editor.choices().Permutation(op->operand_count())) {
    for (int64_t b = 0; b < op->operand_count(); ++b) {
      Instruction* first = op->operand(a);
      Instruction* second = op->operand(b);
      if (first == second || first->shape() != second->shape()) continue;
      op->SetOperand(a, second);
      op->SetOperand(b, first);
      return true;
    }
  }
  return false;
}

// Swaps two branches of a conditional.
bool SwapCallees(Editor& editor, Instruction* op) {
  if (!op->Is(Opcode::kConditional)) return false;
  const int64_t a = editor.choices().Below(op->callee_count());
  Computation* first = op->callee(a);
  for (const int64_t b : editor.choices().Permutation(op->callee_count())) {
    Computation* second = op->callee(b);
    if (first == second ||
        first->parameter(0)->shape() != second->parameter(0)->shape())
      continue;
    op->SetCallee(a, second);
    op->SetCallee(b, first);
    return true;
  }
  return false;
}

// Makes a callee read two of its parameters in each other's place.
bool SwapParameters(Editor& editor, Instruction* op) {
  Computation& callee = *op->parent();
  if (!op->Is(Opcode::kParameter) || callee.is_entry()) return false;
  for (const int64_t number :
       editor.choices().Permutation(std::ssize(callee.parameters()))) {
    Instruction* other = callee.parameter(number);
    if (other == op || other->shape() != op->shape()) continue;
    const std::vector<Use> uses(op->uses().begin(), op->uses().end());
    const std::vector<Use> others(other->uses().begin(), other->uses().end());
    for (const auto [user, index] : uses) user->SetOperand(index, other);
    for (const auto [user, index] : others) user->SetOperand(index, op);
    return true;
  }
  return false;
}

// This makes two instructions share a value, or ends their sharing one.
bool ReadAnotherValue(Editor& editor, Instruction* op) {
  if (op->operands().empty()) return false;
  const int64_t index = editor.choices().Below(op->operand_count());
  const Instruction* old = op->operand(index);
  Instruction* other = editor.EarlierValue(*op, [&](const Instruction& value) {
    return &value != old && value.shape() == old->shape();
  });
  if (other == nullptr) return false;
  op->SetOperand(index, other);
  return true;
}

bool ReadAnotherElement(Editor& editor, Instruction* op) {
  if (!op->Is(Opcode::kGetTupleElement)) return false;
  const Shape& tuple = op->operand(0)->shape();
  for (const int64_t index : editor.choices().Permutation(tuple.tuple_size())) {
    if (index == op->Get(attr::kIndex) || tuple.element(index) != op->shape())
      continue;
    op->mutable_attributes().Set(attr::kIndex, index);
    return true;
  }
  return false;
}

// Moves the value of an attribute by the smallest step that its type has.
class Nudger {
 public:
  Nudger(Choices& choices, const Instruction& op, int64_t longest_shift)
      : choices_(choices), op_(op), longest_shift_(longest_shift) {}

  void operator()(int64_t& number) const { number += choices_.OneOf({1, -1}); }
  void operator()(Dims& dims) const {
    if (dims.empty()) return;
    int64_t& one = AnyOf(dims);
    if (choices_.Percent(50)) return std::swap(one, AnyOf(dims));
    (*this)(one);
  }
  void operator()(SliceDims& slice) const {
    if (slice.empty()) return;
    SliceDim& dim = AnyOf(slice);
    if (choices_.Percent(30)) return Shift(dim.start, dim.limit, 1);
    (*this)(*choices_.OneOf({&dim.start, &dim.limit, &dim.stride}));
  }
  void operator()(Padding& padding) const {
    if (padding.empty()) return;
    PadDim& dim = AnyOf(padding);
    if (choices_.Percent(30)) return Shift(dim.low, dim.high, -1);
    (*this)(*choices_.OneOf({&dim.low, &dim.high, &dim.interior}));
  }
  void operator()(Window& window) const {
    if (window.empty()) return;
    WindowDim& dim = AnyOf(window);
    if (choices_.Percent(20)) return Shift(dim.pad_low, dim.pad_high, -1);
    if (op_.Is(Opcode::kConvolution) && choices_.Percent(20)) {
      dim.reversed ^= 1;
      return;
    }
    (*this)(
        *choices_.OneOf({&dim.size, &dim.stride, &dim.pad_low, &dim.pad_high,
                         &dim.base_dilation, &dim.window_dilation}));
  }
  void operator()(ConvolutionDims& labels) const {
    std::vector<int64_t>& dims =
        *choices_.OneOf({&labels.input, &labels.kernel, &labels.output});
    int64_t& one = AnyOf(dims);
    std::swap(one, AnyOf(dims));
  }
  // Texts and epsilons have no neighbours, and ChangeValue sees to constants.
  void operator()(auto& /*other*/) const {}

 private:
  template <typename Items>
  Items::value_type& AnyOf(Items& items) const {
    return items[choices_.Below(items.size())];
  }
  // Moves both ends of something, so that its size stays.
  void Shift(int64_t& first, int64_t& second, int64_t sign) const {
    int64_t step = choices_.OneOf({1, -1});
    if (longest_shift_ > 1) step *= choices_.OnLogScale(1, longest_shift_);
    first += step;
    second += sign * step;
  }

  Choices& choices_;
  const Instruction& op_;
  int64_t longest_shift_;
};

bool MayNudge(const Instruction& op, AttributeId id) {
  switch (id) {
    // These name something, or promise something.
    case AttributeId::kParameterNumber:
    case AttributeId::kIndex:
    case AttributeId::kFusionKind:
    case AttributeId::kCompareType:
    case AttributeId::kIsAssociative:
    case AttributeId::kRngAlgorithm: return false;
    // XLA takes only plain windows there.
    case AttributeId::kWindow: return !op.Is(Opcode::kSelectAndScatter);
    // Complex numbers have no order.
    case AttributeId::kDirection:
      return !IsComplex(op.operand(0)->shape().type());
    // XLA wants each of the dimensions there, in order.
    case AttributeId::kDimensions: return !op.Is(Opcode::kMap);
    default: return true;
  }
}

bool ChangeAttribute(Editor& editor, Instruction* op) {
  Choices& choices = editor.choices();
  const OpInfo& info = InfoOf(op->opcode());
  absl::InlinedVector<AttributeId, 8> ids = info.required.members();
  std::ranges::copy(info.optional.members(), std::back_inserter(ids));
  ids.erase(std::ranges::remove_if(
                ids, [&](AttributeId id) { return !MayNudge(*op, id); })
                .begin(),
            ids.end());
  for (int tries = 0; tries < kTriesAtAnAttribute && !ids.empty(); ++tries) {
    const AttributeId id = choices.OneOf(ids);
    AttributeValue value = op->attributes().GetValue(id);
    if (const size_t words = InfoOf(id).words.size(); words > 0) {
      value = choices.Below(words);
    } else {
      std::visit(Nudger(choices, *op, LongestShift(editor)), value);
    }
    if (value == op->attributes().GetValue(id)) continue;
    Attributes attributes = op->attributes();
    attributes.SetValue(id, std::move(value));
    if (ChangeAttributes(op, attributes)) return true;
  }
  return false;
}

// The total order differs from the usual one only on NaNs and signed zeros.
bool ChangeOrder(Editor& /*editor*/, Instruction* op) {
  if (!op->Is(Opcode::kCompare) || !IsFloat(op->operand(0)->shape().type()))
    return false;
  if (op->Get(attr::kCompareType) == CompareType::kTotalOrder) {
    op->mutable_attributes().Remove(AttributeId::kCompareType);
  } else {
    op->mutable_attributes().Set(attr::kCompareType, CompareType::kTotalOrder);
  }
  return true;
}

// Changes a constant, or the input of a parameter of the entry.
bool ChangeValue(Editor& editor, Instruction* op) {
  if (op->shape().element_count() == 0) return false;
  if (op->Is(Opcode::kConstant)) {
    op->mutable_attributes()
        .Set(attr::kValue, Nudged(op->Get(attr::kValue), editor.choices()))
        .Remove(AttributeId::kValueText);
    return true;
  }
  if (!op->Is(Opcode::kParameter) || !op->parent()->is_entry()) return false;
  Literal& input = editor.test_case().inputs[op->Get(attr::kParameterNumber)];
  input = Nudged(input, editor.choices());
  return true;
}

bool ChangeOpcode(Editor& editor, Instruction* op) {
  if (InfoOf(op->opcode()).rule != InfoOf(Opcode::kAdd).rule ||
      op->has_control_edges())
    return false;
  InstructionSpec spec = op->spec();
  spec.opcode = SiblingOpcode(editor.choices(), editor.features(), op->opcode(),
                              op->shape().type());
  if (spec.opcode == op->opcode()) return false;
  op->parent()->ReplaceUses(op, op->parent()->Add(std::move(spec)));
  return true;
}

// Before XLA assigns layouts, even an op that only passes a value on may have
// another layout than its operand. jaxlib drops layouts, so XLA never sees one.
bool ChangeLayout(Editor& editor, Instruction* op) {
  const Shape& shape = op->shape();
  if (!editor.features().beyond_xla || shape.rank() < 2 ||
      op->Is(Opcode::kParameter) || op->Is(Opcode::kConstant))
    return false;
  op->set_shape(shape.WithLayout(editor.choices().Permutation(shape.rank())));
  return true;
}

constexpr Edit kInstructionEdits[] = {
    {SwapOperands, 4},    {ReadAnotherValue, 6}, {ReadAnotherElement, 4},
    {ChangeAttribute, 8}, {ChangeValue, 4},      {ChangeOpcode, 2},
    {ChangeLayout, 4},    {ChangeOrder, 2},      {SwapCallees, 2},
    {SwapParameters, 2}};

}  // namespace

Literal Nudged(const Literal& array, Choices& choices) {
  const ElementType type = array.type();
  const int64_t place = choices.Percent(60) ? choices.Below(array.size()) : -1;
  const int64_t step = choices.OneOf({1, -1, 2, -2});
  const bool goes_far = choices.Percent(25);
  const int64_t far_integer =
      IsInteger(type) ? SpecialInteger(choices, type) : 0;
  Literal nudged(array.Clone());
  const auto moved = [&](auto old) {
    return goes_far ? -old : old + 0.5 * static_cast<double>(step);
  };
  for (int64_t i = 0; i < array.size(); ++i) {
    if (place >= 0 && i != place) continue;
    if (IsComplex(type)) {
      nudged.Set(i, moved(array.Get<Complex>(i)));
    } else if (IsFloat(type)) {
      nudged.Set(i, moved(array.Get<double>(i)));
    } else {
      const uint64_t old = array.Get<int64_t>(i);
      nudged.SetFromInteger(i, type == ElementType::kPred ? old ^ 1
                               : goes_far                 ? far_integer
                                                          : old + step);
    }
  }
  return nudged;
}

int64_t LongestShift(const Editor& editor) {
  return editor.features().beyond_xla && editor.choices().Percent(40) ? 1000
                                                                      : 1;
}

absl::Span<const Edit> InstructionEdits() { return kInstructionEdits; }

}  // namespace hlofuzz
