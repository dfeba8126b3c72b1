#include "fuzz/oracle/judge.h"

#include <algorithm>
#include <utility>

#include "fuzz/oracle/known_part.h"
#include "fuzz/oracle/trial.h"
#include "fuzz/targets/dropped.h"
#include "ir/check/invariants.h"
#include "ir/limits.h"

namespace hlofuzz {
namespace {

// For a module that the reference cannot run, for the reason `why`.
Verdict JudgeWithoutReference(Trial& trial, const Module& rewritten,
                              absl::string_view why) {
  if (!trial.came_with_false_claim) {
    if (std::optional<Verdict> stopped = JudgeCompilation(trial, rewritten))
      return *std::move(stopped);
  }
  const Case part = {KnownPartOf(*trial.test_case.module),
                     trial.test_case.inputs};
  if (part.module != nullptr) {
    Verdict verdict = Judge(part, trial.pipeline, trial.target, trial.options);
    verdict.elements = trial.verdict.elements;
    // It is what this part leaves of the rest.
    std::erase(verdict.dropped, dropped::kDeadCode);
    verdict.dropped.emplace_back(dropped::kUnknownOps);
    if (verdict.outcome == Verdict::Outcome::kAgrees)
      verdict.detail = std::string(why);
    if (verdict.outcome != Verdict::Outcome::kUnjudged) return verdict;
  }
  return trial.Unjudged(
      absl::StrCat(why, trial.pipeline.empty()
                            ? ""
                            : " (the passes ran, and the checkers held)"));
}

}  // namespace

Verdict Judge(const Case& test_case, const Pipeline& pipeline, Target& target,
              const JudgeOptions& options) {
  Trial trial = {test_case, pipeline, target, options};
  Verdict& verdict = trial.verdict;
  trial.Enter(Party::kHarness, "reference");
  if (const absl::Status valid = CheckInvariants(*test_case.module);
      !valid.ok())
    return trial.Found({kind::kInternal, std::string(valid.message())},
                       "generator");
  for (const Shape& array : test_case.module->entry()->root()->shape().Leaves())
    verdict.elements =
        std::min(verdict.elements + array.element_count(), kMaxElements);
  // Even if the module cannot run, the checkers can judge the passes.
  const absl::Status runs = trial.RunOriginal();

  const Case rewritten = {test_case.module->Clone(), test_case.inputs};
  if (std::optional<Verdict> stopped = RunPasses(trial, *rewritten.module))
    return *std::move(stopped);
  if (!runs.ok())
    return JudgeWithoutReference(trial, *rewritten.module, runs.message());
  verdict.decided = verdict.elements;
  if (target.is_reference() || !pipeline.empty()) {
    if (std::optional<Verdict> stopped = JudgePasses(trial, *rewritten.module))
      return *std::move(stopped);
  }
  if (!target.is_reference()) return JudgeTarget(trial, rewritten);
  verdict.has_result = true;
  trial.NoteCoverageOf(*test_case.module);
  return trial.Agrees();
}

}  // namespace hlofuzz
