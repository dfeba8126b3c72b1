// Ops on f32 and f64.

namespace floats {

#ifndef HLO_MATH
#define HLO_MATH(name) name
#endif

// Library functions are large. Out of line, a whole batch of kernels shares the
// time to compile each.
#define HLO_FROM_LIBRARY(Name, name)               \
  static __device__ __noinline__ f32 Name(f32 x) { \
    return HLO_MATH(name##f)(x);                   \
  }                                                \
  static __device__ __noinline__ f64 Name(f64 x) { return HLO_MATH(name)(x); }
HLO_FROM_LIBRARY(Floor, floor)
HLO_FROM_LIBRARY(Ceil, ceil)
HLO_FROM_LIBRARY(RoundNearestAfz, round)
HLO_FROM_LIBRARY(RoundNearestEven, rint)
HLO_FROM_LIBRARY(Sqrt, sqrt)
HLO_FROM_LIBRARY(Cbrt, cbrt)
HLO_FROM_LIBRARY(Exponential, exp)
HLO_FROM_LIBRARY(ExponentialMinusOne, expm1)
HLO_FROM_LIBRARY(Log, log)
HLO_FROM_LIBRARY(LogPlusOne, log1p)
HLO_FROM_LIBRARY(Erf, erf)
HLO_FROM_LIBRARY(Sine, sin)
HLO_FROM_LIBRARY(Cosine, cos)
HLO_FROM_LIBRARY(Tan, tan)
HLO_FROM_LIBRARY(Sinh, sinh)
HLO_FROM_LIBRARY(Cosh, cosh)
HLO_FROM_LIBRARY(Tanh, tanh)
HLO_FROM_LIBRARY(Asin, asin)
HLO_FROM_LIBRARY(Acos, acos)
HLO_FROM_LIBRARY(Asinh, asinh)
HLO_FROM_LIBRARY(Acosh, acosh)
HLO_FROM_LIBRARY(Atanh, atanh)
#undef HLO_FROM_LIBRARY

#define HLO_FROM_LIBRARY(Name, name)                      \
  static __device__ __noinline__ f32 Name(f32 a, f32 b) { \
    return HLO_MATH(name##f)(a, b);                       \
  }                                                       \
  static __device__ __noinline__ f64 Name(f64 a, f64 b) { \
    return HLO_MATH(name)(a, b);                          \
  }
HLO_FROM_LIBRARY(Remainder, fmod)
HLO_FROM_LIBRARY(Power, pow)
HLO_FROM_LIBRARY(Atan2, atan2)
HLO_FROM_LIBRARY(Hypot, hypot)
#undef HLO_FROM_LIBRARY

// Of a float of any width.
template <class T>
__device__ u64 Bits(T x) {
  return BitCast<typename decltype(FormatOf(x))::Bits>(x);
}

// Sorts as the total order does: -NaN < -inf < -0 < +0 < inf < NaN.
template <class T>
__device__ s64 Rank(T x) {
  constexpr u64 kSign = decltype(FormatOf(x))::kSign;
  const s64 magnitude = Bits(x) % kSign;
  return Bits(x) < kSign ? magnitude : -1 - magnitude;
}

template <class T>
__device__ T Negate(T x) {
  return -x;
}

template <class T>
__device__ T Abs(T x) {
  return fabs(x);
}

template <class T>
__device__ T Real(T x) {
  return x;
}

template <class T>
__device__ T Imag(T /*x*/) {
  return 0;
}

template <class T>
__device__ T Sign(T x) {
  return x > 0 ? 1 : x < 0 ? -1 : x;
}

template <class T>
__device__ pred IsFinite(T x) {
  return Bits(Abs(x)) < decltype(FormatOf(x))::kOverflow;
}

template <class T>
__device__ T Rsqrt(T x) {
  return 1 / Sqrt(x);
}

template <class T>
__device__ T Logistic(T x) {
  if (x >= 0) return 1 / (1 + Exponential(-x));
  const T odds = Exponential(x);
  return odds / (odds + 1);
}

// Unlike fmax and fmin, these give NaN if either operand is.
template <class T>
__device__ T Maximum(T a, T b) {
  if (a != a || b != b) return a + b;
  return Rank(a) > Rank(b) ? a : b;
}

template <class T>
__device__ T Minimum(T a, T b) {
  if (a != a || b != b) return a + b;
  return Rank(a) < Rank(b) ? a : b;
}

// Of a float of any width. The narrower range has no subnormals.
template <class T>
__device__ __noinline__ T ReducePrecision(T x, s64 exponent_bits,
                                          s64 mantissa_bits) {
  using F = decltype(FormatOf(x));
  u64 magnitude = Bits(x) % F::kSign;
  u64 sign = Bits(x) - magnitude;
  if (magnitude > F::kOverflow && mantissa_bits == 0) {
    magnitude = F::kOverflow;
    sign = 0;
  }
  if (magnitude < F::kOverflow && mantissa_bits < F::kMantissaBits) {
    const int dropped = F::kMantissaBits - mantissa_bits;
    magnitude = ints::Minimum(ShiftAndRound(magnitude, dropped) << dropped,
                              F::kOverflow);
  }
  if (magnitude < F::kOverflow && exponent_bits < F::kExponentBits) {
    const int largest = (1 << (exponent_bits - 1)) - 1;
    const int exponent =
        static_cast<int>(magnitude >> F::kMantissaBits) - F::kBias;
    if (exponent > largest) magnitude = F::kOverflow;
    if (exponent <= -largest) magnitude = 0;
  }
  return BitCast<T>(static_cast<typename F::Bits>(sign | magnitude));
}

}  // namespace floats
