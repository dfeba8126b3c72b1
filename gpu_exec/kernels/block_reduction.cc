// A block for each element of a reduce, or of a fusion that ends in one. Each
// thread folds a stretch of the terms, and a tree in shared memory joins those.
// The terms keep their order, and the initial value counts once.

#include <algorithm>
#include <bit>
#include <vector>

#include "gpu_exec/emitter/functions.h"
#include "gpu_exec/emitter/fused.h"
#include "gpu_exec/kernels/op_rules.h"

namespace hlofuzz::gpu::kernels {
namespace {

// Low, so that generated cases take this way too.
constexpr int64_t kMinTerms = 4;
constexpr int64_t kMaxResultsForATerm = 64;
constexpr uint64_t kMaxReducingThreads = 256;
// With these two, shared memory stays within 32 KiB.
constexpr size_t kMaxReducedArrays = 8;
constexpr int64_t kWidestElement = 16;

void ReduceInBlock(OpWriter& writer, const Shape& terms, int64_t threads,
                   Code& code) {
  const Instruction& reduce = Fused::RootOf(writer.op());
  const std::vector<Array>& outputs = writer.outputs();
  const int64_t count = std::ssize(outputs);
  const int64_t rank = reduce.operand(0)->shape().rank();
  const Dims kept = OtherDims(rank, reduce.Get(attr::kDimensions));
  const Fused fused(writer.op(), writer.inputs(), code);
  const Expr thread = code.LetIndex(Expr("ThreadInBlock()"));
  const Index result =
      Index::At(code.LetIndex(Expr("BlockInGrid()")), outputs[0].shape);

  const auto for_arrays = [&](absl::FunctionRef<Expr(int64_t)> make) {
    Exprs all;
    for (int64_t i = 0; i < count; ++i) all.push_back(make(i));
    return all;
  };
  const auto read_term = [&](const Expr& number) {
    const Index at = Index()
                         .With(kept, result)
                         .With(OtherDims(rank, kept), Index::At(number, terms));
    return for_arrays([&](int64_t i) { return fused.ReadOperand(i, at); });
  };
  const auto partials_of = [&](const Expr& owner) {
    return for_arrays([&](int64_t i) {
      return Expr(Cat("Shared<", outputs[i].type(), ">(",
                      i * threads * kWidestElement, ")[", owner, "]"));
    });
  };

  const Expr first = code.LetIndex(thread * terms.element_count() / threads);
  const Exprs sums = partials_of(thread);
  const Exprs first_terms = read_term(first);
  for (int64_t i = 0; i < count; ++i) code.Assign(sums[i], first_terms[i]);
  code.For(first + 1, (thread + 1) * terms.element_count() / threads, 1,
           terms.element_count() / threads, [&](const Expr& number) {
             Accumulate(*reduce.callee(), sums, read_term(number), code);
           });
  code.For(0, std::countr_zero<uint64_t>(threads), 1, [&](const Expr& level) {
    code.Barrier();
    const Expr gap = code.LetIndex(Expr(Cat("(1 << ", level, ")")));
    code.If(Compare(thread % (gap * 2), "==", 0), [&] {
      Accumulate(*reduce.callee(), sums, partials_of(thread + gap), code);
    });
  });
  code.If(Compare(thread, "==", 0), [&] {
    const Exprs totals =
        for_arrays([&](int64_t i) { return outputs[i][result]; });
    for (int64_t i = 0; i < count; ++i)
      code.Assign(totals[i], fused.ReadOperand(count + i, Index()));
    Accumulate(*reduce.callee(), totals, sums, code);
  });
}

}  // namespace

bool ReduceInBlocks(OpWriter& writer) {
  const Instruction& reduce = Fused::RootOf(writer.op());
  if (!reduce.Is(Opcode::kReduce) ||
      writer.outputs().size() > kMaxReducedArrays)
    return false;
  const Shape& array = reduce.operand(0)->shape();
  Dims reduced = reduce.Get(attr::kDimensions);
  std::ranges::sort(reduced);
  const Shape terms = Space(Pick(array.dims(), reduced));
  const int64_t results = writer.outputs()[0].shape.element_count();
  if (terms.element_count() < kMinTerms ||
      results > kMaxResultsForATerm * terms.element_count())
    return false;
  const auto threads = static_cast<int64_t>(
      std::min(std::bit_floor<uint64_t>(terms.element_count() / 2),
               kMaxReducingThreads));
  writer.PhaseOn(
      {results, threads,
       std::ssize(writer.outputs()) * threads * kWidestElement},
      [&](Code& code) { ReduceInBlock(writer, terms, threads, code); });
  return true;
}

}  // namespace hlofuzz::gpu::kernels
