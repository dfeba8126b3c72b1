#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "fuzz/generator/operands.h"
#include "fuzz/generator/rules.h"
#include "ir/directives/directives.h"

// JAX's calls of LAPACK, written as JAX writes them. They want their matrices
// in column-major order and overwrite them, so XLA must transpose and copy
// around them.

namespace hlofuzz {
namespace {

Shape ColumnMajor(ElementType type, DimSpan batch, int64_t rows,
                  int64_t columns) {
  const auto first = std::ssize(batch);
  Dims order = {first, first + 1};
  for (int64_t dim = first; dim-- > 0;) order.push_back(dim);
  return Shape::Array(type, Concat(batch, {rows, columns})).WithLayout(order);
}

Attributes CallOf(std::string target, const Shape& operand,
                  std::string config) {
  Attributes attributes(attr::kCustomCallTarget, std::move(target));
  attributes.SetOpaque("operand_layout_constraints",
                       absl::StrCat("{", operand.ToString(), "}"));
  attributes.SetOpaque("api_version", "API_VERSION_TYPED_FFI");
  attributes.SetOpaque(directive::kBackendConfig, std::move(config));
  return attributes;
}

Instruction* Factorization(Scope& scope) {
  using enum ElementType;
  if (!scope.features().library_calls) return nullptr;
  Choices& choices = scope.choices();
  const auto [type, letter] =
      choices.OneOf<std::pair<ElementType, const char*>>(
          {{kF32, "s"}, {kF32, "s"}, {kF64, "d"}, {kC64, "c"}, {kC128, "z"}});
  const Dims batch(choices.Below(2), choices.Between(1, 3));
  const int64_t rows = choices.Between(1, 5);
  const int64_t columns = choices.Percent(50) ? rows : choices.Between(1, 5);
  const int64_t rank = std::min(rows, columns);
  const Shape matrices = ColumnMajor(type, batch, rows, columns);
  const auto vectors = [&](ElementType of) {
    return Shape::Array(of, Concat(batch, {rank}));
  };
  const Shape info = Shape::Array(kS32, batch);

  struct Routine {
    const char* name;
    std::vector<Shape> results;
    std::string config = "{}";
    // The results before this one hold anything.
    int64_t first_defined = 0;
  };
  std::vector<Routine> routines = {
      {"getrf", {matrices, vectors(kS32), info}},
      {"geqrf", {matrices, vectors(type)}},
      {"gesdd",
       {matrices, vectors(RealType(type)), ColumnMajor(type, batch, rows, rank),
        ColumnMajor(type, batch, rank, columns), info},
       absl::StrCat("{mode = ", int{'S'}, " : ui8}"),
       1}};
  if (rows == columns) {
    routines.push_back(
        {IsComplex(type) ? "heevd" : "syevd",
         {matrices, vectors(RealType(type)), info},
         absl::StrCat("{mode = ", int{'V'}, " : ui8, uplo = ",
                      choices.OneOf<int>({'L', 'U'}), " : ui8}")});
  }
  const Routine routine = choices.OneOf(routines);
  Attributes attributes =
      CallOf(absl::StrCat("lapack_", letter, routine.name, "_ffi"), matrices,
             routine.config);
  // hlofuzz's own custom-call-normalization declines a call that has aliases.
  if (!scope.features().beyond_xla)
    attributes.SetOpaque(directive::kAliasing, "{{0}: (0, {})}");
  Instruction* call = scope.Op(
      Opcode::kCustomCall,
      {WithShape(scope, Shape::Array(type, matrices.dims()))},
      {.attributes = attributes, .shape = Shape::Tuple(routine.results)});
  scope.Offer(scope.Element(call, routine.first_defined + 1));
  return scope.Element(call, routine.first_defined);
}

Instruction* SpecialFunction(Scope& scope) {
  if (!scope.features().library_calls || !scope.features().recent_ops)
    return nullptr;
  Instruction* array = AnyArray(scope, kFloatKind);
  if (BitWidth(array->shape().type()) < 16) return nullptr;
  const Shape shape =
      Shape::Array(array->shape().type(), array->shape().dims());
  return scope.Op(
      Opcode::kCustomCall, {array},
      {.attributes =
           CallOf(scope.choices().OneOf({"cpu_lgamma_ffi", "cpu_digamma_ffi"}),
                  shape, "{}"),
       .shape = shape});
}

constexpr Rule kLibraryRules[] = {{Factorization, 8, 4}, {SpecialFunction, 8}};

}  // namespace

absl::Span<const Rule> LibraryRules() { return kLibraryRules; }

}  // namespace hlofuzz
