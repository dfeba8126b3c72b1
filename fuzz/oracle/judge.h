#ifndef HLOFUZZ_FUZZ_ORACLE_JUDGE_H_
#define HLOFUZZ_FUZZ_ORACLE_JUDGE_H_

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>

#include "absl/strings/string_view.h"
#include "fuzz/case/case.h"
#include "fuzz/oracle/expectation.h"
#include "fuzz/oracle/verdict.h"
#include "fuzz/targets/target.h"
#include "passes/pipeline.h"

namespace hlofuzz {

// Whose code is running, and so whom to blame if the process dies.
enum class Party : uint8_t { kHarness, kUnderTest };

using StageObserver = std::function<void(Party party, absl::string_view name)>;

struct JudgeOptions {
  Budget budget;
  // If set, results are compared with this tolerance, and not bit for bit or by
  // ranges.
  std::optional<Tolerance> tolerance;
  // See Inquiry::suspect.
  std::optional<std::string> suspect;
  // If set, the folder for the files that show a finding: expected.npz and
  // actual.npz, before.hlo and after.hlo from either side of the blamed stage,
  // and any kernels.cu.
  std::filesystem::path exhibits;
  // Called as each stage starts.
  StageObserver observer;
  // Makes it a finding if a pass declines the module as unsupported, adds an op
  // that the interpreter cannot run, changes a sealed computation
  // (sealed_bodies.h), or replaces a protected op (protected_ops.h).
  bool strict = false;
  // Where the allowed ranges are too wide to show an error, also judges by the
  // program's measured rounding noise, and by cutting the program into pieces.
  // The verdict then explains any output that stays unchecked (docs/noise.md).
  bool estimates = false;
  // After a wrong result, looks for the first instruction whose value is wrong.
  bool narrows = false;
  // What the target rounds the f32 operands of dots and convolutions to by
  // default: "tf32", "bf16x3" or "bf16". If empty, it uses all of their bits.
  std::string precision = {};
  // Called from time to time with the fraction of the current stage that is
  // done.
  std::function<void(double)> on_progress = nullptr;
};

// The one way from a case to a verdict, for commands, fuzz targets and
// properties alike. It runs `pipeline` on a copy of the module with the
// checkers on, and runs the rewritten module on `target`. It compares the
// result with the reference interpreter's result for the original module.
Verdict Judge(const Case& test_case, const Pipeline& pipeline, Target& target,
              const JudgeOptions& options = {});

}  // namespace hlofuzz

#endif  // HLOFUZZ_FUZZ_ORACLE_JUDGE_H_
