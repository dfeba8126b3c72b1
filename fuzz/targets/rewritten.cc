#include "fuzz/targets/rewritten.h"

#include <algorithm>
#include <vector>

#include "base/status.h"
#include "ir/check/verifier.h"
#include "ir/text/parser.h"
#include "reference_interp/interpreter.h"

namespace hlofuzz {

absl::StatusOr<Literal> InterpretRewritten(absl::string_view text,
                                           absl::Span<const Literal> inputs,
                                           const Budget& budget) {
  HLO_ASSIGN_OR_RETURN(const auto module,
                       ParseModule(text, "the rewritten module"));
  HLO_RETURN_IF_ERROR(WithContext(Verify(*module), "the rewritten module"));
  const std::vector<Value> arrays =
      Value::Tuple({inputs.begin(), inputs.end()}).Leaves();
  const Signature signature = module->entry()->signature();
  const Shape parameters =
      Shape::Tuple({signature.parameters.begin(), signature.parameters.end()});
  HLO_REQUIRE(
      std::ranges::equal(parameters.Leaves(), arrays, &Shape::Compatible, {},
                         &Value::shape),
      "the rewritten module takes other parameters: ", parameters.ToString());
  const Value arguments = Value::FromLeaves(parameters, arrays);
  HLO_ASSIGN_OR_RETURN(
      const Evaluation evaluation,
      Evaluate(*module,
               std::vector<Literal>(arguments.elements().begin(),
                                    arguments.elements().end()),
               budget));
  if (!evaluation.false_claim.empty())
    return absl::DataLossError(evaluation.false_claim);
  return evaluation.result;
}

}  // namespace hlofuzz
