#include "fuzz/findings/triage.h"

#include <algorithm>
#include <utility>

#include "absl/strings/match.h"
#include "base/status.h"
#include "fuzz/case/files.h"
#include "fuzz/findings/grouping.h"
#include "fuzz/findings/op_labels.h"
#include "fuzz/generator/hazards/hazards.h"
#include "fuzz/reducer/reductions.h"

namespace hlofuzz {
namespace {

// A case that seldom fails would get hundreds of fresh processes.
constexpr std::chrono::seconds kTimeToConfirm(15);

// Whether the code under test has used up its time or its memory.
bool HasRunAway(const Verdict& verdict) {
  return verdict.kind == kind::kHang ||
         absl::StrContains(verdict.detail, "bad_alloc");
}

// Whether to test the finding's next case for being another bug that needs more
// ops. Each suspicion costs a reduction. So after a few false ones, each
// further one halves the share of cases that are tested.
bool IsWorthSuspecting(const Finding& finding) {
  constexpr int kFreeSuspicions = 2;
  const int halvings =
      std::clamp(finding.false_suspicions - kFreeSuspicions, 0, 30);
  return finding.count % (int64_t{1} << halvings) == 0;
}

// Nothing, if that leaves nothing, or a loop that does not end.
std::optional<Candidate> WithoutCause(const Candidate& failing,
                                      const Cause& cause, bool is_pattern,
                                      const Budget& budget) {
  const Trace trace = Trace::Of(failing.test_case, budget);
  Draft draft(failing, trace);
  InstructionList in_entry;
  for (Instruction* op : RarestOp(draft.module(), cause, is_pattern)) {
    if (IsCuttable(*op)) {
      in_entry.push_back(op);
    } else {
      draft.Replace(op, draft.ConstantsFor(*op));
    }
  }
  CutOut(draft, in_entry);
  std::optional<Candidate> rest = std::move(draft).Finish();
  if (rest.has_value() && !trace.LetsEnd(rest->test_case, budget))
    return std::nullopt;
  return rest;
}

// The case without the ops of its entry that `pattern` does not name. Nothing,
// if it has no such ops.
std::optional<Candidate> WithOnlyPattern(const Candidate& failing,
                                         const Cause& pattern,
                                         const Budget& budget) {
  const Trace trace = Trace::Of(failing.test_case, budget);
  Draft draft(failing, trace);
  InstructionList others;
  for (Instruction* op : draft.entry().instructions()) {
    if (IsCuttable(*op) && IsForeignTo(pattern, *op)) others.push_back(op);
  }
  if (others.empty()) return std::nullopt;
  CutOut(draft, others);
  return std::move(draft).Finish();
}

// Bisects for the shortest start of the entry that fails.
absl::StatusOr<std::string> FirstWrong(const Candidate& reduced,
                                       const Failure& failure,
                                       const Budget& budget) {
  const Trace trace = Trace::Of(reduced.test_case, budget);
  const auto steps_of = [](const Computation& entry) {
    std::vector<Instruction*> steps = entry.PostOrder();
    std::erase_if(steps,
                  [](const Instruction* op) { return !IsCuttable(*op); });
    return steps;
  };
  const std::vector<Instruction*> steps =
      steps_of(*reduced.test_case.module->entry());
  if (steps.empty()) return reduced.test_case.module->entry()->root()->name();
  size_t passing = 0;
  size_t failing = steps.size();
  while (failing - passing > 1) {
    const size_t length = (passing + failing) / 2;
    Draft draft(reduced, trace);
    const std::vector<Instruction*> own_steps = steps_of(draft.entry());
    CutOut(draft, InstructionSpan(own_steps).subspan(length));
    const std::optional<Candidate> start = std::move(draft).Finish();
    HLO_ASSIGN_OR_RETURN(const size_t first,
                         start.has_value() ? failure({&*start, 1}) : 1);
    (first == 0 ? failing : passing) = length;
  }
  return steps[failing - 1]->name();
}

// By the stage of the target that gives a wrong result. Earlier stages expand
// many ops into the same few, so these tell a bug better than the case's own.
std::vector<std::string> OpsThatWereRewritten(const Candidate& reduced,
                                              const Verdict& verdict,
                                              const Setup& setup) {
  const ScratchFolder exhibits(setup.target.scratch);
  if (verdict.kind != kind::kWrongResult || !verdict.is_of_the_target ||
      HasNoDiff(verdict.stage) || !exhibits.Make().ok())
    return {};
  Task task = TaskToRepeat(verdict, reduced);
  task.exhibits = exhibits.path();
  const absl::StatusOr<Verdict> again = JudgeIsolated(task, setup);
  const auto before = ReadModule(exhibits.path() / "before.hlo");
  const auto after = ReadModule(exhibits.path() / "after.hlo");
  if (!again.ok() || !StillShows(*again, verdict) || !before.ok() ||
      !after.ok())
    return {};
  return RewrittenOps(**before, **after);
}

}  // namespace

Triage::Triage(const Setup& setup, const TriageOptions& options,
               std::function<bool()> keep_going)
    : setup_(setup),
      options_(options),
      keep_going_(std::move(keep_going)),
      pool_(setup, [this] { return HasTime(); }) {
  for (const Cause& cause : options.known)
    groups_.push_back({cause, std::nullopt});
}

void Triage::GoOnFrom(const std::vector<Finding>& findings,
                      const std::map<std::string, int64_t>& silenced) {
  silenced_ = silenced;
  for (const Finding& finding : findings) {
    findings_.push_back(finding);
    AddGroupsOf(findings_.size() - 1);
  }
}

void Triage::AddGroupsOf(size_t finding) {
  if (options_.ungrouped || !MayRecurUnder(findings_[finding], setup_)) return;
  std::vector<std::string> texts = findings_[finding].patterns;
  if (texts.empty()) texts.push_back(findings_[finding].cause);
  for (const std::string& text : texts) {
    if (const absl::StatusOr<Cause> cause = Cause::Parse(text); cause.ok())
      groups_.push_back(
          {*cause, finding, !findings_[finding].patterns.empty()});
  }
}

const Triage::Group* Triage::GroupOf(const Cause& cause, const Verdict& verdict,
                                     const Module* reduced) const {
  const Cause pattern =
      reduced == nullptr ? cause : Cause::PatternOf(verdict, *reduced);
  const Cause as_released = Cause::InFormat1(verdict, reduced);
  for (const Group& group : groups_) {
    // Format 1 has no patterns, and it writes `pad` for `pad+dilated` too.
    if (group.cause == cause || group.cause == pattern ||
        (!group.is_pattern && group.cause == as_released))
      return &group;
  }
  return nullptr;
}

const Triage::Group* Triage::GroupWithRewritesOf(const Cause& cause) const {
  for (const Group& group : groups_) {
    const absl::StatusOr<Cause> own =
        group.finding.has_value()
            ? Cause::Parse(findings_[*group.finding].cause)
            : group.cause;
    if (own.ok() && HasAllRewritesOf(*own, cause)) return &group;
  }
  return nullptr;
}

bool Triage::HasTime() const {
  return keep_going_() && (!deadline_.has_value() ||
                           std::chrono::steady_clock::now() < *deadline_);
}

void Triage::Count(const Group& group) {
  ++(group.finding.has_value() ? findings_[*group.finding].count
                               : silenced_[group.cause.ToString()]);
}

absl::Status Triage::Add(const Candidate& failing, const Verdict& verdict,
                         std::optional<int64_t> case_number) {
  Dossier dossier = {.original = failing,
                     .verdict = verdict,
                     .of_a_campaign = case_number.has_value()};
  Cause cause = Cause::Of(verdict);
  // After a fault of hlofuzz's own, the case may not even be valid.
  Candidate rest =
      verdict.kind == kind::kInternal ? Candidate() : failing.Clone();
  HLO_ASSIGN_OR_RETURN(const Recognition recognition, Recognize(rest, verdict));
  const Group* group = recognition.group;
  if (group == nullptr && verdict.kind != kind::kInternal) {
    const absl::StatusOr<Cause> found = Investigate(rest, dossier);
    deadline_.reset();
    if (!absl::IsCancelled(found.status())) {
      HLO_ASSIGN_OR_RETURN(cause, found);
    }
    const Module* reduced = dossier.reduced.has_value()
                                ? dossier.reduced->test_case.module.get()
                                : nullptr;
    group = GroupOf(cause, verdict, reduced);
    if (group == nullptr) group = GroupWithRewritesOf(cause);
    if (group != nullptr) {
      for (const size_t suspected : recognition.insufficient)
        ++findings_[suspected].false_suspicions;
    }
    if (reduced != nullptr && !cause.ops.empty())
      dossier.patterns = {Cause::PatternOf(verdict, *reduced).ToString()};
  }
  if (group != nullptr) {
    Count(*group);
    // So that the next such case need not be reduced.
    if (const std::optional<size_t> finding = group->finding;
        finding.has_value() && !dossier.patterns.empty() &&
        std::ranges::count(findings_[*finding].patterns, dossier.patterns[0]) ==
            0) {
      findings_[*finding].patterns.push_back(dossier.patterns[0]);
      groups_.push_back(
          {Cause::Parse(dossier.patterns[0]).value(), finding, true});
    }
    return absl::OkStatus();
  }
  dossier.cause = cause.ToString();
  deadline_ = std::chrono::steady_clock::now() + kTimeToConfirm;
  HLO_ASSIGN_OR_RETURN(Finding finding, ConfirmAndSave(dossier, setup_, [&] {
                         return HasTime();
                       }));
  deadline_.reset();
  finding.first_case = case_number.value_or(0);
  findings_.push_back(std::move(finding));
  AddGroupsOf(findings_.size() - 1);
  return absl::OkStatus();
}

absl::StatusOr<Triage::Recognition> Triage::Recognize(Candidate& failing,
                                                      const Verdict& verdict) {
  const Cause cause = Cause::Of(verdict);
  // A file of known findings does not say which release it is from.
  const Cause as_released = Cause::InFormat1(verdict, nullptr);
  Verdict unguessed = verdict;
  unguessed.blame = verdict.stage;
  // A group without ops takes the case if no other does.
  Recognition fallback;
  for (const Group& group : groups_) {
    if (group.finding.has_value() &&
        IsSameCrash(verdict, findings_[*group.finding].verdict))
      return Recognition{&group};
    if (group.is_pattern && MayLieInACollective(verdict)) continue;
    const bool is_of_any_release =
        !group.finding.has_value() ||
        (!group.cause.ops.empty() && !group.is_pattern);
    if (!group.cause.Covers(cause) &&
        !(is_of_any_release && group.cause.Covers(as_released)))
      continue;
    // A failure that never came back says too little to explain others.
    const bool is_vague =
        group.finding.has_value() && !findings_[*group.finding].confirmed &&
        options_.reduce_time.has_value() && cause.kind != kind::kHang;
    if (group.cause.ops.empty() && !is_vague && fallback.group == nullptr)
      fallback.group = &group;
    if (group.cause.ops.empty() || failing.test_case.module == nullptr ||
        RarestOp(*failing.test_case.module, group.cause, group.is_pattern)
            .empty()) {
      continue;
    }
    std::optional<Candidate> rest =
        WithoutCause(failing, group.cause, group.is_pattern, setup_.budget);
    absl::StatusOr<Failure> failure = Failure(pool_, unguessed);
    if (!rest.has_value()) {
      HLO_ASSIGN_OR_RETURN(const bool is_enough,
                           IsEnough(group, failing, *failure));
      if (is_enough) return Recognition{&group};
      fallback.insufficient.insert(*group.finding);
      continue;
    }
    // To silence a case, one run that passes is too little: it may be flaky.
    if (!group.finding.has_value())
      failure =
          Failure::Observe(pool_, TaskToRepeat(verdict, failing), std::nullopt);
    if (failure.ok() && !IsSameFailure(failure->verdict(), verdict))
      return fallback;
    const absl::StatusOr<size_t> first =
        failure.ok() ? (*failure)({&*rest, 1}) : failure.status();
    // With no time left to ask, having the ops must do.
    if (absl::IsCancelled(first.status())) return Recognition{&group};
    HLO_RETURN_IF_ERROR(first.status());
    if (*first == 0) {
      failing = *std::move(rest);
      continue;
    }
    HLO_ASSIGN_OR_RETURN(const bool is_enough,
                         IsEnough(group, failing, *failure));
    if (is_enough) return Recognition{&group};
    fallback.insufficient.insert(*group.finding);
  }
  return fallback;
}

absl::StatusOr<bool> Triage::IsEnough(const Group& group,
                                      const Candidate& failing,
                                      const Failure& failure) {
  if (!group.is_pattern || !MayNeedOtherOps(failure.verdict()) ||
      !IsWorthSuspecting(findings_[*group.finding]))
    return true;
  const std::optional<Candidate> alone =
      WithOnlyPattern(failing, group.cause, setup_.budget);
  if (!alone.has_value()) return true;
  const absl::StatusOr<size_t> first = failure({&*alone, 1});
  if (absl::IsCancelled(first.status())) return true;
  HLO_RETURN_IF_ERROR(first.status());
  return *first == 0;
}

absl::StatusOr<Cause> Triage::Investigate(const Candidate& failing,
                                          Dossier& dossier) {
  // Each run of a hang takes the whole timeout, and confirming it is one more.
  if (dossier.verdict.kind == kind::kHang && !options_.reduce_time.has_value())
    return Cause::Of(dossier.verdict);
  // A smaller growth hazard may be within the limits of a sound pass, and yet
  // take that pass too much time or memory.
  if (HasRunAway(dossier.verdict) && HasGrowthHazard(*failing.test_case.module))
    return Cause::Of(dossier.verdict);
  // A stored result or module is the same each time, and fits no other case.
  if (!setup_.target.file.empty()) return Cause::Of(dossier.verdict);
  HLO_ASSIGN_OR_RETURN(
      const Failure failure,
      Failure::Observe(pool_, TaskToRepeat(dossier.verdict, failing),
                       std::nullopt));
  const bool repeats = IsSameFailure(failure.verdict(), dossier.verdict);
  dossier.repeat = repeats ? failure.repeat() : 2;
  if (!repeats || !options_.reduce_time.has_value())
    return Cause::Of(dossier.verdict);
  deadline_ = std::chrono::steady_clock::now() + *options_.reduce_time;
  const auto is_known = [&](const Candidate& best) {
    const Module& module = *best.test_case.module;
    const Cause cause = Cause::Of(dossier.verdict, module);
    return GroupOf(cause, dossier.verdict, &module) != nullptr;
  };
  const auto stop_if_known = [&](const Candidate& best, absl::string_view) {
    return is_known(best) ? absl::CancelledError() : absl::OkStatus();
  };
  HLO_ASSIGN_OR_RETURN(
      Reduced reduced,
      Reduce(failing, failure, {options_.jobs, setup_.budget, stop_if_known}));
  dossier.reduced = std::move(reduced.best);
  // The ops of a case that is half reduced match few others, so it hides no
  // other bug. But a hang is never reduced in time, and each would take all of
  // it.
  if (!reduced.complete && dossier.verdict.kind == kind::kHang)
    return Cause::Of(dossier.verdict);
  Cause cause = Cause::Of(dossier.verdict, *dossier.reduced->test_case.module);
  if (is_known(*dossier.reduced)) return cause;
  // In a case that is half reduced, a pass rewrites much else too.
  if (reduced.complete) {
    const std::vector<std::string> ops =
        OpsThatWereRewritten(*dossier.reduced, dossier.verdict, setup_);
    if (!ops.empty()) cause.ops = ops;
  }
  if (GroupWithRewritesOf(cause) == nullptr)
    dossier.first_wrong =
        FirstWrong(*dossier.reduced, failure, setup_.budget).value_or("");
  return cause;
}

}  // namespace hlofuzz
