#include "fuzz/generator/operands.h"
#include "fuzz/generator/rules.h"
#include "fuzz/generator/scalar_functions.h"
#include "ir/graph/collectives.h"

namespace hlofuzz {
namespace {

InstructionList SomeArrays(Scope& scope) {
  InstructionList arrays;
  for (int64_t i = scope.choices().OneOf({1, 1, 2, 2, 3}); i > 0; --i) {
    arrays.push_back(!arrays.empty() && scope.choices().Percent(30)
                         ? WithShape(scope, arrays[0]->shape())
                         : AnyArray(scope));
  }
  return arrays;
}

Instruction* ArrayOrTuple(Scope& scope) {
  return scope.choices().Percent(30)
             ? scope.Op(Opcode::kTuple, SomeArrays(scope))
             : AnyArray(scope);
}

void TakeArguments(Scope& callee, const Scope& caller,
                   InstructionSpan arguments) {
  for (const Instruction* argument : arguments) {
    callee.Offer(callee.Parameter(argument->shape(), caller.ValueOf(argument)));
  }
}

// Grows a callee, and has it return all that it computed.
Computation* FinishFunction(Scope& callee) {
  // Else it returns its parameters as they are.
  if (!callee.choices().Percent(6)) GrowCallee(callee);
  InstructionList results = callee.Unused();
  if (results.empty()) results.push_back(AnyArray(callee));
  // A result need not be an array: it may be a tuple of its own, or a token.
  if (callee.choices().Percent(8))
    results.back() = callee.Op(Opcode::kTuple, {results.back()});
  if ((callee.families() & kOrderingFamily) != 0 &&
      callee.choices().Percent(30))
    results.push_back(callee.Op(Opcode::kAfterAll, {}));
  return callee.Finish(
      results.size() == 1 ? results[0] : callee.Op(Opcode::kTuple, results));
}

Instruction* CallWithAnyArguments(Scope& scope, Computation* function) {
  InstructionList arguments;
  for (const Instruction* parameter : function->parameters()) {
    arguments.push_back(WithShape(scope, parameter->shape()));
  }
  return scope.Op(Opcode::kCall, arguments, {.callees = {function}});
}

Instruction* Call(Scope& scope) {
  InstructionList arguments = SomeArrays(scope);
  if (scope.choices().Percent(15)) arguments[0] = ArrayOrTuple(scope);
  Scope callee(scope, "function");
  TakeArguments(callee, scope, arguments);
  Computation* function = FinishFunction(callee);
  Instruction* call =
      scope.Op(Opcode::kCall, arguments, {.callees = {function}});
  // What a function does with devices suits only the region that it is in.
  if (scope.state().manual_axes.empty() && !Communicates(*call))
    scope.state().functions.push_back(function);
  if (!scope.choices().Percent(30)) return call;
  scope.Offer(call);
  return CallWithAnyArguments(scope, function);
}

Instruction* CallAgain(Scope& scope) {
  if (scope.state().functions.empty()) return nullptr;
  Computation* function = scope.choices().OneOf(scope.state().functions);
  return function->is_removed() ? nullptr
                                : CallWithAnyArguments(scope, function);
}

Instruction* Fusion(Scope& scope) {
  Choices& choices = scope.choices();
  Families families = kElementwiseFamily | kMovementFamily;
  FusionKind kind = FusionKind::kLoop;
  // A dump may hold fusions that none of our passes would make. For XLA the
  // contents matter less, since hlofuzz inlines fusions before jaxlib runs.
  if (scope.features().beyond_xla && choices.Percent(25)) {
    families |= kIndexingFamily | kReductionFamily | kNumericalFamily |
                kAlgebraFamily | kCallFamily;
    kind = choices.OneOf({FusionKind::kLoop, FusionKind::kInput,
                          FusionKind::kOutput, FusionKind::kCustom});
  }
  const InstructionList arguments = SomeArrays(scope);
  Scope callee(scope, "fused_computation", families);
  TakeArguments(callee, scope, arguments);
  Instruction* fusion = scope.Op(Opcode::kFusion, arguments,
                                 {.attributes = {attr::kFusionKind, kind},
                                  .callees = {FinishFunction(callee)}});
  const bool is_array = fusion->shape().is_array();
  if (is_array && choices.Percent(30))
    return ApplyElementwise(scope, scope.Offer(fusion));
  // Our fusion passes merge a fusion into those that read it, or beside it.
  if (!scope.features().beyond_xla || !choices.Percent(75)) return fusion;
  if (is_array) {
    scope.Suggest(fusion);
  } else {
    scope.Offer(fusion);
  }
  return Fusion(scope);
}

Instruction* Map(Scope& scope) {
  const InstructionList arrays = ArraysOfOneSize(scope, 0);
  const Shape& shape = arrays[0]->shape();
  if (shape.element_count() == 0 || !HaveOneFloatType(arrays)) return nullptr;
  Scope callee(scope, "mapped",
               scope.choices().Percent(10)
                   ? kAllFamilies
                   : kElementwiseFamily | kAlgebraFamily);
  for (const Instruction* array : arrays) {
    const Shape& scalar = Shape::Scalar(array->shape().type());
    callee.Offer(
        callee.Parameter(scalar, Literal(scope.ValueOf(array).Splat(scalar))));
  }
  Grow(callee, scope.choices().Between(1, 4));
  const Shape& result = Shape::Scalar(AnyArray(callee)->shape().type());
  return scope.Op(Opcode::kMap, arrays,
                  {.attributes = {attr::kDimensions, Sequence(shape.rank())},
                   .callees = {callee.Finish(Result(callee, result))}});
}

// An index outside [0, count) chooses the last branch.
Instruction* BranchIndex(Scope& scope, int64_t count) {
  Choices& choices = scope.choices();
  if (!choices.Percent(60))
    return Indices(scope, Shape::Scalar(ElementType::kS32), count - 1);
  return ParameterOrConstant(
      scope, Literal::Integer(ElementType::kS32, choices.Between(-1, count)),
      60);
}

Instruction* Conditional(Scope& scope) {
  Choices& choices = scope.choices();
  const bool by_index = choices.Percent(40);
  const int64_t count = by_index ? choices.Between(1, 4) : 2;
  InstructionList operands = {
      by_index ? BranchIndex(scope, count)
               : WithShape(scope, Shape::Scalar(ElementType::kPred))};
  Builder::Options options;
  auto& branches = options.callees;
  for (int64_t i = 0; i < count; ++i) {
    if (i > 0 && choices.Percent(30)) {
      const int64_t same = choices.Below(i);
      Computation* branch = branches[same];
      Instruction* operand = operands[1 + same];
      branches.push_back(branch);
      operands.push_back(
          choices.Percent(50) ? operand : WithShape(scope, operand->shape()));
      continue;
    }
    operands.push_back(i > 0 && choices.Percent(50) ? operands.back()
                                                    : ArrayOrTuple(scope));
    Scope branch(scope, "branch");
    TakeArguments(branch, scope, {operands.back()});
    if (i == 0) {
      branches.push_back(FinishFunction(branch));
    } else {
      Grow(branch, choices.Between(0, 3));
      branches.push_back(
          branch.Finish(Result(branch, branches[0]->root()->shape())));
    }
  }
  return scope.Op(Opcode::kConditional, operands, options);
}

constexpr Rule kCallRules[] = {{Call, 11, 4},
                               {CallAgain, 4, 2},
                               {Fusion, 12, 4},
                               {Map, 8, 4},
                               {Conditional, 10, 10}};

}  // namespace

absl::Span<const Rule> CallRules() { return kCallRules; }

}  // namespace hlofuzz
