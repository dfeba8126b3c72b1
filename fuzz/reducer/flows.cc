#include "fuzz/reducer/flows.h"

namespace hlofuzz {

std::vector<std::pair<Instruction*, Instruction*>> FlowsThrough(
    Instruction* op) {
  std::vector<std::pair<Instruction*, Instruction*>> flows;
  switch (op->opcode()) {
    case Opcode::kCopy:
    case Opcode::kAddDependency:
    case Opcode::kDomain:
    case Opcode::kOptBarrier: return {{op, op->operand(0)}};
    case Opcode::kWhile:
      return {{op, op->operand(0)},
              {op, op->while_condition()->parameter(0)},
              {op, op->while_body()->parameter(0)},
              {op, op->while_body()->root()}};
    case Opcode::kCall:
    case Opcode::kFusion:
      flows.emplace_back(op, op->callee()->root());
      for (int64_t i = 0; i < op->operand_count(); ++i)
        flows.emplace_back(op->operand(i), op->callee()->parameter(i));
      return flows;
    case Opcode::kConditional:
      for (int64_t i = 0; i < op->callee_count(); ++i) {
        flows.emplace_back(op, op->callee(i)->root());
        flows.emplace_back(op->operand(i + 1), op->callee(i)->parameter(0));
      }
      return flows;
    default: return flows;
  }
}

}  // namespace hlofuzz
