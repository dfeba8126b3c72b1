#ifndef HLOFUZZ_FUZZ_ORACLE_TRIAL_H_
#define HLOFUZZ_FUZZ_ORACLE_TRIAL_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "fuzz/oracle/exhibits.h"
#include "fuzz/oracle/fault.h"
#include "fuzz/oracle/judge.h"

// The steps of Judge. A Trial is the state that they share while one case is
// judged.

namespace hlofuzz {

// The stage to blame if the allowed ranges exclude the interpreter's own
// result.
inline constexpr absl::string_view kRangesStage = "ranges";

struct Trial {
  void Enter(Party party, absl::string_view name) const;
  // Has the target lower `module` under the time limit. Call this before the
  // target first gets the module in any other way (see Target::Rehearse).
  void Rehearse(const Module& module) const;
  // Records the target's Coverage. Call this after the target has run `module`.
  void NoteCoverageOf(const Module& module);

  // Records how much the comparison of `actual` covered. After several
  // comparisons, the verdict reports the weakest.
  void NoteReach(const Expectation& expectation, const Literal& actual);
  // Returns an observer that reports the progress of evaluating `module`. Null
  // if nobody asked for progress.
  std::function<void(const Instruction&, const Value&)> ProgressIn(
      const Module& module) const;

  // Returns `any` with the precision that the target gives dots and
  // convolutions, or nullopt if that changes nothing.
  std::optional<Case> AsTheTargetComputes(const Case& any) const;

  absl::Status RunOriginal();
  // Runs `module` on the reference. `keeps` is what the last stage promised to
  // preserve. Side effects are compared only if that is every bit, since other
  // rounding may take another branch.
  absl::StatusOr<Literal> Interpret(const Module& module, Keeps keeps);
  // Returns what the result must be after a stage that is given `before`.
  // `exact` must hold the result of `before`.
  absl::StatusOr<Expectation> Expect(Keeps keeps, const Case& before) const;

  // Each of these ends the trial, and returns its verdict.
  Verdict Agrees();
  Verdict Found(const Fault& fault, absl::string_view blame);
  Verdict Unjudged(absl::string_view reason);

  const Case& test_case;
  const Pipeline& pipeline;
  Target& target;
  const JudgeOptions& options;
  Budget budget = options.budget;
  Exhibits exhibits = Exhibits(options.exhibits);
  // The reference's result for the module, after the passes judged so far.
  Literal exact = {};
  double steps = 0;
  int64_t side_effects = 0;
  bool came_with_false_claim = false;
  Verdict verdict = {};
  // The channel of each collective that device 0 ran, in order.
  std::vector<std::string> collectives = {};
  // Set for a growth hazard (generator/hazards/hazards.h). Interpret reports a
  // module that takes more steps as a hang.
  std::optional<int64_t> step_limit = std::nullopt;
};

// In judge_passes.cc. These return a verdict if they end the trial.
std::optional<Verdict> RunPasses(Trial& trial, Module& module);
std::optional<Verdict> JudgePasses(Trial& trial, const Module& rewritten);

// In narrowing.cc. Adds the first wrong instruction to a wrong-result finding.
void Narrow(const Trial& trial, Verdict& finding);

// In pieces.cc. Cuts the program into pieces and judges each by ranges. Returns
// the finding of a wrong piece, or else records in `whole` how many
// instructions were judged so.
std::optional<Verdict> JudgeInPieces(const Trial& trial, Verdict& whole);

// judge_target.cc
Verdict JudgeTarget(Trial& trial, const Case& rewritten);
// Only compiles `module`, for which the reference has no result. A crash is the
// only possible finding.
std::optional<Verdict> JudgeCompilation(Trial& trial, const Module& module);

}  // namespace hlofuzz

#endif  // HLOFUZZ_FUZZ_ORACLE_TRIAL_H_
