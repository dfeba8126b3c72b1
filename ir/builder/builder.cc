#include "ir/builder/builder.h"

#include <utility>

#include "absl/strings/escaping.h"
#include "base/status.h"
#include "ir/graph/infer_shape.h"

namespace hlofuzz {

Builder::MetadataScope::MetadataScope(Builder& builder,
                                      const SourceMetadata& metadata)
    : builder_(builder), outer_metadata_(std::move(builder.metadata_)) {
  builder_.metadata_ =
      absl::StrCat("{op_name=\"", absl::CEscape(metadata.op_name),
                   "\" source_file=\"", absl::CEscape(metadata.source_file),
                   "\" source_line=", metadata.source_line, "}");
}

Builder::Builder(Module& module, std::string name)
    : computation_(module.AddComputation(std::move(name))) {}

Builder::Builder(Builder& outer, std::string name)
    : computation_(outer.module().AddComputation(std::move(name))),
      outer_(&outer),
      metadata_(outer.metadata_) {}

Instruction* Builder::Op(Opcode opcode, InstructionSpan operands,
                         Options options) {
  InstructionSpec spec = {.opcode = opcode,
                          .attributes = std::move(options.attributes)};
  for (Instruction* operand : operands) {
    spec.operands.push_back(Import(operand));
    if (spec.operands.back() == nullptr) return nullptr;
  }
  spec.callees = CalleesFor(opcode, spec.operands, options.callees);
  const std::optional<Shape>& declared = options.shape;
  const absl::StatusOr<Shape> inferred =
      InferShape(spec, declared.has_value() ? &*declared : nullptr);
  if (!inferred.ok())
    return Fail(WithContext(inferred.status(), NameOf(opcode)));
  spec.shape = declared.value_or(*inferred);
  if (!spec.shape.Compatible(*inferred)) {
    return Fail(InvalidArgument(NameOf(opcode), ": its shape must be ",
                                inferred->ToString(), ", not ",
                                spec.shape.ToString()));
  }
  if (!metadata_.empty()) spec.attributes.set_metadata(metadata_);
  return computation_->Add(std::move(spec));
}

std::optional<Shape> Builder::ShapeOf(Opcode opcode, InstructionSpan operands,
                                      const Options& options) {
  if (options.shape.has_value()) return options.shape;
  const absl::StatusOr<Shape> shape =
      InferShape({.opcode = opcode,
                  .operands = {operands.begin(), operands.end()},
                  .callees = CalleesFor(opcode, operands, options.callees),
                  .attributes = options.attributes},
                 nullptr);
  return shape.ok() ? std::optional(*shape) : std::nullopt;
}

Instruction* Builder::Parameter(const Shape& shape) {
  const auto number = static_cast<int64_t>(computation_->parameters().size());
  return Op(Opcode::kParameter, {},
            {.attributes = {attr::kParameterNumber, number}, .shape = shape});
}

Instruction* Builder::Constant(const Literal& value) {
  return Op(Opcode::kConstant, {},
            {.attributes = {attr::kValue, value}, .shape = value.shape()});
}

Instruction* Builder::Compare(Direction direction, Instruction* lhs,
                              Instruction* rhs) {
  return Op(Opcode::kCompare, {lhs, rhs},
            {.attributes = {attr::kDirection, direction}});
}

Instruction* Builder::Element(Instruction* tuple, int64_t index) {
  return Op(Opcode::kGetTupleElement, {tuple},
            {.attributes = {attr::kIndex, index}});
}

InstructionList Builder::Elements(Instruction* tuple) {
  InstructionList elements;
  for (int64_t i = 0; tuple != nullptr && i < tuple->shape().tuple_size();
       ++i) {
    elements.push_back(Element(tuple, i));
  }
  return elements;
}

Instruction* Builder::Import(Instruction* value) {
  if (value == nullptr) {
    // The cause may lie in an enclosing builder.
    for (const Builder* b = this; b != nullptr; b = b->outer_) Fail(b->status_);
    return Fail(InvalidArgument("an operand is null"));
  }
  if (value->parent() == computation_) return value;
  if (outer_ == nullptr) {
    return Fail(InvalidArgument(Describe(*value), " is not in scope"));
  }
  Instruction* in_outer = outer_->Import(value);
  if (in_outer == nullptr) return Fail(outer_->status_);
  Instruction*& parameter = captured_parameters_[in_outer];
  if (parameter == nullptr) {
    parameter = Parameter(in_outer->shape());
    captured_.push_back(in_outer);
  }
  return parameter;
}

Instruction* Builder::Fail(const absl::Status& status) {
  status_.Update(status);
  return nullptr;
}

absl::StatusOr<Computation*> Builder::Build(Instruction* root) {
  computation_->set_root(Import(root));
  if (status_.ok()) return computation_;
  module().RemoveIfUncalled(computation_);
  return status_;
}

}  // namespace hlofuzz
