// rng-bit-generator. Each element works out the block of bits that it is part
// of. The state is a key and a counter.

#include <algorithm>
#include <utility>

#include "base/status.h"
#include "gpu_exec/kernels/op_rules.h"

namespace hlofuzz::gpu::kernels {
namespace {

// Which block an element is from, and which word of it.
struct Draw {
  Expr block;
  Expr word;
  int64_t block_count;
};

Draw DrawInOrder(const Shape& bits, const Index& index, int64_t words) {
  const Expr offset = index.OffsetIn(Space(bits.dims()));
  return {offset / words, offset % words,
          CeilOfRatio(bits.element_count(), words)};
}

// XLA gives the two words of a Threefry block to neighbours along the first
// dimension of even size, or else along the longest.
Draw DrawInPairs(const Shape& bits, const Index& index) {
  Dims pairs = bits.dims();
  auto* paired =
      std::ranges::find(pairs, 0, [](int64_t size) { return size % 2; });
  if (paired == pairs.end()) paired = std::ranges::max_element(pairs);
  *paired = CeilOfRatio(*paired, 2);
  const int64_t dim = paired - pairs.begin();
  return {index.With(dim, index[dim] / 2).OffsetIn(Space(pairs)),
          index[dim] % 2, Product(pairs)};
}

}  // namespace

absl::Status RandomBits(OpWriter& writer) {
  const Array& state = writer.inputs()[0];
  const Array& bits = writer.outputs()[1];
  const int64_t size = state.shape.element_count();
  HLO_REQUIRE(state.type() == ElementType::kU64 && state.shape.rank() == 1 &&
                  (size == 2 || size == 3) &&
                  IsKind(bits.type(), kIntegerKinds | kFloatKind),
              "the state must be u64[2] or u64[3], and the result an array of "
              "integers or floats");
  const bool philox =
      writer.op().Get(attr::kRngAlgorithm) != RngAlgorithm::kThreeFry;
  const int word_bits = std::max(BitWidth(bits.type()), 32);
  const auto draw_at = [&](const Index& index) {
    if (!philox && word_bits == 32 && bits.shape.rank() > 0)
      return DrawInPairs(bits.shape, index);
    return DrawInOrder(bits.shape, index, (philox ? 128 : 64) / word_bits);
  };
  const auto word_of = [](const Array& words, int i) {
    return words[Index({i})];
  };
  const Expr key = word_of(state, 0);
  const Expr low = word_of(state, 1);
  // With a state of two words, the key doubles as the counter's high half.
  const Expr high = word_of(state, size == 3 ? 2 : 0);

  writer.ForEach(bits.shape, [&](Code& code, const Index& index) {
    const Draw draw = draw_at(index);
    const Expr block =
        code.Let("auto", philox ? Call("Philox", {key, low, high, draw.block})
                                : Call("Threefry", {key, low + draw.block}));
    code.Charge(2 * kStepsOfAFunction);
    code.Assign(bits[index],
                Expr(Cat("BitCast<", bits.type(), ">(ElementOf<u", word_bits,
                         ">(&", block, ", ", draw.word, "))")));
  });
  writer.Phase(1, [&](Code& code) {
    const Array& next = writer.outputs()[0];
    const Expr advanced = low + draw_at(Index::At(0, bits.shape)).block_count;
    code.Assign(word_of(next, 0), key);
    code.Assign(word_of(next, 1), advanced);
    if (size == 3)
      code.Assign(word_of(next, 2),
                  philox ? high + Compare(advanced, "<", low) : high);
  });
  return absl::OkStatus();
}

}  // namespace hlofuzz::gpu::kernels
