#include <cmath>
#include <complex>
#include <limits>
#include <numbers>
#include <utility>

#include "reference_interp/exact/scalar_ops.h"

namespace hlofuzz {
namespace {

using Complexes = Scalars<Complex>;

constexpr double kNan = std::numeric_limits<double>::quiet_NaN();

bool HasNan(Complex z) { return std::isnan(z.real()) || std::isnan(z.imag()); }

// By real part, then by imaginary part. As for floats, a NaN wins and -0 is
// less than +0, so that the order of the operands does not matter.
Complex Maximum(Complexes x) {
  if (HasNan(x.a) || HasNan(x.b)) return {kNan, kNan};
  const auto key = [](Complex z) {
    return std::tuple(z.real(), z.imag(), !std::signbit(z.real()),
                      !std::signbit(z.imag()));
  };
  return key(x.a) < key(x.b) ? x.b : x.a;
}

Complex Sign(Complexes x) {
  if (HasNan(x.a)) return {kNan, kNan};
  return x.a == 0.0 ? x.a : x.a / std::abs(x.a);
}

// exp(a) cos(b) - 1 would cancel near zero.
Complex ExponentialMinusOne(Complexes x) {
  const double a = x.a.real();
  const double b = x.a.imag();
  const double half_sine = std::sin(b / 2);
  return {std::expm1(a) * std::cos(b) - 2 * half_sine * half_sine,
          b == 0 ? b : std::exp(a) * std::sin(b)};
}

// In the form in which exp cannot overflow.
Complex Logistic(Complexes x) {
  if (!(x.a.real() < 0)) return 1.0 / (1.0 + std::exp(-x.a));
  const Complex odds = std::exp(x.a);
  return odds / (1.0 + odds);
}

Complex LogPlusOne(Complexes x) {
  const double a = x.a.real();
  const double b = x.a.imag();
  if (!(std::abs(x.a) < 0.5)) return std::log(Complex(a + 1, b));
  return {std::log1p(a * (a + 2) + b * b) / 2, std::atan2(b, a + 1)};
}

Complex Power(Complexes x) {
  if (x.b == 0.0 || x.a == 1.0) return 1;
  if (x.a == 0.0 && x.b.imag() == 0 && x.b.real() > 0) return 0;
  return std::exp(Times(x.b, std::log(x.a)));
}

Complex Atan2(Complexes x) {
  const Complex i(0, 1);
  return -i * std::log((x.b + i * x.a) / std::sqrt(x.b * x.b + x.a * x.a));
}

}  // namespace

template <>
ScalarOp<Complex>* FindScalarOp<Complex>(Opcode opcode) {
  using enum Opcode;
  switch (opcode) {
    case kNegate: return [](Complexes x) { return -x.a; };
    case kAbs: return [](Complexes x) { return Complex(std::abs(x.a)); };
    case kReal: return [](Complexes x) { return Complex(x.a.real()); };
    case kImag: return [](Complexes x) { return Complex(x.a.imag()); };
    case kSign: return Sign;
    case kSqrt: return [](Complexes x) { return std::sqrt(x.a); };
    case kRsqrt: return [](Complexes x) { return 1.0 / std::sqrt(x.a); };
    case kExponential: return [](Complexes x) { return std::exp(x.a); };
    case kExponentialMinusOne: return ExponentialMinusOne;
    case kExp2:
      return [](Complexes x) {
        const double turn = x.a.imag() * std::numbers::ln2;
        const double size = std::exp2(x.a.real());
        return Complex(size * std::cos(turn),
                       turn == 0 ? turn : size * std::sin(turn));
      };
    case kLog2:
      return [](Complexes x) { return std::log(x.a) / std::numbers::ln2; };
    case kLog: return [](Complexes x) { return std::log(x.a); };
    case kLogPlusOne: return LogPlusOne;
    case kLogistic: return Logistic;
    case kSine: return [](Complexes x) { return std::sin(x.a); };
    case kCosine: return [](Complexes x) { return std::cos(x.a); };
    case kTan: return [](Complexes x) { return std::tan(x.a); };
    case kSinh: return [](Complexes x) { return std::sinh(x.a); };
    case kCosh: return [](Complexes x) { return std::cosh(x.a); };
    case kTanh: return [](Complexes x) { return std::tanh(x.a); };
    case kAsin: return [](Complexes x) { return std::asin(x.a); };
    case kAcos: return [](Complexes x) { return std::acos(x.a); };
    case kAsinh: return [](Complexes x) { return std::asinh(x.a); };
    case kAcosh: return [](Complexes x) { return std::acosh(x.a); };
    case kAtanh: return [](Complexes x) { return std::atanh(x.a); };
    case kAdd: return [](Complexes x) { return x.a + x.b; };
    case kSubtract: return [](Complexes x) { return x.a - x.b; };
    case kMultiply: return [](Complexes x) { return Times(x.a, x.b); };
    case kDivide: return [](Complexes x) { return x.a / x.b; };
    case kPower: return Power;
    case kAtan2: return Atan2;
    case kMaximum: return Maximum;
    case kMinimum:
      return [](Complexes x) { return -Maximum({-x.a, -x.b, x.type}); };
    default: return nullptr;
  }
}

}  // namespace hlofuzz
