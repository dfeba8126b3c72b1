#include "fuzz/findings/op_labels.h"

#include <algorithm>
#include <map>
#include <ranges>
#include <set>

#include "absl/numeric/int128.h"
#include "absl/strings/str_join.h"
#include "fuzz/case/op_forms.h"
#include "fuzz/editing/candidate.h"
#include "fuzz/editing/shardings.h"
#include "ir/directives/directives.h"
#include "ir/graph/manual_regions.h"
#include "ir/graph/partitioning.h"
#include "ir/ops/op_table.h"
#include "passes/analysis/trip_count.h"

namespace hlofuzz {
namespace {

// The instructions that give the next value of what a loop's test reads.
std::vector<const Instruction*> StepsOfCounters(const Instruction& loop) {
  std::vector<const Instruction*> steps;
  const Instruction& next = *loop.while_body()->root();
  for (const Instruction* read : loop.while_condition()->root()->operands()) {
    const int64_t index = read->Get(attr::kIndex);
    if (read->Is(Opcode::kGetTupleElement) && next.Is(Opcode::kTuple) &&
        index < next.operand_count())
      steps.push_back(next.operand(index));
  }
  return steps;
}

// "le" or "eq", either way round and either way negated. Empty for `<`.
std::string FormOfTest(const Instruction& test) {
  using enum Direction;
  const Direction direction =
      test.Is(Opcode::kCompare) ? test.Get(attr::kDirection) : kLt;
  return direction == kLe || direction == kGe   ? "le"
         : direction == kEq || direction == kNe ? "eq"
                                                : "";
}

// Counting the trips of a loop goes wrong in different ways if its counter
// wraps around, and if a division by the step must round.
std::string FormOfCounter(const Counter& counter) {
  const auto number = [&](int64_t bits) {
    return IsSigned(counter.type) ? absl::int128(bits)
                                  : absl::int128(static_cast<uint64_t>(bits));
  };
  const absl::int128 step =
      counter.subtracts ? absl::int128(counter.step) : number(counter.step);
  const absl::int128 start = number(counter.start);
  const absl::int128 room = step > 0
                                ? number(HighestInteger(counter.type)) - start
                                : number(LowestInteger(counter.type)) - start;
  if (step != 0 && CountTrips(counter).value_or(0) > room / step)
    return "wrapping";
  return step == 1 || step == -1 ? "" : "strided";
}

// The plain loop adds 1 or -1 to its counter, and tests it by `<`. Plain
// padding only adds elements, and only at the edges.
std::set<std::string> FormsOf(const Instruction& op) {
  std::set<std::string> forms;
  if (Crops(op)) forms.emplace("negative");
  if (Dilates(op)) forms.emplace("dilated");
  if (!op.Is(Opcode::kWhile)) return forms;
  forms.insert(FormOfTest(*op.while_condition()->root()));
  for (const Instruction* step : StepsOfCounters(op)) {
    if (!IsPlumbing(*step) && !step->Is(Opcode::kAdd))
      forms.emplace(step->opcode_name());
  }
  if (const std::optional<Counter> counter = FindCounter(op))
    forms.insert(FormOfCounter(*counter));
  forms.erase("");
  return forms;
}

bool IsOnlyArithmetic(const Instruction& op) {
  return HasTrait(op.opcode(), kElementwise);
}

const char* KindOfNumbersIn(const Instruction& value) {
  const ElementType type = value.shape().type();
  return IsComplex(type) ? "complex" : IsFloat(type) ? "float" : "integer";
}

std::string LabelWithoutForms(const Instruction& op, absl::string_view kind) {
  if (IsShardingCall(op)) return "sharding";
  if (IsManualBoundary(op)) return "manual-region";
  // A silent crash is mostly in code that many elementwise ops share.
  if (kind != kind::kCrash || !IsOnlyArithmetic(op))
    return std::string(op.opcode_name());
  return absl::StrCat(KindOfNumbersIn(*op.operand(0)), "-elementwise");
}

// The ops of the entry, and of the callees of each op for which `enters` is
// true. A shared callee counts once.
std::vector<const Instruction*> OpsFromEntry(
    const Module& module, bool (*enters)(const Instruction&)) {
  std::vector<const Instruction*> ops;
  std::vector<const Computation*> computations = {module.entry()};
  std::set<const Computation*> seen;
  for (size_t i = 0; i < computations.size(); ++i) {
    for (const Instruction* op : computations[i]->instructions()) {
      ops.push_back(op);
      if (!enters(*op)) continue;
      for (const Callee& callee : op->callees()) {
        if (seen.insert(callee.computation).second)
          computations.push_back(callee.computation);
      }
    }
  }
  return ops;
}

// Keeps those that pass the test, unless there are none.
template <typename Test>
void Prefer(std::vector<const Instruction*>& ops, Test test) {
  const auto fails = [&](const Instruction* op) { return !test(*op); };
  if (!std::ranges::all_of(ops, fails)) std::erase_if(ops, fails);
}

std::vector<std::string> LabelsOf(std::vector<const Instruction*> ops,
                                  absl::string_view kind, Labeller label) {
  std::erase_if(ops, [](const Instruction* op) { return IsPlumbing(*op); });
  Prefer(ops, std::not_fn(IsGlue));
  std::set<std::string> labels;
  for (const Instruction* op : ops) labels.insert(label(*op, kind));
  return {labels.begin(), labels.end()};
}

// Those of loops and branches too, but not those of reducers and comparators.
std::vector<const Instruction*> ArrayLevelOps(const Module& module) {
  std::vector<const Instruction*> ops =
      OpsFromEntry(module, [](const Instruction& op) {
        return IsGlue(op) || op.Is(Opcode::kWhile);
      });
  std::erase_if(ops, [](const Instruction* op) { return IsPlumbing(*op); });
  return ops;
}

// What an instruction still has if a pass leaves it alone.
std::string Likeness(const Instruction& op) {
  std::string text =
      absl::StrCat(LabelOf(op, kind::kWrongResult),
                   op.attributes().OpaqueText(directive::kBackendConfig),
                   op.shape().is_dynamic() ? "<=" : "");
  for (const Shape& array : op.shape().Leaves())
    absl::StrAppend(&text, NameOf(array.type()),
                    absl::StrJoin(array.dims(), ","));
  for (const Instruction* operand : op.operands()) {
    if (operand->shape().is_array())
      absl::StrAppend(&text, " ", absl::StrJoin(operand->shape().dims(), ","));
  }
  return text;
}

bool IsAnIndex(const Use& use) {
  const auto& [user, operand] = use;
  switch (user->opcode()) {
    case Opcode::kDynamicSlice:
    case Opcode::kGather: return operand >= 1;
    case Opcode::kDynamicUpdateSlice: return operand >= 2;
    case Opcode::kScatter: return operand == user->operand_count() / 2;
    default: return false;
  }
}

// Those that serve only to compute indices.
std::set<const Instruction*> IndexOps(const Module& module) {
  std::set<const Instruction*> ops;
  const auto serves_an_index = [&](const Use& use) {
    return IsAnIndex(use) || ops.contains(use.user);
  };
  for (const Computation* computation : module.computations()) {
    const std::vector<Instruction*> order = computation->PostOrder();
    for (const Instruction* op : std::ranges::reverse_view(order)) {
      if (!op->is_root() && std::ranges::all_of(op->uses(), serves_an_index))
        ops.insert(op);
    }
  }
  return ops;
}

}  // namespace

bool IsGlue(const Instruction& op) {
  using enum Opcode;
  constexpr Opcode kGlue[] = {kCall,    kFusion,     kMap,       kConditional,
                              kCopy,    kOptBarrier, kBroadcast, kReshape,
                              kConvert, kIota};
  return std::ranges::count(kGlue, op.opcode()) > 0 || IsShardingCall(op) ||
         IsManualBoundary(op);
}

std::string LabelOf(const Instruction& op, absl::string_view kind) {
  std::string label = LabelWithoutForms(op, kind);
  for (const std::string& form : FormsOf(op))
    absl::StrAppend(&label, "+", form);
  return label;
}

std::string LabelInPatterns(const Instruction& op, absl::string_view kind) {
  if (!IsOnlyArithmetic(op) || kind == kind::kCrash) return LabelOf(op, kind);
  return absl::StrCat(LabelOf(op, kind), "+",
                      KindOfNumbersIn(*op.operands().back()));
}

std::string LabelInFormat1(const Instruction& op, absl::string_view kind) {
  const std::set<std::string> forms = FormsOf(op);
  if (op.Is(Opcode::kPad) && forms.contains("negative")) return "pad-cropping";
  if (!op.Is(Opcode::kWhile) || kind != kind::kWrongResult)
    return LabelWithoutForms(op, kind);
  return forms.contains("subtract") ? "while-subtracting"
         : forms.contains("le")     ? "while-inclusive"
         : forms.contains("eq")     ? "while-equality"
                                    : "while";
}

std::vector<std::string> TellingOps(const Module& reduced,
                                    absl::string_view kind, Labeller label) {
  // What is in a loop or a reducer differs between cases of one cause.
  std::vector<std::string> labels =
      LabelsOf(OpsFromEntry(reduced, IsGlue), kind, label);
  // With no ops, a cause would cover all other failures of its stage.
  if (labels.empty())
    labels.emplace_back(reduced.entry()->root()->opcode_name());
  return labels;
}

std::vector<std::string> RewrittenOps(const Module& before,
                                      const Module& after) {
  std::vector<const Instruction*> rewritten = ArrayLevelOps(before);
  const std::set<const Instruction*> of_indices = IndexOps(before);
  const auto is_of_data = [&](const Instruction& op) {
    return !of_indices.contains(&op);
  };
  if (Partitioning::Of(after).is_partitioned &&
      !Partitioning::Of(before).is_partitioned) {
    Prefer(rewritten, is_of_data);
    // The partitioner rewrites all ops, but arithmetic and loops only get
    // smaller shapes.
    Prefer(rewritten, [](const Instruction& op) {
      return !IsGlue(op) && !IsOnlyArithmetic(op) && !op.Is(Opcode::kWhile);
    });
    return LabelsOf(rewritten, kind::kWrongResult, LabelOf);
  }
  std::map<std::string, int> surplus;
  for (const Instruction* op : rewritten) ++surplus[Likeness(*op)];
  for (const Instruction* op : ArrayLevelOps(after)) --surplus[Likeness(*op)];
  std::erase_if(rewritten, [&](const Instruction* op) {
    return surplus[Likeness(*op)] <= 0;
  });
  Prefer(rewritten, is_of_data);
  // The test and the step go with their loop, and arithmetic is mostly tidied
  // up beside the rewrite that matters.
  Prefer(rewritten,
         [](const Instruction& op) { return op.Is(Opcode::kWhile); });
  Prefer(rewritten, [](const Instruction& op) {
    return !IsGlue(op) && !IsOnlyArithmetic(op);
  });
  std::vector<const Instruction*> with_operands = rewritten;
  for (const Instruction* op : rewritten) {
    if (op->Is(Opcode::kWhile)) continue;
    for (const Instruction* operand : op->operands()) {
      if (IsOnlyArithmetic(*op) == IsOnlyArithmetic(*operand) || IsGlue(*op))
        with_operands.push_back(operand);
    }
  }
  Prefer(with_operands, is_of_data);
  return LabelsOf(with_operands, kind::kWrongResult, LabelOf);
}

}  // namespace hlofuzz
