#include "ir/custom_call/flat_form.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "absl/strings/str_join.h"
#include "base/status.h"
#include "ir/custom_call/registry.h"
#include "ir/directives/directives.h"
#include "ir/graph/module.h"
#include "ir/text/shape_text.h"

namespace hlofuzz {
namespace {

void SetFrontendAttribute(Attributes& attributes, absl::string_view key,
                          const std::string& value) {
  FrontendAttributes frontend = attributes.directives().frontend;
  frontend.Set(key, value);
  attributes.SetOpaque(directive::kFrontend, frontend.ToString());
}

std::string LayoutsOf(const Shape& shape) {
  return absl::StrJoin(shape.Leaves(), ";",
                       [](std::string* text, const Shape& array) {
                         *text += absl::StrJoin(array.minor_to_major(), ",");
                       });
}

// A runtime would read one entry of the list `key` for each array of `shape`.
absl::Status CheckPlacements(const Instruction& call, absl::string_view key,
                             const Shape& shape) {
  const std::optional<std::string> list = FrontendAttribute(call, key);
  if (!list.has_value()) return absl::OkStatus();
  const int64_t entries =
      list->empty() ? 0 : std::ranges::count(*list, ',') + 1;
  const int64_t arrays = std::ssize(shape.Leaves());
  HLO_REQUIRE(entries == arrays, key, " has ", entries, " entries, for ",
              arrays, " arrays");
  return absl::OkStatus();
}

}  // namespace

Attributes InFlatForm(Attributes attributes, const FlatForm& form) {
  attributes.Set(attr::kCustomCallTarget, std::string(kFlatTarget));
  attributes.RemoveOpaque("operand_layout_constraints");
  const std::pair<absl::string_view, std::string> entries[] = {
      {"hlofuzz_target", form.target},
      {"device", form.device},
      {"input_placements", form.input_placements},
      {"input_layouts", LayoutsOf(form.operands)},
      {"output_placements", form.output_placements},
      {"output_layouts", LayoutsOf(form.result)},
      {"hlofuzz_operands", form.operands.ToString()},
      {"hlofuzz_result", form.result.ToString()}};
  for (const auto& [key, value] : entries)
    SetFrontendAttribute(attributes, key, value);
  return attributes;
}

absl::StatusOr<Literal> RunFlatCall(const Instruction& call,
                                    absl::Span<const Literal> arrays) {
  const auto text = [&](absl::string_view key) {
    return FrontendAttribute(call, key).value_or("");
  };
  const std::string target = text("hlofuzz_target");
  const HostFunction* function = FindCustomCall(target);
  HLO_REQUIRE(function != nullptr && target != kFlatTarget,
              "none is registered for \"", target, "\"");
  HLO_ASSIGN_OR_RETURN(const Shape operands,
                       ParseShape(text("hlofuzz_operands")));
  HLO_ASSIGN_OR_RETURN(const Shape result, ParseShape(text("hlofuzz_result")));
  HLO_REQUIRE(operands.is_tuple() &&
                  std::ranges::equal(operands.Leaves(), arrays,
                                     &Shape::Compatible, {}, &Literal::shape),
              "its operands are not those of hlofuzz_operands");
  HLO_RETURN_IF_ERROR(CheckPlacements(call, "input_placements", operands));
  HLO_RETURN_IF_ERROR(CheckPlacements(call, "output_placements", result));

  // The function gets the call as it was.
  Module module("nested");
  Computation& computation = *module.AddComputation("nested");
  InstructionSpec spec = {.opcode = Opcode::kCustomCall,
                          .shape = result,
                          .attributes = call.attributes()};
  spec.attributes.Set(attr::kCustomCallTarget, target);
  for (const Shape& shape : operands.elements())
    spec.operands.push_back(computation.AddParameter(shape));
  const Value nested = Value::FromLeaves(
      operands, std::vector<Value>(arrays.begin(), arrays.end()));
  HLO_ASSIGN_OR_RETURN(
      const Literal value,
      (*function)(*computation.Add(std::move(spec)),
                  std::vector<Literal>(nested.elements().begin(),
                                       nested.elements().end())));
  return Literal(Value::Tuple(value.Leaves()));
}

std::optional<std::string> FrontendAttribute(const Instruction& op,
                                             absl::string_view key) {
  return op.directives().frontend.Get(key);
}

}  // namespace hlofuzz
