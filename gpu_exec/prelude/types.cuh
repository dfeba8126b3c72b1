// The element types of HLO, and conversions between them.

// NOLINTBEGIN(google-runtime-int): NVRTC has no <cstdint>.
using pred = bool;
using s8 = signed char;
using s16 = short;
using s32 = int;
using s64 = long long;
using u8 = unsigned char;
using u16 = unsigned short;
using u32 = unsigned;
using u64 = unsigned long long;
using f32 = float;
using f64 = double;
// NOLINTEND(google-runtime-int)

template <class To, class From>
__device__ To BitCast(const From& from) {
  To to;
  memcpy(&to, &from, sizeof to);
  return to;
}

// The bytes at `whole`, taken for an array of T.
template <class T>
__device__ T ElementOf(const void* whole, s64 index) {
  T element;
  memcpy(&element, static_cast<const u8*>(whole) + index * sizeof(T),
         sizeof(T));
  return element;
}

// An integer of less than a byte, in the low bits of one.
template <int kBits, bool kSigned>
struct Small {
  Small() = default;
  // NOLINTBEGIN(google-explicit-constructor): it is to act as any integer does.
  template <class Number>
  __device__ Small(Number n) : bits(static_cast<s64>(n) & ((1 << kBits) - 1)) {}
  __device__ operator int() const {
    return kSigned && bits >> (kBits - 1) != 0 ? bits - (1 << kBits) : bits;
  }
  // NOLINTEND(google-explicit-constructor)

  u8 bits;
};

using s1 = Small<1, true>;
using s2 = Small<2, true>;
using s4 = Small<4, true>;
using u1 = Small<1, false>;
using u2 = Small<2, false>;
using u4 = Small<4, false>;

// What a float format has besides finite numbers.
enum class Special : u8 {
  kInfinityAndNan,
  // The pattern of all ones.
  kNan,
  // The pattern that would be -0.
  kNanForMinusZero,
  kNone,
};

template <class Storage, int kExponent, int kMantissa,
          Special kWith = Special::kInfinityAndNan, int kExtraBias = 0>
struct Format {
  using Bits = Storage;
  static constexpr int kExponentBits = kExponent;
  static constexpr int kMantissaBits = kMantissa;
  static constexpr Special kSpecial = kWith;
  // With no mantissa, it holds only powers of two, and has no sign and no zero.
  static constexpr bool kIsScale = kMantissa == 0;
  static constexpr int kBias = (1 << (kExponent - 1)) - 1 + kExtraBias;
  static constexpr u64 kSign = u64{1} << (kExponent + kMantissa);
  static constexpr u64 kNan = kSign - 1;
  // The first magnitude that is no finite number.
  static constexpr u64 kOverflow = kWith == Special::kInfinityAndNan
                                       ? kNan >> kMantissa << kMantissa
                                   : kWith == Special::kNan ? kNan
                                                            : kSign;
};

// Drops the last `count` bits, rounding to nearest even.
__device__ inline u64 ShiftAndRound(u64 bits, int count) {
  return (bits + (u64{1} << (count - 1)) - 1 + (bits >> count & 1)) >> count;
}

// A float of fewer than 32 bits. Its arithmetic is done in f32.
template <class F>
struct Narrow {
  __device__ f32 Widen() const {
    if (F::kSpecial == Special::kNanForMinusZero && bits == F::kSign)
      return BitCast<f32>(0xFFC00000);
    if (F::kIsScale && (bits == 0 || bits == F::kNan))
      return BitCast<f32>(bits == 0 ? 0x00400000 : 0x7FC00000);
    const u32 magnitude = bits & F::kNan;
    const u32 aligned = magnitude << (23 - F::kMantissaBits);
    const f32 rebias = BitCast<f32>(u32{254 - F::kBias} << 23);
    const u32 wide = magnitude >= F::kOverflow
                         ? aligned | 0x7F800000
                         : BitCast<u32>(BitCast<f32>(aligned) * rebias);
    return BitCast<f32>(bits == magnitude ? wide : wide | 0x80000000);
  }

  static __device__ __noinline__ Narrow Round(f64 x) {
    constexpr u64 kHidden = u64{1} << 52;
    const u64 wide = BitCast<u64>(x);
    const int exponent = static_cast<int>(wide >> 52 & 2047) - 1023 + F::kBias;
    if constexpr (F::kIsScale) {
      // Ties go up.
      const int power = exponent + static_cast<int>(wide >> 51 & 1);
      return {static_cast<u8>(!(x > 0) || power > 254 ? 255
                              : power < 0             ? 0
                                                      : power)};
    }
    const int dropped =
        52 - F::kMantissaBits + (exponent < 1 ? 1 - exponent : 0);
    u64 magnitude =
        dropped > 54 ? 0 : ShiftAndRound(wide % kHidden + kHidden, dropped);
    // The hidden bit adds the one that is missing, and a carry may add another.
    if (exponent > 1)
      magnitude += static_cast<u64>(exponent - 1) << F::kMantissaBits;
    if (magnitude > F::kOverflow) magnitude = F::kOverflow;
    u64 sign = (wide >> 63) * F::kSign;
    if constexpr (F::kOverflow == F::kSign) {
      // Without infinities, one format saturates and the other gives its NaN.
      if (x != x ||
          (magnitude == F::kOverflow && F::kSpecial != Special::kNone))
        return {F::kSign};
      if (magnitude == F::kOverflow) --magnitude;
      if (magnitude == 0 && F::kSpecial != Special::kNone) sign = 0;
    } else if (x != x) {
      magnitude = F::kOverflow | u64{1} << F::kMantissaBits >> 1;
    }
    return {static_cast<typename F::Bits>(magnitude | sign)};
  }

  typename F::Bits bits;
};

using f4e2m1fn = Narrow<Format<u8, 2, 1, Special::kNone>>;
using f6e2m3fn = Narrow<Format<u8, 2, 3, Special::kNone>>;
using f6e3m2fn = Narrow<Format<u8, 3, 2, Special::kNone>>;
using f8e3m4 = Narrow<Format<u8, 3, 4>>;
using f8e4m3 = Narrow<Format<u8, 4, 3>>;
using f8e4m3fn = Narrow<Format<u8, 4, 3, Special::kNan>>;
using f8e4m3fnuz = Narrow<Format<u8, 4, 3, Special::kNanForMinusZero, 1>>;
using f8e4m3b11fnuz = Narrow<Format<u8, 4, 3, Special::kNanForMinusZero, 4>>;
using f8e5m2fnuz = Narrow<Format<u8, 5, 2, Special::kNanForMinusZero, 1>>;
using f8e8m0fnu = Narrow<Format<u8, 8, 0, Special::kNan>>;
using f8e5m2 = Narrow<Format<u8, 5, 2>>;
using f16 = Narrow<Format<u16, 5, 10>>;
using bf16 = Narrow<Format<u16, 8, 7>>;

template <class Part>
struct Complex {
  Part re;
  Part im;
};

using c64 = Complex<f32>;
using c128 = Complex<f64>;

// The format of each float. These are for decltype alone.
__device__ Format<u32, 8, 23> FormatOf(f32);
__device__ Format<u64, 11, 52> FormatOf(f64);
template <class F>
__device__ F FormatOf(Narrow<F>);

enum class Kind : u8 { kPred, kInteger, kFloat, kNarrow, kComplex };

template <class T>
constexpr Kind kKindOf = Kind::kInteger;
template <>
constexpr Kind kKindOf<pred> = Kind::kPred;
template <>
constexpr Kind kKindOf<f32> = Kind::kFloat;
template <>
constexpr Kind kKindOf<f64> = Kind::kFloat;
template <class F>
constexpr Kind kKindOf<Narrow<F>> = Kind::kNarrow;
template <class Part>
constexpr Kind kKindOf<Complex<Part>> = Kind::kComplex;

template <class T>
constexpr bool kIsSigned = static_cast<T>(-1) < static_cast<T>(0);
template <int kBits, bool kSigned>
constexpr bool kIsSigned<Small<kBits, kSigned>> = kSigned;

template <class T>
constexpr int kWidth = 8 * sizeof(T);
template <int kBits, bool kSigned>
constexpr int kWidth<Small<kBits, kSigned>> = kBits;
template <class F>
constexpr int kWidth<Narrow<F>> =
    F::kExponentBits + F::kMantissaBits + (F::kIsScale ? 0 : 1);

// Of elements that share a byte, the first has the lowest bits. These take such
// a `Part` out of a wider element, and join `count` of them into one.
template <class Part, class Whole>
__device__ Part PartOf(Whole whole, s64 index) {
  const s64 bit = index * kWidth<Part>;
  return BitCast<Part>(static_cast<u8>(
      ElementOf<u8>(&whole, bit / 8) >> bit % 8 & ((1 << kWidth<Part>)-1)));
}

template <class Whole, class Part>
__device__ Whole Joined(const Part* parts, int count) {
  u64 bits = 0;
  for (int i = 0; i < count; ++i)
    bits |= u64{BitCast<u8>(parts[i])} << i * kWidth<Part>;
  return BitCast<Whole>(bits);
}

// Truncates and saturates. NaN gives 0.
template <class To>
__device__ To ToInteger(f64 x) {
  constexpr u64 kHighest =
      ~u64{0} >> (64 - kWidth<To>) >> (kIsSigned<To> ? 1 : 0);
  constexpr s64 kLowest = kIsSigned<To> ? static_cast<s64>(~kHighest) : 0;
  if (x >= static_cast<f64>(kHighest)) return static_cast<To>(kHighest);
  if (x <= static_cast<f64>(kLowest)) return static_cast<To>(kLowest);
  return static_cast<To>(x == x ? x : 0);
}

template <class To, class From>
__device__ To Convert(From x) {
  constexpr Kind kFrom = kKindOf<From>;
  constexpr Kind kTo = kKindOf<To>;
  if constexpr (kFrom == Kind::kComplex && kTo == Kind::kComplex) {
    using Part = decltype(To::re);
    return {static_cast<Part>(x.re), static_cast<Part>(x.im)};
  } else if constexpr (kFrom == Kind::kComplex && kTo == Kind::kPred) {
    return x.re != 0 || x.im != 0;
  } else if constexpr (kFrom == Kind::kComplex) {
    return Convert<To>(x.re);
  } else if constexpr (kFrom == Kind::kNarrow) {
    return Convert<To>(x.Widen());
  } else if constexpr (kTo == Kind::kComplex) {
    return {static_cast<decltype(To::re)>(x), 0};
  } else if constexpr (kTo == Kind::kNarrow) {
    return To::Round(static_cast<f64>(x));
  } else if constexpr (kFrom == Kind::kFloat && kTo == Kind::kInteger) {
    return ToInteger<To>(x);
  } else {
    return static_cast<To>(x);
  }
}
