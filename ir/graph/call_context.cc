#include "ir/graph/call_context.h"

#include <algorithm>

namespace hlofuzz {

std::vector<CallContext> CallContexts(const Module& module) {
  std::vector<CallContext> contexts(module.id_limit());
  std::vector<Computation*> callers_first = module.PostOrder();
  std::ranges::reverse(callers_first);
  for (const Computation* computation : callers_first) {
    CallContext& context = contexts[computation->id()];
    if (computation->call_sites().empty()) context = kSequential;
    for (const auto [caller, count] : computation->call_sites()) {
      context |= HasTrait(caller->opcode(), kControlFlow)
                     ? contexts[caller->parent()->id()]
                     : kEmbedded;
    }
  }
  return contexts;
}

bool IsFused(const Computation& computation) {
  return !computation.caller_instructions(Opcode::kFusion).empty();
}

bool IsOfALoop(const Computation& computation) {
  return !computation.caller_instructions(Opcode::kWhile).empty();
}

}  // namespace hlofuzz
