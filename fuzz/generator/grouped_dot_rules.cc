#include "fuzz/generator/operands.h"
#include "fuzz/generator/rearranged.h"
#include "fuzz/generator/rules.h"

// Dots whose operands come in groups or blocks. XLA's CPU backend has neither,
// so only the cases with rare ops get them.

namespace hlofuzz {
namespace {

// The sizes of `groups` groups, which together are at most `length` long.
Instruction* GroupSizes(Scope& scope, int64_t groups, int64_t length) {
  Choices& choices = scope.choices();
  Literal sizes(Shape::Array(ElementType::kS32, {groups}));
  for (int64_t i = 0; i < groups; ++i) {
    const bool takes_rest = i + 1 == groups && choices.Percent(70);
    const int64_t size = takes_rest ? length : choices.Between(0, length);
    sizes.Set(i, size);
    length -= size;
  }
  return scope.Constant(sizes);
}

// Multiplies [m,k] by [k,n] or by [groups,k,n], with m or k cut into groups.
Instruction* RaggedDot(Scope& scope) {
  if (!scope.features().rare_ops || scope.features().lowerable) return nullptr;
  Choices& choices = scope.choices();
  const ElementType type =
      scope.features().Type(choices, kIntegerKinds | kFloatKind);
  const Dims mkn = scope.features().Sizes(choices, 3);
  const int64_t groups = choices.Between(1, 3);
  const int64_t ragged = choices.Below(2);
  const bool by_rows = ragged == 0;
  Attributes attributes(attr::kLhsRaggedDims, {ragged});
  attributes.Set(attr::kLhsContractingDims, {1})
      .Set(attr::kRhsContractingDims, {by_rows ? 1 : 0});
  if (by_rows) attributes.Set(attr::kRhsGroupDims, {0});
  const Dims rhs = Concat(Dims(by_rows ? 1 : 0, groups), {mkn[1], mkn[2]});
  return scope.Op(Opcode::kRaggedDot,
                  {Rearranged(scope, Shape::Array(type, {mkn[0], mkn[1]})),
                   Rearranged(scope, Shape::Array(type, rhs)),
                   GroupSizes(scope, groups, mkn[ragged])},
                  {.attributes = attributes});
}

// Multiplies [m,k] by [n,k], with a scale for each block of k.
Instruction* ScaledDot(Scope& scope) {
  using enum ElementType;
  if (!scope.features().rare_ops || scope.features().lowerable) return nullptr;
  Choices& choices = scope.choices();
  const ElementType type =
      choices.OneOf({kF8E4M3FN, kF8E5M2, kF4E2M1FN, kBF16});
  const Dims rows = scope.features().Sizes(choices, 2);
  const int64_t blocks = choices.Between(1, 3);
  const int64_t length = blocks * choices.OneOf({1, 2, 4});
  InstructionList operands;
  for (const int64_t size : rows)
    operands.push_back(WithShape(scope, Shape::Array(type, {size, length})));
  for (const int64_t size : rows)
    operands.push_back(Fresh(scope, Shape::Array(kF8E8M0FNU, {size, blocks})));
  Attributes attributes(attr::kLhsContractingDims, {1});
  attributes.Set(attr::kRhsContractingDims, {1});
  return scope.Op(
      Opcode::kScaledDot, operands,
      {.attributes = attributes, .shape = Shape::Array(kF32, rows)});
}

constexpr Rule kGroupedDotRules[] = {{RaggedDot, 9, 4}, {ScaledDot, 9, 5}};

}  // namespace

absl::Span<const Rule> GroupedDotRules() { return kGroupedDotRules; }

}  // namespace hlofuzz
