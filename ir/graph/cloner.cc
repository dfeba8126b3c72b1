#include "ir/graph/cloner.h"

#include <utility>

#include "base/status.h"
#include "ir/graph/module.h"

namespace hlofuzz {

Cloner::Cloner(const Computation& source, Computation& target,
               CalleeMapping map_callee)
    : source_(source),
      target_(target),
      map_callee_(std::move(map_callee)),
      counterparts_(source.id_limit()) {}

void Cloner::Map(const Instruction* original, Instruction* counterpart) {
  HLO_CHECK(original->parent() == &source_);
  if (counterpart->shape() != original->shape() &&
      (!original->uses().empty() || original->is_root())) {
    counterpart = target_.Add({.opcode = Opcode::kCopy,
                               .shape = original->shape(),
                               .operands = {counterpart}});
  }
  counterparts_[original->id()] = counterpart;
}

Instruction* Cloner::CloneAll() {
  for (const Instruction* original : source_.PostOrder()) {
    if (counterpart(original) == nullptr) CloneOne(original);
  }
  return counterpart(source_.root());
}

Instruction* Cloner::CloneExpression(const Instruction* original) {
  std::vector<const Instruction*> pending = {original};
  while (!pending.empty()) {
    const Instruction* next = pending.back();
    const size_t waiting = pending.size();
    for (const InstructionSpan inputs :
         {next->operands(), next->control_predecessors()}) {
      for (size_t i = inputs.size(); i-- > 0;) {
        if (counterpart(inputs[i]) == nullptr) pending.push_back(inputs[i]);
      }
    }
    if (counterpart(next) != nullptr) {
      pending.resize(waiting - 1);
    } else if (pending.size() == waiting) {
      CloneOne(next);
      pending.pop_back();
    }
  }
  return counterpart(original);
}

void Cloner::CloneOne(const Instruction* original) {
  InstructionSpec spec = original->spec();
  for (Instruction*& operand : spec.operands) operand = counterpart(operand);
  for (auto& [role, callee] : spec.callees) {
    if (callee == nullptr) continue;
    if (map_callee_) {
      callee = map_callee_(callee);
    } else if (original->Is(Opcode::kFusion)) {
      callee = CloneComputation(*callee);
    } else if (role == CalleeRole::kCalls) {
      Computation*& wrapped = wrapped_computations_[callee];
      if (wrapped == nullptr) wrapped = CloneComputation(*callee);
      callee = wrapped;
    }
  }
  Instruction* clone = target_.Add(std::move(spec));
  for (const Instruction* predecessor : original->control_predecessors()) {
    clone->AddControlPredecessor(counterpart(predecessor));
  }
  counterparts_[original->id()] = clone;
}

Computation* CloneComputation(const Computation& source) {
  Computation* clone = source.parent()->AddComputation(source.name());
  clone->mutable_attributes() = source.attributes();
  clone->set_root(Cloner(source, *clone).CloneAll());
  return clone;
}

Computation* CloneInto(Module& module, const Computation& source,
                       absl::FunctionRef<void(InstructionSpec&)> edit) {
  Computation* clone = module.AddComputation(source.name());
  std::vector<Instruction*> counterparts(source.id_limit());
  for (const Instruction* original : source.PostOrder()) {
    InstructionSpec spec = original->spec();
    edit(spec);
    for (Instruction*& operand : spec.operands)
      operand = counterparts[operand->id()];
    for (auto& [role, callee] : spec.callees)
      callee = CloneInto(module, *callee, edit);
    counterparts[original->id()] = clone->Add(std::move(spec));
  }
  clone->set_root(counterparts[source.root()->id()]);
  return clone;
}

Instruction* InlineInto(Computation& target, const Computation& source,
                        InstructionSpan arguments) {
  HLO_CHECK(arguments.size() == source.parameters().size());
  Cloner cloner(source, target);
  for (size_t i = 0; i < arguments.size(); ++i) {
    cloner.Map(source.parameters()[i], arguments[i]);
  }
  return cloner.CloneAll();
}

}  // namespace hlofuzz
