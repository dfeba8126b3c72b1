#include "fuzz/findings/listed_bugs.h"

#include <algorithm>
#include <set>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "base/substrings.h"
#include "fuzz/editing/candidate.h"
#include "fuzz/editing/shardings.h"
#include "ir/graph/search.h"
#include "ir/text/parser.h"

namespace hlofuzz {
namespace {

struct ListedFile {
  absl::string_view path;
  absl::string_view text;
};

constexpr ListedFile kListedFiles[] = {
#include "listed_bugs.inc"
};

absl::string_view ListedText(absl::string_view path) {
  const auto* file = std::ranges::find(kListedFiles, path, &ListedFile::path);
  return file == std::end(kListedFiles) ? "" : file->text;
}

// An op counts once for its opcode, and once more for that with its type. So
// the type decides between cases that have the same opcodes.
std::multiset<std::string> TraitsOfCase(const Module& module) {
  std::multiset<std::string> traits;
  for (const Computation* computation : module.computations()) {
    for (const Instruction* op : computation->instructions()) {
      if (IsPlumbing(*op) || IsShardingCall(*op)) continue;
      for (int i = 0; i < 3; ++i) traits.emplace(op->opcode_name());
      traits.insert(
          absl::StrCat(op->opcode_name(), NameOf(op->shape().type())));
    }
  }
  // Such a case only passes a value on, or changes its sharding.
  if (traits.empty()) traits.emplace(module.entry()->root()->opcode_name());
  return traits;
}

// Which of sub-byte integers and floats of up to 8 bits a module has. Each kind
// has its own bugs, whatever the ops are.
TypeKinds NarrowKindsIn(const Module& module) {
  TypeKinds kinds = 0;
  for (const Computation* computation : module.computations()) {
    for (const Instruction* op : computation->instructions()) {
      const ElementType type = op->shape().type();
      if (IsFloat(type) && BitWidth(type) <= 8) kinds |= kFloatKind;
      if (IsInteger(type) && BitWidth(type) < 8) kinds |= kIntegerKinds;
    }
  }
  return kinds;
}

double Likeness(const std::multiset<std::string>& a,
                const std::multiset<std::string>& b) {
  std::vector<std::string> common;
  std::ranges::set_intersection(a, b, std::back_inserter(common));
  return static_cast<double>(common.size()) /
         static_cast<double>(
             std::max<size_t>(a.size() + b.size() - common.size(), 1));
}

}  // namespace

std::optional<ListedBug> ListedBugLike(const Verdict& verdict,
                                       const Module& smallest) {
  const std::multiset<std::string> own = TraitsOfCase(smallest);
  const std::string outcome = absl::StrCat(verdict.kind, " in ", verdict.stage);
  // The same code has another name on the target `xla` for the CPU.
  const std::string as_on_xla = absl::StrReplaceAll(
      outcome,
      {{"xla-passes", "xla"}, {"gpu-algebraic-simplifier", "algsimp"}});
  std::string best;
  double best_likeness = 0.5;
  for (const auto& [path, table] : kListedFiles) {
    absl::string_view folder = path;
    if (!absl::ConsumeSuffix(&folder, "outcomes.tsv")) continue;
    for (const absl::string_view row : absl::StrSplit(table, '\n')) {
      const std::vector<std::string> cells =
          absl::StrSplit(absl::StrReplaceAll(row, {{" or ", "\t"}}), '\t');
      if (std::ranges::count(cells, outcome) == 0 &&
          std::ranges::count(cells, as_on_xla) == 0)
        continue;
      const auto module = ParseModule(
          ListedText(absl::StrCat(folder, cells[0], ".hlo")), cells[0]);
      if (!module.ok() || NarrowKindsIn(**module) != NarrowKindsIn(smallest))
        continue;
      if (HasInstruction(**module, HasSharding) &&
          !HasInstruction(smallest, HasSharding))
        continue;
      const double likeness = Likeness(own, TraitsOfCase(**module));
      if (likeness < best_likeness) continue;
      best_likeness = likeness;
      best = cells[0];
    }
  }
  const std::string start = absl::StrCat("\n| `", best, "` | ");
  const absl::string_view page = ListedText("docs/xla-bugs.md");
  if (!absl::StrContains(page, start)) return std::nullopt;
  // The symptom, the stage, and the releases.
  const std::vector<std::string> cells =
      absl::StrSplit(Before(After(page, start), "\n"), " | ");
  return ListedBug{
      best, cells.at(0), cells.at(2),
      absl::StrContains(After(page, "\n## Differences that XLA may allow"),
                        start)};
}

}  // namespace hlofuzz
