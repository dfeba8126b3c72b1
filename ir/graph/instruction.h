#ifndef HLOFUZZ_IR_GRAPH_INSTRUCTION_H_
#define HLOFUZZ_IR_GRAPH_INSTRUCTION_H_

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "absl/types/span.h"
#include "ir/ops/attributes.h"
#include "ir/ops/opcode.h"
#include "ir/shape/shape.h"

namespace hlofuzz {

class Computation;
class Instruction;

using InstructionList = absl::InlinedVector<Instruction*, 3>;
using InstructionSpan = absl::Span<Instruction* const>;

struct Callee {
  CalleeRole role;
  // Null once the computation has been removed from its module.
  Computation* computation;
};
using CalleeList = absl::InlinedVector<Callee, 1>;

// One operand slot of one instruction.
struct Use {
  Instruction* user;
  int64_t operand_index;
};

// The description from which Computation::Add makes an instruction.
struct InstructionSpec {
  Opcode opcode = Opcode::kOpaque;
  Shape shape;
  InstructionList operands;
  CalleeList callees;
  Attributes attributes;
  // If the name is empty, Add generates one. Names need not be unique, since
  // the printer renames duplicates.
  std::string name;
};

// A node of the graph. Each mutation keeps the opposite edges up to date: the
// uses of an operand, and the caller maps of a callee.
class Instruction {
 public:
  Instruction(const Instruction&) = delete;
  Instruction& operator=(const Instruction&) = delete;

  Opcode opcode() const { return spec_.opcode; }
  bool Is(Opcode opcode) const { return spec_.opcode == opcode; }
  // The opcode as HLO text spells it. For Opcode::kOpaque, which stands for any
  // op that is not in the op table, this is the name that was parsed.
  absl::string_view opcode_name() const;
  const Shape& shape() const { return spec_.shape; }
  // Does not update the users: the caller must keep them valid.
  void set_shape(Shape shape) { spec_.shape = std::move(shape); }
  const std::string& name() const { return spec_.name; }
  void set_name(std::string name) { spec_.name = std::move(name); }

  const Attributes& attributes() const { return spec_.attributes; }
  Attributes& mutable_attributes() { return spec_.attributes; }
  const Directives& directives() const { return spec_.attributes.directives(); }
  template <typename T>
  decltype(auto) Get(AttributeKey<T> key) const {
    return spec_.attributes.Get(key);
  }

  // Copy and edit this to make a variant of the instruction.
  const InstructionSpec& spec() const { return spec_; }

  Computation* parent() const { return parent_; }
  bool is_root() const;
  // It is safe to call this on a removed instruction until Module::Compact.
  bool is_removed() const { return removed_; }
  // An index for side tables, below parent()->id_limit(). Module::Compact may
  // change it.
  int64_t id() const { return id_; }

  InstructionSpan operands() const { return spec_.operands; }
  // A wrong index, here or in `callee`, ends the process in any build, so that
  // a fuzzing run reports the pass that used it.
  Instruction* operand(int64_t index) const { return spec_.operands.at(index); }
  int64_t operand_count() const {
    return static_cast<int64_t>(spec_.operands.size());
  }
  // Unlike Computation::ReplaceUses, this compares no shapes and inserts no
  // `copy`.
  void SetOperand(int64_t index, Instruction* operand);
  // The indices of later operands go down by one.
  void RemoveOperand(int64_t index);
  // Removes several operands in a single sweep. `indices` must be ascending.
  void RemoveOperands(DimSpan indices);

  // A user that has this instruction as two operands appears twice.
  absl::Span<const Use> uses() const { return uses_; }
  // Returns each user once.
  InstructionList users() const;

  absl::Span<const Callee> callees() const { return spec_.callees; }
  Computation* callee(int64_t index = 0) const {
    return spec_.callees.at(index).computation;
  }
  int64_t callee_count() const {
    return static_cast<int64_t>(spec_.callees.size());
  }
  Computation* while_condition() const { return callee(0); }
  Computation* while_body() const { return callee(1); }
  void SetCallee(int64_t index, Computation* computation);

  InstructionSpan control_predecessors() const { return control_predecessors_; }
  InstructionSpan control_successors() const { return control_successors_; }
  bool has_control_edges() const {
    return !control_predecessors_.empty() || !control_successors_.empty();
  }
  void AddControlPredecessor(Instruction* predecessor);
  void ClearControlPredecessors();

 private:
  friend class Computation;
  friend class GraphTestPeer;

  Instruction(InstructionSpec spec, Computation* parent, int64_t id);

  void LinkOperand(int64_t index);
  void UnlinkOperand(int64_t index);
  void LinkCallee(int64_t index);
  void UnlinkCallee(int64_t index);
  // Removes this instruction's edges from the instructions and computations at
  // their other ends.
  void Unlink();

  InstructionSpec spec_;
  Computation* parent_;
  int64_t id_;
  bool removed_ = false;
  absl::InlinedVector<Use, 2> uses_;
  // For each operand, the position of this use in that operand's uses_. A
  // constant can have thousands of uses, and this lets one be removed without a
  // search.
  absl::InlinedVector<uint32_t, 4> use_positions_;
  std::vector<Instruction*> control_predecessors_;
  std::vector<Instruction*> control_successors_;
};

// Whether `instruction` is a constant whose value the text left out, as
// `{...}`.
bool IsElidedConstant(const Instruction& instruction);

// Whether `instruction` itself has side effects. Its callees are not examined.
bool HasOwnSideEffects(const Instruction& instruction);

// Returns "%name in %computation", for messages.
std::string Describe(const Instruction& instruction);

}  // namespace hlofuzz

#endif  // HLOFUZZ_IR_GRAPH_INSTRUCTION_H_
