#include "passes/pipeline.h"

#include <algorithm>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "base/nearest_name.h"
#include "base/status.h"
#include "ir/check/invariants.h"
#include "ir/directives/directives.h"
#include "ir/graph/call_context.h"
#include "passes/analysis/effects.h"
#include "passes/rewriter.h"

namespace hlofuzz {
namespace {

constexpr absl::string_view kStandard =
    "call-inliner,map-inliner,flatten-call-graph,tuple-simplifier,"
    "conditional-simplifier,while-constant-sinking,while-simplifier,"
    "while-invariant-code-motion,while-unroller,tuple-simplifier,"
    "constant-folding,exact-simplifier,cse,dce,while-trip-count-annotator,"
    "fusion,fusion-merger,multi-output-fusion,horizontal-loop-fusion,"
    "horizontal-input-fusion";

// One that XLA's verifier would refuse, or null.
const Instruction* UnusedInAFusion(const Module& module) {
  Effects effects;
  for (const Computation* computation : module.computations()) {
    const Instruction* fusion = computation->UniqueCaller(Opcode::kFusion);
    if (fusion == nullptr || !fusion->directives().aliasing.empty()) continue;
    for (const Instruction* op : computation->instructions()) {
      if (op->uses().empty() && !op->is_root() && !effects.IsPinned(*op))
        return op;
    }
  }
  return nullptr;
}

// XLA's verifier refuses that too. A pass cannot drop the parameters of such a
// computation, since the other callers need them.
bool SharesAFusedComputation(const Module& module) {
  return std::ranges::any_of(
      module.computations(), [](const Computation* each) {
        return !each->has_single_call_site() && IsFused(*each);
      });
}

absl::Status CheckPassesCanTake(const Module& module) {
  if (module.has_unbounded_shapes()) {
    return Unimplemented(
        "passes need shapes that can be verified, and the module has an "
        "unbounded dimension; export the program with fixed sizes");
  }
  return CheckSizeWithOwnFusions(module);
}

}  // namespace

absl::StatusOr<Pipeline> ParsePipeline(absl::string_view names) {
  Pipeline pipeline;
  for (absl::string_view name :
       absl::StrSplit(names, ',', absl::SkipWhitespace())) {
    name = absl::StripAsciiWhitespace(name);
    if (name == "none") continue;
    if (name == "standard") {
      for (const Pass* pass : StandardPipeline()) pipeline.push_back(pass);
      continue;
    }
    HLO_REQUIRE(FindPass(name) != nullptr,
                NoSuchName("pass", name, PipelineWords()));
    pipeline.push_back(FindPass(name));
  }
  return pipeline;
}

std::vector<std::string> PipelineWords() {
  std::vector<std::string> words = {"none", "standard"};
  for (const Pass* pass : AllPasses()) words.push_back(pass->name);
  return words;
}

std::string PipelineToString(const Pipeline& pipeline) {
  return absl::StrJoin(pipeline, ",", [](std::string* text, const Pass* pass) {
    *text += pass->name;
  });
}

Pipeline StandardPipeline() { return ParsePipeline(kStandard).value(); }

PassRunner::PassRunner(Module& module)
    : module_(module),
      signature_(module.entry()->signature()),
      refusal_(CheckPassesCanTake(module)),
      has_tidy_fusions_(UnusedInAFusion(module) == nullptr &&
                        !SharesAFusedComputation(module)),
      annotations_(module) {
  module.Compact();
  fingerprint_ = Fingerprint(module);
}

absl::StatusOr<bool> PassRunner::Run(const Pass& pass) {
  HLO_RETURN_IF_ERROR(refusal_);
  absl::StatusOr<bool> changed = pass.run(module_);
  if (Declines(changed.status()))
    return WithContext(changed.status(), pass.name);
  if (!changed.ok())
    return Internal(pass.name, ": ", changed.status().message());
  changed = Check(*changed);
  failed_checker_ = CheckerOf(changed.status());
  if (changed.ok()) return changed;
  return Internal("after ", pass.name, ": ", changed.status().message());
}

absl::StatusOr<bool> PassRunner::Check(bool claims_change) {
  HLO_RETURN_IF_ERROR(CheckInvariants(module_));
  const Signature now = module_.entry()->signature();
  HLO_CHECKER_REQUIRES("signature", now.parameters == signature_.parameters,
                       "the entry computation's parameters changed");
  HLO_CHECKER_REQUIRES("signature", now.result == signature_.result,
                       "the entry computation returns ", now.result.ToString(),
                       " rather than ", signature_.result.ToString());
  module_.Compact();
  const uint64_t before = std::exchange(fingerprint_, Fingerprint(module_));
  HLO_CHECKER_REQUIRES("unchanged", claims_change || fingerprint_ == before,
                       "the pass says that it changed nothing, but it did");
  if (fingerprint_ == before) return false;
  const Instruction* unused =
      has_tidy_fusions_ ? UnusedInAFusion(module_) : nullptr;
  HLO_CHECKER_REQUIRES("fusions", unused == nullptr, "nothing uses ",
                       Describe(*unused));
  const Annotations had = std::exchange(annotations_, Annotations(module_));
  HLO_RETURN_IF_ERROR(annotations_.CheckKeeps(had));
  // The order of the instructions was the schedule, and passes do not keep it.
  if (std::erase_if(module_.mutable_header().attributes,
                    [](const OpaqueAttribute& attribute) {
                      return attribute.name == "is_scheduled";
                    }) > 0) {
    fingerprint_ = Fingerprint(module_);
  }
  return true;
}

absl::StatusOr<bool> RunPipeline(const Pipeline& pipeline, Module& module) {
  PassRunner runner(module);
  bool changed = false;
  for (const Pass* pass : pipeline) {
    HLO_ASSIGN_OR_RETURN(const bool by_this_pass, runner.Run(*pass));
    changed |= by_this_pass;
  }
  return changed;
}

}  // namespace hlofuzz
