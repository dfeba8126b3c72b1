#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <numbers>

#include "absl/numeric/int128.h"
#include "base/status.h"
#include "ir/shape/offsets.h"
#include "reference_interp/exact/exact_ops.h"
#include "reference_interp/exact/scalar_ops.h"
#include "reference_interp/library/jax_calls.h"

// The generators are those of Salmon et al., "Parallel Random Numbers: As Easy
// as 1, 2, 3". XLA decides which counter and which word go to which element.

namespace hlofuzz::exact {
namespace {

uint32_t Low(uint64_t bits) { return static_cast<uint32_t>(bits); }
uint32_t High(uint64_t bits) { return Low(bits >> 32); }
uint64_t Join(uint32_t low, uint32_t high) {
  return low | uint64_t{high} << 32;
}

// Philox-4x32 with 10 rounds.
std::array<uint32_t, 4> Philox(uint64_t key, absl::uint128 counter) {
  const uint64_t low = absl::Uint128Low64(counter);
  const uint64_t high = absl::Uint128High64(counter);
  std::array<uint32_t, 4> x = {Low(low), High(low), Low(high), High(high)};
  for (uint32_t round = 0; round < 10; ++round) {
    const uint64_t first = uint64_t{0xD2511F53} * x[0];
    const uint64_t second = uint64_t{0xCD9E8D57} * x[2];
    x = {High(second) ^ x[1] ^ (Low(key) + round * 0x9E3779B9), Low(second),
         High(first) ^ x[3] ^ (High(key) + round * 0xBB67AE85), Low(first)};
  }
  return x;
}

// Each Fill function returns the number of counter values that it used.

int64_t FillWithThreefry(uint64_t key, uint64_t counter, Literal& bits) {
  const ElementType type = bits.type();
  if (BitWidth(type) == 64 || bits.shape().rank() == 0) {
    for (int64_t i = 0; i < bits.size(); ++i) {
      StoreBits(type, bits.mutable_cell(i), Threefry(key, counter + i));
    }
    return bits.size();
  }
  // The two words of a block go to neighbours along the first dimension of even
  // size, or else along the longest.
  Dims halves = bits.shape().dims();
  auto* split =
      std::ranges::find_if(halves, [](int64_t n) { return n % 2 == 0; });
  if (split == halves.end()) split = std::ranges::max_element(halves);
  *split = (*split + 1) / 2;
  const Dims strides = RowMajorStrides(halves);
  for (int64_t i = 0; i < bits.size(); ++i) {
    Dims index = IndexOf(i, bits.shape().dims());
    int64_t& along = index[split - halves.begin()];
    const int64_t word = std::exchange(along, along / 2) % 2;
    StoreBits(type, bits.mutable_cell(i),
              Threefry(key, counter + OffsetOf(index, strides)) >> (32 * word));
  }
  return Product(halves);
}

int64_t FillWithPhilox(uint64_t key, absl::uint128 counter, Literal& bits) {
  const int64_t per_block = BitWidth(bits.type()) == 64 ? 2 : 4;
  for (int64_t i = 0; i < bits.size(); ++i) {
    const std::array<uint32_t, 4> words = Philox(key, counter + i / per_block);
    const int64_t at = i % per_block;
    StoreBits(
        bits.type(), bits.mutable_cell(i),
        per_block == 4 ? words[at] : Join(words[2 * at], words[2 * at + 1]));
  }
  return (bits.size() + per_block - 1) / per_block;
}

}  // namespace

absl::StatusOr<Literal> RngBitGenerator(const Instruction& op,
                                        LiteralSpan operands) {
  Literal state(operands[0].Clone());
  Literal bits(op.shape().element(1));
  // XLA's CPU and GPU backends both take rng_default to mean Philox.
  const bool philox = op.Get(attr::kRngAlgorithm) != RngAlgorithm::kThreeFry;
  if (state.type() != ElementType::kU64 || state.shape().rank() != 1 ||
      state.size() < 2 || state.size() > 3 ||
      !IsKind(bits.type(), kIntegerKinds | kFloatKind)) {
    return Unimplemented("cannot run ", Describe(op),
                         ": the state must be u64[2] or u64[3], and the result "
                         "an array of integers or floats");
  }
  const auto word = [&](int64_t i) -> uint64_t {
    return state.Get<int64_t>(i);
  };
  // With a state of two words, the key doubles as the counter's high half.
  absl::uint128 counter =
      absl::MakeUint128(word(state.size() == 3 ? 2 : 0), word(1));
  counter += philox ? FillWithPhilox(word(0), counter, bits)
                    : FillWithThreefry(word(0), word(1), bits);
  StoreAs(state.mutable_cell(1), absl::Uint128Low64(counter));
  if (philox && state.size() == 3) {
    StoreAs(state.mutable_cell(2), absl::Uint128High64(counter));
  }
  return Literal(Value::Tuple(op.shape(), {state, bits}));
}

// XLA does not say which numbers come out. These depend only on the operands,
// so that a pass which reorders instructions leaves them as they are.
absl::StatusOr<Literal> Rng(const Instruction& op, LiteralSpan operands) {
  const ElementType type = op.shape().type();
  const uint64_t a = LoadBits(type, operands[0].cell(0));
  const uint64_t b = LoadBits(type, operands[1].cell(0));
  Literal result(op.shape());
  for (int64_t i = 0; i < result.size(); ++i) {
    const uint64_t bits = Threefry(Threefry(a, b), i);
    if (!IsFloat(type)) {
      const uint64_t low = operands[0].Get<int64_t>(0);
      const uint64_t count = operands[1].Get<int64_t>(0) - low;
      result.Set(i,
                 static_cast<int64_t>(low + (count == 0 ? 0 : bits % count)));
      continue;
    }
    const double x = operands[0].Get<double>(0);
    const double y = operands[1].Get<double>(0);
    const double share = std::ldexp(Low(bits) + 0.5, -32);
    // The transform of Box and Muller.
    const double deviations =
        std::sqrt(-2 * std::log(share)) *
        std::cos(std::ldexp(High(bits), -31) * std::numbers::pi);
    const bool is_uniform =
        op.Get(attr::kDistribution) == Distribution::kUniform;
    result.Set(
        i, Canonical(is_uniform ? x + share * (y - x) : x + deviations * y));
    // The upper bound is excluded, but rounding to a narrow type may reach it.
    if (is_uniform && x < y && result.Get<double>(i) >= y) result.Set(i, x);
  }
  return result;
}

}  // namespace hlofuzz::exact
