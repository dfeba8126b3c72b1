#include "fuzz/targets/interp_target.h"

#include <utility>

#include "base/status.h"
#include "reference_interp/interpreter.h"

namespace hlofuzz {

absl::StatusOr<Literal> InterpTarget::Run(const Module& module,
                                          absl::Span<const Literal> inputs,
                                          const Budget& budget) {
  HLO_ASSIGN_OR_RETURN(Evaluation evaluation, Evaluate(module, inputs, budget));
  return std::move(evaluation.result);
}

}  // namespace hlofuzz
