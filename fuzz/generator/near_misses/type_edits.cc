// Edits that change the element types of a few ops, and leave the rest of the
// module as it is. Only cases for hlofuzz's own passes get them.

#include <algorithm>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "fuzz/generator/near_misses/editor.h"
#include "fuzz/generator/near_misses/refit.h"
#include "ir/graph/cloner.h"
#include "ir/graph/infer_shape.h"
#include "ir/ops/op_table.h"
#include "passes/inserter.h"
#include "reference_interp/interpreter.h"

namespace hlofuzz {
namespace {

// Gives the operands of a product a narrower type than its result, as a
// quantized model does. One of them may keep its type.
bool NarrowOperands(Editor& editor, Instruction* op) {
  if (!op->Is(Opcode::kDot) && !op->Is(Opcode::kConvolution)) return false;
  const ElementType wide = op->shape().type();
  if (!IsFloat(wide) && !IsInteger(wide)) return false;
  Choices& choices = editor.choices();
  const TypeKinds kinds = IsFloat(wide) ? kFloatKind : kIntegerKinds;
  const ElementType narrow =
      choices.Percent(60) ? AnyStorageType(choices, kinds, /*least_bits=*/1)
                          : AnyType(choices, kinds);
  if (BitWidth(narrow) >= BitWidth(wide)) return false;
  const int64_t kept = choices.Percent(30) ? choices.Below(2) : -1;
  for (const int64_t i : {0, 1}) {
    if (i != kept)
      op->SetOperand(i, Inserter(*op).Convert(op->operand(i), narrow));
  }
  return true;
}

bool IsValid(const InstructionSpec& spec) {
  const absl::StatusOr<Shape> shape = InferShape(spec, &spec.shape);
  return shape.ok() && shape->Compatible(spec.shape);
}

// Copies an expression, so that it computes in the type `to` what it computed
// in the type `from`. Where the copy ends, it converts what it reads, or
// else reads values that only the new type has.
class Retyper {
 public:
  Retyper(ElementType from, ElementType to, Choices& choices)
      : from_(from),
        to_(to),
        choices_(choices),
        share_of_telling_values_(choices.OneOf({0, 50, 100})) {}

  // Copies `op` and its operands, up to `depth` ops deep. Returns null if `op`
  // is not valid in the new type.
  Instruction* Copy(const Instruction& op, int64_t depth) {
    if (op.operands().empty() || !op.shape().is_array() || !IsOrdinary(op) ||
        op.Is(Opcode::kGetTupleElement) || op.Is(Opcode::kFusion) ||
        HasTrait(op.opcode(), kControlFlow))
      return nullptr;
    InstructionSpec spec = op.spec();
    spec.shape = Retyped(spec.shape, from_, to_);
    for (Instruction*& operand : spec.operands)
      operand = CounterpartOf(operand, depth - 1);
    for (auto& [role, callee] : spec.callees) {
      callee = CopyOfCallee(*callee);
      if (callee == nullptr) return nullptr;
    }
    return IsValid(spec) ? op.parent()->Add(std::move(spec)) : nullptr;
  }

 private:
  Instruction* CounterpartOf(Instruction* value, int64_t depth) {
    if (counterparts_.contains(value)) return counterparts_[value];
    // A broadcast constant must stay one, or no rewrite would match it.
    Instruction* copy = depth > 0 || value->Is(Opcode::kBroadcast)
                            ? Copy(*value, depth)
                            : nullptr;
    return counterparts_[value] = copy != nullptr ? copy : InputFor(value);
  }

  Instruction* InputFor(Instruction* value) const {
    Instruction* converted = Converted(value);
    Instruction* telling =
        converted != value && choices_.Percent(share_of_telling_values_)
            ? TellingValuesLike(*converted, choices_)
            : nullptr;
    return telling != nullptr ? telling : converted;
  }

  Instruction* Converted(Instruction* value) const {
    if (value->shape().type() != from_) return value;
    const Inserter add(*value);
    Instruction* converted = add.Convert(value, to_);
    if (!value->Is(Opcode::kConstant)) return converted;
    const absl::StatusOr<Literal> folded =
        Evaluate(*converted, {value->Get(attr::kValue)});
    return folded.ok() ? add.Constant(*folded) : converted;
  }

  // Returns null if some op of `callee` is not valid in the new type.
  Computation* CopyOfCallee(const Computation& callee) const {
    if (!std::ranges::all_of(callee.instructions(), [](const Instruction* op) {
          return op->callees().empty() && IsOrdinary(*op);
        }))
      return nullptr;
    Computation* copy = CloneComputation(callee);
    for (Instruction* op : copy->PostOrder()) {
      if (op->Is(Opcode::kConstant)) {
        const std::vector<Use> uses(op->uses().begin(), op->uses().end());
        Instruction* converted = Converted(op);
        for (const auto [user, index] : uses)
          user->SetOperand(index, converted);
        continue;
      }
      op->set_shape(Retyped(op->shape(), from_, to_));
      if (op->Is(Opcode::kParameter) || IsValid(op->spec())) continue;
      copy->parent()->RemoveIfUncalled(copy);
      return nullptr;
    }
    return copy;
  }

  ElementType from_;
  ElementType to_;
  Choices& choices_;
  int share_of_telling_values_;
  absl::flat_hash_map<const Instruction*, Instruction*> counterparts_;
};

// Makes `op`, and the few ops before it, compute in another type of any kind.
// An identity that holds for one type often fails for the next.
bool ComputeInAnotherType(Editor& editor, Instruction* op) {
  if (op->operands().empty()) return false;
  Choices& choices = editor.choices();
  const ElementType from =
      (choices.Percent(70) ? op : op->operand(0))->shape().type();
  if (!IsKind(from, kBitKinds | kFloatKind)) return false;
  const TypeKinds kinds =
      choices.OneOf<TypeKinds>({kArrayKinds, kArrayKinds, kPredKind,
                                IsFloat(from) ? kFloatKind : kIntegerKinds,
                                IsFloat(from) ? kFloatKind : kIntegerKinds});
  const ElementType to = kinds != kPredKind && choices.Percent(30)
                             ? AnyStorageType(choices, kinds, /*least_bits=*/1)
                             : AnyType(choices, kinds);
  if (to == from) return false;
  const int64_t depth = choices.Between(1, 4);
  Instruction* copy = Retyper(from, to, choices).Copy(*op, depth);
  if (copy != nullptr) ReadInstead(op, copy);
  return copy != nullptr;
}

constexpr Edit kTypeEdits[] = {{NarrowOperands, 4},
                               {ComputeInAnotherType, 8, 80}};

}  // namespace

absl::Span<const Edit> TypeEdits() { return kTypeEdits; }

}  // namespace hlofuzz
