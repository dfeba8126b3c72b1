#include "fuzz/targets/xla/flat_signature.h"

#include <algorithm>

#include "base/status.h"
#include "ir/builder/builder.h"
#include "ir/directives/directives.h"
#include "ir/graph/cloner.h"
#include "ir/graph/module_directives.h"

namespace hlofuzz {
namespace {

Instruction* ParametersFor(Builder& builder, const Shape& shape) {
  if (!shape.is_tuple())
    return builder.Parameter(
        shape.is_array() ? Shape::Array(shape.type(), shape.dims()) : shape);
  InstructionList elements;
  for (const Shape& element : shape.elements())
    elements.push_back(ParametersFor(builder, element));
  return builder.Op(Opcode::kTuple, elements);
}

void AppendArrays(Builder& builder, Instruction* value,
                  InstructionList& arrays) {
  if (!value->shape().is_tuple()) return arrays.push_back(value);
  for (Instruction* element : builder.Elements(value))
    AppendArrays(builder, element, arrays);
}

// The text of a sharding for each array of `value`, or none if it has none.
absl::StatusOr<std::vector<std::string>> ShardingTextsOf(
    const Instruction& value) {
  const std::optional<Sharding>& sharding = value.directives().sharding;
  const size_t arrays = value.shape().Leaves().size();
  std::vector<std::string> texts;
  if (!sharding.has_value() || arrays == 0) return texts;
  if (sharding->kind != Sharding::Kind::kTuple) {
    texts.resize(
        arrays,
        std::string(value.attributes().OpaqueText(directive::kSharding)));
    return texts;
  }
  if (!sharding->is_printable() || sharding->leaves.size() != arrays)
    return Unimplemented("cannot take the sharding of ", Describe(value),
                         " apart, as jaxlib would need");
  for (const Sharding& leaf : sharding->leaves)
    texts.push_back(leaf.ToString());
  return texts;
}

absl::Status CopyShardings(const Computation& old, Computation& flat) {
  int64_t first = 0;
  for (const Instruction* parameter : old.parameters()) {
    HLO_ASSIGN_OR_RETURN(const auto texts, ShardingTextsOf(*parameter));
    for (int64_t i = 0; i < texts.size(); ++i)
      flat.parameter(first + i)->mutable_attributes().SetOpaque(
          directive::kSharding, texts[i]);
    // Shardy's sharding is among these.
    if (const absl::string_view frontend =
            parameter->attributes().OpaqueText(directive::kFrontend);
        !frontend.empty() && !parameter->shape().is_tuple())
      flat.parameter(first)->mutable_attributes().SetOpaque(
          directive::kFrontend, std::string(frontend));
    first += std::ssize(parameter->shape().Leaves());
  }
  HLO_ASSIGN_OR_RETURN(const auto texts, ShardingTextsOf(*old.root()));
  if (!texts.empty())
    flat.root()->mutable_attributes().SetOpaque(
        directive::kSharding,
        flat.root()->shape().is_tuple()
            ? absl::StrCat("{", absl::StrJoin(texts, ", "), "}")
            : texts[0]);
  return absl::OkStatus();
}

// The number of the array at `path` among those of `shape`, if there is one.
std::optional<int64_t> ArrayAt(const Shape& shape, DimSpan path) {
  if (path.empty()) return shape.is_tuple() ? std::nullopt : std::optional(0);
  if (path[0] < 0 || path[0] >= shape.tuple_size()) return std::nullopt;
  std::optional<int64_t> number =
      ArrayAt(shape.element(path[0]), path.subspan(1));
  for (int64_t i = 0; number.has_value() && i < path[0]; ++i)
    *number += std::ssize(shape.element(i).Leaves());
  return number;
}

int64_t BytesOf(const Shape& array) {
  return array.element_count() * ByteWidth(array.type());
}

absl::StatusOr<std::vector<Alias>> Flattened(std::vector<Alias> donations,
                                             const Signature& signature) {
  const Shape parameters =
      Shape::Tuple({signature.parameters.begin(), signature.parameters.end()});
  const std::vector<Shape> inputs = parameters.Leaves();
  const std::vector<Shape> outputs = signature.result.Leaves();
  for (Alias& alias : donations) {
    const std::string text = AliasesToString({alias});
    alias.path.insert(alias.path.begin(), alias.input);
    const std::optional<int64_t> input =
        ArrayAt(parameters, std::exchange(alias.path, {}));
    HLO_REQUIRE(input.has_value(), "the donation ", text, " names no input");
    alias.input = *input;
    if (!alias.output.has_value()) continue;
    const std::optional<int64_t> output =
        ArrayAt(signature.result, *alias.output);
    HLO_REQUIRE(output.has_value() &&
                    BytesOf(outputs[*output]) == BytesOf(inputs[*input]),
                "the donation ", text, " names no output of its input's size");
    alias.output = outputs.size() == 1 ? Dims() : Dims{*output};
  }
  return donations;
}

}  // namespace

bool HasNestedSignature(const Module& module) {
  const Signature signature = module.entry()->signature();
  return std::ranges::any_of(signature.parameters, &Shape::is_tuple) ||
         std::ranges::any_of(signature.result.elements(), &Shape::is_tuple);
}

absl::Status FlattenSignature(Module& module) {
  Computation* old = module.entry();
  const Signature signature = old->signature();
  HLO_ASSIGN_OR_RETURN(std::vector<Alias> donations, DonationsOf(module));
  HLO_ASSIGN_OR_RETURN(donations, Flattened(donations, signature));
  SetDonations(module, donations);
  // Some jaxlibs turn a tuple of one into that array, and some do not. An alias
  // must know which it names.
  const bool gives_one_array =
      !donations.empty() && signature.result.Leaves().size() == 1;
  if (!HasNestedSignature(module) &&
      !(gives_one_array && signature.result.is_tuple()))
    return absl::OkStatus();

  Builder builder(module, old->name());
  InstructionList arguments;
  for (const Shape& shape : signature.parameters)
    arguments.push_back(ParametersFor(builder, shape));
  InstructionList arrays;
  AppendArrays(builder, InlineInto(builder.computation(), *old, arguments),
               arrays);
  HLO_ASSIGN_OR_RETURN(
      Computation * flat,
      builder.Build(gives_one_array ? arrays[0]
                                    : builder.Op(Opcode::kTuple, arrays)));
  HLO_RETURN_IF_ERROR(CopyShardings(*old, *flat));
  module.set_entry(flat);
  module.RemoveIfUncalled(old);
  return absl::OkStatus();
}

}  // namespace hlofuzz
