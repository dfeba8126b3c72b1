#ifndef HLOFUZZ_PASSES_PIPELINE_H_
#define HLOFUZZ_PASSES_PIPELINE_H_

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "ir/graph/module.h"
#include "passes/annotations.h"
#include "passes/pass.h"

namespace hlofuzz {

using Pipeline = std::vector<const Pass*>;

// Reads names with commas between them. "standard" stands for the standard
// pipeline, and "none" or an empty text for no passes.
absl::StatusOr<Pipeline> ParsePipeline(absl::string_view names);
std::string PipelineToString(const Pipeline& pipeline);
// The names that ParsePipeline knows.
std::vector<std::string> PipelineWords();

Pipeline StandardPipeline();

// Runs passes on one valid module, and the checkers after each of them: those
// of CheckInvariants and of Annotations, and
//
//   signature   the entry computation takes and gives what it did before
//   unchanged   a pass that says that it changed nothing changed nothing
//   fusions     nothing in a fusion is unused, if nothing was before
class PassRunner {
 public:
  explicit PassRunner(Module& module);

  // Says whether the module really changed. An error names the pass, and after
  // one the module may be in any state.
  absl::StatusOr<bool> Run(const Pass& pass);

  // Whether the last error came from a checker rather than from the pass.
  bool checker_failed() const { return !failed_checker_.empty(); }
  // The name of that checker.
  const std::string& failed_checker() const { return failed_checker_; }

 private:
  absl::StatusOr<bool> Check(bool claims_change);

  Module& module_;
  Signature signature_;
  bool unbounded_;
  bool has_tidy_fusions_;
  Annotations annotations_;
  uint64_t fingerprint_;
  std::string failed_checker_;
};

// Says whether any pass changed the module.
absl::StatusOr<bool> RunPipeline(const Pipeline& pipeline, Module& module);

}  // namespace hlofuzz

#endif  // HLOFUZZ_PASSES_PIPELINE_H_
