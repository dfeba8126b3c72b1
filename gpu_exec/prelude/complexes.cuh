// Ops on c128, in which those on c64 are done too. The inverse functions follow
// Kahan, "Branch Cuts for Complex Elementary Functions".

#define HLO_SHARED static __device__ __noinline__

__device__ inline c128 operator+(c128 a, c128 b) {
  return {a.re + b.re, a.im + b.im};
}
__device__ inline c128 operator-(c128 a, c128 b) {
  return {a.re - b.re, a.im - b.im};
}
__device__ inline c128 operator/(c128 a, f64 b) { return {a.re / b, a.im / b}; }
__device__ inline c128 operator*(c128 a, c128 b) {
  return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

__device__ inline c128 operator*(c128 a, f64 b) { return {a.re * b, a.im * b}; }

// A power of two that brings z to where its parts can be squared and added.
HLO_SHARED f64 ScaleFor(c128 z) {
  const f64 size = fabs(z.re) + fabs(z.im);
  return size > 0x1p500 ? 0x1p-600 : size < 0x1p-500 ? 0x1p600 : 1;
}

// Smith's method, which never squares the divisor.
HLO_SHARED c128 operator/(c128 a, c128 b) {
  if (b.im == 0) return a / b.re;
  const f64 above = ScaleFor(a);
  const f64 below = ScaleFor(b);
  a = a * above;
  b = b * below;
  const bool is_flat = fabs(b.re) >= fabs(b.im);
  if (!is_flat) {
    a = {a.im, -a.re};
    b = {b.im, -b.re};
  }
  // Both parts may be infinite.
  const f64 slope = fabs(b.re) == fabs(b.im)
                        ? copysign(1.0, b.re) * copysign(1.0, b.im)
                        : b.im / b.re;
  const c128 quotient =
      c128{a.re + a.im * slope, a.im - a.re * slope} / (b.re + b.im * slope);
  return above == below ? quotient : quotient * below / above;
}

__device__ inline f64 Conjugate(f64 x) { return x; }
__device__ inline c128 Conjugate(c128 z) { return {z.re, -z.im}; }

namespace complexes {

__device__ inline c128 One() { return {1, 0}; }
__device__ inline c128 TimesI(c128 z) { return {-z.im, z.re}; }
__device__ inline c128 OverI(c128 z) { return {z.im, -z.re}; }
// These keep the sign of an imaginary zero, which chooses the side of a cut.
__device__ inline c128 Plus(c128 z, f64 x) { return {z.re + x, z.im}; }
__device__ inline c128 Negate(c128 z) { return {-z.re, -z.im}; }

__device__ inline bool IsInfinite(f64 x) {
  return x == x && !floats::IsFinite(x);
}

__device__ inline f64 Real(c128 z) { return z.re; }
__device__ inline f64 Imag(c128 z) { return z.im; }
__device__ inline f64 Abs(c128 z) { return floats::Hypot(z.re, z.im); }

HLO_SHARED c128 Sign(c128 z) {
  z = z * ScaleFor(z);
  return Abs(z) == 0 ? z : z / Abs(z);
}

// By real part, then by imaginary part.
HLO_SHARED c128 Maximum(c128 a, c128 b) {
  const f64 re = floats::Maximum(a.re, b.re);
  const f64 im = floats::Maximum(a.im, b.im);
  if (re != re || im != im) return {re + im, re + im};
  if (a.re != b.re) return a.re > b.re ? a : b;
  return a.im > b.im ? a : b;
}

__device__ inline c128 Minimum(c128 a, c128 b) {
  return Negate(Maximum(Negate(a), Negate(b)));
}

HLO_SHARED c128 Sqrt(c128 z) {
  if (z.re == 0 && z.im == 0) return {0, z.im};
  if (IsInfinite(z.im)) return {fabs(z.im), z.im};
  // Scaled, so that the sum neither overflows nor underflows.
  const f64 scale = fabs(z.re) > 1 || fabs(z.im) > 1 ? 0.25 : 0x1p60;
  const c128 scaled = {z.re * scale * scale, z.im * scale * scale};
  const f64 large = floats::Sqrt((fabs(scaled.re) + Abs(scaled)) / 2) / scale;
  const f64 small = fabs(z.im) / large / 2;
  return z.re >= 0 ? c128{large, copysign(small, z.im)}
                   : c128{small, copysign(large, z.im)};
}

__device__ inline c128 Rsqrt(c128 z) { return One() / Sqrt(z); }

// (a cos(angle), b sin(angle)), where an infinite b leaves a zero alone.
HLO_SHARED c128 OnEllipse(f64 a, f64 b, f64 angle) {
  return {a * floats::Cosine(angle),
          angle == 0 ? angle * copysign(1.0, b) : b * floats::Sine(angle)};
}

// Past this, exp(x) may overflow although its products with a sine and a cosine
// do not. So a factor of e is put in last.
constexpr f64 kSteep = 700;
constexpr f64 kE = 2.718281828459045;
// Below this, exp(x) is 0.
constexpr f64 kVanishing = -746;

HLO_SHARED c128 Exponential(c128 z) {
  // The angle does not matter then, and a power's may have overflowed.
  if (z.re < kVanishing && IsInfinite(z.im)) return {0, 0};
  const bool is_steep = z.re > kSteep;
  const f64 radius = floats::Exponential(z.re - is_steep);
  return OnEllipse(radius, radius, z.im) * (is_steep ? kE : 1);
}

HLO_SHARED c128 ExponentialMinusOne(c128 z) {
  if (fabs(z.re) > kSteep) return Plus(Exponential(z), -1);
  const c128 near = OnEllipse(floats::ExponentialMinusOne(z.re),
                              floats::Exponential(z.re), z.im);
  const f64 half_chord = floats::Sine(z.im / 2);
  return Plus(near, -2 * half_chord * half_chord);
}

// `less_one` is the real part less 1, which the caller may know better.
HLO_SHARED c128 Log(c128 z, f64 less_one) {
  const bool is_near_one = fabs(less_one) < 0.5 && fabs(z.im) < 0.5;
  const f64 scale = ScaleFor(z);
  return {is_near_one
              ? floats::LogPlusOne(less_one * (z.re + 1) + z.im * z.im) / 2
              : floats::Log(Abs(z * scale)) - floats::Log(scale),
          floats::Atan2(z.im, z.re)};
}

__device__ inline c128 Log(c128 z) { return Log(z, z.re - 1); }
__device__ inline c128 LogPlusOne(c128 z) { return Log(Plus(z, 1), z.re); }

constexpr f64 kLn2 = 0.6931471805599453;

HLO_SHARED c128 Exp2(c128 z) {
  const f64 radius = floats::Exp2(z.re);
  return OnEllipse(radius, radius, z.im * kLn2);
}

__device__ inline c128 Log2(c128 z) { return Log(z) / kLn2; }

HLO_SHARED c128 Logistic(c128 z) {
  if (z.re >= 0) return One() / Plus(Exponential(Negate(z)), 1);
  const c128 odds = Exponential(z);
  return odds / Plus(odds, 1);
}

HLO_SHARED c128 Power(c128 a, c128 b) {
  if ((b.re == 0 && b.im == 0) || (a.re == 1 && a.im == 0)) return One();
  if (a.re == 0 && a.im == 0 && b.re > 0 && b.im == 0) return {0, 0};
  const f64 scale = ScaleFor(b);
  return Exponential(Log(a) * (b * scale) / scale);
}

HLO_SHARED c128 Atan2(c128 y, c128 x) {
  const f64 scale = ScaleFor({Abs(x), Abs(y)});
  x = x * scale;
  y = y * scale;
  return OverI(Log((x + TimesI(y)) / Sqrt(x * x + y * y)));
}

HLO_SHARED c128 Hyperbolic(c128 z, bool is_sine) {
  const bool is_steep = fabs(z.re) > kSteep;
  const f64 x = is_steep ? z.re - copysign(1.0, z.re) : z.re;
  const f64 odd = floats::Sinh(x);
  const f64 even = floats::Cosh(x);
  return (is_sine ? OnEllipse(odd, even, z.im) : OnEllipse(even, odd, z.im)) *
         (is_steep ? kE : 1);
}

__device__ inline c128 Sinh(c128 z) { return Hyperbolic(z, true); }
__device__ inline c128 Cosh(c128 z) { return Hyperbolic(z, false); }

HLO_SHARED c128 Tanh(c128 z) {
  if (-fabs(z.re) < kVanishing && IsInfinite(z.im))
    return {copysign(1.0, z.re), 0};
  const f64 sine = floats::Sine(z.im);
  const f64 cosine = floats::Cosine(z.im);
  // From here on the real part is 1 to the last bit, and sinh soon overflows.
  if (fabs(z.re) > 22) {
    return {copysign(1.0, z.re),
            4 * sine * cosine * floats::Exponential(-2 * fabs(z.re))};
  }
  const f64 rise = floats::Sinh(z.re);
  return c128{rise * floats::Cosh(z.re), sine * cosine} /
         (rise * rise + cosine * cosine);
}

__device__ inline c128 Sine(c128 z) { return OverI(Sinh(TimesI(z))); }
__device__ inline c128 Cosine(c128 z) { return Cosh(TimesI(z)); }
__device__ inline c128 Tan(c128 z) { return OverI(Tanh(TimesI(z))); }

// So far out that 1 is nothing beside it, and products may overflow.
__device__ inline bool IsHuge(c128 z) { return ScaleFor(z) < 1; }

// The imaginary part of asin(z), for a huge z.
HLO_SHARED f64 HeightFarOut(c128 z) {
  return copysign(Log(z).re + floats::Log(2.0), z.im);
}

HLO_SHARED c128 Asin(c128 z) {
  if (IsHuge(z)) return {floats::Atan2(z.re, fabs(z.im)), HeightFarOut(z)};
  const c128 below = Sqrt(Plus(Negate(z), 1));
  const c128 above = Sqrt(Plus(z, 1));
  return {floats::Atan2(z.re, (below * above).re),
          floats::Asinh((Conjugate(below) * above).im)};
}

HLO_SHARED c128 Acos(c128 z) {
  if (IsHuge(z)) return {floats::Atan2(fabs(z.im), z.re), -HeightFarOut(z)};
  const c128 below = Sqrt(Plus(Negate(z), 1));
  const c128 above = Sqrt(Plus(z, 1));
  return {2 * floats::Atan2(below.re, above.re),
          floats::Asinh((Conjugate(above) * below).im)};
}

HLO_SHARED c128 Acosh(c128 z) {
  const c128 angle = Acos(z);
  return {fabs(angle.im), copysign(angle.re, z.im)};
}

__device__ inline c128 Asinh(c128 z) { return OverI(Asin(TimesI(z))); }

HLO_SHARED c128 Atanh(c128 z) {
  if (IsHuge(z)) return {(One() / z).re, copysign(1.5707963267948966, z.im)};
  return (LogPlusOne(z) - LogPlusOne(Negate(z))) / 2;
}

}  // namespace complexes

#undef HLO_SHARED
