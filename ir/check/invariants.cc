#include "ir/check/invariants.h"

#include <algorithm>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "base/facts.h"
#include "base/hash.h"
#include "base/status.h"
#include "ir/check/call_graph.h"
#include "ir/check/verifier.h"

namespace hlofuzz {
namespace {

constexpr absl::string_view kCheckerFact = "hlofuzz/checker";

bool LivesIn(const Instruction* instruction, const Computation& computation) {
  return instruction != nullptr && !instruction->is_removed() &&
         instruction->parent() == &computation;
}

bool LivesIn(const Computation* computation, const Module& module) {
  return computation != nullptr && !computation->is_removed() &&
         computation->parent() == &module;
}

absl::Status CheckEdgesOf(const Instruction& instruction) {
  const Computation& computation = *instruction.parent();
  for (const InstructionSpan ends :
       {instruction.operands(), instruction.control_predecessors(),
        instruction.control_successors()}) {
    for (const Instruction* end : ends) {
      HLO_REQUIRE(LivesIn(end, computation), Describe(instruction),
                  " refers to ", Describe(*end),
                  end->is_removed() ? ", which was removed" : "");
    }
  }
  for (const auto [role, callee] : instruction.callees()) {
    HLO_REQUIRE(LivesIn(callee, *computation.parent()), "the ", NameOf(role),
                " of ", Describe(instruction), " is not in the module");
  }
  return absl::OkStatus();
}

absl::Status CheckNothingDangles(const Module& module) {
  HLO_REQUIRE(LivesIn(module.entry(), module), "the module has no entry");
  for (const Computation* computation : module.computations()) {
    HLO_REQUIRE(LivesIn(computation->root(), *computation), "the root of %",
                computation->name(), " is not one of its instructions");
    for (int64_t i = 0; i < computation->parameters().size(); ++i) {
      const Instruction* parameter = computation->parameter(i);
      HLO_REQUIRE(LivesIn(parameter, *computation) &&
                      parameter->Get(attr::kParameterNumber) == i,
                  "%", computation->name(), " has no parameter(", i, ")");
    }
    for (const Instruction* instruction : computation->instructions()) {
      HLO_RETURN_IF_ERROR(CheckEdgesOf(*instruction));
    }
  }
  return absl::OkStatus();
}

absl::Status CheckUsesIn(const Computation& computation) {
  struct Tally {
    bool defined = false;
    size_t reads = 0;
    size_t control_successors = 0;
  };
  std::vector<Tally> tallies(computation.id_limit());
  const std::vector<Instruction*> order = computation.PostOrder();
  for (const Instruction* instruction : order) {
    for (const Instruction* operand : instruction->operands()) {
      HLO_REQUIRE(tallies[operand->id()].defined, Describe(*operand),
                  " depends on itself");
      ++tallies[operand->id()].reads;
    }
    for (const Instruction* before : instruction->control_predecessors()) {
      HLO_REQUIRE(tallies[before->id()].defined, Describe(*before),
                  " must run before itself");
      ++tallies[before->id()].control_successors;
    }
    tallies[instruction->id()].defined = true;
  }
  for (const Instruction* instruction : order) {
    const Tally& tally = tallies[instruction->id()];
    HLO_REQUIRE(instruction->uses().size() == tally.reads,
                Describe(*instruction), " lists ", instruction->uses().size(),
                " uses, but is an operand ", tally.reads, " times");
    for (const auto [user, index] : instruction->uses()) {
      HLO_REQUIRE(LivesIn(user, computation) && index < user->operand_count() &&
                      user->operand(index) == instruction,
                  Describe(*instruction), " lists a use by %", user->name(),
                  ", whose operand ", index, " it is not");
    }
    HLO_REQUIRE(
        instruction->control_successors().size() == tally.control_successors,
        Describe(*instruction), " lists the wrong control successors");
  }
  return absl::OkStatus();
}

absl::Status CheckUses(const Module& module) {
  for (const Computation* computation : module.computations()) {
    HLO_RETURN_IF_ERROR(CheckUsesIn(*computation));
  }
  return absl::OkStatus();
}

// Checks that `map` holds `member_of(site)` for each of `sites`, and no more.
template <typename T, typename MemberOf>
absl::Status CheckMap(const Computation& owner, absl::string_view what,
                      const CountedSet<T>& map,
                      absl::Span<const CallGraph::CallSite> sites,
                      MemberOf member_of) {
  absl::InlinedVector<const T*, 8> members;
  for (const CallGraph::CallSite& site : sites) {
    members.push_back(member_of(site));
  }
  // The sorted list only serves to count, so no address decides a message.
  absl::InlinedVector<const T*, 8> sorted = members;
  std::ranges::sort(sorted);
  const auto check = [&](const T* member, int64_t listed) -> absl::Status {
    const size_t actual = std::ranges::equal_range(sorted, member).size();
    HLO_REQUIRE(listed == actual, "%", owner.name(), " counts %",
                member->name(), " ", listed, " times among its ", what,
                ", but the call graph counts it ", actual, " times");
    return absl::OkStatus();
  };
  for (const T* member : members) {
    HLO_RETURN_IF_ERROR(check(member, map.count(member)));
  }
  for (const auto [member, count] : map) {
    HLO_RETURN_IF_ERROR(check(member, count));
  }
  return absl::OkStatus();
}

absl::Status CheckQueries(const Computation& callee,
                          absl::Span<const CallGraph::CallSite> sites) {
  absl::InlinedVector<Opcode, 2> asked;
  for (const CallGraph::CallSite& first : sites) {
    const Opcode opcode = first.instruction->opcode();
    if (std::ranges::count(asked, opcode) > 0) continue;
    asked.push_back(opcode);
    const bool is_unique = std::ranges::all_of(sites, [&](const auto& site) {
      return site.instruction == first.instruction ||
             !site.instruction->Is(opcode);
    });
    HLO_REQUIRE(
        callee.UniqueCaller(opcode) ==
                (is_unique ? first.instruction : nullptr) &&
            (callee.caller_instructions(opcode).size() == 1) == is_unique,
        "%", callee.name(), " is wrong about which ", NameOf(opcode),
        " instructions call it");
  }
  HLO_REQUIRE(callee.has_single_call_site() == (sites.size() == 1), "%",
              callee.name(), " is wrong about whether it has one call site");
  return absl::OkStatus();
}

absl::Status CheckCallerMaps(const Module& module, const CallGraph& graph) {
  using Site = const CallGraph::CallSite&;
  const std::vector<Computation*> computations = module.computations();
  for (const Computation* computation : computations) {
    const CallGraph::Node& node = graph.node(*computation);
    HLO_RETURN_IF_ERROR(CheckMap(*computation, "caller instructions",
                                 computation->call_sites(), node.calls_in,
                                 [](Site site) { return site.instruction; }));
    HLO_RETURN_IF_ERROR(CheckMap(
        *computation, "caller computations", computation->caller_computations(),
        node.calls_in, [](Site site) { return site.instruction->parent(); }));
    HLO_RETURN_IF_ERROR(CheckMap(
        *computation, "callee computations", computation->callee_computations(),
        node.calls_out, [](Site site) { return site.callee; }));
    HLO_RETURN_IF_ERROR(CheckQueries(*computation, node.calls_in));
  }
  const std::vector<CallContext> contexts = CallContexts(module);
  for (const Computation* computation : computations) {
    HLO_REQUIRE(contexts[computation->id()] == graph.node(*computation).context,
                "they and the call graph disagree on whether %",
                computation->name(), " is sequential or embedded");
  }
  return absl::OkStatus();
}

uint64_t HashAttributes(uint64_t hash,
                        absl::Span<const OpaqueAttribute> attributes) {
  for (const auto& [name, text] : attributes) {
    hash = HashCombine(HashCombine(hash, HashBytes(name)), HashBytes(text));
  }
  return hash;
}

uint64_t HashInstruction(uint64_t hash, const Instruction& instruction) {
  for (const uint64_t part :
       {static_cast<uint64_t>(instruction.id()),
        static_cast<uint64_t>(instruction.opcode()), instruction.shape().hash(),
        HashBytes(instruction.name()), instruction.attributes().Hash(),
        HashBytes(instruction.attributes().metadata())}) {
    hash = HashCombine(hash, part);
  }
  for (const Instruction* operand : instruction.operands()) {
    hash = HashCombine(hash, operand->id());
  }
  for (const Instruction* before : instruction.control_predecessors()) {
    hash = HashCombine(hash, ~before->id());
  }
  for (const Callee& callee : instruction.callees()) {
    hash = HashCombine(hash, callee.computation->id());
  }
  return hash;
}

}  // namespace

absl::Status FromChecker(absl::string_view checker,
                         const absl::Status& status) {
  return WithFact(WithContext(status, checker), kCheckerFact, checker);
}

std::string CheckerOf(const absl::Status& status) {
  return TextFact(status, kCheckerFact).value_or("");
}

absl::Status CheckInvariants(const Module& module) {
  HLO_RETURN_IF_ERROR(FromChecker("dangling", CheckNothingDangles(module)));
  HLO_RETURN_IF_ERROR(FromChecker("uses", CheckUses(module)));
  const absl::StatusOr<CallGraph> graph = CallGraph::Build(module);
  HLO_RETURN_IF_ERROR(FromChecker("call graph", graph.status()));
  HLO_RETURN_IF_ERROR(
      FromChecker("caller maps", CheckCallerMaps(module, *graph)));
  return FromChecker("verifier", Verify(module));
}

uint64_t Fingerprint(const Module& module) {
  uint64_t hash =
      HashCombine(HashBytes(module.header().name), module.entry()->id());
  hash = HashAttributes(hash, module.header().attributes);
  for (const Computation* computation : module.computations()) {
    hash = HashCombine(hash, HashBytes(computation->name()));
    hash = HashCombine(hash, computation->root()->id());
    hash = HashAttributes(hash, computation->attributes());
    for (const Instruction* instruction : computation->instructions()) {
      hash = HashInstruction(hash, *instruction);
    }
  }
  return hash;
}

}  // namespace hlofuzz
