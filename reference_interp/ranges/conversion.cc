#include <algorithm>
#include <cmath>

#include "base/status.h"
#include "ir/graph/module.h"
#include "ir/shape/offsets.h"
#include "reference_interp/exact/exact_domain.h"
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

Offsets ElementsWithAnOrigin(const Bounds& array) {
  Offsets offsets;
  for (int64_t i = 0; IsFloat(array.type()) && i < array.size(); ++i) {
    if (!std::holds_alternative<std::monostate>(array.Get<Range>(i).origin))
      offsets.push_back(i);
  }
  return offsets;
}

bool CastsBitsTo(const Module& module, ElementType type) {
  for (const Computation* computation : module.computations()) {
    for (const Instruction* op : computation->instructions()) {
      if ((op->Is(Opcode::kBitcast) || op->Is(Opcode::kBitcastConvert)) &&
          op->shape().type() == type && op->operand(0)->shape().type() != type)
        return true;
    }
  }
  return false;
}

}  // namespace

Bounds ConvertTo(ElementType to, const Bounds& array, PinnedResults pinned) {
  const ElementType from = array.type();
  if (from == to && IsKind(to, kBitKinds)) return array;
  Bounds result(array.shape().WithType(to));
  const auto converted = [&](const Range& part) {
    return from == to ? part : Rounded(part, RealType(to));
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
  return ConvertTo(call.op.shape().type(), call.operands[0], call.pinned);
}

// An f8 may be counted in f16, which from 2048 on rounds, and so may end a step
// away.
absl::StatusOr<Value> Iota(const Invocation& op) {
  HLO_ASSIGN_OR_RETURN(Value counted, structural::Iota(op));
  if (counted.type() != ElementType::kF8E5M2) return counted;
  Bounds result(std::move(counted));
  for (int64_t i = 0; i < result.size(); ++i) {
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
    // With as many exponent bits as the type has, the op may do nothing, or
    // overflow where this type has numbers in the place of infinities.
    if (type == ElementType::kF8E4M3FN &&
        call.op.Get(attr::kExponentBits) == 4 && range.magnitude() > 240)
      continue;
    // Widened, a subnormal has more bits before it, and so rounds elsewhere.
    if (BitWidth(type) < 32 && range.magnitude() > 0 &&
        Overlap(range, {-SmallestNormal(type), SmallestNormal(type)}))
      continue;
    Range reduced = Hull(Range::Of(Literal(new_lows).Get<double>(i)),
                         Range::Of(Literal(new_highs).Get<double>(i)));
    if (may_keep_bits && !range.is_point()) reduced = Hull(reduced, range);
    result.Set(i, range.has_numbers() ? reduced : range);
  }
  return result;
}

// A cast there and back may be dropped, and then a chain goes on. Bits cannot
// remember that.
absl::StatusOr<Value> CastBits(const Invocation& op) {
  StructuralOp* cast = FindStructuralOp(op.instruction.opcode());
  const ElementType type = op.operands[0].type();
  if (type == op.shape().type())
    return op.instruction.Is(Opcode::kBitcast) ? cast(op) : op.operands[0];
  const Offsets chained = ElementsWithAnOrigin(Bounds(op.operands[0]));
  if (chained.empty() || !CastsBitsTo(*op.instruction.parent()->parent(), type))
    return cast(op);
  Bounds array(op.operands[0].Clone());
  for (const int64_t offset : chained) array.Set(offset, Range::Anything());
  return cast({op.evaluator, op.instruction, {array}});
}

Bounds Reinterpret(const Bounds& array, const Shape& shape) {
  // A group is one element of the wider type.
  const int wider = std::max(ByteWidth(array.type()), ByteWidth(shape.type()));
  const Shape from =
      Shape::Array(array.type(), {wider / ByteWidth(array.type())});
  const Shape to =
      Shape::Array(shape.type(), {wider / ByteWidth(shape.type())});
  Bounds result(shape);
  Bounds group(from);
  for (int64_t g = 0; g * to.element_count() < result.size(); ++g) {
    for (int64_t i = 0; i < group.size(); ++i)
      group.CopyCell(i, array, g * group.size() + i);
    const std::optional<Literal> bits = group.ToLiteral();
    if (!bits.has_value()) continue;
    const Bounds known =
        Bounds::Exactly(Literal(ExactDomain().Reinterpret(*bits, to)));
    for (int64_t i = 0; i < known.size(); ++i)
      result.CopyCell(g * known.size() + i, known, i);
  }
  return result;
}

}  // namespace hlofuzz::ranges
