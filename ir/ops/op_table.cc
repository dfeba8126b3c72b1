#include "ir/ops/op_table.h"

#include <algorithm>
#include <iterator>

#include "absl/container/flat_hash_map.h"
#include "base/status.h"
#include "ir/ops/shape_rules.h"

namespace hlofuzz {
namespace {

constexpr OpInfo kOps[] = {
#define HLO_OP(key, text, ...) \
  {.opcode = Opcode::key, .name = (text), __VA_ARGS__},
#include "ir/ops/ops.def"
};

constexpr absl::string_view kCalleeRoleNames[] = {
    "to_apply",
    "calls",
    "condition",
    "body",
    "select",
    "scatter",
    "true_computation",
    "false_computation",
    "branch_computations",
    "called_computations",
};
static_assert(std::size(kCalleeRoleNames) ==
              static_cast<size_t>(CalleeRole::kCount));

absl::Status CheckForm(Opcode opcode, const ShapeQuery& query) {
  const OpInfo& op = InfoOf(opcode);
  HLO_REQUIRE(op.arity == kAnyArity || op.arity == query.operands.size(),
              op.name, " takes ", op.arity, " operands, not ",
              query.operands.size());
  if (op.types != 0) {
    HLO_REQUIRE(!query.operands.empty(), op.name, " needs operands");
    for (const Shape& operand : query.operands) {
      HLO_REQUIRE(IsKind(operand.type(), op.types), op.name,
                  " does not take an operand of shape ", operand.ToString());
    }
  }
  for (const AttributeId id : op.required.members()) {
    HLO_REQUIRE(query.attributes.Has(id), op.name, " needs the attribute ",
                InfoOf(id).name);
  }
  return absl::OkStatus();
}

}  // namespace

absl::Span<const OpInfo> AllOps() { return kOps; }

const OpInfo& InfoOf(Opcode opcode) { return kOps[static_cast<int>(opcode)]; }

Opcode OpcodeNamed(absl::string_view name) {
  static const auto* const kByName = [] {
    auto* by_name = new absl::flat_hash_map<absl::string_view, Opcode>;
    for (const OpInfo& op : kOps) by_name->emplace(op.name, op.opcode);
    return by_name;
  }();
  const auto found = kByName->find(name);
  return found == kByName->end() ? Opcode::kOpaque : found->second;
}

OpTraits TraitsOfUnmodelled(absl::string_view name) {
  static const auto* const kTraits =
      new absl::flat_hash_map<absl::string_view, OpTraits>{
#define HLO_UNMODELLED(name, traits) {name, traits},
#include "ir/ops/unmodelled_ops.def"
      };
  const auto found = kTraits->find(name);
  return found == kTraits->end() ? kSideEffects : found->second;
}

absl::string_view NameOf(CalleeRole role) {
  return kCalleeRoleNames[static_cast<int>(role)];
}

std::optional<CalleeRole> CalleeRoleNamed(absl::string_view name) {
  for (size_t i = 0; i < std::size(kCalleeRoleNames); ++i) {
    if (kCalleeRoleNames[i] == name) return static_cast<CalleeRole>(i);
  }
  return std::nullopt;
}

absl::StatusOr<Shape> InferShape(Opcode opcode, const ShapeQuery& query) {
  const OpInfo& op = InfoOf(opcode);
  HLO_RETURN_IF_ERROR(CheckForm(opcode, query));
  // The rules for arrays compare sizes, which an unbounded dimension lacks.
  if (op.types != 0 && query.declared != nullptr &&
      (query.declared->is_unbounded() ||
       std::ranges::any_of(query.operands, &Shape::is_unbounded))) {
    return *query.declared;
  }
  HLO_REQUIRE(query.declared != nullptr || !HasTrait(opcode, kDeclaresShape),
              op.name, " needs its result shape written out");
  absl::StatusOr<Shape> result = op.rule(query);
  if (result.ok() && op.types != 0 &&
      std::ranges::any_of(query.operands, &Shape::is_dynamic))
    return rules::WithBoundsOfOperands(opcode, query, *result);
  return result;
}

}  // namespace hlofuzz
