// Rewrites each custom-call into the flat form of ir/custom_call/flat_form.h:
//
//   r = custom-call((a, b), c), custom_call_target="f"
//   =>  r = custom-call(a, b, c), custom_call_target="hlofuzz.flat", ...
//
// The call's frontend attributes may say where it runs and where its arrays
// lie: device, input_placements and output_placements, each "d" or "h". A list
// has one entry for all, one for each operand or result, or one for each of
// their arrays. Annotations such as Sharding are no calls, and stay.

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "base/status.h"
#include "ir/custom_call/flat_form.h"
#include "ir/custom_call/registry.h"
#include "ir/directives/directives.h"
#include "ir/graph/manual_regions.h"
#include "ir/text/shape_text.h"
#include "passes/inserter.h"
#include "passes/leaves.h"
#include "passes/pass.h"
#include "passes/rewriter.h"

namespace hlofuzz {
namespace {

bool IsPlace(absl::string_view word) { return word == "d" || word == "h"; }

// One for each array of `values`.
absl::StatusOr<std::string> Placements(const Instruction& call,
                                       absl::string_view key,
                                       absl::Span<const Shape> values,
                                       const std::string& device) {
  std::string text = FrontendAttribute(call, key).value_or(device);
  const std::vector<std::string> given =
      text.empty() ? std::vector<std::string>()
                   : std::vector<std::string>(absl::StrSplit(text, ','));
  HLO_REQUIRE(std::ranges::all_of(given, IsPlace), key, " is \"", text,
              "\", but a place is d or h");
  std::vector<std::string> places;
  for (size_t i = 0; i < values.size() && !given.empty(); ++i)
    places.insert(places.end(), LeafCount(values[i]),
                  given[std::min(i, given.size() - 1)]);
  const int64_t arrays =
      LeafCount(Shape::Tuple({values.begin(), values.end()}));
  if (given.size() == arrays) return text;
  HLO_REQUIRE(given.size() == 1 || given.size() == values.size(), key, " has ",
              given.size(), " entries, for ", values.size(), " values of ",
              arrays, " arrays");
  return absl::StrJoin(places, ",");
}

// With the layouts that the call demands, if it does.
absl::StatusOr<Shape> OperandShapes(const Instruction& call) {
  std::vector<Shape> shapes;
  for (const Instruction* operand : call.operands())
    shapes.push_back(operand->shape());
  HLO_ASSIGN_OR_RETURN(Shape actual, Shape::CreateTuple(std::move(shapes)));
  const absl::string_view list =
      call.attributes().OpaqueText("operand_layout_constraints");
  if (list.empty()) return actual;
  const absl::StatusOr<Shape> demanded =
      ParseShape(absl::StrCat("(", list.substr(1, list.size() - 2), ")"));
  HLO_REQUIRE(demanded.ok() && demanded->Compatible(actual),
              "its operand_layout_constraints do not match its operands");
  return *demanded;
}

absl::StatusOr<FlatForm> PlanFor(const Instruction& call) {
  HLO_REQUIRE(call.callees().empty(),
              "the flat form has no called computations");
  HLO_REQUIRE(call.directives().aliasing.empty() &&
                  !call.directives().sharding.has_value(),
              "the flat form has no aliasing and no sharding");
  FlatForm form = {.target = call.Get(attr::kCustomCallTarget),
                   .device = FrontendAttribute(call, "device").value_or("d"),
                   .result = call.shape()};
  HLO_REQUIRE(IsPlace(form.device), "device is \"", form.device,
              "\", but a place is d or h");
  HLO_ASSIGN_OR_RETURN(form.operands, OperandShapes(call));
  for (const Shape& leaf :
       Shape::Tuple({form.operands, form.result}).Leaves()) {
    HLO_REQUIRE(leaf.is_array() && !leaf.is_dynamic(), leaf.ToString(),
                " is no array of fixed sizes");
  }
  HLO_ASSIGN_OR_RETURN(form.input_placements,
                       Placements(call, "input_placements",
                                  form.operands.elements(), form.device));
  HLO_ASSIGN_OR_RETURN(
      form.output_placements,
      Placements(call, "output_placements",
                 call.shape().is_tuple() ? call.shape().elements()
                                         : std::vector{call.shape()},
                 form.device));
  return form;
}

void AppendArraysOf(Instruction* value, const Inserter& add,
                    InstructionList& arrays) {
  if (value->shape().is_array()) return arrays.push_back(value);
  for (int64_t i = 0; i < value->shape().tuple_size(); ++i)
    AppendArraysOf(
        value->Is(Opcode::kTuple) ? value->operand(i) : add.Element(value, i),
        add, arrays);
}

Instruction* Nested(const Shape& shape, Instruction* flat, int64_t& next,
                    const Inserter& add) {
  if (shape.is_array()) return add.Element(flat, next++);
  InstructionList elements;
  for (const Shape& element : shape.elements())
    elements.push_back(Nested(element, flat, next, add));
  return add.Tuple(elements);
}

// Users that read an element get it straight from the flat call.
void Rewire(Instruction* old_value, Instruction* new_value,
            Rewriter& rewriter) {
  Computation& computation = *old_value->parent();
  for (Instruction* user : old_value->users()) {
    if (!user->Is(Opcode::kGetTupleElement) || !IsFree(*user)) continue;
    Rewire(user, new_value->operand(user->Get(attr::kIndex)), rewriter);
    computation.Remove(user);
  }
  computation.ReplaceUses(old_value, new_value);
}

void Flatten(Instruction* call, const FlatForm& form, Rewriter& rewriter) {
  const Inserter add(*call);
  InstructionList arrays;
  for (Instruction* operand : call->operands())
    AppendArraysOf(operand, add, arrays);
  const std::vector<Shape> demanded = form.operands.Leaves();
  for (size_t i = 0; i < arrays.size(); ++i) {
    if (arrays[i]->shape() != demanded[i])
      arrays[i] = AddCopy(arrays[i], demanded[i]);
  }
  Instruction* flat =
      add.Shaped(Opcode::kCustomCall, Shape::Tuple(call->shape().Leaves()),
                 arrays, InFlatForm(call->attributes(), form));
  for (Instruction* predecessor : call->control_predecessors())
    flat->AddControlPredecessor(predecessor);
  for (Instruction* successor : call->control_successors())
    successor->AddControlPredecessor(flat);
  int64_t next = 0;
  Instruction* nested = Nested(call->shape(), flat, next, add);
  Rewire(call, nested, rewriter);
  rewriter.Erase(call);
  if (rewriter.IsDead(*nested)) rewriter.Erase(nested);
}

absl::StatusOr<bool> NormalizeCustomCalls(Module& module) {
  // All are planned first, so that an error leaves the module as it was.
  std::vector<std::pair<Instruction*, FlatForm>> plans;
  for (const Computation* computation : module.computations()) {
    for (Instruction* op : computation->instructions()) {
      if (!op->Is(Opcode::kCustomCall) || !IsRewritable(*computation)) continue;
      const std::string& target = op->Get(attr::kCustomCallTarget);
      if (IsAnnotation(target) || target == kFlatTarget ||
          IsManualBoundary(*op))
        continue;
      absl::StatusOr<FlatForm> form = PlanFor(*op);
      if (!form.ok())
        return Unimplemented("cannot flatten ", Describe(*op), ": ",
                             form.status().message());
      plans.emplace_back(op, *std::move(form));
    }
  }
  Rewriter rewriter(module);
  for (const auto& [call, form] : plans) {
    const Computation& computation = *call->parent();
    if (call->is_removed() || computation.is_removed()) continue;
    Flatten(call, form, rewriter);
    // The flat call no longer reads an empty tuple.
    Instruction* fusion = computation.UniqueCaller(Opcode::kFusion);
    if (fusion != nullptr && computation.has_single_call_site())
      rewriter.TidyFusion(*fusion);
  }
  return !plans.empty();
}

const PassRegistration kCustomCallNormalization({
    .name = "custom-call-normalization",
    .description =
        "Gives custom-calls flat operands and results, with places and layouts",
    .run = NormalizeCustomCalls,
});

}  // namespace
}  // namespace hlofuzz
