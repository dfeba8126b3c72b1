#include <algorithm>
#include <utility>

#include "fuzz/oracle/library_check.h"
#include "fuzz/oracle/trial.h"
#include "reference_interp/interpreter.h"

namespace hlofuzz {
namespace {

// The fault of the first device that has one. `actual` becomes its result.
std::optional<Fault> FaultOfAnyDevice(const Target& target,
                                      const Expectation& expectation,
                                      absl::StatusOr<Literal>& actual) {
  std::optional<Fault> fault = FaultOf(actual, expectation);
  if (fault.has_value() || !actual.ok()) return fault;
  for (const auto& [device, result] : target.OtherResults()) {
    fault = FaultOf(result, expectation);
    if (!fault.has_value()) continue;
    if (device > 0)
      fault->detail = absl::StrCat("on device ", device, ", ", fault->detail);
    actual = result;
    break;
  }
  return fault;
}

// What the case must give if the libraries answer as they did for `libraries`.
std::optional<Expectation> ExpectAfter(const LibraryCheck& libraries,
                                       Trial& trial, const Case& test_case) {
  if (libraries.answers.empty()) return std::nullopt;
  FollowedAnswers followed(libraries.answers);
  const absl::StatusOr<Evaluation> run =
      Evaluate(*test_case.module, test_case.inputs, trial.budget);
  if (!run.ok()) return std::nullopt;
  Literal own = std::exchange(trial.exact, run->result);
  absl::StatusOr<Expectation> expectation =
      trial.Expect(Keeps::kTheRange, test_case);
  trial.exact = std::move(own);
  // The exact run takes the nearest answer even if its operands are out of
  // range.
  if (!expectation.ok() || expectation->Compare(run->result).has_value())
    return std::nullopt;
  return *std::move(expectation);
}

// The logged run was of another program, which may have rounded an operand
// otherwise and so got other signs. A result that differs from it alone is held
// only to what all right answers have in common.
bool Applies(const Expectation& followed, const LibraryCheck& libraries,
             const absl::StatusOr<Literal>& actual) {
  FollowedAnswers answers(libraries.answers);
  return actual.ok() && (!followed.Compare(*actual).has_value() ||
                         followed.Compare(libraries.result).has_value());
}

Verdict FoundWrongAnswer(Trial& trial, const LibraryCheck::WrongAnswer& wrong) {
  trial.verdict.is_of_the_target = true;
  trial.verdict.version = trial.target.version();
  trial.verdict.evidence =
      "the module was run again, with the operands and results of its library "
      "calls as outputs";
  return trial.Found({kind::kWrongResult, wrong.detail}, wrong.target);
}

Verdict FoundInTarget(
    Trial& trial, const Module& module, const Fault& fault,
    absl::FunctionRef<std::optional<bool>(const absl::StatusOr<Literal>&)>
        is_right) {
  trial.verdict.is_of_the_target = true;
  trial.verdict.version = trial.target.version();
  Explanation explanation =
      trial.target.Explain({module, trial.test_case.inputs, trial.budget,
                            is_right, trial.options.suspect});
  trial.exhibits.ShowTexts(explanation.before, explanation.after);
  trial.exhibits.ShowPtx(explanation.ptx);
  trial.verdict.evidence = std::move(explanation.evidence);
  Verdict found = trial.Found(fault, explanation.stage);
  if (!explanation.guess.empty()) found.blame = explanation.guess;
  return found;
}

// Runs the case with its linear-algebra calls logged, if it has any, and fills
// in `libraries`. A crash or an error is left for the run of the case itself to
// show.
std::optional<Verdict> JudgeLibraryCalls(Trial& trial, const Case& rewritten,
                                         const Case& expected,
                                         LibraryCheck& libraries) {
  const std::optional<LoggedCase> logged =
      LoggedCase::Of(rewritten, trial.budget);
  if (!logged.has_value()) return std::nullopt;
  const auto check = [&](const absl::StatusOr<Literal>& given) {
    trial.Enter(Party::kHarness, trial.target.name());
    return given.ok() ? logged->Check(*given, expected, trial.budget)
                      : std::nullopt;
  };
  trial.Rehearse(logged->module());
  trial.target.Prepare(logged->module());
  if (trial.target.traits().runs_in_process)
    trial.Enter(Party::kUnderTest, trial.target.name());
  libraries =
      check(trial.target.Run(logged->module(), rewritten.inputs, trial.budget))
          .value_or(LibraryCheck());
  if (!libraries.wrong.has_value() && !libraries.wrong_operands.has_value())
    return std::nullopt;
  trial.NoteCoverageOf(logged->module());
  trial.verdict.has_result = true;
  trial.verdict.decided = 0;
  if (libraries.wrong.has_value())
    return FoundWrongAnswer(trial, *libraries.wrong);
  return FoundInTarget(
      trial, logged->module(),
      {kind::kWrongResult, libraries.wrong_operands.value_or("")},
      [&](const absl::StatusOr<Literal>& given) {
        const std::optional<LibraryCheck> again = check(given);
        return again.has_value()
                   ? std::optional(!again->wrong_operands.has_value())
                   : std::nullopt;
      });
}

}  // namespace

std::optional<Verdict> JudgeCompilation(Trial& trial, const Module& module) {
  trial.Enter(Party::kHarness, trial.target.name());
  const absl::Status compiled = trial.target.CompileOnly(module);
  trial.verdict.cannot_drive = IsCannotDrive(compiled);
  if (trial.verdict.cannot_drive) return trial.Unjudged(compiled.message());
  // Nothing has checked all of the module, so an error may be its due.
  if (!absl::IsAborted(compiled)) return std::nullopt;
  trial.NoteCoverageOf(module);
  const Fault crash = {.kind = kind::kCrash,
                       .detail = std::string(compiled.message()),
                       .ending = Ending::Of(compiled)};
  return FoundInTarget(
      trial, module, crash, [](const absl::StatusOr<Literal>& result) {
        return absl::IsAborted(result.status()) ? std::optional(false)
                                                : std::nullopt;
      });
}

Verdict JudgeTarget(Trial& trial, const Case& rewritten) {
  const Module& module = *rewritten.module;
  trial.Rehearse(module);
  trial.Enter(Party::kHarness, trial.target.name());
  const std::optional<Case> plain = trial.AsTheTargetComputes(rewritten);
  const Case& expected = plain.has_value() ? *plain : rewritten;
  absl::StatusOr<Expectation> expectation =
      trial.Expect(Keeps::kTheRange, expected);
  if (!expectation.ok()) return trial.Unjudged(expectation.status().message());
  LibraryCheck libraries;
  if (std::optional<Verdict> stopped =
          JudgeLibraryCalls(trial, rewritten, expected, libraries))
    return *std::move(stopped);
  std::optional<Expectation> followed = ExpectAfter(libraries, trial, expected);
  trial.exhibits.ShowKernels([&] { return trial.target.Kernels(module); });
  trial.target.Prepare(module);
  if (trial.target.traits().runs_in_process)
    trial.Enter(Party::kUnderTest, trial.target.name());
  absl::StatusOr<Literal> actual =
      trial.target.Run(module, trial.test_case.inputs, trial.budget);
  trial.Enter(Party::kHarness, trial.target.name());
  trial.NoteCoverageOf(module);
  trial.verdict.has_result = actual.ok();
  trial.verdict.cannot_drive = IsCannotDrive(actual.status());
  std::optional<FollowedAnswers> answers;
  if (followed.has_value() && Applies(*followed, libraries, actual)) {
    answers.emplace(libraries.answers);
    trial.exhibits.ShowArrays("expected.npz", followed->exact());
    expectation = *std::move(followed);
  }
  const std::optional<Fault> fault =
      FaultOfAnyDevice(trial.target, *expectation, actual);
  if (actual.ok()) {
    trial.NoteReach(*expectation, *actual);
  } else {
    trial.verdict.decided = 0;
  }
  if (!fault.has_value())
    return actual.ok() ? trial.Agrees()
                       : trial.Unjudged(WhyNoFault(actual.status()));
  if (fault->kind == kind::kInternal) return trial.Found(*fault, kRangesStage);

  if (actual.ok()) {
    trial.exhibits.ShowArrays("actual.npz", *actual);
    trial.verdict.outlier = expectation->FirstOutlier(*actual);
  }
  const auto referee =
      [&](const absl::StatusOr<Literal>& result) -> std::optional<bool> {
    trial.Enter(Party::kHarness, trial.target.name());
    if (FaultOf(result, *expectation).has_value()) return false;
    return result.ok() ? std::optional(true) : std::nullopt;
  };
  return FoundInTarget(trial, module, *fault, referee);
}

}  // namespace hlofuzz
