#include "reference_interp/ranges/complex_ranges.h"

#include <array>
#include <numbers>

#include "ir/ops/op_table.h"
#include "reference_interp/exact/scalar_ops.h"
#include "reference_interp/ranges/arithmetic.h"
#include "reference_interp/ranges/functions.h"

namespace hlofuzz {
namespace {

// Past this share of its magnitude, a box's corners say too little of its
// inside.
constexpr double kWidestBox = 0x1p-8;

Box Widened(const Box& box, double by) {
  return {WithEitherZero(Widened(box.real, 0, by)),
          WithEitherZero(Widened(box.imag, 0, by))};
}

double WidthOf(const Box& box) {
  return std::max(box.real.high - box.real.low, box.imag.high - box.imag.low);
}

// Formulas square the parts, and not all of them scale first.
bool IsModerate(const Box& box, ElementType type) {
  const double magnitude = box.magnitude();
  return box.is_finite() && 4 * magnitude * magnitude < Largest(type) &&
         (magnitude == 0 ||
          magnitude * magnitude > SmallestNormal(type) / UnitRoundoff(type));
}

Box Times(const Box& a, const Box& b, ElementType type) {
  if (!IsModerate(a, type) || !IsModerate(b, type)) return Box::Anything();
  const Box product = {Subtract(Multiply(a.real, b.real, type),
                                Multiply(a.imag, b.imag, type), type),
                       Add(Multiply(a.real, b.imag, type),
                           Multiply(a.imag, b.real, type), type)};
  if (WidthOf(product) == 0) return product;
  // Regrouping a chain moves the error from one part to the other.
  return Widened(product, 4 * UnitRoundoff(type) * product.magnitude());
}

// Each part is moved by a few roundings, which brings in how ill-conditioned
// the op is. A zero gets both signs, since branch cuts lie on the axes.
std::array<Complex, 4> CornersOf(const Box& box, ElementType type) {
  const auto moved = [&](const Range& part) {
    return WithEitherZero(
        Widened(WithFlushing(part, type), 4 * UnitRoundoff(type)));
  };
  const Range real = moved(box.real);
  const Range imag = moved(box.imag);
  return {Complex(real.low, imag.low), Complex(real.low, imag.high),
          Complex(real.high, imag.low), Complex(real.high, imag.high)};
}

Complex CentreOf(const Box& box) {
  return {box.real.middle(), box.imag.middle()};
}

// How far apart its corners lie.
double SpreadOf(const Box& box, ElementType type) {
  return WidthOf(box) + 8 * UnitRoundoff(type) * box.magnitude();
}

// To the nearest point at which the op is infinite, or near enough where that
// is small. Zero is left out: a narrow box is far from it, or is zero itself.
double DistanceToPole(Opcode opcode, Complex a, Complex b) {
  const Complex i(0, 1);
  switch (opcode) {
    case Opcode::kLogPlusOne: return std::abs(a + 1.0);
    case Opcode::kAtanh: return std::min(std::abs(a - 1.0), std::abs(a + 1.0));
    case Opcode::kAtan2:
      return std::min(std::abs(b + i * a), std::abs(b - i * a));
    case Opcode::kTan: return std::abs(std::cos(a));
    case Opcode::kTanh: return std::abs(std::cosh(a));
    case Opcode::kLogistic: return 2 * std::abs(std::cosh(a / 2.0));
    default: return kInfinity;
  }
}

// Corners on all sides of a pole may agree, and say nothing of the inside.
bool IsNearPole(Opcode opcode, const Box& a, const Box& b, ElementType type) {
  return DistanceToPole(opcode, CentreOf(a), CentreOf(b)) <
         2 * (SpreadOf(a, type) + SpreadOf(b, type));
}

// Whether the phase may turn so far within the boxes that their corners agree
// by chance.
bool MayGoRound(Opcode opcode, const Box& a, const Box& b, ElementType type) {
  using enum Opcode;
  if (opcode == kPower) {
    return a.magnitude() > 0 &&
           SpreadOf(b, type) * (std::abs(std::log(a.magnitude())) + 4) +
                   SpreadOf(a, type) / a.magnitude() * b.magnitude() >
               1;
  }
  constexpr Opcode kPeriodic[] = {kExponential, kExponentialMinusOne,
                                  kExp2,        kLogistic,
                                  kSine,        kCosine,
                                  kTan,         kSinh,
                                  kCosh,        kTanh};
  return std::ranges::count(kPeriodic, opcode) > 0 && SpreadOf(a, type) > 1;
}

// Implementations are accurate in norm, not in each part.
Box Sampled(Opcode opcode, const Box& a, const Box& b, ElementType type) {
  for (const Box& box : {a, b}) {
    if (!IsModerate(box, type) || WidthOf(box) > kWidestBox * box.magnitude()) {
      return Box::Anything();
    }
  }
  if (MayGoRound(opcode, a, b, type) || IsNearPole(opcode, a, b, type))
    return Box::Anything();
  ScalarOp<Complex>* const op = FindScalarOp<Complex>(opcode);
  const std::array<Complex, 4> seconds = CornersOf(b, type);
  // At a crest, such as that of a cosine, all corners are lower than the
  // centre.
  const Complex centre = op({CentreOf(a), CentreOf(b), type});
  Box hull = {Range::Of(centre.real()), Range::Of(centre.imag())};
  for (const Complex first : CornersOf(a, type)) {
    for (const Complex second :
         absl::MakeSpan(seconds).first(InfoOf(opcode).arity == 1 ? 1 : 4)) {
      const Complex value = op({first, second, type});
      hull = {Hull(hull.real, Range::Of(value.real())),
              Hull(hull.imag, Range::Of(value.imag()))};
    }
  }
  if (!IsModerate(hull, type)) return Box::Anything();
  // It takes the logarithm of a rounded quotient. On that one's cut, all
  // corners may fall to one side by chance.
  if (opcode == Opcode::kAtan2 &&
      hull.real.magnitude() > std::numbers::pi * (1 - FunctionTolerance(type)))
    return Box::Anything();
  // These are made of logarithms and of sums with 1.
  const bool absolute = opcode == Opcode::kAtan2 || opcode == Opcode::kLog ||
                        opcode == Opcode::kLog2 ||
                        opcode == Opcode::kLogPlusOne ||
                        opcode == Opcode::kExponentialMinusOne;
  const double scale = std::max(hull.magnitude(), absolute ? 1.0 : 0.0);
  // Corners that lie far apart have a pole or a branch cut between them.
  if (WidthOf(hull) > (absolute ? 1 : scale) / 8) return Box::Anything();
  return Widened(hull, 2 * WidthOf(hull) + FunctionTolerance(type) * scale);
}

}  // namespace

Box ApplyToBoxes(Opcode opcode, const Box& a, const Box& b, ElementType type) {
  switch (opcode) {
    case Opcode::kReal: return {a.real, {}};
    case Opcode::kImag: return {a.imag, {}};
    case Opcode::kNegate:
    case Opcode::kAdd:
    case Opcode::kSubtract:
      return {ApplyToRanges(opcode, a.real, b.real, type),
              ApplyToRanges(opcode, a.imag, b.imag, type)};
    case Opcode::kMultiply: return Times(a, b, type);
    case Opcode::kPower:
      // Zero to a power that is not real has no phase: XLA gives NaN, NumPy 0.
      if (a.magnitude() == 0 && b.imag.magnitude() != 0) return Box::Anything();
      return Sampled(opcode, a, b, type);
    default: return Sampled(opcode, a, b, type);
  }
}

}  // namespace hlofuzz
