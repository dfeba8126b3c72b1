// Ops on integers and preds. Arithmetic goes through u64, in which it wraps.

namespace ints {

// With zeros above, whatever the sign.
template <class T>
__device__ u64 Bits(T a) {
  return static_cast<u64>(a) & ~u64{0} >> (64 - kWidth<T>);
}

#define HLO_WRAPPING(Name, op)                                         \
  template <class T>                                                   \
  __device__ T Name(T a, T b) {                                        \
    return static_cast<T>(static_cast<u64>(a) op static_cast<u64>(b)); \
  }
HLO_WRAPPING(Add, +)
HLO_WRAPPING(Subtract, -)
HLO_WRAPPING(Multiply, *)
HLO_WRAPPING(And, &)
HLO_WRAPPING(Or, |)
HLO_WRAPPING(Xor, ^)
#undef HLO_WRAPPING

template <class T>
__device__ T Negate(T a) {
  return Subtract<T>(0, a);
}

template <class T>
__device__ T Abs(T a) {
  return a < 0 ? Negate(a) : a;
}

template <class T>
__device__ T Sign(T a) {
  return (a > 0) - (a < 0);
}

template <class T>
__device__ T Not(T a) {
  return Xor(a, static_cast<T>(-1));
}

template <class T>
__device__ T Maximum(T a, T b) {
  return a > b ? a : b;
}

template <class T>
__device__ T Minimum(T a, T b) {
  return a < b ? a : b;
}

template <class T>
__device__ T Popcnt(T a) {
  return __popcll(Bits(a));
}

template <class T>
__device__ T CountLeadingZeros(T a) {
  return __clzll(Bits(a)) - (64 - kWidth<T>);
}

template <class T>
__device__ T Mulhi(T a, T b) {
  if constexpr (kWidth<T> < 64) {
    return Multiply<u64>(a, b) >> kWidth<T>;
  } else if constexpr (kIsSigned<T>) {
    return __mul64hi(a, b);
  } else {
    return __umul64hi(a, b);
  }
}

template <class T>
__device__ T Divide(T a, T b) {
  if (b == 0) return static_cast<T>(-1);
  if (kIsSigned<T> && b == static_cast<T>(-1)) return Negate(a);
  return a / b;
}

template <class T>
__device__ T Remainder(T a, T b) {
  return Subtract(a, Multiply(Divide(a, b), b));
}

template <class T>
__device__ __noinline__ T Power(T a, T b) {
  if (kIsSigned<T> && static_cast<s64>(b) < 0 && Abs<s64>(a) != 1) return 0;
  T result = 1;
  for (int bit = 63 - __clzll(Bits(b)); bit >= 0; --bit) {
    result = Multiply(result, result);
    if (Bits(b) >> bit & 1) result = Multiply(result, a);
  }
  return result;
}

template <class T>
__device__ T ShiftLeft(T a, T b) {
  return Bits(b) < kWidth<T> ? Bits(a) << Bits(b) : 0;
}

template <class T>
__device__ T ShiftRightLogical(T a, T b) {
  return Bits(b) < kWidth<T> ? Bits(a) >> Bits(b) : 0;
}

template <class T>
__device__ T ShiftRightArithmetic(T a, T b) {
  const bool is_negative = Bits(a) >> (kWidth<T> - 1);
  return is_negative ? Not(ShiftRightLogical(Not(a), b))
                     : ShiftRightLogical(a, b);
}

// The nearest start from 0 to `last`.
template <class T>
__device__ s64 ClampStart(T start, s64 last) {
  if (kIsSigned<T> && static_cast<s64>(start) < 0) return 0;
  return Minimum<u64>(start, last);
}

}  // namespace ints
