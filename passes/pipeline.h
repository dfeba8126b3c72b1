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

// Parses a comma-separated list of pass names. "standard" expands to
// StandardPipeline, and "none" or an empty string means no passes.
absl::StatusOr<Pipeline> ParsePipeline(absl::string_view names);
std::string PipelineToString(const Pipeline& pipeline);
// Returns all names that ParsePipeline accepts.
std::vector<std::string> PipelineWords();

Pipeline StandardPipeline();

// Runs passes on one valid module, and checks the module after each pass. The
// checkers are those of CheckInvariants, those of Annotations, and these:
//
//   signature   the entry's parameters and result keep their shapes
//   unchanged   a pass that reports no change made none
//   fusions     nothing in a fusion is unused, if nothing was before
class PassRunner {
 public:
  explicit PassRunner(Module& module);

  // Returns whether the module really changed, whatever the pass reported. An
  // error names the pass, and leaves the module in an unspecified state.
  absl::StatusOr<bool> Run(const Pass& pass);

  // Whether the last error came from a checker rather than from the pass.
  bool checker_failed() const { return !failed_checker_.empty(); }
  // The name of that checker.
  const std::string& failed_checker() const { return failed_checker_; }

 private:
  absl::StatusOr<bool> Check(bool claims_change);

  Module& module_;
  Signature signature_;
  // Why no pass can take the module, if that is so.
  absl::Status refusal_;
  bool has_tidy_fusions_;
  Annotations annotations_;
  uint64_t fingerprint_;
  std::string failed_checker_;
};

// Returns whether any pass changed the module.
absl::StatusOr<bool> RunPipeline(const Pipeline& pipeline, Module& module);

}  // namespace hlofuzz

#endif  // HLOFUZZ_PASSES_PIPELINE_H_
