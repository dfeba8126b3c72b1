#include "fuzz/findings/repro_script.h"

#include "fuzz/targets/target.h"

namespace hlofuzz {

std::optional<std::string> ReproScript(const Finding& finding,
                                       const Candidate& smallest) {
  const Verdict& verdict = finding.verdict;
  const auto target = MakeTarget(finding.setup.target);
  const std::unique_ptr<Module> module = smallest.test_case.module->Clone();
  if (!verdict.is_of_the_target || !target.ok() ||
      !RunPipeline(smallest.pipeline, *module).ok())
    return std::nullopt;
  return (*target)->ReproScript({*module, smallest.test_case.inputs,
                                 verdict.outlier, verdict.false_trip_count});
}

}  // namespace hlofuzz
