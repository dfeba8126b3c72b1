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
  // It is safe to call this on a removed computation until Module::Compact.
  bool is_removed() const { return removed_; }
  // An index for side tables, below parent()->id_limit(). Module::Compact may
  // change it.
  int64_t id() const { return id_; }

  // The attributes after the closing brace in HLO text, such as
  // execution_thread.
  const std::vector<OpaqueAttribute>& attributes() const { return attributes_; }
  std::vector<OpaqueAttribute>& mutable_attributes() { return attributes_; }

  // Adds an instruction. If it is a parameter, its number must be unused.
  Instruction* Add(InstructionSpec spec);
  // Adds the parameter with the next number.
  Instruction* AddParameter(Shape shape, std::string name = "");
  // `instruction` must have no uses, and be neither the root nor a parameter.
  void Remove(Instruction* instruction);
  // Removes a parameter, which must have no uses and not be the root. Later
  // parameters are renumbered. The calling instructions are not updated.
  void RemoveParameter(int64_t number);
  // Removes several parameters in a single sweep. `numbers` must be ascending.
  void RemoveParameters(DimSpan numbers);

  // Replaces `old_value` by `new_value` as the root and in all its uses, except
  // uses by `new_value` itself. If the two have different layouts, inserts a
  // `copy` to the old layout, because `bitcast` depends on layouts. Returns
  // what the users read afterwards: `new_value` or that copy.
  Instruction* ReplaceUses(Instruction* old_value, Instruction* new_value);

  Instruction* root() const { return root_; }
  void set_root(Instruction* root) { root_ = root; }
  // The parameters, indexed by parameter number.
  InstructionSpan parameters() const { return parameters_; }
  Instruction* parameter(int64_t number) const {
    return parameters_.at(number);
  }
  Signature signature() const;

  // These two return snapshots, so it is safe to mutate while iterating.
  // instructions() is in order of id.
  std::vector<Instruction*> instructions() const;
  // Each instruction comes after its operands and control predecessors, and
  // otherwise in order of id.
  std::vector<Instruction*> PostOrder() const;

  int64_t instruction_count() const { return instruction_count_; }
  int64_t id_limit() const { return static_cast<int64_t>(slots_.size()); }

  // The *caller maps*: the instructions that call this computation, the
  // computations that hold those, and the computations that this one calls.
  // Every edit keeps them up to date. Each callee of an instruction counts
  // once, so a conditional that has the same computation in two branches counts
  // twice in all three.
  const CountedSet<Instruction>& call_sites() const { return call_sites_; }
  const CountedSet<Computation>& caller_computations() const {
    return caller_computations_;
  }
  const CountedSet<Computation>& callee_computations() const {
    return callee_computations_;
  }

  // Returns each instruction that calls this computation once, or only those
  // with `opcode` if it is given.
  InstructionList caller_instructions(
      std::optional<Opcode> opcode = std::nullopt) const;
  // Returns the only instruction with `opcode` that calls this computation, or
  // null if there are none or several.
  Instruction* UniqueCaller(Opcode opcode) const;
  // Whether the module refers to this computation exactly once. If so, a pass
  // may change the computation to suit that caller.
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

  // Indexed by id. Removed instructions stay here until Compact.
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
