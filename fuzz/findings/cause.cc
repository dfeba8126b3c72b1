#include "fuzz/findings/cause.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "base/files.h"
#include "base/status.h"
#include "base/substrings.h"
#include "fuzz/findings/op_labels.h"
#include "ir/graph/partitioning.h"
#include "ir/ops/op_table.h"

namespace hlofuzz {
namespace {

constexpr absl::string_view kKinds[] = {kind::kWrongResult, kind::kInvariant,
                                        kind::kError,       kind::kCrash,
                                        kind::kHang,        kind::kInternal};

// xla-passes is xla, stopped early. Each takes the blame where no stage can.
absl::string_view CanonicalStage(absl::string_view stage) {
  return stage == "xla-passes" ? "xla" : stage;
}

// The signal of a crash is too little to tell two bugs apart.
bool SaysTooLittle(const Cause& cause, const Verdict& verdict) {
  const std::optional<Ending> ending = WithFactsOfFormat1(verdict).ending;
  return cause.symptom.empty() ||
         (cause.kind == kind::kCrash &&
          (!ending.has_value() || cause.symptom == ending->cause()));
}

Cause CauseWithOps(const Verdict& verdict, const Module& reduced,
                   Labeller label) {
  Cause cause = Cause::Of(verdict);
  if (!SaysTooLittle(cause, verdict)) return cause;
  cause.ops = TellingOps(reduced, cause.kind, label);
  // The reducer drops the shardings, unless that cures the case. Then it is the
  // code of a collective that is wrong, and not that of these ops.
  if (cause.stage == "codegen" && Partitioning::Of(reduced).devices > 1 &&
      std::ranges::count(cause.ops, "sharding") == 0)
    cause.ops.insert(std::ranges::upper_bound(cause.ops, "sharding"),
                     "sharding");
  return cause;
}

}  // namespace

Cause Cause::Of(const Verdict& verdict) {
  return {
      verdict.kind, verdict.stage, SymptomOf(WithFactsOfFormat1(verdict)), {}};
}

Cause Cause::Of(const Verdict& verdict, const Module& reduced) {
  return CauseWithOps(verdict, reduced, LabelOf);
}

Cause Cause::PatternOf(const Verdict& verdict, const Module& reduced) {
  return CauseWithOps(verdict, reduced, LabelInPatterns);
}

Cause Cause::InFormat1(const Verdict& verdict, const Module* reduced) {
  Cause cause = {verdict.kind,
                 verdict.stage,
                 SymptomInFormat1(WithFactsOfFormat1(verdict)),
                 {}};
  if (reduced != nullptr && SaysTooLittle(cause, verdict))
    cause.ops = TellingOps(*reduced, cause.kind, LabelInFormat1);
  return cause;
}

absl::StatusOr<Cause> Cause::Parse(absl::string_view text) {
  Cause cause;
  if (absl::ConsumeSuffix(&text, "]")) {
    cause.ops = absl::StrSplit(After(text, "["), absl::ByAnyChar(" ,"),
                               absl::SkipEmpty());
    std::ranges::sort(cause.ops);
    text = absl::StripTrailingAsciiWhitespace(Before(text, "["));
  }
  const std::pair<absl::string_view, std::string> parts =
      absl::StrSplit(text, absl::MaxSplits(": ", 1));
  cause.kind = std::string(Before(parts.first, " in "));
  cause.stage = std::string(After(parts.first, " in "));
  cause.symptom = parts.second;
  HLO_REQUIRE(absl::StrContains(parts.first, " in ") &&
                  std::ranges::count(kKinds, cause.kind) > 0 &&
                  cause.stage.find_first_of("[]") == std::string::npos,
              "expected a cause as hlofuzz prints it, such as \"wrong-result "
              "in algsimp [divide power]\"");
  return cause;
}

std::string Cause::ToString() const {
  return absl::StrCat(kind, " in ", stage, symptom.empty() ? "" : ": ", symptom,
                      ops.empty() ? "" : " [" + absl::StrJoin(ops, " ") + "]");
}

bool Cause::Covers(const Cause& other) const {
  return kind == other.kind &&
         CanonicalStage(stage) == CanonicalStage(other.stage) &&
         (symptom.empty() || symptom == other.symptom);
}

absl::StatusOr<std::vector<Cause>> ReadKnownCauses(const std::string& path) {
  HLO_ASSIGN_OR_RETURN(const std::string text, ReadFile(path));
  const std::string lines = absl::StrReplaceAll(
      text, {{"\xEF\xBB\xBF", ""}, {"\r\n", "\n"}, {"\r", "\n"}});
  std::vector<Cause> causes;
  int number = 0;
  for (absl::string_view line : absl::StrSplit(lines, '\n')) {
    ++number;
    line = absl::StripAsciiWhitespace(Before(Before(line, " # "), "\t#"));
    if (line.empty() || line[0] == '#') continue;
    const absl::StatusOr<Cause> cause = Cause::Parse(line);
    HLO_RETURN_IF_ERROR(
        WithContext(cause.status(), absl::StrCat(path, ":", number)));
    causes.push_back(*cause);
  }
  return causes;
}

bool IsSameFailure(const Verdict& a, const Verdict& b) {
  return Cause::Of(a) == Cause::Of(b) &&
         WithFactsOfFormat1(a).premise == WithFactsOfFormat1(b).premise;
}

bool StillShows(const Verdict& smaller, const Verdict& original) {
  return IsSameFailure(smaller, original) ||
         (Cause::Of(smaller) == Cause::Of(original) &&
          WithFactsOfFormat1(smaller).premise == Premise::kNone);
}

std::vector<Instruction*> RarestOp(const Module& module, const Cause& cause) {
  return RarestOp(module, cause, /*is_pattern=*/false);
}

std::vector<Instruction*> RarestOp(const Module& module, const Cause& cause,
                                   bool is_pattern) {
  std::map<std::string, std::vector<Instruction*>> by_label;
  for (const Computation* computation : module.PostOrder()) {
    for (Instruction* op : computation->PostOrder()) {
      if (IsPlumbing(*op)) continue;
      // A cause does not say which release it is from.
      const std::set<std::string> labels =
          is_pattern ? std::set{LabelInPatterns(*op, cause.kind)}
                     : std::set{LabelOf(*op, cause.kind),
                                LabelInFormat1(*op, cause.kind)};
      for (const std::string& label : labels) by_label[label].push_back(op);
    }
  }
  return by_label[std::ranges::min(cause.ops, {}, [&](const std::string& op) {
    return by_label[op].size();
  })];
}

}  // namespace hlofuzz
