// Finds the first instruction at which a wrong result goes wrong. A target that
// runs any module is given the same program with *probes*: its inner values as
// more outputs.

#include <algorithm>
#include <optional>
#include <vector>

#include "fuzz/oracle/counterparts.h"
#include "fuzz/oracle/parts.h"
#include "fuzz/oracle/shard_matching.h"
#include "fuzz/oracle/trial.h"
#include "fuzz/targets/partitioned.h"
#include "ir/graph/manual_regions.h"

namespace hlofuzz {
namespace {

struct Narrowing {
  std::optional<Place> first_wrong;
  std::vector<ErrorPoint> errors;
  std::vector<Place> suspects = {};
};

// The loop or the call, for an element of its result.
const Instruction& ProducerOf(const Instruction& op) {
  return op.Is(Opcode::kGetTupleElement) &&
                 !op.operand(0)->Is(Opcode::kParameter)
             ? ProducerOf(*op.operand(0))
             : op;
}

bool IsWorthAProbe(const Instruction& op) {
  return op.shape().is_array() && op.shape().element_count() > 0 &&
         !IsLeaf(ProducerOf(op)) && !op.Is(Opcode::kBroadcast) &&
         !IsBetweenBoundaries(op) && !EntersManualRegion(op) &&
         !(op.Is(Opcode::kGetTupleElement) && IsLeaf(*op.operand(0)));
}

class Prober {
 public:
  Prober(const Case& test_case, const Trial& trial)
      : trial_(trial),
        base_{{test_case.module->Clone(), test_case.inputs}, {}},
        expected_(trial.AsTheTargetComputes(test_case).value_or(
            Case{test_case.module->Clone(), test_case.inputs})),
        order_(expected_.module->entry()->PostOrder()) {
    const Computation& entry = *base_.test_case.module->entry();
    inputs_.has_inputs = true;
    for (int64_t i = 0; i < test_case.inputs.size(); ++i)
      inputs_.values.emplace(entry.parameter(i), test_case.inputs[i]);
  }

  Narrowing Narrow() {
    std::vector<Comparison> comparisons = Probe(Everything());
    if (FirstWrongOf(comparisons) == nullptr) comparisons = Bisect();
    const Comparison* first = FirstWrongOf(comparisons);
    if (first == nullptr) return {};
    const Instruction& op = ProducerOf(*first->op);
    Narrowing narrowing = {Place::Of(op), PlotOf(comparisons)};
    if (op.callee_count() == 0) return narrowing;
    const std::optional<Case> callee =
        CalleeOf(op, Trace::Of(expected_, trial_.budget));
    if (!callee.has_value()) return narrowing;
    Narrowing inner = Prober(*callee, trial_).Narrow();
    if (!inner.first_wrong.has_value()) return narrowing;
    narrowing.first_wrong = inner.first_wrong->CalledFrom(Place::Of(op));
    if (inner.errors.size() > narrowing.errors.size())
      narrowing.errors = std::move(inner.errors);
    return narrowing;
  }

 private:
  // The positions in order_ of as many values as fit in memory.
  Dims Everything() const {
    Dims positions;
    int64_t room = trial_.budget.bytes / 4;
    for (int64_t i = 0; i < order_.size(); ++i) {
      if (!IsWorthAProbe(*order_[i])) continue;
      const Shape& shape = order_[i]->shape();
      room -= shape.element_count() * ByteWidth(shape.type());
      if (room >= 0) positions.push_back(i);
    }
    return positions;
  }

  // Of the values before `end`, those that the rest of the program needs.
  Dims Frontier(int64_t end) const {
    absl::flat_hash_set<const Instruction*> needed = {
        expected_.module->entry()->root()};
    Dims positions;
    for (int64_t i = std::ssize(order_); i-- > 0;) {
      const Instruction* op = order_[i];
      if (i < end && !needed.contains(op)) continue;
      if (i < end && IsWorthAProbe(*op)) {
        positions.push_back(i);
      } else {
        needed.insert(op->operands().begin(), op->operands().end());
      }
    }
    return positions;
  }

  // Probes keep values apart that would be fused, and so may hide the bug. This
  // looks for the shortest start of the program that goes wrong.
  std::vector<Comparison> Bisect() {
    absl::flat_hash_map<const Instruction*, Comparison> seen;
    int64_t right = 0;
    int64_t wrong = std::ssize(order_) + 1;
    // The whole program comes first: if that is right, there is nothing to
    // find.
    for (int64_t end = wrong - 1; end > right; end = (right + wrong) / 2) {
      const std::vector<Comparison> comparisons = Probe(Frontier(end));
      for (const Comparison& each : comparisons) {
        Comparison& kept = seen.try_emplace(each.op, each).first->second;
        if (each.is_wrong) kept = each;
      }
      (FirstWrongOf(comparisons) == nullptr ? right : wrong) = end;
    }
    std::vector<Comparison> in_order;
    for (const Instruction* op : order_) {
      if (seen.contains(op)) in_order.push_back(seen.at(op));
    }
    return in_order;
  }

  std::vector<Comparison> Probe(DimSpan positions) {
    if (positions.empty() || trial_.target.is_spent()) return {};
    trial_.Enter(Party::kHarness, "narrowing");
    Draft draft(base_, inputs_);
    const std::vector<Instruction*> copies = draft.entry().PostOrder();
    InstructionList outputs;
    for (const int64_t position : positions)
      outputs.push_back(copies[position]);
    const std::optional<Case> probed = WithOutputs(std::move(draft), outputs);
    if (!probed.has_value() ||
        !RunPipeline(trial_.pipeline, *probed->module).ok())
      return {};
    trial_.Rehearse(*probed->module);
    trial_.target.Prepare(*probed->module);
    const absl::StatusOr<Literal> result =
        trial_.target.Run(*probed->module, probed->inputs, trial_.budget);
    const std::vector<Value> arrays = result.value_or(Literal()).Leaves();
    absl::flat_hash_map<const Instruction*, Literal> values;
    for (size_t i = 0; arrays.size() == positions.size() && i < arrays.size();
         ++i) {
      const Instruction* op = order_[positions[i]];
      if (op->shape().Compatible(arrays[i].shape()))
        values.emplace(op, arrays[i]);
    }
    if (values.empty()) return {};
    trial_.Enter(Party::kHarness, "narrowing");
    return CompareAlong(expected_, trial_.budget,
                        [&](const Instruction& op, const Value& /*lanes*/) {
                          const auto value = values.find(&op);
                          return value == values.end()
                                     ? std::nullopt
                                     : std::optional(value->second);
                        });
  }

  const Trial& trial_;
  // The target gets probes of the first, and is held to the second.
  Candidate base_;
  Case expected_;
  std::vector<Instruction*> order_;
  Trace inputs_;
};

Narrowing NarrowByCounterparts(const Case& test_case, const Module& compiled,
                               const Budget& budget) {
  if (IsPartitionedForm(compiled, *test_case.module)) {
    ShardFault fault = LocateInPartitioned(test_case, compiled, budget);
    return {std::move(fault.first_wrong), {}, std::move(fault.suspects)};
  }
  const std::vector<Comparison> comparisons =
      CompareWithCompiled(test_case, compiled, budget).comparisons;
  const Comparison* first = FirstWrongOf(comparisons);
  if (first == nullptr) return {std::nullopt, PlotOf(comparisons)};
  return {Place::Of(ProducerOf(*first->op), first->caller),
          PlotOf(comparisons)};
}

}  // namespace

void Narrow(const Trial& trial, Verdict& finding) {
  trial.Enter(Party::kHarness, "narrowing");
  Narrowing narrowing;
  if (const Module* compiled = trial.target.compiled_form()) {
    const std::optional<Case> adapted =
        trial.AsTheTargetComputes(trial.test_case);
    narrowing =
        NarrowByCounterparts(adapted.has_value() ? *adapted : trial.test_case,
                             *compiled, trial.budget);
  } else if (trial.target.traits().runs_any_module) {
    narrowing = Prober(trial.test_case, trial).Narrow();
  }
  finding.first_wrong = std::move(narrowing.first_wrong);
  finding.errors = std::move(narrowing.errors);
  finding.suspects = std::move(narrowing.suspects);
}

}  // namespace hlofuzz
