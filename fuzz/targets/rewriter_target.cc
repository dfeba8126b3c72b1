#include "fuzz/targets/rewriter_target.h"

#include <string>
#include <utility>

#include "base/files.h"
#include "base/status.h"
#include "base/subprocess.h"
#include "base/temporaries.h"
#include "fuzz/targets/rewritten.h"
#include "fuzz/targets/time_limit.h"
#include "ir/text/parser.h"
#include "ir/text/printer.h"

namespace hlofuzz {
namespace {

class RewriterTarget final : public Target {
 public:
  explicit RewriterTarget(const TargetOptions& options)
      : options_(options), scratch_(options.scratch) {}

  absl::string_view name() const override { return "rewriter"; }

  // Otherwise a mistyped command would make a finding of every case.
  absl::Status Probe() override {
    HLO_REQUIRE(!options_.rewriter.empty(),
                "--target=rewriter needs --rewriter CMD");
    const absl::StatusOr<std::string> text = Rewrite(
        "HloModule probe\n\nENTRY main {\n  ROOT x = f32[] parameter(0)\n}\n",
        options_.timeout);
    const absl::Status status =
        text.ok() ? ParseModule(*text, "its output").status() : text.status();
    HLO_REQUIRE(status.ok(),
                "the --rewriter command fails on the simplest module: ",
                status.message());
    return absl::OkStatus();
  }

  absl::StatusOr<Literal> Run(const Module& module,
                              absl::Span<const Literal> inputs,
                              const Budget& budget) override {
    last_output_.clear();
    HLO_ASSIGN_OR_RETURN(
        last_output_,
        Rewrite(PrintModule(module), TimeLimitFor(module, options_.timeout)));
    return InterpretRewritten(last_output_, inputs, budget);
  }

  Explanation Explain(const Inquiry& inquiry) override {
    return {.stage = "rewriter",
            .before = PrintModule(inquiry.module),
            .after = last_output_};
  }

 private:
  absl::StatusOr<std::string> Rewrite(absl::string_view text,
                                      std::chrono::milliseconds limit) {
    const std::filesystem::path file = scratch_.path() / "module.hlo";
    absl::Status written = scratch_.Make();
    if (written.ok()) written = WriteFile(file, text);
    if (!written.ok()) return ResourceExhausted(written.message());
    return RunToEnd(
        {"/bin/sh", "-c", options_.rewriter + " \"$1\"", "sh", file},
        scratch_.path() / "log", limit, file);
  }

  TargetOptions options_;
  ScratchFolder scratch_;
  std::string last_output_;
};

}  // namespace

std::unique_ptr<Target> MakeRewriterTarget(const TargetOptions& options) {
  return std::make_unique<RewriterTarget>(options);
}

}  // namespace hlofuzz
