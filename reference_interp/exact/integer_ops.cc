#include <bit>
#include <cstdint>

#include "absl/numeric/int128.h"
#include "reference_interp/exact/scalar_ops.h"

// Where XLA leaves a result to the implementation, this is that of XLA's CPU
// backend and its evaluator.

namespace hlofuzz {
namespace {

using Integers = Scalars<int64_t>;

// Unsigned arithmetic wraps, where signed would be undefined.
uint64_t Bits(int64_t value) { return static_cast<uint64_t>(value); }
int64_t Wrap(uint64_t bits) { return static_cast<int64_t>(bits); }

int UnusedBits(Integers x) { return 64 - BitWidth(x.type); }
uint64_t AtTop(Integers x) { return Bits(x.a) << UnusedBits(x); }
bool ShiftsAllOut(Integers x) { return Bits(x.b) >= BitWidth(x.type); }

bool IsLess(Integers x) { return IsLessIn(x.type, x.a, x.b); }

int64_t HighHalfOfProduct(Integers x) {
  const auto widen = [&](int64_t value) {
    return IsSigned(x.type) ? absl::uint128(value) : absl::uint128(Bits(value));
  };
  return Wrap(absl::Uint128Low64(widen(x.a) * widen(x.b) >> BitWidth(x.type)));
}

int64_t Divide(Integers x) {
  if (x.b == 0) return -1;
  if (!IsSigned(x.type)) return Wrap(Bits(x.a) / Bits(x.b));
  return x.b == -1 ? Wrap(-Bits(x.a)) : x.a / x.b;
}

int64_t Remainder(Integers x) {
  if (x.b == 0) return x.a;
  if (!IsSigned(x.type)) return Wrap(Bits(x.a) % Bits(x.b));
  return x.b == -1 ? 0 : x.a % x.b;
}

int64_t Power(Integers x) {
  if (IsSigned(x.type) && x.b < 0 && x.a != 1 && x.a != -1) return 0;
  uint64_t result = 1;
  uint64_t square = Bits(x.a);
  for (uint64_t rest = Bits(x.b); rest != 0; rest >>= 1, square *= square) {
    if ((rest & 1) != 0) result *= square;
  }
  return Wrap(result);
}

int64_t ShiftRightArithmetic(Integers x) {
  return Wrap(AtTop(x)) >> (ShiftsAllOut(x) ? 63 : UnusedBits(x) + x.b);
}

int64_t ShiftRightLogical(Integers x) {
  return ShiftsAllOut(x) ? 0 : Wrap(AtTop(x) >> (UnusedBits(x) + x.b));
}

int64_t CountLeadingZeros(Integers x) {
  return x.a == 0 ? BitWidth(x.type) : std::countl_zero(AtTop(x));
}

}  // namespace

template <>
ScalarOp<int64_t>* FindScalarOp<int64_t>(Opcode opcode) {
  using enum Opcode;
  switch (opcode) {
    case kNegate: return [](Integers x) { return Wrap(-Bits(x.a)); };
    case kAbs:
      return [](Integers x) { return x.a < 0 ? Wrap(-Bits(x.a)) : x.a; };
    case kSign:
      return [](Integers x) { return std::clamp<int64_t>(x.a, -1, 1); };
    case kNot:
      return [](Integers x) {
        return x.a ^ (x.type == ElementType::kPred ? 1 : -1);
      };
    case kPopcnt:
      return [](Integers x) -> int64_t { return std::popcount(AtTop(x)); };
    case kCountLeadingZeros: return CountLeadingZeros;
    case kAdd: return [](Integers x) { return Wrap(Bits(x.a) + Bits(x.b)); };
    case kSubtract:
      return [](Integers x) { return Wrap(Bits(x.a) - Bits(x.b)); };
    case kMultiply:
      return [](Integers x) { return Wrap(Bits(x.a) * Bits(x.b)); };
    case kMulhi: return HighHalfOfProduct;
    case kDivide: return Divide;
    case kRemainder: return Remainder;
    case kPower: return Power;
    case kMaximum: return [](Integers x) { return IsLess(x) ? x.b : x.a; };
    case kMinimum: return [](Integers x) { return IsLess(x) ? x.a : x.b; };
    case kAnd: return [](Integers x) { return x.a & x.b; };
    case kOr: return [](Integers x) { return x.a | x.b; };
    case kXor: return [](Integers x) { return x.a ^ x.b; };
    case kShiftLeft:
      return [](Integers x) {
        return ShiftsAllOut(x) ? 0 : Wrap(Bits(x.a) << x.b);
      };
    case kShiftRightArithmetic: return ShiftRightArithmetic;
    case kShiftRightLogical: return ShiftRightLogical;
    default: return nullptr;
  }
}

}  // namespace hlofuzz
