// Edits that give an op a valid form which programs seldom have, and which a
// rewrite may therefore forget. Only cases for hlofuzz's own passes get them.

#include <utility>
#include <vector>

#include "fuzz/generator/near_misses/editor.h"
#include "fuzz/generator/near_misses/refit.h"
#include "ir/graph/call_context.h"
#include "ir/graph/cloner.h"
#include "ir/graph/infer_shape.h"
#include "ir/ops/op_table.h"
#include "ir/ops/shape_rules.h"
#include "passes/inserter.h"

namespace hlofuzz {
namespace {

// Gives a convolution more spatial dimensions, each of size 1.
bool AddSpatialDims(Editor& editor, Instruction* op) {
  Window window = op->Get(attr::kWindow);
  const int64_t room = rules::kMaxSpatialDims - std::ssize(window);
  if (!op->Is(Opcode::kConvolution) || room == 0) return false;
  Choices& choices = editor.choices();
  const int64_t added = choices.Percent(50) ? room : choices.Between(1, room);
  ConvolutionDims labels = op->Get(attr::kDimLabels);
  for (int64_t i = 0; i < added; ++i) {
    window.push_back({.size = 1});
    for (auto* roles : {&labels.input, &labels.kernel, &labels.output})
      roles->push_back(std::ssize(*roles));
  }
  const Inserter add(*op);
  InstructionList operands;
  for (Instruction* operand : op->operands())
    operands.push_back(
        add.Reshape(operand, Concat(operand->shape().dims(), Dims(added, 1))));
  Attributes attributes = op->attributes();
  attributes.Set(attr::kDimLabels, labels).Set(attr::kWindow, window);
  const Shape shape = Shape::Array(op->shape().type(),
                                   Concat(op->shape().dims(), Dims(added, 1)));
  Instruction* higher =
      add.Shaped(Opcode::kConvolution, shape, operands, std::move(attributes));
  op->parent()->ReplaceUses(
      op, add.Shaped(Opcode::kReshape, op->shape(), {higher}));
  return true;
}

// Puts a `pad` before an op with a window, which may pad as well. The `pad`
// shifts the array: it adds at one end and crops at the other.
bool ShiftUnderWindow(Editor& editor, Instruction* op) {
  const bool is_convolution = op->Is(Opcode::kConvolution);
  const int64_t rank = std::ssize(op->Get(attr::kWindow));
  if (rank == 0 || !(is_convolution || op->Is(Opcode::kReduceWindow)))
    return false;
  Choices& choices = editor.choices();
  Instruction* array = op->operand(0);
  const int64_t place = choices.Below(rank);
  const int64_t dim =
      is_convolution ? op->Get(attr::kDimLabels).input[place + 2] : place;
  if (array->shape().dim(dim) == 0) return false;
  const Inserter add(*op);
  // The value that the op itself pads with.
  Instruction* fill =
      is_convolution ? add.Constant(Literal::Integer(array->shape().type(), 0))
                     : op->operand(op->operand_count() / 2);
  const int64_t distance = choices.OnLogScale(1, LongestShift(editor));
  const int64_t shift = choices.OneOf({-distance, distance});
  op->SetOperand(0, Fitted(add.PadAlong(array, fill, dim, {shift, -shift}),
                           array->shape()));
  return true;
}

// A computation that does what `callee` does, and hands a token on. It takes
// one tuple, of the arguments and the token, and returns the result and the
// token.
Computation* WithToken(const Computation& callee, const Shape& arguments) {
  Module& module = *callee.parent();
  Computation* wrapper = module.AddComputation(module.NumberedName("ordered"));
  Instruction* parameter = wrapper->AddParameter(arguments);
  const Inserter add(*parameter);
  InstructionList elements;
  for (int64_t i = 0; i < arguments.tuple_size(); ++i)
    elements.push_back(add.Element(parameter, i));
  Instruction* token = elements.back();
  elements.pop_back();
  wrapper->set_root(add.Tuple({InlineInto(*wrapper, callee, elements), token}));
  return wrapper;
}

// Passes a token through a call or a conditional, as JAX does to order effects.
bool PassToken(Editor& editor, Instruction* op) {
  const bool is_call = op->Is(Opcode::kCall);
  if ((!is_call && !op->Is(Opcode::kConditional)) ||
      editor.features().lowerable || !RunsInSequence(*op))
    return false;
  const Inserter add(*op);
  Instruction* token = add.Op(Opcode::kAfterAll, {});
  InstructionSpec spec = op->spec();
  spec.shape = Shape::Tuple({op->shape(), token->shape()});
  // A conditional keeps its selector.
  spec.operands.resize(is_call ? 0 : 1);
  for (int64_t i = 0; i < op->callee_count(); ++i) {
    InstructionList arguments =
        is_call ? op->spec().operands : InstructionList{op->operand(i + 1)};
    arguments.push_back(token);
    spec.operands.push_back(add.Tuple(arguments));
    spec.callees[i].computation =
        WithToken(*op->callee(i), spec.operands.back()->shape());
  }
  Instruction* pair = op->parent()->Add(std::move(spec));
  op->parent()->ReplaceUses(
      op, add.Op(Opcode::kAddDependency,
                 {add.Element(pair, 0), add.Element(pair, 1)}));
  return true;
}

// Replaces `op` by a call that has the same operands and does the same. A
// pattern that checks the operands of a value must also check its opcode.
bool HideOpcode(Editor& /*editor*/, Instruction* op) {
  if (op->operands().empty() || !op->callees().empty() ||
      !op->shape().is_array() || op->has_control_edges() ||
      IsFused(*op->parent()))
    return false;
  Module& module = *op->parent()->parent();
  Computation* callee = module.AddComputation(module.NumberedName("hidden"));
  InstructionSpec spec = op->spec();
  for (Instruction*& operand : spec.operands)
    operand = callee->AddParameter(operand->shape());
  callee->set_root(callee->Add(std::move(spec)));
  op->parent()->ReplaceUses(
      op, Inserter(*op).Op(Opcode::kCall, op->operands(), {}, {callee}));
  return true;
}

// Gives a dynamic size to a dimension that a `reduce` or a product sums over.
// The result keeps its static shape, so only the operands show the change.
bool SumOverDynamicSize(Editor& editor, Instruction* op) {
  const auto summed_dims = [&](int64_t operand) -> Dims {
    if (op->Is(Opcode::kReduce)) return op->Get(attr::kDimensions);
    if (op->Is(Opcode::kConvolution)) {
      const ConvolutionDims& labels = op->Get(attr::kDimLabels);
      return {(operand == 0 ? labels.input : labels.kernel)[1]};
    }
    return op->Get(operand == 0 ? attr::kLhsContractingDims
                                : attr::kRhsContractingDims);
  };
  const bool is_product = op->Is(Opcode::kDot) || op->Is(Opcode::kConvolution);
  if ((!is_product && !op->Is(Opcode::kReduce)) || summed_dims(0).empty() ||
      op->Get(attr::kFeatureGroupCount) > 1 || editor.features().lowerable ||
      !RunsInSequence(*op))
    return false;
  Choices& choices = editor.choices();
  const int64_t which = choices.Below(summed_dims(0).size());
  const int64_t bound = op->operand(0)->shape().dim(summed_dims(0)[which]);
  if (bound == 0) return false;
  const Inserter add(*op);
  Instruction* size =
      add.Constant(Literal::Integer(ElementType::kS32, choices.Below(bound)));
  for (int64_t i = 0; i < (is_product ? 2 : op->operand_count() / 2); ++i) {
    op->SetOperand(i, add.Op(Opcode::kSetDimensionSize, {op->operand(i), size},
                             {attr::kDimensions, {summed_dims(i)[which]}}));
  }
  return true;
}

// Applies `op` once more, to its own result, and may then change the second op
// in one place. Many rewrites merge two ops of one kind.
bool Repeat(Editor& editor, Instruction* op) {
  if (op->operands().empty() || !op->shape().is_array() ||
      op->Is(Opcode::kFusion) || HasTrait(op->opcode(), kControlFlow))
    return false;
  Choices& choices = editor.choices();
  InstructionSpec spec = op->spec();
  spec.operands[choices.Percent(60) ? 0 : choices.Below(op->operand_count())] =
      op;
  const absl::StatusOr<Shape> shape = InferShape(spec, &op->shape());
  if (!shape.ok() ||
      shape->element_count() > 3 * op->shape().element_count() + 16)
    return false;
  spec.shape = *shape;
  Instruction* second = op->parent()->Add(std::move(spec));
  ReadInstead(op, second);
  if (choices.Percent(70)) editor.EditAt(second);
  return true;
}

// Gives an operand of `op` a random layout, and makes `op` read its memory by a
// `bitcast`. A pass that forgets the layout then changes the result.
bool ExposeLayout(Editor& editor, Instruction* op) {
  if (op->operands().empty()) return false;
  Choices& choices = editor.choices();
  const int64_t index = choices.Below(op->operand_count());
  Instruction* array = op->operand(index);
  const Shape old = array->shape();
  if (old.rank() < 2 || BitWidth(old.type()) < 8 || op->Is(Opcode::kBitcast))
    return false;
  if (!array->operands().empty() && IsOrdinary(*array))
    array->set_shape(old.WithLayout(choices.Permutation(old.rank())));
  op->SetOperand(index, Inserter(*op).Shaped(Opcode::kBitcast, old, {array}));
  return true;
}

constexpr Edit kFormEdits[] = {{AddSpatialDims, 2},     {ShiftUnderWindow, 3},
                               {PassToken, 2},          {HideOpcode, 5, 100},
                               {SumOverDynamicSize, 4}, {Repeat, 6, 80},
                               {ExposeLayout, 4, 80}};

}  // namespace

absl::Span<const Edit> FormEdits() { return kFormEdits; }

}  // namespace hlofuzz
