#ifndef HLOFUZZ_IR_GRAPH_COMPUTATION_H_
#define HLOFUZZ_IR_GRAPH_COMPUTATION_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/counted_set.h"
#include "ir/graph/instruction.h"
#include "ir/ops/op_table.h"

namespace hlofuzz {

class Module;

// A function: a graph of instructions with parameters and one root.
class Computation {
 public:
  Computation(const Computation&) = delete;
  Computation& operator=(const Computation&) = delete;

  const std::string& name() const { return name_; }
  void set_name(std::string name) { name_ = std::move(name); }
  Module* parent() const { return parent_; }
  bool is_entry() const;
  // A removed computation may still be asked this until Module::Compact.
  bool is_removed() const { return removed_; }
  // Below parent()->id_limit(), for side tables. Module::Compact changes it.
  int64_t id() const { return id_; }

  // What follows the closing brace, such as execution_thread.
  const std::vector<OpaqueAttribute>& attributes() const { return attributes_; }
  std::vector<OpaqueAttribute>& mutable_attributes() { return attributes_; }

  // A parameter's number must not be taken yet.
  Instruction* Add(InstructionSpec spec);
  // Adds the parameter with the next number.
  Instruction* AddParameter(Shape shape, std::string name = "");
  // `instruction` must have no uses, and be neither the root nor a parameter.
  void Remove(Instruction* instruction);
  // The same for a parameter. The later ones move down, and the callers must be
  // made to suit that.
  void RemoveParameter(int64_t number);
  // The same for ascending numbers, in the time that one takes.
  void RemoveParameters(DimSpan numbers);

  // Makes all uses of `old_value`, and the root, read `new_value`, apart from
  // those by `new_value` itself. `bitcast` reads layouts, so if the two differ
  // in theirs, a copy restores the old one. Returns what the users now read.
  Instruction* ReplaceUses(Instruction* old_value, Instruction* new_value);

  Instruction* root() const { return root_; }
  void set_root(Instruction* root) { root_ = root; }
  // By number.
  InstructionSpan parameters() const { return parameters_; }
  Instruction* parameter(int64_t number) const { return parameters_[number]; }
  Signature signature() const;

  // These are snapshots, so it is safe to mutate while iterating.
  // In the order of their ids.
  std::vector<Instruction*> instructions() const;
  // Each after its operands and control predecessors, and otherwise as above.
  std::vector<Instruction*> PostOrder() const;

  int64_t instruction_count() const { return instruction_count_; }
  int64_t id_limit() const { return static_cast<int64_t>(slots_.size()); }

  // The caller maps. A count is the number of callee slots, so a conditional
  // with this computation in two branches counts twice in all three.
  const CountedSet<Instruction>& call_sites() const { return call_sites_; }
  const CountedSet<Computation>& caller_computations() const {
    return caller_computations_;
  }
  const CountedSet<Computation>& callee_computations() const {
    return callee_computations_;
  }

  // Each instruction that calls this computation, once.
  InstructionList caller_instructions(
      std::optional<Opcode> opcode = std::nullopt) const;
  // Null unless exactly one instruction of `opcode` calls this computation.
  Instruction* UniqueCaller(Opcode opcode) const;
  // Whether one callee slot in the module refers to this computation, so that
  // it can be changed to suit that caller.
  bool has_single_call_site() const {
    return call_sites_.size() == 1 && call_sites_.begin()->count == 1;
  }

 private:
  friend class GraphTestPeer;
  friend class Instruction;
  friend class Module;

  Computation(std::string name, Module* parent, int64_t id)
      : name_(std::move(name)), parent_(parent), id_(id) {}

  // Takes this computation out of all caller maps, in both directions.
  void Unlink();
  void Compact();

  std::string name_;
  Module* parent_;
  int64_t id_;
  bool removed_ = false;
  std::vector<OpaqueAttribute> attributes_;

  // By id. Removed instructions stay until Compact.
  std::vector<std::unique_ptr<Instruction>> slots_;
  int64_t instruction_count_ = 0;
  InstructionList parameters_;
  Instruction* root_ = nullptr;

  CountedSet<Instruction> call_sites_;
  CountedSet<Computation> caller_computations_;
  CountedSet<Computation> callee_computations_;
};

}  // namespace hlofuzz

#endif  // HLOFUZZ_IR_GRAPH_COMPUTATION_H_
