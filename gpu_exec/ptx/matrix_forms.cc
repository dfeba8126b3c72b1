// Products of matrices whose *fragments* are spread over a warp's registers:
// mma, and Hopper's wgmma. Lanes form eight groups of four. A group holds a row
// of each tile of eight rows, and its lanes hold that row's columns in turn.

#include <algorithm>
#include <array>

#include "gpu_exec/ptx/forms.h"
#include "gpu_exec/ptx/matrices.h"

namespace hlofuzz::ptx {
namespace {

constexpr int kGroupSize = 4;
constexpr int kTileRows = 8;

int64_t PartsInRegister(const Type& type) {
  return std::max(32 / type.bits, 1);
}

// Calls `visit` with the register, the bit offset and the element, for each
// element of a fragment. A lane holds `run` neighbours of a row, and then those
// of the next tile: first the one below, and then the one to the right.
template <typename Visit>
void ForEachElement(Warp& warp, const Operand& fragment, const Type& type,
                    int64_t run, Matrix& matrix, Visit visit) {
  const int64_t parts = PartsInRegister(type);
  const int64_t tiles_down = matrix.rows / kTileRows;
  if (fragment.size() * parts * kWarpSize != std::ssize(matrix.elements))
    return warp.Decline("with these operands");
  for (int64_t i = 0; i < fragment.size() * parts; ++i) {
    const int64_t tile = i / run;
    const int64_t row = tile % tiles_down * kTileRows;
    const int64_t column = tile / tiles_down * kGroupSize * run + i % run;
    LaneValues& values = warp[fragment.registers[i / parts]];
    for (int lane = 0; lane < kWarpSize; ++lane) {
      visit(
          values[lane], i % parts * type.bits,
          matrix.at(row + lane / kGroupSize, column + lane % kGroupSize * run));
    }
  }
}

Matrix ReadFragment(Warp& warp, const Operand& fragment, const Type& type,
                    int64_t run, Matrix matrix) {
  ForEachElement(warp, fragment, type, run, matrix,
                 [&](uint64_t raw, int64_t shift, double& element) {
                   element = ElementValue(type, raw >> shift);
                 });
  return matrix;
}

Matrix ReadFactor(Warp& warp, const Operand& fragment, const Type& type,
                  int64_t rows, int64_t k) {
  return ReadFragment(warp, fragment, type, PartsInRegister(type), {rows, k});
}

constexpr int64_t kRunOfSums = 2;

void WriteSums(Warp& warp, const Op& op, Matrix& sums) {
  const Type& type = op.type(0);
  ForEachElement(warp, op.operands[0], type, kRunOfSums, sums,
                 [&](uint64_t& raw, int64_t shift, double sum) {
                   raw = (raw & LowBits(shift)) |
                         AccumulatorBits(type, sum, op.Has(Flag::kStaysFinite))
                             << shift;
                 });
}

// Whether the fragments of this shape are laid out as above, and the types are
// all floats or all integers.
bool HasUsualFragments(Warp& warp, const Op& op, int64_t rows) {
  const int64_t n = op.numbers[1];
  const int64_t k = op.numbers[2];
  const bool suits = (rows == kTileRows || rows == int64_t{2} * kTileRows) &&
                     n > 0 && n % kTileRows == 0 && k > 0 &&
                     k % (kGroupSize * PartsInRegister(op.type(1))) == 0 &&
                     op.type(1).bits == op.type(2).bits &&
                     (std::ranges::all_of(op.types, &Type::is_float) ||
                      std::ranges::none_of(op.types, &Type::is_float));
  if (!suits) warp.Decline("");
  if (warp.lanes() != kAllLanes) warp.Fault("is run by only a part of a warp");
  return suits;
}

void MultiplyInWarp(Warp& warp, const Op& op) {
  const int64_t m = op.numbers[0];
  const int64_t n = op.numbers[1];
  const int64_t k = op.numbers[2];
  if (!HasUsualFragments(warp, op, m)) return;
  Matrix sums =
      ReadFragment(warp, op.operands[3], op.type(3), kRunOfSums, {m, n});
  AddProduct(warp, ReadFactor(warp, op.operands[1], op.type(1), m, k),
             ReadFactor(warp, op.operands[2], op.type(2), n, k), 1, sums);
  WriteSums(warp, op, sums);
}

// Each of a group's four warps computes 16 rows. After the operands come
// whether to add to the old sums, the signs of the factors, and whether those
// in shared memory are transposed.
void MultiplyInWarpGroup(Warp& warp, const Op& op) {
  constexpr int64_t kRows = 16;
  constexpr int kSwizzles[] = {0, 128, 64, 32};
  if (!HasUsualFragments(warp, op, kRows)) return;
  const int64_t n = op.numbers[1];
  const int64_t k = op.numbers[2];
  if (k * op.type(1).bytes() != kBytesOfK) return warp.Decline("");
  const auto uniform = [&](size_t operand) { return warp[op.reg(operand)][0]; };
  const auto from_shared = [&](int operand, bool is_transposed, int64_t first,
                               int64_t count) {
    const auto place =
        MatrixDescriptor::Read(warp, uniform(operand), kSwizzles);
    return place.has_value() ? place->Load(warp, op.type(operand),
                                           is_transposed, first, count)
                             : Matrix(count, k);
  };
  const bool a_is_in_registers = op.operands[1].is_vector;
  const Matrix a =
      a_is_in_registers
          ? ReadFactor(warp, op.operands[1], op.type(1), kRows, k)
          : from_shared(1, uniform(6) != 0, warp.number() % 4 * kRows, kRows);
  const Matrix b =
      from_shared(2, uniform(a_is_in_registers ? 6 : 7) != 0, 0, n);
  Matrix sums(kRows, n);
  if (warp.Holds(op.operands[3], 0))
    sums = ReadFragment(warp, op.operands[0], op.type(0), kRunOfSums, sums);
  AddProduct(warp, a, b, uniform(4) == uniform(5) ? 1 : -1, sums);
  WriteSums(warp, op, sums);
}

// For ldmatrix and stmatrix: a tile of 16-bit elements, whose rows lie at the
// addresses in eight lanes.
using Tile = std::array<std::array<uint16_t, kTileRows>, kTileRows>;

uint16_t& ElementOf(Tile& tile, const Op& op, int lane, int part) {
  const int row = lane / kGroupSize;
  const int column = lane % kGroupSize * 2 + part;
  return op.Has(Flag::kTransposes) ? tile[column][row] : tile[row][column];
}

Warp::Access RowOfTile(Warp& warp, const Op& op, const Operand& address,
                       int64_t tile, int row) {
  const auto lane = static_cast<int>((tile * kTileRows + row) % kWarpSize);
  return {op.space, warp.AddressIn(address, lane), sizeof(Tile::value_type),
          lane};
}

void LoadMatrices(Warp& warp, const Op& op) {
  const Operand& fragment = op.operands[0];
  // The address may be among the registers that are loaded.
  std::vector<Tile> tiles(fragment.size());
  for (int64_t i = 0; i < fragment.size(); ++i) {
    for (int row = 0; row < kTileRows; ++row)
      warp.Read(RowOfTile(warp, op, op.operands[1], i, row), &tiles[i][row]);
  }
  for (int64_t i = 0; i < fragment.size(); ++i) {
    for (int lane = 0; lane < kWarpSize; ++lane) {
      warp[fragment.registers[i]][lane] =
          ElementOf(tiles[i], op, lane, 0) |
          uint64_t{ElementOf(tiles[i], op, lane, 1)} << 16;
    }
  }
  warp.MayYield();
}

void StoreMatrices(Warp& warp, const Op& op) {
  const Operand& fragment = op.operands[1];
  for (int64_t i = 0; i < fragment.size(); ++i) {
    Tile tile;
    for (int lane = 0; lane < kWarpSize; ++lane) {
      const uint64_t raw = warp[fragment.registers[i]][lane];
      ElementOf(tile, op, lane, 0) = raw;
      ElementOf(tile, op, lane, 1) = raw >> 16;
    }
    for (int row = 0; row < kTileRows; ++row)
      warp.Write(RowOfTile(warp, op, op.operands[0], i, row), &tile[row]);
  }
}

// clang-format off
constexpr Form kMatrixForms[] = {
    {"ldmatrix.sync.aligned.m8n8.x1|x2|x4.trans?.$shared?.b16", "Da", LoadMatrices, Form::Lanes::kAll},
    {"stmatrix.sync.aligned.m8n8.x1|x2|x4.trans?.$shared?.b16", "aS", StoreMatrices, Form::Lanes::kAll},
    {"mma.sync.aligned.m#n#k#.row.col.satfinite?.rn?.$sum.$factor.$factor.$sum",
     "DSSS", MultiplyInWarp, Form::Lanes::kAll, false},
    {"wgmma.mma_async.sync.aligned.m#n#k#.satfinite?.$sum.$factor.$factor",
     "DSss/ssss", MultiplyInWarpGroup, Form::Lanes::kAll, false},
};
// clang-format on

}  // namespace

absl::Span<const Form> MatrixForms() { return kMatrixForms; }

}  // namespace hlofuzz::ptx
