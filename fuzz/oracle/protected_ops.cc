#include "fuzz/oracle/protected_ops.h"

#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "base/status.h"
#include "ir/check/invariants.h"
#include "ir/directives/directives.h"

namespace hlofuzz {
namespace {

// Empty if `op` is not protected. This does not call the passes'
// HasChosenAccuracy, so that it can catch its faults.
std::string FormOf(const Instruction& op) {
  if (op.Is(Opcode::kOptBarrier)) return "opt-barrier";
  if (op.Is(Opcode::kRng))
    return absl::StrCat("rng of ", NameOf(op.shape().type()));
  const auto with = [&](absl::string_view attribute) {
    return absl::StrCat(op.opcode_name(), " with ", attribute, "=",
                        op.attributes().OpaqueText(attribute));
  };
  if (op.directives().result_accuracy.has_value())
    return with(directive::kResultAccuracy);
  if (op.directives().algorithm != DotAlgorithm::kUnset)
    return with(directive::kAlgorithm);
  return "";
}

bool IsConstantInEffect(const Instruction* value) {
  while (value->Is(Opcode::kCopy) || value->Is(Opcode::kBroadcast))
    value = value->operand(0);
  return value->Is(Opcode::kConstant);
}

// Those on which the root of their computation depends.
std::vector<const Instruction*> LiveOpsOf(const Module& module) {
  std::vector<const Instruction*> live;
  for (const Computation* computation : module.computations())
    live.push_back(computation->root());
  absl::flat_hash_set<const Instruction*> seen(live.begin(), live.end());
  for (size_t i = 0; i < live.size(); ++i) {
    for (const Instruction* operand : live[i]->operands()) {
      if (seen.insert(operand).second) live.push_back(operand);
    }
  }
  return live;
}

}  // namespace

ProtectedOps::ProtectedOps(const Module& module) {
  for (const Computation* computation : module.computations()) {
    for (const Instruction* op : computation->instructions()) {
      const std::string form = FormOf(*op);
      if (form.empty()) continue;
      for (const auto [reader, index] : op->uses())
        reads_[reader].push_back({reader->name(), reader->operand_count(),
                                  index, form, !op->Is(Opcode::kOptBarrier)});
    }
  }
  if (reads_.empty()) return;
  for (const Instruction* op : LiveOpsOf(module)) {
    Kind& kind = kinds_[op->opcode()];
    if (FormOf(*op).empty()) {
      kind.has_plain_op = true;
    } else {
      for (const Instruction* operand : op->operands())
        kind.operands[operand] = operand->name();
    }
  }
}

absl::Status ProtectedOps::CheckNoneIsMadePlain(const Module& module) const {
  for (const Instruction* op : LiveOpsOf(module)) {
    const auto kind = kinds_.find(op->opcode());
    if (kind == kinds_.end() || kind->second.has_plain_op ||
        !FormOf(*op).empty())
      continue;
    const auto has_lost_its_reader = [&](const Instruction* value) {
      const auto was = kind->second.operands.find(value);
      return was != kind->second.operands.end() &&
             was->second == value->name() &&
             std::ranges::none_of(value->uses(), [&](const Use& use) {
               return use.user->Is(op->opcode()) && !FormOf(*use.user).empty();
             });
    };
    for (const Instruction* operand : op->operands()) {
      HLO_CHECKER_REQUIRES(
          "protected",
          !has_lost_its_reader(operand) &&
              std::ranges::none_of(operand->operands(), has_lost_its_reader),
          Describe(*op), " lacks the accuracy of the op that it replaces");
    }
  }
  return absl::OkStatus();
}

absl::Status ProtectedOps::CheckKeptIn(const Module& module) const {
  if (reads_.empty()) return absl::OkStatus();
  absl::flat_hash_set<std::string> forms;
  std::vector<const Instruction*> readers;
  for (const Computation* computation : module.computations()) {
    for (const Instruction* op : computation->instructions()) {
      if (op->is_root() || !op->uses().empty()) forms.insert(FormOf(*op));
      if (reads_.contains(op)) readers.push_back(op);
    }
  }
  for (const Instruction* reader : readers) {
    for (const Read& read : reads_.at(reader)) {
      // A fusion drops the operands that it no longer needs.
      if (reader->name() != read.reader_name ||
          reader->operand_count() != read.operand_count)
        continue;
      const bool is_folded =
          read.may_fold && IsConstantInEffect(reader->operand(read.index));
      HLO_CHECKER_REQUIRES("protected", is_folded || forms.contains(read.form),
                           "the ", read.form, " that ", Describe(*reader),
                           " read is gone");
    }
  }
  return CheckNoneIsMadePlain(module);
}

}  // namespace hlofuzz
