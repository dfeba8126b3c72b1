// A block for each square tile of a dot's result. Its threads stage a tile of
// each operand in shared memory, one element each, and then all read those.

#include "gpu_exec/emitter/element_rules.h"
#include "gpu_exec/emitter/scalars.h"
#include "gpu_exec/kernels/op_rules.h"

namespace hlofuzz::gpu::kernels {
namespace {

// Small results get small tiles, so that generated cases span several.
int64_t TileSide(int64_t rows, int64_t columns) {
  return std::min(rows, columns) < 32 ? 4 : 16;
}

void MultiplyTile(OpWriter& writer, const Shape& tiles, int64_t side,
                  Code& code) {
  const DotOperand sides[] = {{writer.op(), 0}, {writer.op(), 1}};
  const ProductSum products(writer.op());
  const Shape terms = sides[0].SpaceOf(sides[0].terms);
  const Shape square = Shape::Array(products.type(), {side, side});
  const Index tile = Index::At(code.LetIndex(Expr("BlockInGrid()")), tiles);
  const Index own = Index::At(code.LetIndex(Expr("ThreadInBlock()")), square);
  const Index batch = Index::At(tile[0], sides[0].SpaceOf(sides[0].batch));

  // These are for each operand: its row of the result, or its column.
  std::vector<Array> staged;
  std::vector<Index> free;
  Exprs exists;
  for (int64_t i = 0; i < 2; ++i) {
    const Shape space = sides[i].SpaceOf(sides[i].free);
    const Expr line = code.LetIndex(tile[i + 1] * side + own[i]);
    free.push_back(Index::At(line, space));
    exists.push_back(Compare(line, "<", space.element_count()));
    staged.push_back({Cat("Shared<", square.type(), ">(",
                          i * side * side * ByteWidth(square.type()), ")"),
                      square});
  }
  const Expr sum = code.Variable(products.type(), Zero(products.type()));
  code.For(0, terms.element_count(), side, [&](const Expr& first) {
    for (int64_t i = 0; i < 2; ++i) {
      const Expr term = code.LetIndex(first + own[1 - i]);
      const Expr element =
          writer
              .inputs()[i][sides[i].At(batch, free[i], Index::At(term, terms))];
      code.If(All({exists[i], Compare(term, "<", terms.element_count())}), [&] {
        code.Assign(staged[i][own], products.Factor(i, element));
      });
    }
    code.Barrier();
    code.If(All(exists), [&] {
      code.For(
          0, Call("ints::Minimum<s64>", {side, terms.element_count() - first}),
          1, side, [&](const Expr& k) {
            code.Assign(sum, products.Plus(sum, staged[0][own.With(1, k)],
                                           staged[1][own.With(0, k)]));
          });
    });
    code.Barrier();
  });
  Exprs at = batch.coordinates();
  for (const Index& part : free)
    at.insert(at.end(), part.coordinates().begin(), part.coordinates().end());
  code.If(All(exists), [&] {
    code.Assign(writer.outputs()[0][Index(at)], products.Result(sum));
  });
}

}  // namespace

bool MultiplyInTiles(OpWriter& writer) {
  if (!writer.op().Is(Opcode::kDot)) return false;
  const DotOperand lhs(writer.op(), 0);
  const DotOperand rhs(writer.op(), 1);
  const int64_t rows = lhs.SpaceOf(lhs.free).element_count();
  const int64_t columns = rhs.SpaceOf(rhs.free).element_count();
  // Otherwise no element of an operand is read twice.
  if (rows < 2 || columns < 2) return false;
  const int64_t side = TileSide(rows, columns);
  const Shape tiles =
      Space({lhs.SpaceOf(lhs.batch).element_count(), CeilOfRatio(rows, side),
             CeilOfRatio(columns, side)});
  writer.PhaseOn({tiles.element_count(), side * side,
                  2 * side * side * ByteWidth(ProductSum(writer.op()).type())},
                 [&](Code& code) { MultiplyTile(writer, tiles, side, code); });
  return true;
}

}  // namespace hlofuzz::gpu::kernels
