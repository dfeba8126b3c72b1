#ifndef HLOFUZZ_FUZZ_FINDINGS_FINDING_H_
#define HLOFUZZ_FUZZ_FINDINGS_FINDING_H_

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "fuzz/oracle/verdict.h"
#include "fuzz/workers/setup.h"

namespace hlofuzz {

// The scripts in a finding's folder, from the shortest to the most exact.
inline constexpr char kJaxScript[] = "repro_jax.py";
inline constexpr char kStableHloScript[] = "repro_stablehlo.py";
inline constexpr char kFullScript[] = "repro.py";

// One bug, as its folder records it.
struct Finding {
  // A case in the folder.
  struct SavedCase {
    // The names of hlofuzz's passes, separated by commas.
    std::string passes;
    int64_t instructions = 0;
  };

  // The case to show a person.
  const SavedCase& smallest() const {
    return reduced.has_value() ? *reduced : original;
  }
  std::filesystem::path smallest_file() const {
    return path / (reduced.has_value() ? "reduced.hlo" : "case.hlo");
  }

  // The verdict of the smallest case.
  Verdict verdict;
  std::string cause;
  Setup setup;
  // The version of hlofuzz.
  std::string version;
  SavedCase original;
  std::optional<SavedCase> reduced;
  // The first instruction of the reduced entry such that the case still fails
  // when the entry ends there.
  std::string first_wrong;
  // Whether a fresh process found the same failure. If not, the case is flaky.
  bool confirmed = true;
  // True if a campaign saved the finding, and false if `check` did.
  bool of_a_campaign = false;

  // If saving failed, this says why, and `path` and `command` are empty.
  absl::Status saved;
  std::filesystem::path path;
  // A shell command that repeats the failure.
  std::string command;
  // How many cases of a campaign had this cause, and the number of the first.
  int64_t count = 1;
  int64_t first_case = 0;

  // The name of the shortest script in the folder, such as kJaxScript, if any.
  std::string script = {};
  // XLA_FLAGS with which the original case was seen to pass, if any.
  std::string workaround = {};
  // What `hlofuzz bisect` reported about the releases of jaxlib, if it has run.
  std::string releases = {};
  // The ops of this bug's reduced cases, each written as a cause. Triage
  // recognizes later cases by them.
  std::vector<std::string> patterns = {};
  // For `check --actual`: a --precision at which the result would agree, if
  // any.
  std::string explaining_precision = {};
  // How many cases triage reduced because they seemed to need more ops than a
  // pattern of this finding has, only to find a known bug. The count is not
  // saved.
  int false_suspicions = 0;
};

// Returns how soon a maintainer would want to see the finding, from 1 to 5:
//
//   1  a wrong result of a program that JAX emits
//   2  a crash, an error or a hang on such a program
//   3  any other wrong result
//   4  any other failure
//   5  a result that is wrong only on a premise (fuzz/oracle/premise.h)
int RankOf(const Finding& finding);
// Sorts by RankOf. Findings of equal rank keep their order.
std::vector<Finding> Ranked(std::vector<Finding> findings);

// Whether a failure under `setup` could be the bug of `finding`. XLA's backends
// for CPUs and for GPUs share passes, but each has its own code generators.
bool MayRecurUnder(const Finding& finding, const Setup& setup);

// Returns the command-line flags for this setup and these passes, each after a
// space.
std::string FlagsOf(const Setup& setup, absl::string_view passes);

// Returns the shell command that checks a case that WriteCase wrote.
std::string CheckCommandLine(std::filesystem::path file, bool has_inputs,
                             const Setup& setup, absl::string_view passes);
// Returns that command for the smallest case of a saved finding.
std::string CommandThatRepeats(const Finding& finding);

// Returns several lines of text for a person.
std::string Describe(const Finding& finding);

}  // namespace hlofuzz

#endif  // HLOFUZZ_FUZZ_FINDINGS_FINDING_H_
