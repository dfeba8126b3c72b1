// Edits that change the graph around an instruction.

#include <algorithm>
#include <utility>
#include <vector>

#include "fuzz/generator/near_misses/editor.h"
#include "fuzz/generator/near_misses/refit.h"
#include "ir/ops/op_table.h"
#include "passes/inserter.h"

namespace hlofuzz {
namespace {

bool AddUser(Editor& editor, Instruction* op) {
  if (op->is_root() || op->Is(Opcode::kConstant)) return false;
  editor.Use(op);
  return true;
}

// Gives `op` another computation of the same signature and the same role.
bool CallAnother(Editor& editor, Instruction* op) {
  if (op->callees().empty() || op->Is(Opcode::kFusion)) return false;
  const int64_t slot = editor.choices().Below(op->callee_count());
  const Computation* old = op->callee(slot);
  if (!editor.MayEdit(*old)) return false;
  const Signature wanted = old->signature();
  std::vector<Computation*> suitable;
  // Those that come before the caller cannot lead back to it.
  for (Computation* other : op->parent()->parent()->PostOrder()) {
    if (other == op->parent()) break;
    const Signature signature = other->signature();
    if (other != old && signature.parameters == wanted.parameters &&
        signature.result == wanted.result &&
        !other->caller_instructions(op->opcode()).empty())
      suitable.push_back(other);
  }
  if (suitable.empty()) return false;
  op->SetCallee(slot, editor.choices().OneOf(suitable));
  return true;
}

// The same value, by way of an op that a pattern may not look through.
Instruction* Disguised(Editor& editor, Instruction* value) {
  const Inserter add(*value);
  const Shape& shape = value->shape();
  const int64_t way = RunsInSequence(*value) ? editor.choices().Below(3) : 0;
  if (way == 1) return add.Shaped(Opcode::kOptBarrier, shape, {value});
  if (way == 2) return add.Element(add.Tuple({value}), 0);
  if (shape.is_array()) return add.Shaped(Opcode::kCopy, shape, {value});
  InstructionList elements;
  for (int64_t i = 0; i < shape.tuple_size(); ++i)
    elements.push_back(add.Element(value, i));
  return add.Tuple(elements);
}

// Makes `op` read an operand indirectly, or with its values changed a little.
bool Interpose(Editor& editor, Instruction* op) {
  if (op->operands().empty()) return false;
  Choices& choices = editor.choices();
  const int64_t index = choices.Below(op->operand_count());
  Instruction* value = op->operand(index);
  const Shape shape = value->shape();
  const Inserter add(*op);
  if (!shape.is_array() || choices.Percent(50)) {
    value = Disguised(editor, value);
  } else if (shape.rank() > 0 && choices.Percent(50)) {
    value = Fitted(add.Op(Opcode::kReverse, {value},
                          {attr::kDimensions, {choices.Below(shape.rank())}}),
                   shape);
  } else {
    const ElementType type = AnyType(choices, kBitKinds | kFloatKind);
    value = Fitted(Fitted(value, Shape::Array(type, shape.dims())), shape);
  }
  op->SetOperand(index, value);
  return true;
}

// Moves the root of a callee to an earlier value, or puts an op after it. The
// old root may stay, so that the root is no longer the last instruction.
bool MoveRoot(Editor& editor, Instruction* op) {
  Computation& computation = *op->parent();
  if (!op->is_root() || computation.is_entry()) return false;
  Choices& choices = editor.choices();
  const bool may_have_dead_code = RunsInSequence(*op);
  if (choices.Percent(50)) {
    Instruction* after = Disguised(editor, op);
    if (may_have_dead_code && choices.Percent(40)) {
      editor.KeepDead(after);
    } else {
      computation.set_root(after);
    }
    return true;
  }
  Instruction* earlier = editor.EarlierValue(
      *op,
      [&](const Instruction& value) { return value.shape() == op->shape(); });
  if (earlier == nullptr) return false;
  computation.set_root(earlier);
  if (may_have_dead_code && choices.Percent(50)) editor.KeepDead(op);
  return true;
}

Literal Converted(const Literal& value, ElementType from, ElementType to) {
  std::vector<Value> arrays = value.Leaves();
  for (Value& array : arrays) {
    if (array.type() != from) continue;
    const Literal old(array);
    Literal converted(array.shape().WithType(to));
    for (int64_t i = 0; i < old.size(); ++i) {
      if (IsInteger(from)) {
        converted.SetFromInteger(i, old.Get<int64_t>(i));
      } else {
        converted.Set(i, old.Get<double>(i));
      }
    }
    array = converted;
  }
  return Literal(Value::FromLeaves(Retyped(value.shape(), from, to), arrays));
}

// Makes all arrays that have the type of `op` arrays of a related type: one
// integer type for another, or one float type for another.
bool ChangeType(Editor& editor, Instruction* op) {
  const ElementType from = op->shape().type();
  if (!IsInteger(from) && !IsFloat(from)) return false;
  Choices& choices = editor.choices();
  const TypeKinds kinds = IsFloat(from) ? kFloatKind : kIntegerKinds;
  // Many identities fail on a type that has no infinity, no NaN or few bits.
  // XLA lacks so many ops on such types that its cases are not changed to them.
  const ElementType to = editor.features().beyond_xla && choices.Percent(50)
                             ? AnyStorageType(choices, kinds, /*least_bits=*/1)
                             : AnyType(choices, kinds);
  Case& test_case = editor.test_case();
  std::vector<Instruction*> all;
  for (const Computation* computation : test_case.module->computations())
    std::ranges::copy(computation->instructions(), std::back_inserter(all));
  const auto takes_any_type = [](const Instruction* other) {
    using enum Opcode;
    constexpr Opcode kParticular[] = {kFft,
                                      kCholesky,
                                      kTriangularSolve,
                                      kRngBitGenerator,
                                      kScaledDot,
                                      kStochasticConvert,
                                      kBatchNormTraining,
                                      kBatchNormInference,
                                      kBatchNormGrad};
    // XLA lets a product have a wider type than its operands, but not any type.
    const bool widens =
        (other->Is(kDot) || other->Is(kConvolution)) &&
        other->shape().type() != other->operand(0)->shape().type();
    return IsOrdinary(*other) && !widens &&
           other->Get(attr::kCompareType) <= CompareType::kTotalOrder &&
           std::ranges::count(kParticular, other->opcode()) == 0;
  };
  if (to == from || !std::ranges::all_of(all, takes_any_type)) return false;
  for (Instruction* other : all) {
    other->set_shape(Retyped(other->shape(), from, to));
    if (other->Is(Opcode::kConstant))
      other->mutable_attributes()
          .Set(attr::kValue, Converted(other->Get(attr::kValue), from, to))
          .Remove(AttributeId::kValueText);
  }
  for (Literal& input : test_case.inputs) input = Converted(input, from, to);
  return true;
}

constexpr Edit kStructureEdits[] = {{AddUser, 4},
                                    {CallAnother, 1},
                                    {Interpose, 5},
                                    {ChangeType, 2, kNeverSpreads}};
constexpr Edit kRootEdits[] = {{MoveRoot, 4}};

}  // namespace

absl::Span<const Edit> StructureEdits() { return kStructureEdits; }
absl::Span<const Edit> RootEdits() { return kRootEdits; }

}  // namespace hlofuzz
