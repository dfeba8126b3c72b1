// fft, in c128 whatever the type of its arrays. Each dimension takes a phase
// for each factor of its length, in which each element sums that many terms.

#include <vector>

#include "gpu_exec/emitter/scalars.h"
#include "gpu_exec/kernels/op_rules.h"

namespace hlofuzz::gpu::kernels {
namespace {

constexpr ElementType kWide = ElementType::kC128;
// A larger radix saves phases, which take long to compile, and costs terms.
constexpr int64_t kMaxRadix = 8;

// Factors whose product is `length`. Only a prime is above kMaxRadix.
Dims RadicesOf(int64_t length) {
  Dims radices;
  for (int64_t radix = kMaxRadix; radix > 1; --radix) {
    for (; length > kMaxRadix && length % radix == 0; length /= radix)
      radices.push_back(radix);
  }
  for (int64_t prime = kMaxRadix + 1; prime * prime <= length; ++prime) {
    for (; length > prime && length % prime == 0; length /= prime)
      radices.push_back(prime);
  }
  radices.push_back(length);
  return radices;
}

void TransformLines(OpWriter& writer, Array from, const Array& result,
                    int64_t dim, int64_t length, bool inverse) {
  const Dims radices = RadicesOf(length);
  Dims sizes = from.shape.dims();
  sizes[dim] = length;
  // The phases before the last write to these in turn.
  std::vector<Array> spectra;
  while (spectra.size() < 2 && spectra.size() + 1 < radices.size())
    spectra.push_back(writer.Scratch(Shape::Array(kWide, sizes)));
  int64_t done = 1;
  for (size_t phase = 0; phase < radices.size(); ++phase) {
    const int64_t radix = radices[phase];
    const Array& to = phase + 1 == radices.size() ? result : spectra[phase % 2];
    writer.ForEach(to.shape, [&](Code& code, const Index& index) {
      const std::string line = code.IndexLambda(1, kWide, [&](const Index& at) {
        return Convert(from[index.With(dim, at[0])], from.type(), kWide);
      });
      const Expr sum =
          Call("JoinSpectra", {Expr(line), from.shape.dim(dim), length, done,
                               radix, index[dim], inverse});
      code.Assign(to[index], Convert(sum, kWide, to.type()));
      code.Charge(static_cast<double>(radix) *
                  (code.StepsOf(line) + kStepsOfAFunction));
    });
    from = to;
    done *= radix;
  }
}

}  // namespace

// The last dimension goes last, since only then is an irfft's line symmetric.
absl::Status Fft(OpWriter& writer) {
  const FftType kind = writer.op().Get(attr::kFftType);
  const bool inverse = kind == FftType::kIfft || kind == FftType::kIrfft;
  const Dims& lengths = writer.op().Get(attr::kFftLength);
  Array from = writer.inputs()[0];
  int64_t dim = from.shape.rank() - std::ssize(lengths);
  for (const int64_t length : lengths) {
    const Array to = dim + 1 == from.shape.rank()
                         ? writer.outputs()[0]
                         : writer.Scratch(from.shape.WithType(kWide));
    TransformLines(writer, from, to, dim++, length, inverse);
    from = to;
  }
  return absl::OkStatus();
}

}  // namespace hlofuzz::gpu::kernels
