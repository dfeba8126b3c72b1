#include "fuzz/generator/rules.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <utility>

#include "fuzz/generator/operands.h"
#include "fuzz/generator/rearranged.h"
#include "ir/directives/directives.h"

namespace hlofuzz {
namespace {

constexpr int kMaxDepth = 4;

constexpr std::pair<Families, absl::Span<const Rule> (*)()> kFamilies[] = {
    {kElementwiseFamily, ElementwiseRules},
    {kMovementFamily, MovementRules},
    {kIndexingFamily, IndexingRules},
    {kReductionFamily, ReductionRules},
    {kNumericalFamily, NumericalRules},
    {kTupleFamily, TupleRules},
    {kAlgebraFamily, AlgebraRules},
    {kPrecisionFamily, PrecisionRules},
    {kCallFamily, CallRules},
    {kLoopFamily, LoopRules},
    {kDynamicFamily, DynamicRules},
    {kOrderingFamily, OrderingRules},
    {kNumericalFamily, GroupedDotRules},
    {kNumericalFamily, LibraryRules},
    {kLoopFamily, ScanRules},
    {kDeviceFamily, RegionRules},
    {kDeviceFamily, CollectiveRules},
    {kKernelFamily, KernelRules},
    {kSmallGraphFamily, SmallGraphRules},
    {kDenseGraphFamily, DenseGraphRules},
    {kAlgebraFamily, BoundRules},
};

const Rule& ChooseRule(Scope& scope, Families families, int64_t room) {
  if (scope.depth() >= kMaxDepth) families &= ~(kCallFamily | kLoopFamily);
  // These have a rule for any room.
  if ((families & (kMovementFamily | kIndexingFamily | kNumericalFamily |
                   kTupleFamily)) == 0 &&
      (room < 4 || (families & (kReductionFamily | kAlgebraFamily |
                                kSmallGraphFamily | kDenseGraphFamily)) == 0))
    families |= kElementwiseFamily;
  absl::InlinedVector<const Rule*, 64> rules;
  int64_t total = 0;
  for (const auto& [family, rules_of] : kFamilies) {
    if ((families & family) == 0 ||
        (rules_of == CollectiveRules && scope.state().manual_axes.empty()) ||
        (rules_of == BoundRules && !scope.features().bounds))
      continue;
    for (const Rule& rule : rules_of()) {
      if (rule.room > room) continue;
      rules.push_back(&rule);
      total += rule.weight;
    }
  }
  int64_t rest = scope.choices().Below(total);
  return **std::ranges::find_if(
      rules, [&](const Rule* rule) { return (rest -= rule->weight) < 0; });
}

// Most rewrites look at a producer and its consumer. So an op often gets a user
// at once, most of all one that moves data or reduces: its like, or another
// that rearranges or combines elements.
Instruction* ApplyRules(Scope& scope, int64_t room) {
  constexpr Families kPaired =
      kMovementFamily | kIndexingFamily | kReductionFamily | kNumericalFamily;
  Choices& choices = scope.choices();
  const Rule& rule = ChooseRule(scope, scope.families(), room);
  Instruction* value = rule.apply(scope);
  if (value == nullptr || !value->shape().is_array() ||
      value->shape().is_dynamic() || !value->uses().empty() ||
      scope.state().too_costly)
    return value;
  const bool rearranges =
      HasTrait(value->opcode(), kMovesData) || value->Is(Opcode::kReduce);
  // Programs often add or drop a dimension of size 1, and passes move such a
  // reshape across other ops.
  if (rearranges && choices.Percent(10)) {
    value = Coerce(
        scope, value,
        Shape::Array(value->shape().type(),
                     WithUnitDimToggled(choices, value->shape().dims())));
  }
  if (!choices.Percent(rearranges ? 50 : 15)) return value;
  scope.Suggest(value);
  const Families families =
      scope.families() &
      (choices.Percent(25) ? kElementwiseFamily | kAlgebraFamily : kPaired);
  Instruction* user =
      (rearranges && choices.Percent(30) ? rule
                                         : ChooseRule(scope, families, 8))
          .apply(scope);
  scope.Suggest(nullptr);
  return user;
}

// What passes must leave where it is, even if nothing uses it.
void Pin(Scope& scope, Instruction* value) {
  if (!scope.features().effects || (scope.families() & kTupleFamily) == 0)
    return;
  // hlofuzz's custom-calls take only arrays of fixed sizes.
  if (!value->shape().is_dynamic() && scope.choices().Percent(15) &&
      std::ranges::all_of(value->shape().Leaves(), &Shape::is_array))
    AddSideEffect(scope, value);
  if (value->Is(Opcode::kParameter)) return;
  if (!value->Is(Opcode::kCustomCall) && scope.choices().Percent(10))
    value->mutable_attributes().SetOpaque(directive::kSharding,
                                          Sharding().ToString());
  if (!scope.choices().Percent(20)) return;
  Instruction* earlier =
      scope.Find([&](const Instruction& op) { return op.id() < value->id(); });
  if (earlier == nullptr) return;
  value->AddControlPredecessor(earlier);
  // No checker could miss an edge that was never there.
  HLO_CHECK(std::ranges::count(value->control_predecessors(), earlier) == 1);
}

bool IsUniform(const Literal& array) {
  return array.size() > 2 &&
         std::memcmp(array.cell(0), array.cell(1),
                     (array.size() - 1) * array.cell_size()) == 0;
}

bool IsMostlyNotFinite(const Literal& array) {
  if (!IsKind(array.type(), kInexactKinds)) return false;
  int64_t count = 0;
  for (int64_t i = 0; i < array.size(); ++i) {
    const Complex element = array.Get<Complex>(i);
    if (!std::isfinite(element.real()) || !std::isfinite(element.imag()))
      ++count;
  }
  return 2 * count > array.size();
}

// A wrong operand would be unlikely to show in such a value.
bool HidesOperands(const Instruction& instruction, const Literal& value) {
  // That a NaN gets through a reduction is worth a test.
  return value.shape().is_array() &&
         ((IsMostlyNotFinite(value) && !instruction.Is(Opcode::kReduce)) ||
          (!HasTrait(instruction.opcode(), kMovesData) && IsUniform(value)));
}

}  // namespace

void Grow(Scope& scope, int64_t count) {
  GeneratorState& state = scope.state();
  const int64_t goal = state.room - count;
  // An enclosing rule may have been too costly already.
  const bool was_too_costly = state.too_costly;
  for (int64_t tries = 4 * count; tries > 0 && state.room > goal; --tries) {
    if (scope.choices().exhausted()) break;
    const int64_t mark = scope.computation().id_limit();
    const int64_t room = state.room;
    state.too_costly = false;
    Instruction* value = ApplyRules(scope, room - goal);
    if (value == nullptr || state.too_costly || scope.IsShunnedSince(mark) ||
        (HidesOperands(*value, scope.ValueOf(value)) &&
         !scope.choices().Percent(10))) {
      scope.Retract(mark);
      state.room = room;
    } else {
      // Passes that look for the users of a tuple expect get-tuple-element.
      if (value->shape().is_tuple() && (scope.families() & kTupleFamily) != 0 &&
          value->uses().empty() && scope.choices().Percent(15))
        scope.Offer(scope.Op(Opcode::kOptBarrier, {value}));
      if (value->uses().empty()) scope.Offer(value);
      Pin(scope, value);
    }
  }
  state.too_costly = was_too_costly;
}

void GrowCallee(Scope& scope) {
  const int64_t most = std::clamp<int64_t>(scope.state().room / 2, 2, 30);
  Grow(scope, scope.choices().Percent(30)
                  ? most
                  : scope.choices().Between(1, std::min<int64_t>(most, 5)));
}

}  // namespace hlofuzz
