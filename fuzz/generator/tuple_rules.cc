#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "fuzz/generator/operands.h"
#include "fuzz/generator/rules.h"
#include "ir/custom_call/registry.h"
#include "ir/directives/directives.h"

namespace hlofuzz {
namespace {

Instruction* Pack(Scope& scope) {
  InstructionList elements;
  for (int64_t i = scope.choices().Between(1, 3); i > 0; --i) {
    Instruction* element = AnyArray(scope);
    if (scope.choices().Percent(15))
      element = scope.Op(Opcode::kTuple, {element});
    elements.push_back(element);
  }
  if (scope.features().beyond_xla && scope.choices().Percent(5))
    elements.push_back(scope.Op(Opcode::kTuple, {}));
  return scope.Op(Opcode::kTuple, elements);
}

Instruction* TupleConstant(Scope& scope) {
  std::vector<Value> elements;
  for (int64_t i = scope.choices().Between(1, 2); i > 0; --i) {
    const Shape shape =
        Shape::Array(scope.features().Type(scope.choices(), kArrayKinds),
                     Dims(scope.choices().Below(3), 2));
    const Literal array = scope.features().Values(scope.choices(), shape);
    elements.push_back(scope.choices().Percent(20) ? Value::Tuple({array})
                                                   : Value(array));
  }
  return scope.Constant(Literal(Value::Tuple(std::move(elements))));
}

Instruction* Barrier(Scope& scope) {
  Instruction* value =
      scope.choices().Percent(50) ? Pack(scope) : AnyArray(scope);
  // XLA's verifier refuses a copy of floats of several types.
  const bool copies =
      value->shape().tuple_size() < 2 && scope.choices().Percent(40);
  return scope.Op(copies ? Opcode::kCopy : Opcode::kOptBarrier, {value});
}

// Takes a tuple apart and puts it together again, not always as it was, and
// perhaps with elements of another tuple.
Instruction* Repack(Scope& scope) {
  Choices& choices = scope.choices();
  const Instruction* read = scope.Find([](const Instruction& value) {
    return value.Is(Opcode::kGetTupleElement);
  });
  if (read == nullptr) return nullptr;
  Instruction* tuple = read->operand(0);
  Dims order = Sequence(tuple->shape().tuple_size());
  if (choices.Percent(30)) order = choices.Shuffled(order);
  if (order.size() > 1 && choices.Percent(20)) order.pop_back();
  Instruction* other = tuple;
  if (!tuple->shape().is_dynamic() && choices.Percent(30))
    other = scope.Op(Opcode::kOptBarrier, {WithShape(scope, tuple->shape())});
  InstructionList elements;
  for (const int64_t index : order)
    elements.push_back(scope.Element(choices.OneOf({tuple, other}), index));
  // Without the barrier, its users would see through the new tuple.
  return scope.Op(Opcode::kOptBarrier, {scope.Op(Opcode::kTuple, elements)});
}

// The identity that JAX wraps a value in to constrain its sharding.
Instruction* Annotation(Scope& scope) {
  // This is GSPMD's form, and Shardy would decline the whole module.
  if (scope.features().mesh.has_value()) return nullptr;
  Instruction* value = AnyArray(scope);
  Attributes attributes(attr::kCustomCallTarget, "Sharding");
  attributes.SetOpaque(directive::kSharding, Sharding().ToString());
  return scope.Op(Opcode::kCustomCall, {value},
                  {.attributes = attributes, .shape = value->shape()});
}

Instruction* CustomCall(Scope& scope) {
  Choices& choices = scope.choices();
  InstructionList operands;
  std::vector<Shape> shapes;
  std::vector<absl::string_view> places;
  for (int64_t i = choices.Between(1, 3); i > 0; --i) {
    operands.push_back(choices.Percent(30) ? Pack(scope) : AnyArray(scope));
    shapes.insert(shapes.begin(), operands.back()->shape());
    places.emplace_back(choices.Percent(30) ? "h" : "d");
  }
  Attributes attributes(attr::kCustomCallTarget, std::string(kReverseTarget));
  if (choices.Percent(50))
    attributes.SetOpaque(directive::kFrontend,
                         absl::StrCat("{input_placements=\"",
                                      absl::StrJoin(places, ","), "\"}"));
  if (choices.Percent(20)) {
    const auto with_layout = [&](std::string* text,
                                 const Instruction* operand) {
      const Shape& shape = operand->shape();
      (shape.is_tuple() ? shape
                        : shape.WithLayout(choices.Permutation(shape.rank())))
          .AppendTo(*text);
    };
    attributes.SetOpaque(
        "operand_layout_constraints",
        absl::StrCat("{", absl::StrJoin(operands, ", ", with_layout), "}"));
  }
  return scope.Op(Opcode::kCustomCall, operands,
                  {.attributes = attributes, .shape = Shape::Tuple(shapes)});
}

constexpr Rule kTupleRules[] = {{CustomCall, 3, 3}, {Pack, 7},
                                {Barrier, 2},       {Repack, 2, 4},
                                {Annotation, 1},    {TupleConstant, 1}};

}  // namespace

absl::Span<const Rule> TupleRules() { return kTupleRules; }

Attributes SideEffectAttributes() {
  Attributes attributes(attr::kCustomCallTarget, std::string(kReverseTarget));
  attributes.Set(attr::kCustomCallHasSideEffect, true);
  return attributes;
}

void AddSideEffect(Scope& scope, Instruction* value) {
  Instruction* call = scope.Op(Opcode::kCustomCall, {value},
                               {.attributes = SideEffectAttributes(),
                                .shape = Shape::Tuple({value->shape()})});
  if (scope.choices().Percent(70)) scope.Offer(call);
}

}  // namespace hlofuzz
