#include <algorithm>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "ir/graph/cloner.h"
#include "passes/inserter.h"
#include "passes/pass.h"
#include "passes/precision/bf16_support.h"
#include "passes/rewriter.h"

namespace hlofuzz {
namespace {

constexpr ElementType kNarrow = ElementType::kBF16;
constexpr ElementType kWide = ElementType::kF32;

Shape Widened(const Shape& shape) {
  if (!shape.is_tuple())
    return shape.type() == kNarrow ? shape.WithType(kWide) : shape;
  std::vector<Shape> elements;
  for (const Shape& element : shape.elements())
    elements.push_back(Widened(element));
  return Shape::Tuple(std::move(elements));
}

// The ops that round as they are told to, or draw numbers, mean something else
// in a wider type.
bool DoesArithmetic(const Instruction& op) {
  return InfoOf(op.opcode()).types != 0 && !HasTrait(op.opcode(), kMovesData) &&
         !op.Is(Opcode::kConvert) && !op.Is(Opcode::kStochasticConvert) &&
         !op.Is(Opcode::kRng);
}

bool NeedsWidening(const Instruction& op, const Bf16Support& support) {
  if (!DoesArithmetic(op) || !IsFree(op) || HasChosenAccuracy(op)) return false;
  std::vector<Shape> arrays = op.shape().Leaves();
  const auto results = std::ssize(arrays);
  for (const Instruction* operand : op.operands())
    arrays.push_back(operand->shape());
  if (std::ranges::count(arrays, kNarrow, &Shape::type) == 0) return false;
  const auto is_other_float = [](const Shape& array) {
    return IsFloat(array.type()) && array.type() != kNarrow;
  };
  if (std::ranges::none_of(arrays, is_other_float))
    return !support.computes(op);
  return !support.mixes(op) ||
         std::ranges::any_of(arrays.begin() + results, arrays.end(),
                             [&](const Shape& array) {
                               return array.type() != arrays.back().type();
                             });
}

class Normalizer {
 public:
  Normalizer(Module& module, const Bf16Support& support)
      : rewriter_(module), support_(support) {}

  bool Run() {
    return rewriter_.RewriteEach(
        [&](Instruction* op) { return Normalize(op); });
  }

 private:
  bool Normalize(Instruction* op) {
    if (!NeedsWidening(*op, support_)) return false;
    const Inserter add(*op);
    InstructionSpec spec = op->spec();
    spec.shape = Widened(op->shape());
    for (Instruction*& operand : spec.operands) operand = Widen(operand, add);
    for (auto& [role, callee] : spec.callees) callee = WidenedCallee(*callee);
    rewriter_.Replace(
        op, Narrow(op->parent()->Add(std::move(spec)), op->shape(), add));
    return true;
  }

  // It takes and gives f32, around what `narrow` does.
  Computation* WidenedCallee(const Computation& narrow) {
    Computation& wide = *narrow.parent()->AddComputation(narrow.name());
    wide.mutable_attributes() = narrow.attributes();
    InstructionList arguments;
    for (const Instruction* old : narrow.parameters()) {
      Instruction* parameter =
          wide.AddParameter(Widened(old->shape()), old->name());
      arguments.push_back(
          Narrow(parameter, old->shape(), Inserter(*parameter)));
    }
    Instruction* result = InlineInto(wide, narrow, arguments);
    wide.set_root(Widen(result, Inserter(*result)));
    for (Instruction* op : wide.PostOrder()) {
      if (op->is_removed()) continue;
      // The callee has been normalized already, so it may widen its parameters.
      if (op->Is(Opcode::kConvert) && op->shape().type() == kWide &&
          narrowings_.contains(op->operand(0))) {
        rewriter_.Replace(op, op->operand(0)->operand(0));
      } else if (rewriter_.IsDead(*op)) {
        rewriter_.Erase(op);
      }
    }
    return &wide;
  }

  Instruction* Widen(Instruction* value, const Inserter& add) const {
    if (narrowings_.contains(value)) return value->operand(0);
    if (Widened(value->shape()) == value->shape()) return value;
    if (value->shape().is_array()) return add.Convert(value, kWide);
    InstructionList elements;
    for (int64_t i = 0; i < value->shape().tuple_size(); ++i)
      elements.push_back(Widen(add.Element(value, i), add));
    return add.Tuple(elements);
  }

  Instruction* Narrow(Instruction* value, const Shape& shape,
                      const Inserter& add) {
    if (value->shape() == shape) return value;
    if (shape.is_array())
      return *narrowings_.insert(add.Convert(value, kNarrow)).first;
    InstructionList elements;
    for (int64_t i = 0; i < shape.tuple_size(); ++i)
      elements.push_back(Narrow(add.Element(value, i), shape.element(i), add));
    return add.Tuple(elements);
  }

  Rewriter rewriter_;
  const Bf16Support& support_;
  // The conversions to bf16 that this pass made. The program's own must round.
  absl::flat_hash_set<Instruction*> narrowings_;
};

const PassRegistration kBf16Normalization({
    .name = "bf16-normalization",
    .description = "Computes in f32 what a back end cannot in bf16",
    .run =
        [](Module& module) {
          return NormalizeBf16(module, MatrixUnitSupport());
        },
    .keeps = Keeps::kTheRange,
});

}  // namespace

bool NormalizeBf16(Module& module, const Bf16Support& support) {
  return Normalizer(module, support).Run();
}

}  // namespace hlofuzz
