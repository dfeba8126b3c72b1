// These work in f64 or c128, whatever the type of their arrays.

#include <cmath>

#include "gpu_exec/emitter/scalars.h"
#include "gpu_exec/kernels/op_rules.h"

namespace hlofuzz::gpu::kernels {
namespace {

ElementType WidestLike(ElementType type) {
  return IsComplex(type) ? ElementType::kC128 : ElementType::kF64;
}

// Of one term of a sum of products.
double StepsOfAProduct(ElementType type) { return IsComplex(type) ? 2 : 1; }

// An element of the matrix that `batch` starts with the coordinates of.
Expr Entry(const Array& matrices, const Index& batch, const Index& entry,
           bool transposed) {
  const int64_t rank = matrices.shape.rank();
  return matrices[batch.With(
      transposed ? Dims{rank - 1, rank - 2} : Dims{rank - 2, rank - 1}, entry)];
}

// The part of `scratch` for one index of `space`.
Array RowOf(const Array& scratch, const Shape& space, const Index& index,
            DimSpan sizes, Code& code) {
  const Expr first = scratch[Index({index.OffsetIn(space), 0})];
  return {code.Let(Cat(scratch.type(), "*"), Expr(Cat("&", first))).text(),
          Shape::Array(scratch.type(), sizes)};
}

}  // namespace

// A thread for each matrix.
absl::Status Cholesky(OpWriter& writer) {
  const Array& input = writer.inputs()[0];
  const ElementType wide = WidestLike(input.type());
  const int64_t n = input.shape.dims().back();
  const Shape batches =
      Space(DimSpan(input.shape.dims()).first(input.shape.rank() - 2));
  const Array scratch =
      writer.Scratch(Shape::Array(wide, {batches.element_count(), n * n}));
  const bool upper = !writer.op().Get(attr::kLower);
  writer.ForEach(batches, [&](Code& code, const Index& batch) {
    const Array matrix = RowOf(scratch, batches, batch, {n, n}, code);
    code.For(matrix.shape, [&](const Index& at) {
      code.Assign(matrix[at],
                  Convert(Entry(input, batch, at, upper), input.type(), wide));
    });
    code.Line(Call("Cholesky", {Expr(matrix.name), n}), ";");
    code.Charge(std::pow(n, 3) / 6 * StepsOfAProduct(wide));
    code.For(matrix.shape, [&](const Index& at) {
      code.Assign(Entry(writer.outputs()[0], batch, at, upper),
                  Convert(matrix[at], wide, input.type()));
    });
  });
  return absl::OkStatus();
}

// A thread for each right-hand side.
absl::Status TriangularSolve(OpWriter& writer) {
  const Instruction& op = writer.op();
  const Array& a = writer.inputs()[0];
  const Array& b = writer.inputs()[1];
  const ElementType wide = WidestLike(a.type());
  // x a = b is the transpose of a system with a on the left.
  const bool left = op.Get(attr::kLeftSide);
  const Transposition transposition = op.Get(attr::kTransposeA);
  const bool transposed = left == (transposition != Transposition::kNone);
  const int64_t dim = b.shape.rank() - (left ? 2 : 1);
  Dims starts = b.shape.dims();
  const int64_t n = std::exchange(starts[dim], 1);
  const Shape lines = Space(starts);
  const Array scratch =
      writer.Scratch(Shape::Array(wide, {lines.element_count(), n}));
  writer.ForEach(lines, [&](Code& code, const Index& line) {
    const std::string matrix = code.IndexLambda(2, wide, [&](const Index& at) {
      const Expr entry =
          Convert(Entry(a, line, at, transposed), a.type(), wide);
      return transposition == Transposition::kAdjoint
                 ? Call("Conjugate", {entry})
                 : entry;
    });
    const Array x = RowOf(scratch, lines, line, {n}, code);
    code.For(x.shape, [&](const Index& at) {
      code.Assign(x[at], Convert(b[line.With(dim, at[0])], b.type(), wide));
    });
    code.Line(Call("Substitute", {Expr(matrix), Expr(x.name), n,
                                  op.Get(attr::kLower) != transposed,
                                  op.Get(attr::kUnitDiagonal)}),
              ";");
    code.Charge(std::pow(n, 2) / 2 *
                (code.StepsOf(matrix) + StepsOfAProduct(wide)));
    code.For(x.shape, [&](const Index& at) {
      code.Assign(writer.outputs()[0][line.With(dim, at[0])],
                  Convert(x[at], wide, b.type()));
    });
  });
  return absl::OkStatus();
}

}  // namespace hlofuzz::gpu::kernels
