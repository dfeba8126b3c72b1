#include "fuzz/campaign/summary.h"

#include <algorithm>
#include <functional>

#include "absl/strings/str_format.h"
#include "base/substrings.h"
#include "fuzz/findings/cause.h"
#include "gpu_exec/ptx/gpu.h"
#include "ir/ops/op_table.h"

namespace hlofuzz {
namespace {

// So that a long campaign does not grow.
constexpr size_t kMaxReasons = 200;
constexpr size_t kMaxGeneratorFaults = 10;
constexpr size_t kReasonsShown = 5;

// A gist has no names, but those of PTX instructions say what to add next.
std::string ReasonIn(absl::string_view detail) {
  const size_t lack = detail.find(ptx::kLacksInstruction);
  return lack == absl::string_view::npos
             ? Gist(detail)
             : std::string(Before(detail.substr(lack), ";"));
}

}  // namespace

bool IsGeneratorFault(const Verdict& verdict) {
  return verdict.kind == kind::kInternal && verdict.blame == "generator";
}

void CampaignSummary::Count(int64_t case_number, const Verdict& verdict) {
  ++cases;
  if (IsGeneratorFault(verdict)) {
    ++unjudged;
    if (generator_faults.size() < kMaxGeneratorFaults)
      generator_faults.push_back(absl::StrCat("case ", case_number, " of seed ",
                                              seed, ": ", verdict.detail));
    return;
  }
  // A case that crashed has its verdict, and no output to decide on.
  if (verdict.outcome != Verdict::Outcome::kFinding ||
      verdict.kind == kind::kWrongResult) {
    elements += verdict.elements;
    decided += verdict.decided;
  }
  for (const Opcode opcode : verdict.ops) {
    if (opcode != Opcode::kOpaque) ++ops[NameOf(opcode)];
  }
  for (const std::string& rule : verdict.rules) ++rules[rule];
  if (verdict.target_passes.has_value()) {
    ++surveyed;
    for (const std::string& pass : *verdict.target_passes) {
      ++target_passes[pass];
      examples[pass] = case_number;
    }
  }
  for (const std::string& signal : verdict.signals)
    ++signals.try_emplace(signal, SignalTally{.example = case_number})
          .first->second.cases;
  // A pass that is in the pipeline twice counts once.
  absl::flat_hash_map<absl::string_view, bool> changed(verdict.passes.size());
  for (const Verdict::PassRun& run : verdict.passes)
    changed[run.name] |= run.changed;
  for (const auto [name, by_any_run] : changed) {
    PassTally& tally = passes[name];
    ++tally.ran;
    tally.changed += by_any_run ? 1 : 0;
  }
  if (verdict.outcome != Verdict::Outcome::kUnjudged) {
    for (const std::string& name : verdict.dropped) ++dropped[name];
  } else {
    ++unjudged;
    const std::string reason = ReasonIn(verdict.detail);
    const bool fits = unjudged_reasons.size() < kMaxReasons ||
                      unjudged_reasons.contains(reason);
    ++unjudged_reasons[fits ? reason : "other reasons"];
  }
}

void CampaignSummary::AddCounts(const CampaignSummary& other) {
  using Summary = CampaignSummary;
  for (const auto count :
       {&Summary::cases, &Summary::unjudged, &Summary::elements,
        &Summary::decided, &Summary::surveyed})
    this->*count += other.*count;
  const auto add = [](auto& counts, const auto& more) {
    for (const auto& [name, count] : more) counts[name] += count;
  };
  add(rules, other.rules);
  add(ops, other.ops);
  add(target_passes, other.target_passes);
  add(unjudged_reasons, other.unjudged_reasons);
  add(dropped, other.dropped);
  add(known, other.known);
  for (const auto& [name, tally] : other.passes) {
    passes[name].ran += tally.ran;
    passes[name].changed += tally.changed;
  }
  for (const std::string& fault : other.generator_faults) {
    if (generator_faults.size() < kMaxGeneratorFaults)
      generator_faults.push_back(fault);
  }
  elapsed += other.elapsed;
}

std::string Headline(const CampaignSummary& summary) {
  return absl::StrFormat(
      "%d cases in %.1f s, %d unjudged, %.1f%% of elements decided, %d "
      "findings",
      summary.cases, summary.elapsed.count(), summary.unjudged,
      100 * summary.decided_fraction(), summary.findings.size());
}

std::vector<std::string> IdleParts(const CampaignSummary& summary,
                                   double min_changed) {
  if (summary.passes.empty()) return {"no pass has run"};
  std::vector<std::string> idle;
  for (const auto& [name, tally] : ByName(summary.passes)) {
    if (static_cast<double>(tally.changed) <
        min_changed * static_cast<double>(std::max<int64_t>(tally.ran, 1)))
      idle.push_back(absl::StrCat("the pass ", name, " changed ", tally.changed,
                                  " of ", tally.ran, " cases"));
  }
  for (const auto& [name, count] : ByName(summary.rules)) {
    if (count == 0)
      idle.push_back(absl::StrCat("the rule ", name, " never fired"));
  }
  return idle;
}

std::string Details(const CampaignSummary& summary) {
  std::string text;
  if (!summary.passes.empty())
    absl::StrAppendFormat(&text, "%-28s %10s %10s\n", "pass", "cases",
                          "changed");
  for (const auto& [name, tally] : ByName(summary.passes)) {
    const double share = static_cast<double>(tally.changed) /
                         static_cast<double>(std::max<int64_t>(tally.ran, 1));
    absl::StrAppendFormat(&text, "%-28s %10d %9.1f%%\n", name, tally.ran,
                          100 * share);
  }
  if (!summary.rules.empty()) {
    const int64_t fired = std::ranges::count_if(
        summary.rules, [](const auto& rule) { return rule.second > 0; });
    absl::StrAppend(&text, fired, " of ", summary.rules.size(),
                    " rules fired\n");
  }
  if (summary.surveyed > 0)
    absl::StrAppend(&text, summary.target_passes.size(),
                    " of the target's passes changed one of ", summary.surveyed,
                    " cases\n");
  std::multimap<int64_t, std::string, std::greater<>> reasons;
  for (const auto& [reason, count] : summary.unjudged_reasons)
    reasons.emplace(count, reason);
  while (reasons.size() > kReasonsShown)
    reasons.erase(std::prev(reasons.end()));
  for (const auto& [count, reason] : reasons)
    absl::StrAppend(&text, count, " unjudged: ", reason, "\n");
  if (!summary.dropped.empty())
    absl::StrAppend(
        &text, "not tested, and in how many cases: ",
        absl::StrJoin(summary.dropped, ", ", absl::PairFormatter(" ")), "\n");
  for (const auto& [cause, count] : summary.known)
    absl::StrAppend(&text, count, " known: ", cause, "\n");
  for (const std::string& fault : summary.generator_faults)
    absl::StrAppend(&text, "hlofuzz's own generator failed on ", fault, "\n");
  for (const Finding& finding : Ranked(summary.findings))
    absl::StrAppend(&text, "\n", Describe(finding),
                    "\n  cases:  ", finding.count, "\n");
  return text;
}

}  // namespace hlofuzz
