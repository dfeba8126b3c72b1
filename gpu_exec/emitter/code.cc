#include "gpu_exec/emitter/code.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_replace.h"
#include "base/hash.h"
#include "base/status.h"
#include "passes/leaves.h"

namespace hlofuzz::gpu {
namespace {

constexpr int64_t kMaxLocalBytes = int64_t{32} * 1024;
// A long statement, such as the choice among a concatenate's operands, counts
// as several.
constexpr double kCharactersInAStep = 60;

}  // namespace

void Code::Append(absl::string_view line) {
  Charge(static_cast<double>(line.size()) / kCharactersInAStep);
  absl::StrAppend(&definition_.text, std::string(size_t{2} * depth_, ' '), line,
                  "\n");
}

void Code::Block(absl::string_view head, absl::FunctionRef<void()> body,
                 absl::string_view tail) {
  Line(head, " {");
  ++depth_;
  body();
  --depth_;
  Line("}", tail);
}

void Code::If(const Expr& condition, absl::FunctionRef<void()> body) {
  if (condition.text() == "true") return body();
  Block(Cat("if (", condition, ")"), body);
}

void Code::Barrier() {
  Line("__syncthreads();");
  Charge(kStepsOfAWait);
}

void Code::Repeat(double times, absl::FunctionRef<void()> body) {
  const double outside = std::exchange(repeats_, repeats_ * times);
  body();
  repeats_ = outside;
}

void Code::For(const Expr& first, const Expr& end, const Expr& step,
               LoopBody body) {
  const int64_t stride = std::max<int64_t>(step.constant().value_or(1), 1);
  const int64_t span =
      end.constant().value_or(1) - first.constant().value_or(0);
  For(first, end, step, (span + stride - 1) / stride, body);
}

void Code::For(const Expr& first, const Expr& end, const Expr& step,
               int64_t trips, LoopBody body) {
  const Expr i(NewName("i"));
  Repeat(std::max(static_cast<double>(trips), 1.0), [&] {
    Block(Cat("for (s64 ", i, " = ", first, "; ", i, " < ", end, "; ",
              step.constant() == 1 ? Cat("++", i) : Cat(i, " += ", step), ")"),
          [&] { body(i); });
  });
}

void Code::For(const Shape& space, IndexBody body) {
  if (space.element_count() == 0) return;
  if (space.element_count() == 1) return body(Index::At(0, space));
  For(0, space.element_count(), 1,
      [&](const Expr& i) { body(Index::At(i, space)); });
}

Expr Code::Let(absl::string_view type, const Expr& value) {
  Expr name(NewName("v"));
  Line(type, " const ", name, " = ", value, ";");
  return name;
}

Expr Code::LetIndex(const Expr& value) {
  return value.binding() == Expr::Binding::kAtom && !value.text().ends_with(')')
             ? value
             : Let(ElementType::kS64, value);
}

Expr Code::Variable(ElementType type, const Expr& value) {
  Expr name(NewName("v"));
  Line(type, " ", name, " = ", value, ";");
  return name;
}

Array Code::Local(const Shape& shape) {
  Array array = {NewName("v"), Shape::Array(shape.type(), shape.dims()),
                 shape.rank() == 0};
  const int64_t size = std::max<int64_t>(shape.element_count(), 1);
  Line(shape.type(), " ", array.name,
       array.is_variable ? "" : Cat("[", size, "]"), ";");
  definition_.local_bytes += ByteSize(shape);
  return array;
}

std::string Code::Lambda(absl::Span<const ElementType> parameters,
                         ElementType result,
                         absl::FunctionRef<Expr(const Exprs&)> body) {
  std::string name = NewName("fn");
  Exprs names;
  Exprs declarations;
  for (const ElementType type : parameters)
    declarations.emplace_back(Cat(type, " ", names.emplace_back(NewName("p"))));
  const double steps_outside = std::exchange(definition_.steps, 0);
  const double repeats_outside = std::exchange(repeats_, 1);
  Block(
      Cat("const auto ", name, " = ", Call("[&]", declarations), " -> ",
          result),
      [&] { Line("return ", body(names), ";"); }, ";");
  lambda_steps_[name] = std::exchange(definition_.steps, steps_outside);
  repeats_ = repeats_outside;
  return name;
}

std::string Code::IndexLambda(int64_t rank, ElementType result,
                              absl::FunctionRef<Expr(const Index&)> body) {
  return Lambda(
      std::vector(rank, ElementType::kS64), result,
      [&](const Exprs& coordinates) { return body(Index(coordinates)); });
}

const std::string& Code::Need(DefinitionPtr definition) {
  if (std::ranges::count(definition_.needs, definition) == 0) {
    definition_.local_bytes += definition->local_bytes;
    return definition_.needs.emplace_back(std::move(definition))->name;
  }
  return definition->name;
}

DefinitionPtr Code::Finish(absl::string_view before, absl::string_view stem,
                           absl::string_view after,
                           absl::string_view prologue) && {
  if (definition_.local_bytes > kMaxLocalBytes) {
    state_.status.Update(
        Unimplemented("a reducer or a mapped computation needs over ",
                      kMaxLocalBytes, " bytes of arrays in each thread"));
  }
  Definition whole = Named(
      before, stem, Cat(after, " {\n", prologue, definition_.text, "}\n"));
  whole.needs = std::move(definition_.needs);
  whole.steps = definition_.steps;
  whole.local_bytes = std::min(definition_.local_bytes, kMaxLocalBytes);
  return std::make_shared<Definition>(std::move(whole));
}

Definition Named(absl::string_view before, absl::string_view stem,
                 absl::string_view after) {
  const std::string name =
      Cat(absl::StrReplaceAll(stem, {{"-", "_"}}), "_",
          absl::Hex(HashCombine(HashBytes(before), HashBytes(after)),
                    absl::kZeroPad16));
  return {name, Cat(before, " ", name, after), {}};
}

}  // namespace hlofuzz::gpu
