#include "fuzz/generator/near_misses/editor.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "fuzz/generator/near_misses/refit.h"
#include "ir/graph/async_steps.h"
#include "ir/graph/call_context.h"
#include "ir/ops/op_table.h"
#include "passes/inserter.h"

namespace hlofuzz {
namespace {

constexpr int kEditsToTry = 10;
constexpr int kSitesToTry = 24;

bool HoldsPlainArrays(const Shape& shape) {
  if (!shape.is_tuple()) return shape.is_array() && !shape.is_dynamic();
  return std::ranges::all_of(shape.elements(), HoldsPlainArrays);
}

// Whether a change to `op` is likely to make a loop endless.
bool MaySteerALoop(const Instruction& op) {
  for (const Instruction* loop :
       op.parent()->caller_instructions(Opcode::kWhile)) {
    if (loop->while_condition() == op.parent() || op.shape().rank() == 0)
      return true;
  }
  return false;
}

}  // namespace

bool IsOrdinary(const Instruction& op) {
  const auto is_plain = [](const Instruction* value) {
    return HoldsPlainArrays(value->shape()) && !IsAsyncStep(*value);
  };
  return is_plain(&op) && std::ranges::all_of(op.operands(), is_plain) &&
         !op.Is(Opcode::kCustomCall) && op.attributes().opaque().empty() &&
         !HasTrait(op.opcode(), kSideEffects | kCommunicates);
}

bool RunsInSequence(const Instruction& op) {
  const Computation& computation = *op.parent();
  return CallContexts(*computation.parent())[computation.id()] == kSequential;
}

Editor::Editor(Case& test_case, Choices& choices, const Features& features,
               absl::Span<const Opcode> focus)
    : case_(test_case),
      choices_(choices),
      features_(features),
      focus_(focus),
      size_limit_(2 * test_case.module->instruction_count() + 10) {
  for (const Computation* computation : case_.module->computations()) {
    for (const Instruction* op : computation->instructions()) {
      if (op->uses().empty() && !op->is_root()) KeepDead(op);
    }
  }
}

bool Editor::MayEdit(const Computation& computation) const {
  return std::ranges::all_of(
      computation.caller_instructions(), [&](const Instruction* caller) {
        return features_.MayChangeCalleesOf(*caller) && !IsAsyncStep(*caller) &&
               MayEdit(*caller->parent());
      });
}

std::vector<Instruction*> Editor::SitesIn(
    const Computation& computation) const {
  if (!MayEdit(computation)) return {};
  std::vector<Instruction*> sites = computation.instructions();
  std::erase_if(sites, [](const Instruction* op) { return !IsOrdinary(*op); });
  return sites;
}

std::vector<Instruction*> Editor::SitesAround(Instruction* op) const {
  std::vector<Instruction*> sites = {op};
  std::ranges::copy(op->operands(), std::back_inserter(sites));
  std::ranges::copy(op->users(), std::back_inserter(sites));
  for (const auto [role, callee] : op->callees())
    sites.push_back(callee->root());
  std::erase_if(sites, [&](const Instruction* site) {
    return !IsOrdinary(*site) || !MayEdit(*site->parent());
  });
  return sites;
}

// The edit is chosen before its site, so that an edit which suits few
// instructions is made as often as any other where it can be.
std::optional<Editor::MadeEdit> Editor::TryAt(
    std::vector<Instruction*> sites,
    std::initializer_list<absl::Span<const Edit>> lists) {
  absl::InlinedVector<const Edit*, 128> lots;
  for (const absl::Span<const Edit> edits : lists) {
    for (const Edit& edit : edits) lots.insert(lots.end(), edit.weight, &edit);
  }
  for (int edits = 0; edits < kEditsToTry && !lots.empty(); ++edits) {
    const Edit* edit = choices_.OneOf(lots);
    for (size_t i = 0; i < std::min<size_t>(sites.size(), kSitesToTry); ++i) {
      std::swap(sites[i], sites[i + choices_.Below(sites.size() - i)]);
      if (edit->apply(*this, sites[i])) return MadeEdit{edit, sites[i]};
    }
    lots.erase(std::ranges::remove(lots, edit).begin(), lots.end());
  }
  return std::nullopt;
}

bool Editor::EditAnywhere() {
  std::vector<Instruction*> sites;
  std::vector<Instruction*> in_focus;
  for (const Computation* computation : case_.module->computations()) {
    for (Instruction* op : SitesIn(*computation)) {
      sites.push_back(op);
      if (std::ranges::count(focus_, op->opcode()) == 0) continue;
      in_focus.insert(in_focus.end(), 2, op);
      std::ranges::copy_if(
          op->operands(), std::back_inserter(in_focus),
          [](const Instruction* operand) { return IsOrdinary(*operand); });
    }
  }
  const bool keeps_focus = !in_focus.empty() && choices_.Percent(80);
  if (keeps_focus) sites = std::move(in_focus);
  if (!features_.beyond_xla) {
    return TryAt(std::move(sites), {InstructionEdits(), StructureEdits(),
                                    RootEdits(), TwinEdits()})
        .has_value();
  }
  // Some faults need two odd things at the same few ops.
  if (last_site_ != nullptr && choices_.Percent(40))
    sites = SitesAround(last_site_);
  const std::optional<MadeEdit> made = TryAt(
      std::move(sites), {InstructionEdits(), StructureEdits(), RootEdits(),
                         TwinEdits(), UnusedEdits(), ConstraintEdits(),
                         FormEdits(), ValueEdits(), TypeEdits(), TupleEdits()});
  if (!made.has_value()) return false;
  last_site_ = made->site;
  if (choices_.Percent(made->edit->chance_to_spread)) Spread(*made);
  return true;
}

bool Editor::EditIn(const Computation& computation) {
  return TryAt(SitesIn(computation), {InstructionEdits(), RootEdits()})
      .has_value();
}

bool Editor::EditAt(Instruction* op) {
  return TryAt({op}, {InstructionEdits()}).has_value();
}

// Makes the edit again, at some of all instructions or at most of those that
// have the opcode of its first site.
void Editor::Spread(const MadeEdit& made) {
  const bool keeps_opcode = choices_.Percent(30);
  const int share = keeps_opcode ? choices_.OneOf({50, 100})
                                 : choices_.OneOf({10, 15, 30, 50});
  const bool spares_loops = choices_.Percent(60);
  for (const Computation* computation : case_.module->computations()) {
    for (Instruction* op : SitesIn(*computation)) {
      if (op == made.site || (keeps_opcode && !op->Is(made.site->opcode())) ||
          !choices_.Percent(share) || (spares_loops && MaySteerALoop(*op)))
        continue;
      if (case_.module->instruction_count() > size_limit_) return;
      made.edit->apply(*this, op);
    }
  }
}

Instruction* Editor::EarlierValue(
    const Instruction& op, absl::FunctionRef<bool(const Instruction&)> suits) {
  InstructionList suitable;
  for (Instruction* value : op.parent()->PostOrder()) {
    if (value == &op) break;
    if (HoldsPlainArrays(value->shape()) && !IsAsyncStep(*value) &&
        suits(*value))
      suitable.push_back(value);
  }
  return suitable.empty() ? nullptr : choices_.OneOf(suitable);
}

// A callee cannot return more than it did, so the array is added to one of its
// results.
void Editor::MixIntoRoot(Instruction* array) {
  Computation& computation = *array->parent();
  Instruction* root = computation.root();
  const Inserter add(*root);
  const auto mixed = [&](Instruction* result) {
    const Shape& shape = result->shape();
    const Opcode mix =
        shape.type() == ElementType::kPred ? Opcode::kXor : Opcode::kAdd;
    return Fitted(add.Op(mix, {result, Fitted(array, shape)}), shape);
  };
  if (root->shape().is_array() && !root->shape().is_dynamic()) {
    computation.set_root(mixed(root));
    return;
  }
  if (!root->Is(Opcode::kTuple) || !root->uses().empty() ||
      root->has_control_edges())
    return;
  Dims places;
  for (int64_t i = 0; i < root->operand_count(); ++i) {
    const Shape& shape = root->operand(i)->shape();
    // A scalar is likely to be the counter of a loop.
    if (shape.is_array() && !shape.is_dynamic())
      places.insert(places.end(), shape.is_scalar() ? 1 : 6, i);
  }
  if (places.empty()) return;
  const int64_t place = choices_.OneOf(places);
  root->SetOperand(place, mixed(root->operand(place)));
}

void Editor::Use(Instruction* value) {
  Computation& computation = *value->parent();
  const Inserter add(*value);
  if (value->shape().is_tuple()) {
    for (int64_t i = 0; i < value->shape().tuple_size(); ++i)
      Use(add.Element(value, i));
  } else if (computation.is_entry()) {
    Instruction* root = computation.root();
    InstructionList results = {root};
    if (root->Is(Opcode::kTuple) && !root->has_control_edges())
      results = root->spec().operands;
    results.push_back(value);
    computation.set_root(add.Tuple(results));
  } else {
    MixIntoRoot(value);
  }
}

void Editor::Sweep() {
  for (Computation* computation : case_.module->computations()) {
    const std::vector<Instruction*> order = computation->PostOrder();
    for (Instruction* op : std::ranges::reverse_view(order)) {
      if (op->uses().empty() && !op->is_root() && !dead_.contains(op) &&
          !op->Is(Opcode::kParameter) && !op->has_control_edges() &&
          IsOrdinary(*op))
        computation->Remove(op);
    }
  }
  case_.module->RemoveUnreachable();
  case_.module->Compact();
}

}  // namespace hlofuzz
