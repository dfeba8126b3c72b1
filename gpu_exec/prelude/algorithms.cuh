// What one thread does for one line, one matrix or one element.

// Gives the positions from 0 to `count` in stable order. `room` holds twice as
// many. Whatever `less` says, each position comes once.
template <class Less>
__device__ const s64* SortPositions(s64* room, s64 count, Less less) {
  s64* from = room;
  s64* to = room + count;
  for (s64 i = 0; i < count; ++i) from[i] = i;
  for (s64 run = 1; run < count; run *= 2) {
    for (s64 out = 0; out < count;) {
      s64 left = out;
      const s64 left_end = ints::Minimum(left + run, count);
      s64 right = left_end;
      const s64 right_end = ints::Minimum(right + run, count);
      while (left < left_end && right < right_end)
        to[out++] = from[less(from[right], from[left]) ? right++ : left++];
      while (left < left_end) to[out++] = from[left++];
      while (right < right_end) to[out++] = from[right++];
    }
    s64* const merged = to;
    to = from;
    from = merged;
  }
  return from;
}

// Overwrites a row-major matrix with its lower factor, or with NaN if it has
// none.
template <class T>
__device__ __noinline__ void Cholesky(T* a, s64 n) {
  for (s64 row = 0; row < n; ++row) {
    for (s64 column = 0; column <= row; ++column) {
      T rest = a[row * n + column];
      for (s64 k = 0; k < column; ++k)
        rest = rest - a[row * n + k] * Conjugate(a[column * n + k]);
      if (column < row) {
        a[row * n + column] = rest / Convert<f64>(a[column * n + column]);
        a[column * n + row] = T{};
      } else if (Convert<f64>(rest) > 0) {
        a[row * n + row] = Convert<T>(floats::Sqrt(Convert<f64>(rest)));
      } else {
        const f64 nan = BitCast<f64>(~u64{0} >> 1);
        for (s64 i = 0; i < n * n; ++i) a[i] = Convert<T>(c128{nan, nan});
        return;
      }
    }
  }
}

// Overwrites b with the x of a x = b.
template <class T, class Matrix>
__device__ void Substitute(Matrix a, T* b, s64 n, bool lower,
                           bool unit_diagonal) {
  const s64 step = lower ? 1 : -1;
  for (s64 solved = lower ? 0 : n - 1; solved >= 0 && solved < n;
       solved += step) {
    if (!unit_diagonal) b[solved] = b[solved] / a(solved, solved);
    for (s64 row = solved + step; row >= 0 && row < n; row += step)
      b[row] = b[row] - a(row, solved) * b[solved];
  }
}

static __device__ __noinline__ c128 RootOfUnity(s64 power, s64 order) {
  c128 root;
  sincospi(2.0 * power / order, &root.im, &root.re);
  return root;
}

// One stage of Stockham's Fourier transform. The line holds the spectra, each
// of `done` elements, of its interleaved parts. This joins them `radix` at a
// time, and gives the element at `position`. If fewer than `length` elements
// are stored, the rest mirror them.
template <class Line>
__device__ c128 JoinSpectra(Line line, s64 stored, s64 length, s64 done,
                            s64 radix, s64 position, bool inverse) {
  c128 sum = {0, 0};
  if (length == 0) return sum;
  const s64 order = done * radix;
  const s64 k = position % order;
  const s64 first = position / order * done + k % done;
  for (s64 part = 0; part < radix; ++part) {
    const c128 root = RootOfUnity(part * k % order, order);
    const s64 j = first + part * (length / radix);
    sum = sum + (j < stored ? line(j) : Conjugate(line(length - j))) *
                    (inverse ? root : Conjugate(root));
  }
  return inverse ? sum / static_cast<f64>(radix) : sum;
}

// This and the next are from Salmon et al., "Parallel Random Numbers: As Easy
// as 1, 2, 3". Threefry-2x32 with 20 rounds.
static __device__ __noinline__ u64 Threefry(u64 key, u64 counter) {
  u32 keys[3] = {static_cast<u32>(key), static_cast<u32>(key >> 32)};
  keys[2] = keys[0] ^ keys[1] ^ 0x1BD11BDA;
  u32 low = counter;
  u32 high = counter >> 32;
  for (u32 group = 0;; ++group) {
    low += keys[group % 3];
    high += keys[(group + 1) % 3] + group;
    if (group == 5) return u64{high} << 32 | low;
    // Four rotations, the first in the lowest byte.
    for (u32 turns = group % 2 == 0 ? 0x061A0F0D : 0x18101D11; turns != 0;
         turns >>= 8) {
      low += high;
      high = (high << turns % 256 | high >> (32 - turns % 256)) ^ low;
    }
  }
}

struct PhiloxBlock {
  u32 words[4];
};

// Philox-4x32 with 10 rounds, on the 128-bit counter high:low + advance.
static __device__ __noinline__ PhiloxBlock Philox(u64 key, u64 low, u64 high,
                                                  u64 advance) {
  const u64 counter[2] = {low + advance, high + (low + advance < low)};
  auto block = BitCast<PhiloxBlock>(counter);
  u32* const x = block.words;
  u32 keys[2] = {static_cast<u32>(key), static_cast<u32>(key >> 32)};
  for (int round = 0; round < 10; ++round) {
    block = {{ints::Mulhi<u32>(0xCD9E8D57, x[2]) ^ x[1] ^ keys[0],
              0xCD9E8D57 * x[2],
              ints::Mulhi<u32>(0xD2511F53, x[0]) ^ x[3] ^ keys[1],
              0xD2511F53 * x[0]}};
    keys[0] += 0x9E3779B9;
    keys[1] += 0xBB67AE85;
  }
  return block;
}
