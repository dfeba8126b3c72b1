// Blackwell's tcgen05 instructions, for one block. Their sums lie in *tensor
// memory*, which has 128 lanes of 512 words. An address has the lane in its
// upper 16 bits, and the column in the lower.

#include <array>
#include <optional>

#include "gpu_exec/ptx/block.h"
#include "gpu_exec/ptx/forms.h"
#include "gpu_exec/ptx/matrices.h"

namespace hlofuzz::ptx {
namespace {

constexpr int64_t kTensorLanes = 128;
constexpr int64_t kTensorColumns = 512;

void AllocateColumns(Warp& warp, const Op& op) {
  Block& block = warp.block();
  const auto first = static_cast<uint32_t>(block.allocated_columns);
  block.allocated_columns +=
      static_cast<uint32_t>(warp[op.reg(1)][warp.first_lane()]);
  if (block.allocated_columns > kTensorColumns)
    return warp.Decline("for more columns than there are in all");
  block.tensor_memory.resize(kTensorLanes * block.allocated_columns,
                             warp.Garbage());
  warp.Write({op.space, warp.AddressIn(op.operands[0], warp.first_lane()),
              sizeof first},
             &first);
}

// After a fault, it is a word that nothing reads.
uint32_t& WordAt(Warp& warp, Address base, int64_t lane, int64_t column) {
  Block& block = warp.block();
  lane += static_cast<uint16_t>(base >> 16);
  column += static_cast<uint16_t>(base);
  if (lane < kTensorLanes && column < block.allocated_columns)
    return block.tensor_memory[column * kTensorLanes + lane];
  warp.Fault("reaches outside of its tensor memory");
  return block.tensor_memory.emplace_back();
}

// Each thread has a lane. If there is an operand for the split, there are only
// 16 lanes, and the upper threads have columns that are further by so many.
template <bool kIsLoad>
void MoveWords(Warp& warp, const Op& op) {
  const Operand& values = kIsLoad ? op.operands[0] : op.operands.back();
  const Address base = warp.AddressIn(op.operands[kIsLoad ? 1 : 0], 0);
  const int lanes = op.operands.size() > 2 ? kWarpSize / 2 : kWarpSize;
  const auto split = static_cast<uint16_t>(warp[op.reg(kIsLoad ? 2 : 1)][0]);
  warp.Charge(values.size() * kWarpSize);
  for (int64_t i = 0; i < values.size(); ++i) {
    for (int thread = 0; thread < kWarpSize; ++thread) {
      uint32_t& word =
          WordAt(warp, base, thread % lanes, i + (thread < lanes ? 0 : split));
      uint64_t& reg = warp[values.registers[i]][thread];
      if (kIsLoad) {
        reg = word;
      } else {
        word = static_cast<uint32_t>(reg);
      }
    }
  }
}

// The types that each kind of product has, by their codes.
using TypeNames = std::array<const char*, 3>;
constexpr TypeNames kOfSums = {"f16", "f32", "s32"};
constexpr TypeNames kOfHalves = {"f16", "bf16", ""};
constexpr TypeNames kOfTf32 = {"", "", "tf32"};
constexpr TypeNames kOfF8 = {"e4m3", "e5m2", ""};
constexpr TypeNames kOfBytes = {"u8", "s8", ""};

// The *instruction descriptor* of a product.
struct Product {
  static std::optional<Product> Read(uint64_t bits, const TypeNames& factors) {
    const auto field = [&](int first, int count) {
      return static_cast<int64_t>(bits >> first & LowBits(count));
    };
    const auto type = [](const TypeNames& names, size_t code) {
      return code < names.size() ? Type::Named(names[code]) : nullptr;
    };
    const Product product = {.sums = type(kOfSums, field(4, 2)),
                             .a = type(factors, field(7, 3)),
                             .b = type(factors, field(10, 3)),
                             .saturates = field(3, 1) != 0,
                             .sign = field(13, 1) == field(14, 1) ? 1.0 : -1.0,
                             .transposes_a = field(15, 1) != 0,
                             .transposes_b = field(16, 1) != 0,
                             .n = field(17, 6) << 3,
                             .m = field(24, 5) << 4};
    const bool is_sparse = field(2, 1) != 0;
    if (is_sparse || product.sums == nullptr || product.a == nullptr ||
        product.b == nullptr ||
        product.sums->is_float() != product.a->is_float() ||
        (product.m != kTensorLanes && product.m != kTensorLanes / 2))
      return std::nullopt;
    return product;
  }

  // The rows are spread evenly over the four warps' shares of the lanes.
  int64_t LaneOf(int64_t row) const {
    return row / (m / 4) * kWarpSize + row % (m / 4);
  }

  const Type* sums;
  const Type* a;
  const Type* b;
  bool saturates;
  double sign;
  bool transposes_a;
  bool transposes_b;
  int64_t n;
  int64_t m;
};

Matrix LoadFromTensorMemory(Warp& warp, const Product& product, Address base) {
  const Type& type = *product.a;
  Matrix matrix(product.m, kBytesOfK / type.bytes());
  const int64_t parts = 32 / type.bits;
  for (int64_t row = 0; row < matrix.rows; ++row) {
    for (int64_t k = 0; k < matrix.columns; ++k) {
      const uint32_t word = WordAt(warp, base, product.LaneOf(row), k / parts);
      matrix.at(row, k) = ElementValue(type, type.Part(word, k % parts));
    }
  }
  return matrix;
}

void MultiplyInBlock(Warp& warp, const Op& op, const TypeNames& factors,
                     int lane) {
  constexpr int kSwizzles[] = {0, -1, 128, -1, 64, -1, 32, -1};
  const std::optional<Product> product =
      Product::Read(warp[op.reg(3)][lane], factors);
  if (!product.has_value())
    return warp.Decline("with this instruction descriptor");
  const auto from_shared = [&](int operand, const Type& type,
                               bool is_transposed, int64_t rows) {
    const auto place =
        MatrixDescriptor::Read(warp, warp[op.reg(operand)][lane], kSwizzles);
    return place.has_value() ? place->Load(warp, type, is_transposed, 0, rows)
                             : Matrix(rows, kBytesOfK / type.bytes());
  };
  Matrix sums(product->m, product->n);
  AddProduct(
      warp,
      op.operands[1].is_address
          ? LoadFromTensorMemory(warp, *product,
                                 warp.AddressIn(op.operands[1], lane))
          : from_shared(1, *product->a, product->transposes_a, product->m),
      from_shared(2, *product->b, product->transposes_b, product->n),
      product->sign, sums);
  const Address base = warp.AddressIn(op.operands[0], lane);
  const bool adds = warp.Holds(op.operands[4], lane);
  for (int64_t row = 0; row < sums.rows; ++row) {
    for (int64_t column = 0; column < sums.columns; ++column) {
      uint32_t& word = WordAt(warp, base, product->LaneOf(row), column);
      const double old = adds ? ElementValue(*product->sums, word) : 0;
      word = AccumulatorBits(*product->sums, old + sums.at(row, column),
                             product->saturates);
    }
  }
}

template <const TypeNames& kFactors>
constexpr Form ProductForm(const char* opcodes) {
  const Handler run = [](Warp& warp, const Op& op) {
    ForEachLane(warp.lanes(),
                [&](int lane) { MultiplyInBlock(warp, op, kFactors, lane); });
  };
  return {opcodes, "aAsss", run, Form::Lanes::kAny, /*is_exact=*/false};
}

// clang-format off
constexpr Form kTensorMemoryForms[] = {
    {"tcgen05.alloc.cta_group::1.sync.aligned.$shared.b32", "as", AllocateColumns, Form::Lanes::kAll},
    {"tcgen05.ld.sync.aligned.32x32b.x#.b32", "Da", MoveWords<true>, Form::Lanes::kAll},
    {"tcgen05.ld.sync.aligned.16x32bx2.x#.b32", "Das", MoveWords<true>, Form::Lanes::kAll},
    {"tcgen05.st.sync.aligned.32x32b.x#.b32", "aS", MoveWords<false>, Form::Lanes::kAll},
    {"tcgen05.st.sync.aligned.16x32bx2.x#.b32", "asS", MoveWords<false>, Form::Lanes::kAll},
    ProductForm<kOfHalves>("tcgen05.mma.cta_group::1.kind::f16"),
    ProductForm<kOfTf32>("tcgen05.mma.cta_group::1.kind::tf32"),
    ProductForm<kOfF8>("tcgen05.mma.cta_group::1.kind::f8f6f4"),
    ProductForm<kOfBytes>("tcgen05.mma.cta_group::1.kind::i8"),
};
// clang-format on

}  // namespace

absl::Span<const Form> TensorMemoryForms() { return kTensorMemoryForms; }

}  // namespace hlofuzz::ptx
