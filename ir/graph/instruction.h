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

// What Computation::Add makes an instruction from.
struct InstructionSpec {
  Opcode opcode = Opcode::kOpaque;
  Shape shape;
  InstructionList operands;
  CalleeList callees;
  Attributes attributes;
  // Made up if empty. Names need not be unique: the printer sees to that.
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
  // As in HLO text, for opaque ops too.
  absl::string_view opcode_name() const;
  const Shape& shape() const { return spec_.shape; }
  // The users must be made to suit it.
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
  // A removed instruction may still be asked this until Module::Compact.
  bool is_removed() const { return removed_; }
  // Below parent()->id_limit(), for side tables. Module::Compact changes it.
  int64_t id() const { return id_; }

  InstructionSpan operands() const { return spec_.operands; }
  Instruction* operand(int64_t index) const { return spec_.operands[index]; }
  int64_t operand_count() const {
    return static_cast<int64_t>(spec_.operands.size());
  }
  // Checks no shapes, and inserts no copy: see Computation::ReplaceUses.
  void SetOperand(int64_t index, Instruction* operand);
  // The later ones move down.
  void RemoveOperand(int64_t index);
  // The same for ascending indices, in the time that one takes.
  void RemoveOperands(DimSpan indices);

  // An instruction that takes this one twice is here twice.
  absl::Span<const Use> uses() const { return uses_; }
  // Each user once.
  InstructionList users() const;

  absl::Span<const Callee> callees() const { return spec_.callees; }
  Computation* callee(int64_t index = 0) const {
    return spec_.callees[index].computation;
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
  // Takes back every edge that leads from this instruction.
  void Unlink();

  InstructionSpec spec_;
  Computation* parent_;
  int64_t id_;
  bool removed_ = false;
  absl::InlinedVector<Use, 2> uses_;
  // For each operand, where its uses_ list this instruction. A constant can
  // have thousands of uses, and this drops one of them without a search.
  absl::InlinedVector<uint32_t, 4> use_positions_;
  std::vector<Instruction*> control_predecessors_;
  std::vector<Instruction*> control_successors_;
};

// Whether it is a constant whose value the text left out, as `{...}`.
bool IsElidedConstant(const Instruction& instruction);

// Whether it does more than give a value, leaving its callees aside.
bool HasOwnSideEffects(const Instruction& instruction);

// "%name in %computation", for messages.
std::string Describe(const Instruction& instruction);

}  // namespace hlofuzz

#endif  // HLOFUZZ_IR_GRAPH_INSTRUCTION_H_
