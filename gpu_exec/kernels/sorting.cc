// A thread for each line. It sorts positions, and then moves the elements.

#include <bit>
#include <vector>

#include "base/status.h"
#include "gpu_exec/emitter/functions.h"
#include "gpu_exec/emitter/scalars.h"
#include "gpu_exec/kernels/op_rules.h"

namespace hlofuzz::gpu::kernels {
namespace {

using Less = absl::FunctionRef<Expr(Code&, const Index& a, const Index& b)>;
using Move = absl::FunctionRef<void(Code&, const Index& to, const Index& from)>;

// Moves as many of each line's first elements as the result has room for.
void SortLines(OpWriter& writer, int64_t dim, Less less, Move move) {
  const int64_t kept = writer.outputs()[0].shape.dim(dim);
  if (kept == 0) return;
  Dims starts = writer.inputs()[0].shape.dims();
  const int64_t length = std::exchange(starts[dim], 1);
  const Shape lines = Space(starts);
  const Array room = writer.Scratch(Space({lines.element_count(), 2 * length}));
  writer.ForEach(lines, [&](Code& code, const Index& line) {
    const std::string compare =
        code.IndexLambda(2, ElementType::kPred, [&](const Index& pair) {
          return less(code, line.With(dim, pair[0]), line.With(dim, pair[1]));
        });
    const Expr own_room(Cat("&", room[Index({line.OffsetIn(lines), 0})]));
    const Expr order = code.Let(
        "const s64*", Call("SortPositions", {own_room, length, Expr(compare)}));
    code.Charge(static_cast<double>(length * std::bit_width<uint64_t>(length)) *
                (code.StepsOf(compare) + 1));
    code.For(Space({kept}), [&](const Index& place) {
      move(code, line.With(dim, place[0]),
           line.With(dim, Expr(Cat(order, "[", place[0], "]"))));
    });
  });
}

}  // namespace

absl::Status Sort(OpWriter& writer) {
  const std::vector<Array>& inputs = writer.inputs();
  const auto less = [&](Code& code, const Index& a, const Index& b) {
    Exprs pairs;
    for (const Array& input : inputs)
      pairs.insert(pairs.end(), {input[a], input[b]});
    return CallOnScalars(*writer.op().callee(), pairs, code)[0];
  };
  const auto move = [&](Code& code, const Index& to, const Index& from) {
    for (size_t i = 0; i < inputs.size(); ++i)
      code.Assign(writer.outputs()[i][to], inputs[i][from]);
  };
  SortLines(writer, writer.op().Get(attr::kDimensions)[0], less, move);
  return absl::OkStatus();
}

// Also for the custom-call, whose shapes nothing has verified.
absl::Status TopK(OpWriter& writer) {
  const std::vector<Array>& outputs = writer.outputs();
  HLO_REQUIRE(
      writer.inputs().size() == 1 && outputs.size() == 2 &&
          outputs[0].shape.rank() > 0,
      "it takes one array, and gives some of its values and their indices");
  const Array& input = writer.inputs()[0];
  const Attributes attributes(attr::kK, outputs[0].shape.dims().back());
  HLO_ASSIGN_OR_RETURN(
      const Shape shape,
      InferShape(Opcode::kTopK, {nullptr, {input.shape}, attributes, {}}));
  HLO_REQUIRE(shape.Compatible(writer.op().shape()), "it gives ",
              shape.ToString());

  const int64_t dim = input.shape.rank() - 1;
  const Direction direction =
      writer.op().Get(attr::kLargest) ? Direction::kGt : Direction::kLt;
  const auto less = [&](Code& /*code*/, const Index& a, const Index& b) {
    return CompareElements(input[a], direction, input[b], input.type(),
                           /*in_total_order=*/true);
  };
  const auto move = [&](Code& code, const Index& to, const Index& from) {
    code.Assign(outputs[0][to], input[from]);
    code.Assign(outputs[1][to], from[dim]);
  };
  SortLines(writer, dim, less, move);
  return absl::OkStatus();
}

}  // namespace hlofuzz::gpu::kernels
