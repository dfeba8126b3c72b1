#include "passes/annotations.h"

#include <algorithm>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "base/status.h"
#include "ir/check/invariants.h"
#include "ir/directives/directives.h"
#include "ir/graph/call_context.h"
#include "passes/rewriter.h"

namespace hlofuzz {
namespace {

// A copy may have come between, to keep a layout, or a tuple been taken apart
// and put together.
bool ComesFromPlaced(const Instruction* value) {
  std::vector<const Instruction*> pending = {value};
  absl::flat_hash_set<const Instruction*> seen;
  while (!pending.empty()) {
    const Instruction* next = pending.back();
    pending.pop_back();
    if (IsPlaced(*next)) return true;
    const bool passes_on = next->Is(Opcode::kCopy) ||
                           next->Is(Opcode::kTuple) ||
                           next->Is(Opcode::kGetTupleElement);
    if (passes_on && seen.insert(next).second)
      pending.insert(pending.end(), next->operands().begin(),
                     next->operands().end());
  }
  return false;
}

// A pass may swap the operands.
std::string PrecisionsOf(const Instruction& product) {
  std::vector<Precision> each = product.directives().operand_precision;
  std::ranges::sort(each);
  return each.empty() ? "" : PrecisionsToString(each);
}

absl::string_view ThreadOf(const Computation& computation) {
  for (const auto& [name, text] : computation.attributes()) {
    if (name == "execution_thread") return text;
  }
  return "";
}

int64_t ValueOr(const auto& counts, const auto& key, int64_t otherwise) {
  const auto found = counts.find(key);
  return found == counts.end() ? otherwise : found->second;
}

}  // namespace

void Annotations::Consensus::Add(absl::string_view other) {
  if (!text.has_value()) text = std::string(other);
  if (*text != other) text->clear();
}

Annotations::Annotations(const Module& module)
    : module_(&module), collectives_(module) {
  for (const Computation* computation : module.computations()) {
    thread_.Add(ThreadOf(*computation));
    for (const Instruction* op : computation->instructions()) {
      if (op->has_control_edges())
        control_edges_[computation] += std::ssize(op->control_predecessors());
      const bool is_product =
          op->Is(Opcode::kDot) || op->Is(Opcode::kConvolution);
      if (is_product) precision_.Add(PrecisionsOf(*op));
      if (op->attributes().metadata().empty()) {
        all_have_metadata_ = false;
        heavy_ops_have_metadata_ &= !is_product && op->callees().empty();
      }
      if (!IsPlaced(*op)) continue;
      for (const Use& use : op->uses()) {
        Reader& reader = readers_[use.user];
        reader.operands = use.user->operand_count();
        ++reader.placed_operands;
      }
    }
  }
  if (control_edges_.empty()) return;
  for (const Computation* computation : module.computations()) {
    const int64_t edges = control_edges_[computation];
    if (!IsOfALoop(*computation)) continue;
    int64_t& fewest =
        edges_of_loops_.try_emplace(computation->name(), edges).first->second;
    fewest = std::min(fewest, edges);
  }
}

absl::Status Annotations::CheckKeepsOrder(const Annotations& before) const {
  if (before.control_edges_.empty()) return absl::OkStatus();
  for (const Computation* computation : module_->computations()) {
    const int64_t inherited =
        IsOfALoop(*computation)
            ? ValueOr(before.edges_of_loops_, computation->name(), 0)
            : 0;
    const int64_t had = ValueOr(before.control_edges_, computation, inherited);
    HLO_CHECKER_REQUIRES("order",
                         ValueOr(control_edges_, computation, 0) >= had, "%",
                         computation->name(), " has lost a control edge");
  }
  return absl::OkStatus();
}

absl::Status Annotations::CheckKeeps(const Annotations& before) const {
  HLO_RETURN_IF_ERROR(collectives_.CheckKeeps(before.collectives_));
  HLO_CHECKER_REQUIRES(
      "thread", thread_.Keeps(before.thread_),
      "a computation has left the execution_thread of all others");
  HLO_CHECKER_REQUIRES("precision", precision_.Keeps(before.precision_),
                       "a product lacks the operand_precision that all had");
  HLO_CHECKER_REQUIRES("metadata",
                       heavy_ops_have_metadata_ || !before.all_have_metadata_,
                       "a product or a caller has none, though all had");
  HLO_RETURN_IF_ERROR(CheckKeepsOrder(before));
  if (before.readers_.empty()) return absl::OkStatus();
  for (const Computation* computation : module_->computations()) {
    for (const Instruction* op : computation->instructions()) {
      const auto was = before.readers_.find(op);
      if (was == before.readers_.end() ||
          was->second.operands != op->operand_count())
        continue;
      HLO_CHECKER_REQUIRES(
          "placement",
          std::ranges::count_if(op->operands(), ComesFromPlaced) >=
              was->second.placed_operands,
          "an operand of ", Describe(*op), " no longer says where it runs");
    }
  }
  return absl::OkStatus();
}

}  // namespace hlofuzz
