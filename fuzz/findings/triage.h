#ifndef HLOFUZZ_FUZZ_FINDINGS_TRIAGE_H_
#define HLOFUZZ_FUZZ_FINDINGS_TRIAGE_H_

#include <chrono>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "fuzz/findings/cause.h"
#include "fuzz/findings/failure.h"
#include "fuzz/findings/finding.h"
#include "fuzz/findings/folder.h"

namespace hlofuzz {

struct TriageOptions {
  // Failures with these causes are counted, but not saved.
  std::vector<Cause> known;
  // The time limit for reducing one finding. If unset, nothing is reduced.
  std::optional<std::chrono::milliseconds> reduce_time;
  // How many candidates a reduction tries at once.
  int jobs = 1;
  // Makes each failing case a finding of its own.
  bool ungrouped = false;
};

// Turns failing cases into findings, one for each cause (cause.h).
//
// The cause of a wrong result names the ops that the blamed pass rewrote in the
// reduced case, but reducing every case would take too long. So each finding
// also keeps *patterns*: the ops of its reduced cases. A new case is counted
// with a finding if it has all ops of a pattern, and stops failing once the
// rarest of them is removed. On a target, a wrong result must also still fail
// once the other ops are removed, or it may be another bug that needs more ops.
// A crash is counted with a finding that has the same crash site (symptom.h).
class Triage {
 public:
  // Once `keep_going` returns false, cases are saved without being reduced.
  Triage(const Setup& setup, const TriageOptions& options,
         std::function<bool()> keep_going);

  // Resumes from earlier findings: later cases with their causes are counted
  // with them.
  void GoOnFrom(const std::vector<Finding>& findings,
                const std::map<std::string, int64_t>& silenced);

  // Counts a failing case with an existing finding, or saves it as a new one.
  // `case_number` is given only for a campaign's cases.
  absl::Status Add(const Candidate& failing, const Verdict& verdict,
                   std::optional<int64_t> case_number = std::nullopt);

  const std::vector<Finding>& findings() const { return findings_; }
  // How many cases each known cause has had.
  const std::map<std::string, int64_t>& silenced() const { return silenced_; }

 private:
  // One way to recognize the cases of a finding, or of a known cause.
  struct Group {
    Cause cause;
    // An index into findings_. Unset for a known cause.
    std::optional<size_t> finding;
    bool is_pattern = false;
  };

  struct Recognition {
    // Null if the case belongs to no group.
    const Group* group = nullptr;
    // The findings, as indices into findings_, whose ops the case needs in
    // order to fail, but which are not all that it needs.
    std::set<size_t> insufficient = {};
  };

  bool HasTime() const;
  // Adds a group for each pattern of a finding.
  void AddGroupsOf(size_t finding);
  // Returns the group of a reduced case that has this cause, or null.
  const Group* GroupOf(const Cause& cause, const Verdict& verdict,
                       const Module* reduced) const;
  // Returns the first group whose cause is `cause`, or is that with a few ops
  // fewer. Null if there is none.
  const Group* GroupWithRewritesOf(const Cause& cause) const;
  void Count(const Group& group);
  // Finds the group that the case belongs to. Where a group's ops turn out not
  // to cause the failure, the rarest of them is removed from `failing`.
  absl::StatusOr<Recognition> Recognize(Candidate& failing,
                                        const Verdict& verdict);
  // Given that the case needs the ops of `group` to fail, returns whether they
  // are all that it needs.
  absl::StatusOr<bool> IsEnough(const Group& group, const Candidate& failing,
                                const Failure& failure);
  // Reduces the case and fills in `dossier`, as far as time allows. Returns the
  // cause.
  absl::StatusOr<Cause> Investigate(const Candidate& failing, Dossier& dossier);

  const Setup& setup_;
  const TriageOptions& options_;
  std::function<bool()> keep_going_;
  std::optional<std::chrono::steady_clock::time_point> deadline_;
  JudgePool pool_;
  std::vector<Group> groups_;
  std::vector<Finding> findings_;
  std::map<std::string, int64_t> silenced_;
};

}  // namespace hlofuzz

#endif  // HLOFUZZ_FUZZ_FINDINGS_TRIAGE_H_
