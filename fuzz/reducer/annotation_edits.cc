// Edits to what has no bearing on a module's result.

#include <algorithm>
#include <functional>
#include <map>
#include <string>
#include <utility>

#include "fuzz/case/xla_options.h"
#include "fuzz/reducer/reductions.h"
#include "fuzz/reducer/refit.h"

namespace hlofuzz {
namespace {

// Any op can do without these. What else an opaque op has, it may need.
constexpr absl::string_view kOptionalAttributes[] = {
    "sharding", "frontend_attributes", "origin", "statistics"};

Shape RowMajor(const Shape& shape) {
  return MapArrays(shape, [](const Shape& array) {
    return array.is_dynamic() ? array
                              : Shape::Array(array.type(), array.dims());
  });
}

// The layouts of these are part of what they mean.
bool NeedsLayout(const Instruction* op) {
  return op->Is(Opcode::kCustomCall) &&
         !op->attributes().OpaqueText("operand_layout_constraints").empty();
}

}  // namespace

namespace edits {

// A site is one kind of annotation, wherever it is.
void StripAnnotations(Draft& draft, Chunk& chunk) {
  std::map<std::string, std::vector<std::function<void()>>> kinds;
  ModuleHeader& header = draft.module().mutable_header();
  for (const OpaqueAttribute& attribute : header.attributes) {
    if (attribute.name == "frontend_attributes" &&
        !XlaOptionsOf(draft.module()).empty())
      continue;
    kinds["header " + attribute.name].emplace_back(
        [&, attribute] { std::erase(header.attributes, attribute); });
  }
  for (Computation* computation : draft.module().computations()) {
    if (!computation->attributes().empty())
      kinds["threads"].emplace_back(
          [=] { computation->mutable_attributes().clear(); });
  }
  if (!header.tables.empty())
    kinds["metadata"].emplace_back([&] { header.tables.clear(); });
  for (Instruction* op : draft.instructions()) {
    Attributes* attributes = &op->mutable_attributes();
    if (!attributes->metadata().empty())
      kinds["metadata"].emplace_back([=] { attributes->set_metadata(""); });
    if (!op->control_predecessors().empty())
      kinds["control edges"].emplace_back(
          [=] { op->ClearControlPredecessors(); });
    if (RowMajor(op->shape()) != op->shape() && !NeedsLayout(op))
      kinds["layouts"].emplace_back(
          [=] { op->set_shape(RowMajor(op->shape())); });
    for (const OpaqueAttribute& attribute : attributes->opaque()) {
      if (op->Is(Opcode::kOpaque) &&
          std::ranges::count(kOptionalAttributes, attribute.name) == 0)
        continue;
      kinds[attribute.name].emplace_back([attributes, name = attribute.name] {
        attributes->RemoveOpaque(name);
      });
    }
  }
  std::vector<std::string> names;
  for (const auto& [name, strippers] : kinds) names.push_back(name);
  for (const std::string& name : chunk.Of(names)) {
    for (const auto& strip : kinds[name]) strip();
  }
}

// These go last, since many make XLA quicker.
void DropXlaOptions(Draft& draft, Chunk& chunk) {
  XlaOptions rest = XlaOptionsOf(draft.module());
  for (const OpaqueAttribute& option : chunk.Of(rest)) {
    std::erase(rest, option);
    SetXlaOptions(draft.module(), rest);
  }
}

void Rename(Draft& draft, Chunk& chunk) {
  for (Module* module : chunk.Of(std::vector{&draft.module()})) {
    absl::flat_hash_map<std::string, int> counts;
    const auto next = [&](absl::string_view stem) {
      return absl::StrCat(stem, counts[stem]++);
    };
    module->mutable_header().name = "reduced";
    for (Computation* computation : module->computations()) {
      const InstructionList callers = computation->caller_instructions();
      const bool is_condition =
          std::ranges::any_of(callers, [&](const Instruction* caller) {
            return caller->Is(Opcode::kWhile) &&
                   caller->while_condition() == computation;
          });
      const bool is_body = computation->UniqueCaller(Opcode::kWhile) != nullptr;
      computation->set_name(computation->is_entry()
                                ? "main"
                                : next(is_condition ? "condition"
                                       : is_body    ? "body"
                                                    : "callee"));
    }
    for (Instruction* op : draft.instructions()) {
      op->set_name(next(op->Is(Opcode::kParameter)  ? "p"
                        : op->Is(Opcode::kConstant) ? "k"
                                                    : "v"));
    }
  }
}

}  // namespace edits
}  // namespace hlofuzz
