// As much of CUDA C++ as kernels use, for a host compiler. It includes no
// header, since those would take longer to compile than the kernels.

// NOLINTBEGIN(readability-identifier-naming,google-runtime-int): CUDA's names.
#define HLO_EXPORTED __attribute__((visibility("default")))
#define __global__ HLO_EXPORTED
#define __device__
#define __shared__
#define __noinline__
#define __align__(bytes) __attribute__((aligned(bytes)))
#define threadIdx emulation.thread
#define blockIdx emulation.block
#define blockDim emulation.block_size
#define gridDim emulation.grid_size
#define HLO_MATH(name) __builtin_##name
#define memcpy __builtin_memcpy

extern "C" {

HLO_EXPORTED hlofuzz::Emulation emulation;
HLO_EXPORTED __align__(
    16) unsigned char shared_memory[hlofuzz::kMaxSharedBytes];

double rint(double), sin(double), cos(double), fabs(double),
    copysign(double, double);

}  // extern "C"

inline void __syncthreads() { emulation.yield(true); }

// Another thread may get in between a read and this.
template <class Word>
Word atomicCAS(Word* word, Word expected, Word wanted) {
  emulation.yield(false);
  const Word seen = *word;
  if (seen == expected) *word = wanted;
  return seen;
}

inline int __popcll(unsigned long long x) { return __builtin_popcountll(x); }
inline int __clzll(long long x) { return x == 0 ? 64 : __builtin_clzll(x); }

inline long long __mul64hi(long long a, long long b) {
  return static_cast<__int128>(a) * b >> 64;
}

inline unsigned long long __umul64hi(unsigned long long a,
                                     unsigned long long b) {
  return static_cast<unsigned __int128>(a) * b >> 64;
}

// Exact at multiples of a half, for x from 0 to 2.
inline void sincospi(double x, double* sine, double* cosine) {
  const int quarters = static_cast<int>(rint(2 * x));
  const double angle = (x - quarters / 2.0) * 3.14159265358979323846;
  const double turns[] = {cos(angle), -sin(angle), -cos(angle), sin(angle)};
  *cosine = turns[quarters % 4];
  *sine = turns[(quarters + 3) % 4];
}
// NOLINTEND(readability-identifier-naming,google-runtime-int)
