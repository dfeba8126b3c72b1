#include "ir/text/printer.h"

#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "ir/text/attribute_text.h"
#include "ir/text/literal_text.h"

namespace hlofuzz {
namespace {

// The names that had to change for all of `nodes` to have different ones.
template <typename Node>
class UniqueNames {
 public:
  UniqueNames() = default;

  explicit UniqueNames(const std::vector<Node*>& nodes) {
    // For each name that is taken, the last suffix given out for it.
    absl::flat_hash_map<absl::string_view, int64_t> suffixes;
    std::vector<const Node*> clashing;
    for (const Node* node : nodes) {
      if (!suffixes.emplace(node->name(), 0).second) clashing.push_back(node);
    }
    for (const Node* node : clashing) {
      std::string& name = renamed_[node];
      do {
        name = absl::StrCat(node->name(), ".", ++suffixes[node->name()]);
      } while (suffixes.contains(name));
    }
  }

  // With the `%`, without which XLA reads a name like `inf` as a keyword.
  void Append(const Node* node, std::string& text) const {
    const auto found = renamed_.find(node);
    text += '%';
    text += found == renamed_.end() ? node->name() : found->second;
  }

 private:
  absl::flat_hash_map<const Node*, std::string> renamed_;
};

class Printer {
 public:
  void AppendModule(const Module& module, const Comments& comments) {
    const ModuleHeader& header = module.header();
    absl::StrAppend(&text_, comments.at_start, "HloModule ", header.name);
    AppendOpaque(header.attributes);
    text_ += '\n';
    for (const ModuleHeader::Table& table : header.tables) {
      absl::StrAppend(&text_, "\n", table.name, "\n");
      for (const std::string& row : table.rows) {
        absl::StrAppend(&text_, row, "\n");
      }
    }
    const std::vector<Computation*> computations = module.PostOrder();
    computation_names_ = UniqueNames(computations);
    for (const Computation* computation : computations) {
      AppendComputation(*computation, comments);
    }
    text_ += comments.at_end;
  }

  void AppendInstruction(const Instruction& instruction) {
    instruction_names_.Append(&instruction, text_);
    text_ += " = ";
    instruction.shape().AppendTo(text_);
    absl::StrAppend(&text_, " ", instruction.opcode_name(), "(");
    AppendArguments(instruction);
    text_ += ')';

    const Attributes& attributes = instruction.attributes();
    for (const auto& [id, value] : attributes.entries()) {
      if (InfoOf(id).name.empty()) continue;
      absl::StrAppend(&text_, ", ", InfoOf(id).name, "=");
      AppendAttributeValue(id, value, text_);
    }
    // XLA takes a missing one for TRANSPOSE_INVALID.
    if (instruction.Is(Opcode::kTriangularSolve) &&
        !attributes.Has(attr::kTransposeA))
      text_ += ", transpose_a=NO_TRANSPOSE";
    AppendCallees(instruction.callees());
    AppendOpaque(attributes.opaque());
    if (!instruction.control_predecessors().empty()) {
      text_ += ", control-predecessors={";
      AppendNames(instruction.control_predecessors());
      text_ += '}';
    }
    if (!attributes.metadata().empty()) {
      absl::StrAppend(&text_, ", metadata=", attributes.metadata());
    }
  }

  std::string Finish() && { return std::move(text_); }

 private:
  void AppendComments(const Comments& comments, const void* node,
                      absl::string_view indent) {
    const auto found = comments.before.find(node);
    if (found == comments.before.end()) return;
    for (const absl::string_view line :
         absl::StrSplit(found->second, '\n', absl::SkipEmpty())) {
      absl::StrAppend(&text_, indent, line, "\n");
    }
  }

  void AppendComputation(const Computation& computation,
                         const Comments& comments) {
    const std::vector<Instruction*> instructions = computation.PostOrder();
    instruction_names_ = UniqueNames(instructions);
    text_ += '\n';
    AppendComments(comments, &computation, "");
    if (computation.is_entry()) text_ += "ENTRY ";
    computation_names_.Append(&computation, text_);
    text_ += " {\n";
    for (const Instruction* instruction : instructions) {
      AppendComments(comments, instruction, "  ");
      text_ += instruction->is_root() ? "  ROOT " : "  ";
      AppendInstruction(*instruction);
      text_ += '\n';
    }
    text_ += '}';
    AppendOpaque(computation.attributes());
    text_ += '\n';
  }

  void AppendArguments(const Instruction& instruction) {
    if (instruction.Is(Opcode::kParameter)) {
      absl::StrAppend(&text_, instruction.Get(attr::kParameterNumber));
    } else if (!instruction.Is(Opcode::kConstant)) {
      AppendNames(instruction.operands());
    } else if (instruction.attributes().Has(attr::kValueText)) {
      text_ += instruction.Get(attr::kValueText);
    } else {
      AppendLiteral(instruction.Get(attr::kValue), text_);
    }
  }

  void AppendNames(InstructionSpan instructions) {
    for (size_t i = 0; i < instructions.size(); ++i) {
      if (i > 0) text_ += ", ";
      instruction_names_.Append(instructions[i], text_);
    }
  }

  void AppendCallees(absl::Span<const Callee> callees) {
    for (size_t i = 0; i < callees.size(); ++i) {
      const CalleeRole role = callees[i].role;
      text_ += ", ";
      if (i == 0 || callees[i - 1].role != role) {
        absl::StrAppend(&text_, NameOf(role), IsList(role) ? "={" : "=");
      }
      computation_names_.Append(callees[i].computation, text_);
      const bool last = i + 1 == callees.size() || callees[i + 1].role != role;
      if (last && IsList(role)) text_ += '}';
    }
  }

  void AppendOpaque(absl::Span<const OpaqueAttribute> attributes) {
    for (const auto& [name, value] : attributes) {
      absl::StrAppend(&text_, ", ", name, "=", value);
    }
  }

  std::string text_;
  UniqueNames<Computation> computation_names_;
  UniqueNames<Instruction> instruction_names_;
};

}  // namespace

std::string PrintModule(const Module& module, const Comments& comments) {
  Printer printer;
  printer.AppendModule(module, comments);
  return std::move(printer).Finish();
}

}  // namespace hlofuzz
