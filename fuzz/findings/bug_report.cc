#include "fuzz/findings/bug_report.h"

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "fuzz/findings/array_splits.h"
#include "fuzz/findings/listed_bugs.h"
#include "fuzz/findings/op_labels.h"
#include "ir/text/literal_text.h"
#include "ir/text/printer.h"

namespace hlofuzz {
namespace {

constexpr int64_t kMaxElementsShown = 256;
constexpr size_t kMostOpsInATitle = 4;
constexpr size_t kMostFramesShown = 24;
constexpr size_t kMostLinesOfDiff = 120;

// More backticks than the text has in a row, so that it cannot end the code.
std::string FenceFor(absl::string_view text, size_t at_least) {
  std::string fence(at_least, '`');
  while (absl::StrContains(text, fence)) fence += '`';
  return fence;
}

std::string Code(absl::string_view text) {
  const std::string fence = FenceFor(text, 1);
  const absl::string_view space = fence.size() > 1 ? " " : "";
  return absl::StrCat(fence, space, text, space, fence);
}

std::string Block(absl::string_view text, absl::string_view language = "") {
  const std::string fence = FenceFor(text, 3);
  return absl::StrCat(fence, language, "\n", absl::StripAsciiWhitespace(text),
                      "\n", fence, "\n\n");
}

std::string InputsAsText(const Case& test_case) {
  std::string text;
  for (int64_t i = 0; i < test_case.inputs.size(); ++i) {
    for (const Value& array : test_case.inputs[i].Leaves()) {
      const bool shown = array.size() > 0 && array.size() <= kMaxElementsShown;
      absl::StrAppend(&text, test_case.module->entry()->parameter(i)->name(),
                      " = ",
                      shown ? LiteralToString(Literal(array))
                            : array.shape().ToString() + " {...}",
                      "\n");
    }
  }
  return text;
}

// The first lines of a text that a tracker would not take whole.
std::string FirstLines(absl::string_view text, size_t most) {
  std::vector<absl::string_view> lines = absl::StrSplit(text, '\n');
  if (lines.size() <= most) return std::string(text);
  lines.resize(most);
  return absl::StrJoin(lines, "\n") + "\n...";
}

std::string Title(const Finding& finding, const Module& smallest) {
  const Verdict& verdict = finding.verdict;
  std::string title = absl::StrReplaceAll(verdict.kind, {{"-", " "}});
  title[0] = absl::ascii_toupper(title[0]);
  absl::StrAppend(&title, " in ", Code(verdict.blame));
  const std::vector<std::string> ops = TellingOps(smallest, kind::kWrongResult);
  if (ops.size() <= kMostOpsInATitle)
    absl::StrAppend(&title, " on ", Code(absl::StrJoin(ops, ", ")));
  if (verdict.devices > 1)
    absl::StrAppend(&title, ", with ", verdict.devices, " devices");
  return absl::StrCat("# ", title, "\n\n");
}

std::string Reproducer(const Finding& finding,
                       const std::optional<std::string>& script) {
  if (script.has_value()) return Block(*script, "python");
  if (finding.script.empty()) return "";
  return finding.setup.target.gpu.empty()
             ? "The script `repro.py`, beside this report, shows it without "
               "hlofuzz.\n\n"
             : "The script `repro.py`, beside this report, compiles the module "
               "without hlofuzz. It needs a GPU to run it, and has not been "
               "run on one.\n\n";
}

std::string Facts(const Finding& finding, const Module& smallest) {
  const Verdict& verdict = finding.verdict;
  const TargetOptions& target = finding.setup.target;
  const auto made = MakeTarget(target);
  std::string text;
  const auto add = [&](const auto&... words) {
    absl::StrAppend(&text, "- ", words..., "\n");
  };
  add("Blamed: ", Code(verdict.blame), verdict.evidence.empty() ? "" : "; ",
      verdict.evidence);
  if (verdict.grounds == Grounds::kStatistic)
    add("The evidence is statistical: the error is far above the program's "
        "measured rounding noise.");
  if (verdict.first_wrong.has_value())
    add("The original program first goes wrong at ",
        Code(verdict.first_wrong->ToString()));
  if (!verdict.suspects.empty())
    add("That is near ", Code(DescribeSuspects(verdict.suspects)));
  if (!finding.confirmed) add("It does not fail every time.");
  if (!finding.workaround.empty())
    add("Workaround: the original program is right with ",
        Code(finding.workaround), " in `XLA_FLAGS`");
  if (!verdict.version.empty()) add("Version: ", Code(verdict.version));
  if (made.ok()) {
    for (const auto& [name, value] : (*made)->Settings())
      add(name, ": ", Code(value));
  }
  if (verdict.devices > 1) add("Devices: ", verdict.devices);
  if (!verdict.dropped.empty())
    add("Left out of the module that was run: ",
        absl::StrJoin(verdict.dropped, ", "));
  if (!finding.smallest().passes.empty())
    add("hlofuzz's passes: ", Code(finding.smallest().passes));
  const std::optional<ListedBug> like = ListedBugLike(verdict, smallest);
  if (like.has_value() && made.ok() && (*made)->jaxlib() != nullptr)
    add("It resembles ", Code(like->name),
        " in hlofuzz's docs/xla-bugs.md: ", like->symptom,
        " (fails on: ", like->fails_on, ")",
        like->may_be_allowed ? ". XLA may allow that, and the page says why."
                             : "");
  add("Found by hlofuzz ", finding.version, ", with the target ",
      Code(target.name), ", as ", Code(finding.cause));
  return text + "\n";
}

}  // namespace

std::string BugReport(const Finding& finding, const Case& smallest,
                      const std::optional<std::string>& script) {
  return BugReport(finding, smallest, script, "");
}

std::string BugReport(const Finding& finding, const Case& smallest,
                      const std::optional<std::string>& script,
                      absl::string_view diff) {
  const Module& module = *smallest.module;
  std::string text =
      absl::StrCat(Title(finding, module), Reproducer(finding, script),
                   Block(finding.verdict.detail), Facts(finding, module));
  const auto section = [&](absl::string_view title, absl::string_view contents,
                           absl::string_view language = "") {
    if (!contents.empty())
      absl::StrAppend(&text, "## ", title, "\n\n", Block(contents, language));
  };
  section("Releases of jaxlib", finding.releases);
  section("Native stack",
          FirstLines(absl::StrJoin(
                         finding.verdict.ending.value_or(Ending()).stack, "\n"),
                     kMostFramesShown));
  section("What the blamed stage did", FirstLines(diff, kMostLinesOfDiff),
          "diff");
  section("Module", PrintModule(module));
  section("Which device has what", ArraySplitsToString(ArraySplitsOf(module)));
  section("Inputs", InputsAsText(smallest));
  return text;
}

}  // namespace hlofuzz
