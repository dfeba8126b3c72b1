#include "fuzz/targets/xla/xla_target.h"

#include <algorithm>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "base/files.h"
#include "base/status.h"
#include "fuzz/case/xla_options.h"
#include "fuzz/targets/rewritten.h"
#include "fuzz/targets/xla/jaxlib.h"

namespace hlofuzz {
namespace {

// XLA has its own verifier, so a dump that hlofuzz cannot read is no finding.
absl::StatusOr<Literal> InterpretDump(absl::string_view text,
                                      absl::Span<const Literal> inputs,
                                      const Budget& budget) {
  absl::StatusOr<Literal> result = InterpretRewritten(text, inputs, budget);
  if (absl::IsInvalidArgument(result.status()))
    return Unimplemented(result.status().message());
  return result;
}

std::string TextOf(const Dump& dump) {
  return ReadFile(dump.file).value_or("");
}

class XlaTarget final : public Target {
 public:
  XlaTarget(const TargetOptions& options, bool executes)
      : jaxlib_(options), executes_(executes) {}

  absl::string_view name() const override {
    return executes_ ? "xla" : "xla-passes";
  }
  std::string version() const override { return jaxlib_.version(); }
  absl::Status Probe() override { return jaxlib_.Start(); }

  absl::StatusOr<Literal> Run(const Module& module,
                              absl::Span<const Literal> inputs,
                              const Budget& budget) override {
    HLO_RETURN_IF_ERROR(jaxlib_.Load(module, inputs));
    return RunLoaded({}, inputs, budget);
  }

  Explanation Explain(const Inquiry& inquiry) override {
    // Wrong code may have written anywhere, and a later case would get the
    // blame.
    if (executes_ && compiled_) jaxlib_.Renew();
    Explanation explanation =
        compiled_ ? ExplainResult(inquiry) : ExplainFailure(inquiry);
    absl::StrAppend(&explanation.evidence, " (", jaxlib_.version(), ")");
    return explanation;
  }

  std::vector<std::string> PassesThatChangeIt() override {
    jaxlib_.Survey().IgnoreError();
    std::set<std::string> passes;
    for (const Dump& dump : jaxlib_.dumps()) {
      if (!dump.after.empty() && dump.after != "import")
        passes.insert(dump.after);
    }
    return {passes.begin(), passes.end()};
  }

 private:
  absl::StatusOr<Literal> RunLoaded(const Jaxlib::Request& request,
                                    absl::Span<const Literal> inputs,
                                    const Budget& budget) {
    if (executes_) {
      absl::StatusOr<Literal> result = jaxlib_.Execute(request);
      compiled_ = jaxlib_.phase() == "execute";
      return result;
    }
    const absl::StatusOr<std::string> text = jaxlib_.Optimize(request);
    compiled_ = text.ok();
    HLO_RETURN_IF_ERROR(text.status());
    return InterpretDump(*text, inputs, budget);
  }

  // The compiler died, hung or gave an error. The last dump says where.
  Explanation ExplainFailure(const Inquiry& inquiry) {
    const std::string suspect = inquiry.suspect.value_or("");
    RunLoaded(
        {.dumped_passes = suspect.empty() ? Jaxlib::kEveryPass
                                          : absl::StrCat("^", suspect, "$")},
        inquiry.inputs, inquiry.budget)
        .IgnoreError();
    if (compiled_)
      return {.stage = std::string(name()),
              .evidence = "it did not fail a second time"};
    const std::vector<Dump> dumps = jaxlib_.dumps();
    if (dumps.empty()) {
      return {"import", "it failed before XLA had an HLO module to dump",
              jaxlib_.loaded_text(), ""};
    }
    const Dump& last = dumps.back();
    if (jaxlib_.finished_passes()) {
      return {"codegen", "it failed after the last HLO pass", TextOf(last), ""};
    }
    // A dump names the next pass even if that is turned off.
    const XlaOptions options = XlaOptionsOf(inquiry.module);
    if (!last.before.empty() &&
        std::ranges::count(options, last.before, &OpaqueAttribute::text) == 0)
      return {last.before, "it failed while this pass ran", TextOf(last), ""};
    return {std::string(name()),
            "it failed between passes, after " + last.after, TextOf(last), ""};
  }

  // What the dumps of the last request show.
  struct Reading {
    // The first stage whose dump is wrong.
    std::optional<Explanation> culprit;
    // All before it.
    std::vector<Explanation> suspects;
    std::string last_right;
    // How many since then could not be interpreted.
    int skipped = 0;
  };

  Reading ReadDumps(const Inquiry& inquiry) const {
    Reading reading = {.last_right = jaxlib_.loaded_text()};
    auto& [culprit, suspects, last_right, skipped] = reading;
    for (const Dump& dump : jaxlib_.dumps()) {
      const std::string text = TextOf(dump);
      if (!dump.after.empty())
        suspects.push_back({dump.after, "", last_right, text});
      if (text == last_right || suspects.empty()) continue;
      const std::optional<bool> right =
          inquiry.is_right(InterpretDump(text, inquiry.inputs, inquiry.budget));
      if (right == false) {
        culprit = {
            suspects.back().stage,
            skipped == 0
                ? "the dump after this stage is the first that is wrong"
                : absl::StrCat("the dump after this stage is wrong, but the ",
                               skipped, " before it could not be interpreted"),
            last_right, text};
        break;
      }
      skipped = right.has_value() ? 0 : skipped + 1;
      last_right = text;
    }
    return reading;
  }

  Explanation ExplainResult(const Inquiry& inquiry) {
    // Only the dumps are wanted, and a program that hangs need not run again.
    jaxlib_.Optimize({.dumped_passes = Jaxlib::kChanges}).IgnoreError();
    Reading reading = ReadDumps(inquiry);
    if (reading.culprit.has_value()) return *reading.culprit;
    if (inquiry.suspect != "" && inquiry.suspect != "codegen") {
      // The last passes can be dumped only at the price of generating code, so
      // they are grouped with that.
      jaxlib_.Compile({.dumped_passes = Jaxlib::kChanges}).IgnoreError();
      reading = ReadDumps(inquiry);
    }
    auto& [culprit, suspects, last_right, skipped] = reading;
    if (culprit.has_value()) {
      culprit->guess = std::exchange(culprit->stage, "codegen");
      return *culprit;
    }
    const std::string dumps_say =
        skipped == 0 ? "no dump is wrong"
                     : "the last dumps could not be interpreted";
    // The latest first, since an early pass may only prepare the way.
    std::vector<std::string> tried = {"import"};
    std::ranges::reverse(suspects);
    for (Explanation& suspect : suspects) {
      if (std::ranges::count(tried, suspect.stage) > 0 ||
          inquiry.suspect.value_or(suspect.stage) != suspect.stage)
        continue;
      tried.push_back(suspect.stage);
      if (inquiry.is_right(RunLoaded({.disabled_pass = suspect.stage},
                                     inquiry.inputs, inquiry.budget)) == true) {
        suspect.evidence =
            "weak: " + dumps_say +
            ", but the result is right with this pass turned off, so the fault "
            "may lie in the code that is generated for its output";
        suspect.guess = std::exchange(suspect.stage, "codegen");
        return suspect;
      }
    }
    return {"codegen",
            inquiry.suspect.has_value()
                ? dumps_say
                : dumps_say + ", and turning off any one pass does not help",
            last_right, ""};
  }

  Jaxlib jaxlib_;
  bool executes_;
  // Of the last run.
  bool compiled_ = false;
};

}  // namespace

std::unique_ptr<Target> MakeXlaTarget(const TargetOptions& options) {
  return std::make_unique<XlaTarget>(options, /*executes=*/true);
}

std::unique_ptr<Target> MakeXlaPassesTarget(const TargetOptions& options) {
  return std::make_unique<XlaTarget>(options, /*executes=*/false);
}

}  // namespace hlofuzz
