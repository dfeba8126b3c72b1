#include <cmath>

#include "reference_interp/exact/scalar_ops.h"

// A double has more than twice the bits of any narrower float, so +, -, *, /
// and sqrt in it, rounded again, are correctly rounded.

namespace hlofuzz {
namespace {

using Floats = Scalars<double>;

// A NaN wins, and -0 is less than +0.
double Maximum(Floats x) {
  if (std::isnan(x.a)) return x.a;
  return x.a > x.b || (x.a == x.b && !std::signbit(x.a)) ? x.a : x.b;
}

double Minimum(Floats x) { return -Maximum(Floats{-x.a, -x.b, x.type}); }

double Sign(Floats x) {
  return x.a == 0 || std::isnan(x.a) ? x.a : std::copysign(1.0, x.a);
}

// Either form overflows on the other side of zero.
double Logistic(Floats x) {
  const double small = std::exp(-std::abs(x.a));
  return (x.a < 0 ? small : 1) / (1 + small);
}

}  // namespace

template <>
ScalarOp<double>* FindScalarOp<double>(Opcode opcode) {
  using enum Opcode;
  switch (opcode) {
    case kNegate: return [](Floats x) { return -x.a; };
    case kAbs: return [](Floats x) { return std::abs(x.a); };
    case kReal: return [](Floats x) { return x.a; };
    case kImag: return [](Floats) { return 0.0; };
    case kSign: return Sign;
    case kFloor: return [](Floats x) { return std::floor(x.a); };
    case kCeil: return [](Floats x) { return std::ceil(x.a); };
    case kRoundNearestAfz: return [](Floats x) { return std::round(x.a); };
    case kRoundNearestEven: return [](Floats x) { return std::nearbyint(x.a); };
    case kSqrt: return [](Floats x) { return std::sqrt(x.a); };
    case kRsqrt: return [](Floats x) { return 1 / std::sqrt(x.a); };
    case kCbrt: return [](Floats x) { return std::cbrt(x.a); };
    case kExponential: return [](Floats x) { return std::exp(x.a); };
    case kExponentialMinusOne: return [](Floats x) { return std::expm1(x.a); };
    case kExp2: return [](Floats x) { return std::exp2(x.a); };
    case kLog2: return [](Floats x) { return std::log2(x.a); };
    case kLog: return [](Floats x) { return std::log(x.a); };
    case kLogPlusOne: return [](Floats x) { return std::log1p(x.a); };
    case kLogistic: return Logistic;
    case kErf: return [](Floats x) { return std::erf(x.a); };
    case kSine: return [](Floats x) { return std::sin(x.a); };
    case kCosine: return [](Floats x) { return std::cos(x.a); };
    case kTan: return [](Floats x) { return std::tan(x.a); };
    case kSinh: return [](Floats x) { return std::sinh(x.a); };
    case kCosh: return [](Floats x) { return std::cosh(x.a); };
    case kTanh: return [](Floats x) { return std::tanh(x.a); };
    case kAsin: return [](Floats x) { return std::asin(x.a); };
    case kAcos: return [](Floats x) { return std::acos(x.a); };
    case kAsinh: return [](Floats x) { return std::asinh(x.a); };
    case kAcosh: return [](Floats x) { return std::acosh(x.a); };
    case kAtanh: return [](Floats x) { return std::atanh(x.a); };
    case kAdd: return [](Floats x) { return x.a + x.b; };
    case kSubtract: return [](Floats x) { return x.a - x.b; };
    case kMultiply: return [](Floats x) { return x.a * x.b; };
    case kDivide: return [](Floats x) { return x.a / x.b; };
    case kRemainder: return [](Floats x) { return std::fmod(x.a, x.b); };
    case kPower: return [](Floats x) { return std::pow(x.a, x.b); };
    case kAtan2: return [](Floats x) { return std::atan2(x.a, x.b); };
    case kMaximum: return Maximum;
    case kMinimum: return Minimum;
    default: return nullptr;
  }
}

}  // namespace hlofuzz
