#ifndef HLOFUZZ_IR_GRAPH_SEARCH_H_
#define HLOFUZZ_IR_GRAPH_SEARCH_H_

#include "ir/graph/module.h"

namespace hlofuzz {

// Whether `test(op)` holds for some instruction in some computation of
// `module`.
template <typename Test>
bool HasInstruction(const Module& module, const Test& test) {
  for (const Computation* computation : module.computations()) {
    for (const Instruction* op : computation->instructions()) {
      if (test(*op)) return true;
    }
  }
  return false;
}

}  // namespace hlofuzz

#endif  // HLOFUZZ_IR_GRAPH_SEARCH_H_
