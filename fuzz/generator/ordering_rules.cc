#include <vector>

#include "fuzz/generator/operands.h"
#include "fuzz/generator/rules.h"

// Ops that a pass may not merge, fold or drop as it does others: tokens,
// fences, async pairs, and those whose value comes from the device.

namespace hlofuzz {
namespace {

Instruction* Dependency(Scope& scope) {
  InstructionList tokens;
  for (int64_t i = scope.choices().Below(3); i > 0; --i)
    tokens.push_back(scope.Op(Opcode::kAfterAll, {}));
  return scope.Op(Opcode::kAddDependency,
                  {AnyArray(scope), scope.Op(Opcode::kAfterAll, tokens)});
}

Instruction* Domain(Scope& scope) {
  if (!scope.features().beyond_xla) return nullptr;
  Attributes attributes;
  attributes.SetOpaque(
      "domain", R"({kind="sharding", entry={replicated}, exit={replicated}})");
  return scope.Op(Opcode::kDomain, {AnyArray(scope)},
                  {.attributes = attributes});
}

Instruction* AsyncCopy(Scope& scope) {
  return scope.Op(Opcode::kCopyDone,
                  {scope.Op(Opcode::kCopyStart, {AnyArray(scope)})});
}

// The called computation is one op on its parameters, as XLA requires.
Instruction* AsyncOp(Scope& scope) {
  using enum Opcode;
  Choices& choices = scope.choices();
  Instruction* first = AnyArray(scope, kNumberKinds);
  const InstructionList operands = {first, WithShape(scope, first->shape())};
  Scope callee(scope, "async_wrapped");
  InstructionList parameters;
  std::vector<Shape> shapes;
  for (const Instruction* operand : operands) {
    shapes.push_back(operand->shape());
    parameters.push_back(
        callee.Parameter(operand->shape(), scope.ValueOf(operand)));
  }
  Instruction* root =
      callee.Op(choices.OneOf({kAdd, kSubtract, kMultiply}), parameters);
  Instruction* state =
      scope.Op(kAsyncStart, operands,
               {.callees = {callee.Finish(root)},
                .shape = Shape::Tuple({Shape::Tuple(shapes), root->shape(),
                                       Shape::Scalar(ElementType::kS32)})});
  if (choices.Percent(30)) state = scope.Op(kAsyncUpdate, {state});
  return scope.Op(kAsyncDone, {state});
}

// Only the bounds of the numbers are known, so few are drawn.
Instruction* UniformNumbers(Scope& scope) {
  Choices& choices = scope.choices();
  const Shape shape = RandomShape(scope, kIntegerKinds | kFloatKind);
  if (IsStorageType(shape.type())) return nullptr;
  // XLA's semantics of RngUniform list no narrower types than these.
  if (BitWidth(shape.type()) < (IsInteger(shape.type()) ? 32 : 16) &&
      !scope.features().beyond_xla)
    return nullptr;
  const int64_t low =
      choices.Between(IsKind(shape.type(), kUnsignedKind) ? 0 : -4, 4);
  const auto bound = [&](int64_t number) {
    return scope.Constant(Literal::Integer(shape.type(), number));
  };
  return scope.Op(Opcode::kRng,
                  {bound(low), bound(low + choices.Between(1, 4))},
                  {.attributes = {attr::kDistribution, Distribution::kUniform},
                   .shape = shape});
}

// The generator's state after the last draw, which only the device knows.
Instruction* RngState(Scope& scope) {
  if (!scope.features().rare_ops) return nullptr;
  Attributes attributes;
  attributes.SetOpaque("delta", "1");
  return scope.Op(Opcode::kRngGetAndUpdateState, {},
                  {.attributes = attributes,
                   .shape = Shape::Array(ElementType::kU64, {2})});
}

Instruction* DeviceId(Scope& scope) {
  return scope.Op(
      scope.choices().OneOf({Opcode::kPartitionId, Opcode::kReplicaId}), {});
}

constexpr Rule kOrderingRules[] = {
    {Dependency, 5, 3},     {Domain, 3},   {AsyncCopy, 3, 2}, {AsyncOp, 4, 6},
    {UniformNumbers, 2, 3}, {RngState, 4}, {DeviceId, 1}};

}  // namespace

absl::Span<const Rule> OrderingRules() { return kOrderingRules; }

}  // namespace hlofuzz
