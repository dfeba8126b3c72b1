#include <vector>

#include "fuzz/generator/operands.h"
#include "fuzz/generator/rules.h"
#include "fuzz/generator/scalar_functions.h"

namespace hlofuzz {
namespace {

// What one step of a scan along `dim` sees of an array.
Shape StepOf(const Shape& array, int64_t dim) {
  return Shape::Array(array.type(),
                      Pick(array.dims(), OtherDims(array.rank(), {dim})));
}

Attributes Along(Choices& choices, int64_t dim, int64_t carries) {
  Attributes attributes(attr::kDimensions, {dim});
  attributes.Set(attr::kNumCarries, carries);
  if (choices.Percent(30)) attributes.Set(attr::kIsReverse, true);
  return attributes;
}

// A running sum or the like, which XLA may compute as a tree.
Instruction* Cumulative(Scope& scope) {
  using enum Opcode;
  if (!scope.features().recent_ops || scope.features().lowerable)
    return nullptr;
  Choices& choices = scope.choices();
  Instruction* array = AnyArray(scope, kIntegerKinds | kFloatKind, 1);
  const int64_t dim = choices.Below(array->shape().rank());
  const Shape step = StepOf(array->shape(), dim);
  Instruction* initial = choices.Percent(50) ? NotableConstant(scope, step)
                                             : WithShape(scope, step);
  Scope body(scope, "step");
  const InstructionList both = {body.Parameter(step, Literal(step)),
                                body.Parameter(step, Literal(step))};
  Instruction* total =
      body.Op(choices.OneOf({kAdd, kAdd, kMultiply, kMaximum, kMinimum}), both);
  Attributes attributes = Along(choices, dim, 1);
  attributes.Set(attr::kIsAssociative, choices.Percent(70));
  return scope.Op(kScan, {array, initial},
                  {.attributes = attributes,
                   .callees = {body.Finish(body.Op(kTuple, {total, total}))}});
}

// Any function of a slice of each input and the carries.
Instruction* Recurrence(Scope& scope) {
  if (!scope.features().recent_ops || scope.features().lowerable)
    return nullptr;
  Choices& choices = scope.choices();
  InstructionList operands = ArraysOfOneSize(scope, 1);
  const int64_t dim = choices.Below(operands[0]->shape().rank());
  if (operands[0]->shape().element_count() == 0) return nullptr;
  Scope body(scope, "step",
             kElementwiseFamily | kMovementFamily | kReductionFamily);
  for (const Instruction* input : operands) {
    const Shape step = StepOf(input->shape(), dim);
    body.Offer(body.Parameter(step, scope.features().Values(choices, step)));
  }
  std::vector<Shape> results = {StepOf(operands[0]->shape(), dim)};
  const int64_t carries = choices.Between(1, 2);
  for (int64_t i = 0; i < carries; ++i) {
    operands.push_back(AnyArray(scope));
    results.push_back(operands.back()->shape());
    body.Offer(body.Parameter(results.back(), scope.ValueOf(operands.back())));
  }
  GrowCallee(body);
  return scope.Op(
      Opcode::kScan, operands,
      {.attributes = Along(choices, dim, carries),
       .callees = {body.Finish(Result(body, Shape::Tuple(results)))}});
}

constexpr Rule kScanRules[] = {{Cumulative, 6, 6}, {Recurrence, 6, 10}};

}  // namespace

absl::Span<const Rule> ScanRules() { return kScanRules; }

}  // namespace hlofuzz
