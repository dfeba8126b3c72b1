#include "fuzz/findings/scripts.h"

#include <algorithm>
#include <optional>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "base/files.h"
#include "base/status.h"
#include "base/subprocess.h"
#include "base/substrings.h"
#include "base/temporaries.h"
#include "fuzz/findings/repro_script.h"
#include "fuzz/findings/symptom.h"
#include "fuzz/targets/time_limit.h"

namespace hlofuzz {
namespace {

namespace fs = std::filesystem;

constexpr std::chrono::seconds kTimeToStartPython(10);
constexpr int kRunsOfAFlakyScript = 5;
// What repro.py exits with if the case compiles, and only a GPU can run it.
constexpr int kNeedsAGpu = 2;

// Of the error's own words, the longest run without a name or a number. If XLA
// ended the process, as it does on a fatal error of LLVM, those words are in
// some line that the process printed.
std::string SteadyWordsOf(const Verdict& verdict) {
  const absl::string_view error = verdict.ending.has_value()
                                      ? verdict.ending->output
                                      : Before(verdict.detail, "\n");
  std::vector<std::string> runs;
  for (const absl::string_view line : absl::StrSplit(error, '\n')) {
    for (const absl::string_view run :
         absl::StrSplit(absl::StrCat(" ", Gist(line), " "), " _ "))
      runs.emplace_back(absl::StripAsciiWhitespace(run));
  }
  return std::ranges::max(runs, {}, &std::string::size);
}

class ScriptTrials {
 public:
  ScriptTrials(const Finding& finding, const Module& module, fs::path folder)
      : finding_(finding),
        folder_(std::move(folder)),
        scratch_(finding.setup.target.scratch),
        limit_(TimeLimitFor(module, finding.setup.target.timeout) +
               kTimeToStartPython) {}

  // Saves the script if it shows the bug, and says whether it does.
  absl::StatusOr<bool> Keep(const char* name,
                            const std::optional<std::string>& script) {
    if (!script.has_value()) return false;
    HLO_RETURN_IF_ERROR(scratch_.Make());
    HLO_RETURN_IF_ERROR(WriteFile(folder_ / name, *script));
    for (int run = finding_.confirmed ? 1 : kRunsOfAFlakyScript; run > 0;
         --run) {
      if (ShowsTheBug(Run(name, "").status())) return true;
    }
    std::error_code ignored;
    fs::remove(folder_ / name, ignored);
    return false;
  }

  // Standard output goes with standard error, so that a failure has both.
  absl::StatusOr<std::string> Run(const char* name, const char* flag) const {
    return RunToEnd(
        {"/bin/sh", "-c", *flag == 0 ? R"(exec "$1" "$2" >&2)" : R"(exec "$@")",
         "sh", finding_.setup.target.python, folder_ / name, flag},
        scratch_.path() / "log", limit_);
  }

 private:
  bool ShowsTheBug(const absl::Status& outcome) {
    const Verdict& verdict = finding_.verdict;
    const std::string log = ReadFile(scratch_.path() / "log").value_or("");
    const std::optional<Ending> ending = Ending::Of(outcome);
    if (!finding_.setup.target.gpu.empty() && ending.has_value() &&
        ending->exit_status == kNeedsAGpu)
      return true;
    if (verdict.kind == kind::kHang) return absl::IsDeadlineExceeded(outcome);
    if (verdict.kind == kind::kCrash) return absl::IsAborted(outcome);
    if (!absl::IsInternal(outcome)) return false;
    if (verdict.ending.has_value() &&
        verdict.ending->exit_status != ending.value_or(Ending()).exit_status)
      return false;
    if (verdict.kind != kind::kWrongResult)
      return absl::StrContains(log, SteadyWordsOf(verdict));
    // A script in jax.lax could be wrong through a fault in writing it. Then it
    // would hardly give the very value that repro.py does.
    const size_t last = log.rfind(absl::StrCat("\n", kScriptSaysValue));
    const std::string value(Before(
        After(
            absl::string_view(log).substr(last == std::string::npos ? 0 : last),
            kScriptSaysValue),
        "\n"));
    if (!wrong_value_.has_value()) wrong_value_ = value;
    return absl::StrContains(log, kScriptSaysWrong) &&
           (!verdict.outlier.has_value() || value == wrong_value_);
  }

  const Finding& finding_;
  fs::path folder_;
  ScratchFolder scratch_;
  std::chrono::milliseconds limit_;
  // As the first script printed it.
  std::optional<std::string> wrong_value_;
};

}  // namespace

absl::StatusOr<std::string> WriteScripts(const Finding& finding,
                                         const Candidate& smallest,
                                         const fs::path& folder) {
  const std::optional<ScriptSubject> subject =
      ScriptSubject::Of(finding, smallest);
  if (!subject.has_value()) return "";
  const Target& target = *subject->target;
  const Reproduction& bug = subject->bug;
  ScriptTrials trials(finding, bug.module, folder);
  HLO_ASSIGN_OR_RETURN(const bool has_full,
                       trials.Keep(kFullScript, target.ReproScript(bug)));
  if (!has_full) return "";
  // Each further script would take the whole time limit.
  if (finding.verdict.kind == kind::kHang) return kFullScript;
  HLO_ASSIGN_OR_RETURN(const bool has_jax,
                       trials.Keep(kJaxScript, target.JaxScript(bug)));
  if (has_jax) return kJaxScript;
  if (!target.StableHloScript(bug, "").has_value()) return kFullScript;
  const absl::StatusOr<std::string> stablehlo =
      trials.Run(kFullScript, "--print-stablehlo");
  if (!stablehlo.ok()) return kFullScript;
  HLO_ASSIGN_OR_RETURN(
      const bool has_stablehlo,
      trials.Keep(kStableHloScript, target.StableHloScript(bug, *stablehlo)));
  return has_stablehlo ? kStableHloScript : kFullScript;
}

}  // namespace hlofuzz
