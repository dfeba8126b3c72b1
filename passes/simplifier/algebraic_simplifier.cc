// Applies the rules of this folder until none fits. One pass has them all, and
// one has each only on the types where it keeps every bit.

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "passes/pass.h"
#include "passes/rewriter.h"
#include "passes/simplifier/rule.h"
#include "passes/steps.h"

namespace hlofuzz::simplifier {
namespace {

// What a rule makes is one generation later than what it replaces. Rules leave
// the last generation alone, so the work is linear whatever they do.
constexpr int kMaxGenerations = 16;
constexpr int kMaxSweeps = 16;

std::vector<Rule> AllRules() {
  std::vector<Rule> all;
  for (const absl::Span<const Rule> topic :
       {ArithmeticRules(), FunctionRules(), BitwiseRules(), CompareRules(),
        ShapeRules(), SliceRules(), PadRules(), DynamicSliceRules(),
        ReduceRules(), DotRules(), ConvolutionRules()}) {
    all.insert(all.end(), topic.begin(), topic.end());
  }
  return all;
}

const std::vector<Rule>& RulesFor(Opcode opcode) {
  static const auto* const kByOpcode = [] {
    auto* by_opcode =
        new std::array<std::vector<Rule>, static_cast<size_t>(Opcode::kCount)>;
    for (const Rule& rule : AllRules()) {
      for (const OpInfo& op : AllOps()) {
        if (rule.opcode == op.opcode || rule.opcode == Opcode::kOpaque)
          (*by_opcode)[static_cast<size_t>(op.opcode)].push_back(rule);
      }
    }
    return by_opcode;
  }();
  return (*kByOpcode)[static_cast<size_t>(opcode)];
}

// Simplifies one computation. What a rule makes is simplified at once, before
// its users see it. So one sweep does nearly all, however large the graph.
class ComputationSimplifier {
 public:
  ComputationSimplifier(const Computation& computation, Keeps keeps,
                        Rewriter& rewriter)
      : computation_(computation),
        keeps_(keeps),
        rewriter_(rewriter),
        notes_(computation.id_limit()) {}

  // A rule may fit only once a later user of some operand is gone, and the
  // next sweep finds those.
  bool Run() {
    int sweeps = 0;
    while (sweeps < kMaxSweeps && Sweep()) ++sweeps;
    return sweeps > 0;
  }

 private:
  struct Notes {
    int generation = 0;
    // Remembered, since it reads all operands and each user asks.
    std::optional<bool> is_open;
  };

  bool Sweep() {
    pending_ = computation_.PostOrder();
    std::ranges::reverse(pending_);
    bool changed = false;
    while (!pending_.empty()) {
      Instruction* op = pending_.back();
      pending_.pop_back();
      changed |= !op->is_removed() && Simplify(op);
    }
    return changed;
  }

  bool IsOpen(const Instruction* value) {
    std::optional<bool>& is_open = notes_[value->id()].is_open;
    if (!is_open.has_value()) {
      is_open = HasValues(value->shape().type()) && IsFree(*value) &&
                !HasChosenAccuracy(*value);
    }
    return *is_open;
  }

  bool IsOpenToRules(const Instruction& op) {
    // Rules take operands apart too.
    return notes_[op.id()].generation < kMaxGenerations && IsOpen(&op) &&
           std::ranges::all_of(
               op.operands(),
               [&](const Instruction* x) { return IsOpen(x); }) &&
           !rewriter_.effects().HasSideEffects(op);
  }

  bool Simplify(Instruction* op) {
    if (!IsOpenToRules(*op)) return false;
    const Inserter add(*op);
    Instruction* x = op->operand_count() > 0 ? op->operand(0) : nullptr;
    Instruction* y = op->operand_count() > 1 ? op->operand(1) : nullptr;
    const ElementType type = (x == nullptr ? op : x)->shape().type();
    const int64_t first_new = computation_.id_limit();
    for (const Rule& rule : RulesFor(op->opcode())) {
      if (!IsKind(type,
                  rule.exact | (keeps_ == Keeps::kTheRange ? rule.inexact : 0)))
        continue;
      Instruction* simpler = rule.apply({*op, add, x, y});
      if (simpler == nullptr && HasTrait(op->opcode(), kCommutative))
        simpler = rule.apply({*op, add, y, x});
      if (simpler == nullptr) continue;
      // This saves the copy that would restore the layout.
      if (simpler->id() >= first_new &&
          simpler->shape().Compatible(op->shape()))
        simpler->set_shape(op->shape());
      const Notes successor = {.generation = notes_[op->id()].generation + 1};
      rewriter_.Replace(op, simpler);
      ReportStep(*computation_.parent(), rule.name);
      notes_.resize(computation_.id_limit(), successor);
      VisitNext(simpler, first_new);
      return true;
    }
    notes_.resize(computation_.id_limit());
    return false;
  }

  // Puts `result` and its operands first in line, as far as they are new.
  void VisitNext(Instruction* result, int64_t first_new) {
    InstructionList made(computation_.id_limit() - first_new);
    if (result->id() >= first_new) made[result->id() - first_new] = result;
    for (size_t i = made.size(); i-- > 0;) {
      if (made[i] == nullptr) continue;
      pending_.push_back(made[i]);
      for (Instruction* operand : made[i]->operands()) {
        if (operand->id() >= first_new)
          made[operand->id() - first_new] = operand;
      }
    }
  }

  const Computation& computation_;
  Keeps keeps_;
  Rewriter& rewriter_;
  // By id.
  std::vector<Notes> notes_;
  // The next is at the back.
  std::vector<Instruction*> pending_;
};

bool SimplifyModule(Module& module, Keeps keeps) {
  Rewriter rewriter(module);
  bool changed = false;
  // Rules make computations too, such as reducers.
  for (int64_t first = 0; first < module.id_limit();) {
    const int64_t limit = module.id_limit();
    for (const Computation* computation : module.PostOrder()) {
      if (computation->id() < first || !IsRewritable(*computation)) continue;
      changed |= ComputationSimplifier(*computation, keeps, rewriter).Run();
      Instruction* fusion = computation->UniqueCaller(Opcode::kFusion);
      if (changed && fusion != nullptr && computation->has_single_call_site())
        rewriter.TidyFusion(*fusion);
    }
    first = limit;
  }
  return changed;
}

Pass Simplifier(std::string name, std::string description, Keeps keeps) {
  const auto run = [keeps](Module& module) {
    return SimplifyModule(module, keeps);
  };
  Pass pass = {std::move(name), std::move(description), run, keeps};
  for (const Rule& rule : AllRules()) {
    if ((rule.exact != 0 || keeps == Keeps::kTheRange) &&
        std::ranges::count(pass.rules, rule.name) == 0)
      pass.rules.emplace_back(rule.name);
  }
  return pass;
}

const PassRegistration kAlgebraicSimplifier(Simplifier(
    "algebraic-simplifier", "Applies algebraic identities", Keeps::kTheRange));
const PassRegistration kExactSimplifier(Simplifier(
    "exact-simplifier", "Applies those identities that keep every bit",
    Keeps::kEveryBit));

}  // namespace
}  // namespace hlofuzz::simplifier
