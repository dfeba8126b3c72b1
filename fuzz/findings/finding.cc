#include "fuzz/findings/finding.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
#include "fuzz/case/files.h"
#include "fuzz/findings/cause.h"

namespace hlofuzz {
namespace {

std::string ShellWord(absl::string_view text) {
  const bool safe = std::ranges::all_of(text, [](char c) {
    return absl::ascii_isalnum(c) || absl::StrContains("-_./,=", c);
  });
  if (safe && !text.empty()) return std::string(text);
  return absl::StrCat("'", absl::StrReplaceAll(text, {{"'", "'\\''"}}), "'");
}

}  // namespace

int RankOf(const Finding& finding) {
  if (finding.verdict.premise != Premise::kNone) return 5;
  return (finding.script == kJaxScript ? 1 : 3) +
         (finding.verdict.kind == kind::kWrongResult ? 0 : 1);
}

std::vector<Finding> Ranked(std::vector<Finding> findings) {
  std::ranges::stable_sort(findings, {}, RankOf);
  return findings;
}

bool MayRecurUnder(const Finding& finding, const Setup& setup) {
  if (finding.setup.target.gpu.empty() == setup.target.gpu.empty()) return true;
  const std::string stage = Cause::Parse(finding.cause).value_or(Cause()).stage;
  return stage != "codegen" && stage != "xla";
}

std::string FlagsOf(const Setup& setup, absl::string_view passes) {
  // An empty --passes= would take the next word for its value.
  std::string flags =
      absl::StrCat(" --passes", passes.empty() ? " " : "=", ShellWord(passes));
  const bool is_stored = !setup.target.file.empty();
  if (is_stored) {
    flags = absl::StrCat(" --", setup.target.name, "=",
                         ShellWord(setup.target.file.string()));
  }
  const Setup usual;
  if (setup.budget.steps != usual.budget.steps)
    absl::StrAppend(&flags, " --max-steps=", setup.budget.steps);
  if (setup.budget.bytes != usual.budget.bytes)
    absl::StrAppend(&flags, " --max-memory=", setup.budget.bytes);
  if (setup.target.timeout != usual.target.timeout)
    absl::StrAppend(&flags, " --timeout=", setup.target.timeout.count(), "ms");
  for (const auto& [flag, field] : kTargetFlags) {
    if (!is_stored && (field == &TargetOptions::name ||
                       setup.target.*field != usual.target.*field))
      absl::StrAppend(&flags, " ", flag, "=", ShellWord(setup.target.*field));
  }
  if (!setup.precision.empty()) flags += " --precision=" + setup.precision;
  if (setup.strict) flags += " --strict";
  if (setup.tolerance.has_value())
    absl::StrAppend(&flags, " --rtol=", setup.tolerance->relative,
                    " --atol=", setup.tolerance->absolute);
  return flags;
}

std::string CheckCommandLine(std::filesystem::path file, bool has_inputs,
                             const Setup& setup, absl::string_view passes) {
  // The leading ./ keeps a folder named like a flag from being one.
  if (file.string().starts_with('-')) file = "." / file;
  return absl::StrCat(
      ShellWord(setup.program), " check ", ShellWord(file.string()),
      FlagsOf(setup, passes),
      has_inputs ? " --inputs=" + ShellWord(InputsPath(file).string()) : "");
}

std::string CommandThatRepeats(const Finding& finding) {
  const std::filesystem::path file = finding.smallest_file();
  std::error_code ignored;
  return CheckCommandLine(file,
                          std::filesystem::exists(InputsPath(file), ignored),
                          finding.setup, finding.smallest().passes);
}

std::string Describe(const Finding& finding) {
  std::string text =
      absl::StrCat(Describe(finding.verdict), "\n  cause:  ", finding.cause);
  if (finding.reduced.has_value()) {
    absl::StrAppend(&text, "\n  size:   ", finding.reduced->instructions,
                    " instructions, from ", finding.original.instructions);
  }
  if (!finding.workaround.empty())
    absl::StrAppend(&text,
                    "\n  avoid:  XLA_FLAGS=", ShellWord(finding.workaround));
  if (!finding.confirmed) text += "\n  flaky:  it does not fail every time";
  if (!finding.saved.ok())
    return absl::StrCat(text, "\n  not saved: ", finding.saved.message());
  return absl::StrCat(text, "\n  saved:  ", finding.path.string(),
                      "\n  repeat: ", finding.command);
}

}  // namespace hlofuzz
