#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/status.h"
#include "ir/graph/module.h"
#include "ir/shape/offsets.h"
#include "reference_interp/core/evaluator.h"
#include "reference_interp/exact/exact_domain.h"
#include "reference_interp/ranges/float_bits.h"
#include "reference_interp/ranges/functions.h"
#include "reference_interp/ranges/range_ops.h"

namespace hlofuzz::ranges {
namespace {

Range FromInteger(int64_t value, ElementType from) {
  const double nearest =
      IsSigned(from) ? static_cast<double>(value)
                     : static_cast<double>(static_cast<uint64_t>(value));
  return Widened(Range::Of(nearest), std::abs(nearest) < 0x1p53 ? 0 : 0x1p-54);
}

Range FromIntegers(const IntegerSet& set, ElementType from) {
  if (set.is_anything()) return Range::Anything();
  return Hull(FromInteger(set.low(), from), FromInteger(set.high(), from));
}

IntegerSet BetweenIntegers(const IntegerSet& set, ElementType to) {
  const auto converted = [&](int64_t value) {
    return IntegerSet(to == ElementType::kPred ? value != 0
                                               : WrapInteger(to, value));
  };
  if (set.listed().empty()) return {};
  IntegerSet result = converted(set.low());
  for (const int64_t value : set.listed().subspan(1))
    result.Include(converted(value), to);
  return result;
}

// Truncating and saturating are monotonic, so the ends are enough.
MaybeInteger ToInteger(const Range& range, ElementType to, bool saturates) {
  const double end = std::ldexp(1.0, BitWidth(to) - (IsSigned(to) ? 1 : 0));
  const auto lowest = static_cast<double>(LowestInteger(to));
  if (!saturates &&
      (range.may_be_nan || range.high >= end || std::trunc(range.low) < lowest))
    return std::nullopt;
  if (!range.has_numbers()) return 0;
  const auto converted = [&](double value) {
    if (value >= end) return HighestInteger(to);
    if (value <= lowest) return LowestInteger(to);
    return value < 0 ? static_cast<int64_t>(value)
                     : static_cast<int64_t>(static_cast<uint64_t>(value));
  };
  const int64_t value = converted(range.low);
  if (converted(range.high) != value || (range.may_be_nan && value != 0))
    return std::nullopt;
  return value;
}

MaybeInteger ToPred(const Box& box) {
  if (!box.real.Contains(0)) return 1;
  const bool zero =
      box.real.is_point() && box.imag.is_point() && box.imag.low == 0;
  return zero ? MaybeInteger(0) : std::nullopt;
}

// Rounding up may take a sum past the magnitude that its chain has counted.
Range Rounded(Range range, ElementType to) {
  range = WithRounding(range, to);
  auto* chain = std::get_if<SumChain>(&range.origin);
  if (chain != nullptr && std::isfinite(range.magnitude()))
    chain->magnitude = std::max(chain->magnitude, range.magnitude());
  return range;
}

// Whether a type with the same number of exponent bits, and infinities, would
// have the range's numbers as normal ones, even if they are rounded up.
bool IsWithinIeeeRange(const Range& range, ElementType type) {
  const int bias = (1 << (FormatOf(type).exponent_bits - 1)) - 1;
  const double smallest = std::ldexp(1.0, 1 - bias);
  return range.magnitude() == 0 ||
         (range.magnitude() <=
              std::min(std::ldexp(1.0, bias), Largest(type) / 2) &&
          (range.low >= smallest || range.high <= -smallest));
}

Offsets ElementsWithAnOrigin(const Bounds& array) {
  Offsets offsets;
  for (int64_t i = 0; IsFloat(array.type()) && i < array.size(); ++i) {
    if (!std::holds_alternative<std::monostate>(array.Get<Range>(i).origin))
      offsets.push_back(i);
  }
  return offsets;
}

bool CastsBitsTo(const Module& module, ElementType type) {
  // An op that the Evaluator made up cannot see the program.
  if (module.entry() == nullptr) return true;
  for (const Computation* computation : module.computations()) {
    for (const Instruction* op : computation->instructions()) {
      if ((op->Is(Opcode::kBitcast) || op->Is(Opcode::kBitcastConvert)) &&
          op->shape().type() == type && op->operand(0)->shape().type() != type)
        return true;
    }
  }
  return false;
}

// Fills in what `result`, a bitcast-convert of `array`, leaves unknown.
Bounds WithInexactBits(const Bounds& array, Bounds result,
                       bool chains_may_go_on) {
  const ElementType from = array.type();
  const ElementType to = result.type();
  if (BitWidth(from) != BitWidth(to) || BitWidth(from) < 16 ||
      IsFloat(from) == IsFloat(to))
    return result;
  for (int64_t i = 0; i < result.size(); ++i) {
    if (IsFloat(from) && result.Get<IntegerSet>(i).is_anything()) {
      const auto range = array.Get<Range>(i);
      result.Set(i, BitsOfRange(range, from, to,
                                chains_may_go_on &&
                                    !std::holds_alternative<std::monostate>(
                                        range.origin)));
    } else if (IsFloat(to) && array.Get<IntegerSet>(i).is_interval()) {
      result.Set(i, RangeOfBits(array.Get<IntegerSet>(i), to));
    }
  }
  return result;
}

// False if its users only read its bits, convert it, or return it.
bool MayBeComputedWith(const Instruction& op) {
  if (op.is_root() && !op.parent()->is_entry()) return true;
  return std::ranges::any_of(op.uses(), [](const Use& use) {
    const Instruction& user = *use.user;
    const bool is_output =
        user.Is(Opcode::kTuple) && user.is_root() && user.parent()->is_entry();
    return !is_output && !user.Is(Opcode::kBitcastConvert) &&
           !user.Is(Opcode::kConvert);
  });
}

}  // namespace

Bounds ConvertTo(ElementType to, const Bounds& array, PinnedResults pinned) {
  const ElementType from = array.type();
  if (from == to && IsKind(to, kBitKinds)) return array;
  Bounds result(array.shape().WithType(to));
  const auto converted = [&](const Range& part) {
    if (from == to) return part;
    const bool is_open = !pinned.float_overflow && !FormatOf(to).has_infinity &&
                         part.has_numbers() && part.magnitude() > Largest(to);
    return is_open ? Range::Anything() : Rounded(part, RealType(to));
  };
  for (int64_t i = 0; i < result.size(); ++i) {
    Box box;
    if (IsKind(from, kInexactKinds)) {
      box = array.GetBox(i);
      box = {WithFlushing(box.real, RealType(from)),
             WithFlushing(box.imag, RealType(from))};
    } else if (IsKind(to, kInexactKinds)) {
      box.real = FromIntegers(array.Get<IntegerSet>(i), from);
    }
    if (IsKind(to, kInexactKinds)) {
      result.SetBox(i, {converted(box.real), converted(box.imag)});
    } else if (IsKind(from, kInexactKinds)) {
      result.Set(i, to == ElementType::kPred
                        ? ToPred(box)
                        : ToInteger(box.real, to, pinned.saturation));
    } else {
      result.Set(i, BetweenIntegers(array.Get<IntegerSet>(i), to));
    }
  }
  return result;
}

absl::StatusOr<Value> Convert(const RangeCall& call) {
  const ElementType to = call.op.shape().type();
  Bounds array = call.operands[0];
  // As excess precision, XLA may convert straight to the type in which it
  // computes the op's users.
  if (IsFloat(array.type()) && IsFloat(to) && ComputedIn(to) != to &&
      MayBeComputedWith(call.op))
    array = ConvertTo(ComputedIn(to), array, call.pinned);
  return ConvertTo(to, array, call.pinned);
}

// To an integer, the random number decides. Floats get either neighbour, since
// no backend says how it uses the number's bits for them.
absl::StatusOr<Value> StochasticConvert(const RangeCall& call) {
  const ElementType to = call.op.shape().type();
  Literal values(call.operands[0].shape());
  Literal randoms(call.operands[1].shape());
  Bounds result(call.op.shape());
  Offsets known;
  for (int64_t i = 0; i < result.size(); ++i) {
    const auto range = call.operands[0].Get<Range>(i);
    const auto random = call.operands[1].Get<MaybeInteger>(i);
    if (IsFloat(to)) {
      const Range flushed = WithFlushing(range, values.type());
      result.Set(i, WithEitherZero(WithTolerance(flushed, {.ulps = 0.5}, to)));
    } else if (range.is_point() && random.has_value()) {
      values.Set(i, range.low);
      randoms.Set(i, *random);
      if (values.Get<double>(i) == range.low) known.push_back(i);
    }
  }
  HLO_ASSIGN_OR_RETURN(const Value exact,
                       ExactDomain().Compute(call.op, {values, randoms}));
  for (const int64_t i : known)
    result.Set(i, MaybeInteger(Literal(exact).Get<int64_t>(i)));
  return result;
}

// A narrow float that cannot hold its counts is converted from them, and so may
// keep excess precision. An f8 may be counted in f16, which from 2048 on
// rounds, and so may end a step away.
absl::StatusOr<Value> Iota(const Invocation& op) {
  const ElementType type = op.shape().type();
  const auto count =
      static_cast<double>(op.shape().dim(op.Get(attr::kIotaDimension)));
  const bool is_coarse =
      IsFloat(type) && BitWidth(type) < 32 &&
      (IsStorageType(type) || count * UnitRoundoff(type) > 1);
  if (!is_coarse) return structural::Iota(op);
  InstructionSpec wide = op.instruction.spec();
  wide.shape = op.shape().WithType(ElementType::kF32);
  HLO_ASSIGN_OR_RETURN(const Value counts,
                       op.evaluator.ApplyMadeUp(op.instruction, wide, {}));
  Bounds result(ConvertTo(type, ConvertTo(ComputedIn(type), Bounds(counts))));
  for (int64_t i = 0; type == ElementType::kF8E5M2 && i < result.size(); ++i) {
    const auto range = result.Get<Range>(i);
    if (range.magnitude() >= 2048) result.Set(i, Widened(range, 0.25));
  }
  return result;
}

absl::StatusOr<Value> ReducePrecision(const RangeCall& call) {
  const Bounds& array = call.operands[0];
  const ElementType type = array.type();
  // It is monotonic, so the ends of each range are enough.
  Literal lows(array.shape());
  Literal highs(array.shape());
  for (int64_t i = 0; i < array.size(); ++i) {
    const Range range = WithRounding(array.Get<Range>(i), type);
    lows.Set(i, range.low);
    highs.Set(i, range.high);
  }
  HLO_ASSIGN_OR_RETURN(const Value new_lows,
                       ExactDomain().Compute(call.op, {lows}));
  HLO_ASSIGN_OR_RETURN(const Value new_highs,
                       ExactDomain().Compute(call.op, {highs}));
  // A narrow type is widened first, and a dropped op rounds nothing.
  const bool may_keep_bits =
      BitWidth(type) < 32 ||
      call.op.Get(attr::kMantissaBits) >= FormatOf(type).mantissa_bits;
  Bounds result(array.shape());
  for (int64_t i = 0; i < array.size(); ++i) {
    const auto range = array.Get<Range>(i);
    if (range.may_be_nan &&
        (range.has_numbers() || call.op.Get(attr::kMantissaBits) == 0))
      continue;
    Range reduced = Hull(Range::Of(Literal(new_lows).Get<double>(i)),
                         Range::Of(Literal(new_highs).Get<double>(i)));
    // With as many exponent bits as the type has, the op may do nothing, or
    // overflow where this type has numbers in the place of infinities.
    if (type == ElementType::kF8E4M3FN &&
        call.op.Get(attr::kExponentBits) == 4 &&
        std::max(range.magnitude(), reduced.magnitude()) > 240)
      continue;
    // In a type without infinities, an overflow gives NaN. But XLA may keep the
    // infinity of the wider type in which it computes the op.
    if (range.has_numbers() && reduced.may_be_nan) continue;
    if (IsStorageType(type) && !IsWithinIeeeRange(range, type)) continue;
    // Widened, a subnormal has more bits before it, and so rounds elsewhere.
    if (BitWidth(type) < 32 && range.magnitude() > 0 &&
        Overlap(range, {-SmallestNormal(type), SmallestNormal(type)}))
      continue;
    if (may_keep_bits && !range.is_point()) reduced = Hull(reduced, range);
    result.Set(i, range.has_numbers() ? reduced : range);
  }
  return result;
}

// A cast there and back may be dropped, and then a chain goes on. Bits that are
// known exactly cannot remember that.
absl::StatusOr<Value> CastBits(const Invocation& op) {
  StructuralOp* cast = FindStructuralOp(op.instruction.opcode());
  const ElementType type = op.operands[0].type();
  if (type == op.shape().type())
    return op.instruction.Is(Opcode::kBitcast) ? cast(op) : op.operands[0];
  const Offsets chained = ElementsWithAnOrigin(Bounds(op.operands[0]));
  const bool may_go_on =
      !chained.empty() && CastsBitsTo(*op.instruction.parent()->parent(), type);
  Bounds array(may_go_on ? op.operands[0].Clone() : op.operands[0]);
  for (size_t i = 0; may_go_on && i < chained.size(); ++i)
    array.Set(chained[i], Range::Anything());
  HLO_ASSIGN_OR_RETURN(Value known,
                       cast({op.evaluator, op.instruction, {array}}));
  if (!op.instruction.Is(Opcode::kBitcastConvert)) return known;
  return WithInexactBits(Bounds(op.operands[0]), Bounds(known.Clone()),
                         may_go_on);
}

Bounds Reinterpret(const Bounds& array, const Shape& shape) {
  // A group is the fewest bits that are whole elements of both types.
  const int bits = std::lcm(BitWidth(array.type()), BitWidth(shape.type()));
  const Shape from =
      Shape::Array(array.type(), {bits / BitWidth(array.type())});
  const Shape to = Shape::Array(shape.type(), {bits / BitWidth(shape.type())});
  Bounds result(shape);
  Bounds group(from);
  for (int64_t g = 0; g * to.element_count() < result.size(); ++g) {
    for (int64_t i = 0; i < group.size(); ++i)
      group.CopyCell(i, array, g * group.size() + i);
    const std::optional<Literal> exact = group.ToLiteral();
    if (!exact.has_value()) continue;
    const Bounds known =
        Bounds::Exactly(Literal(ExactDomain().Reinterpret(*exact, to)));
    for (int64_t i = 0; i < known.size(); ++i)
      result.CopyCell(g * known.size() + i, known, i);
  }
  return result;
}

}  // namespace hlofuzz::ranges
