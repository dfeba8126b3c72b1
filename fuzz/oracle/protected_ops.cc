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
  return absl::OkStatus();
}

}  // namespace hlofuzz
