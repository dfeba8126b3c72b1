// The host functions. They share no code with the interpreter's batch-norm ops.

#include "passes/expansion/cudnn_batch_norm.h"

#include <cmath>
#include <string>
#include <vector>

#include "base/status.h"
#include "ir/custom_call/registry.h"
#include "ir/shape/offsets.h"

namespace hlofuzz {
namespace {

using Operands = absl::Span<const Literal>;

// One feature of one call.
struct Channel {
  double Of(int operand) const { return in[operand].Get<double>(index); }
  double At(int operand, int64_t offset) const {
    return in[operand].Get<double>(offset);
  }
  double count() const { return static_cast<double>(offsets.size()); }
  double InverseDeviation(double variance) const {
    return 1 / std::sqrt(variance + in[in.size() - 2].Get<double>(0));
  }
  void Normalize(double mean, double inverse_deviation) const {
    for (const int64_t i : offsets)
      out[0].Set(i, (At(0, i) - mean) * inverse_deviation * Of(1) + Of(2));
  }

  Operands in;
  std::vector<Literal>& out;
  int64_t index;
  Offsets offsets;
};

void Infer(const Channel& c) {
  c.Normalize(c.Of(3), c.InverseDeviation(c.Of(4)));
}

void Train(const Channel& c) {
  double sum = 0;
  for (const int64_t i : c.offsets) sum += c.At(0, i);
  const double mean = sum / c.count();
  double squares = 0;
  for (const int64_t i : c.offsets) squares += std::pow(c.At(0, i) - mean, 2);
  const double inverse = c.InverseDeviation(squares / c.count());
  c.Normalize(mean, inverse);
  c.out[1].Set(c.index, mean);
  c.out[2].Set(c.index, inverse);
}

void Differentiate(const Channel& c) {
  const auto normalized = [&](int64_t i) {
    return (c.At(0, i) - c.Of(2)) * c.Of(3);
  };
  double by_offset = 0;
  double by_scale = 0;
  for (const int64_t i : c.offsets) {
    by_offset += c.At(4, i);
    by_scale += c.At(4, i) * normalized(i);
  }
  for (const int64_t i : c.offsets) {
    c.out[0].Set(i, c.Of(1) * c.Of(3) *
                        (c.At(4, i) -
                         (by_offset + normalized(i) * by_scale) / c.count()));
  }
  c.out[1].Set(c.index, by_scale);
  c.out[2].Set(c.index, by_offset);
}

// `form` has an x for each operand like the first, and an f for each that has
// an element for each feature.
bool Register(absl::string_view target, absl::string_view form,
              void (*run)(const Channel&)) {
  RegisterCustomCall(
      std::string(target),
      [=](const Instruction&, Operands in) -> absl::StatusOr<Literal> {
        HLO_REQUIRE(
            in.size() == form.size() + 2 && IsFloat(in[0].type()) &&
                in[form.size()].shape().Compatible(
                    Shape::Scalar(ElementType::kF32)) &&
                in.back().shape().Compatible(Shape::Scalar(ElementType::kS64)),
            "it takes ", form.size(),
            " arrays of floats, an f32 epsilon and an s64 feature index");
        const Shape& whole = in[0].shape();
        const int64_t dim = in.back().Get<int64_t>(0);
        HLO_REQUIRE(dim >= 0 && dim < whole.rank(), whole.ToString(),
                    " has no dimension ", dim);
        const Shape features = Shape::Array(whole.type(), {whole.dim(dim)});
        for (size_t i = 0; i < form.size(); ++i) {
          const Shape& wanted = form[i] == 'x' ? whole : features;
          HLO_REQUIRE(in[i].shape().Compatible(wanted), "operand ", i,
                      " must be ", wanted.ToString());
        }
        std::vector<Literal> out = {Literal(whole), Literal(features),
                                    Literal(features)};
        for (int64_t f = 0; f < whole.dim(dim); ++f)
          run({in, out, f, OffsetsAt(whole, dim, f)});
        return run == Infer ? out[0]
                            : Literal(Value::Tuple({out.begin(), out.end()}));
      });
  return true;
}

const bool kCudnnCallsAreRegistered =
    Register(kCudnnInference, "xffff", Infer) &&
    Register(kCudnnTraining, "xff", Train) &&
    Register(kCudnnGradient, "xfffx", Differentiate);

}  // namespace
}  // namespace hlofuzz
