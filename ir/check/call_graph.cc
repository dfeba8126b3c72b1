#include "ir/check/call_graph.h"

#include "base/status.h"

namespace hlofuzz {

absl::StatusOr<CallGraph> CallGraph::Build(const Module& module) {
  CallGraph graph;
  std::vector<Node>& nodes = graph.nodes_;
  nodes.resize(module.id_limit());
  const std::vector<Computation*> computations = module.computations();
  for (const Computation* caller : computations) {
    for (const Instruction* instruction : caller->instructions()) {
      for (const auto [role, callee] : instruction->callees()) {
        nodes[caller->id()].calls_out.push_back({instruction, callee});
        nodes[callee->id()].calls_in.push_back({instruction, callee});
      }
    }
  }

  // Contexts flow down from the computations that nothing calls. One is ready
  // when all calls to it have been followed, which on a cycle is never.
  std::vector<size_t> followed(nodes.size());
  std::vector<const Node*> ready;
  for (const Computation* computation : computations) {
    Node& node = nodes[computation->id()];
    if (!node.calls_in.empty()) continue;
    node.context = kSequential;
    ready.push_back(&node);
  }
  while (!ready.empty()) {
    const Node& caller = *ready.back();
    ready.pop_back();
    for (const auto [instruction, callee] : caller.calls_out) {
      Node& node = nodes[callee->id()];
      node.context |= HasTrait(instruction->opcode(), kControlFlow)
                          ? caller.context
                          : kEmbedded;
      if (++followed[callee->id()] == node.calls_in.size()) {
        ready.push_back(&node);
      }
    }
  }
  for (const Computation* computation : computations) {
    if (followed[computation->id()] <
        graph.node(*computation).calls_in.size()) {
      return Internal("a cycle of calls leads to %", computation->name());
    }
  }
  return graph;
}

}  // namespace hlofuzz
