#include <algorithm>

#include "absl/functional/function_ref.h"
#include "ir/shape/offsets.h"
#include "reference_interp/ranges/arithmetic.h"
#include "reference_interp/ranges/functions.h"
#include "reference_interp/ranges/range_ops.h"

// XLA expands these ops in their own type, and multiplies out their brackets.
// The formulas here are the multiplied-out ones, whose errors are usually the
// larger.

namespace hlofuzz::ranges {
namespace {

// A range with the operators of its type. Expansions differ in what they make
// of an infinity, so one makes any value possible.
struct Number {
  Number Then(Range (*operation)(const Range&, const Range&, ElementType),
              const Number& b) const {
    const Range result = operation(range, b.range, type);
    return {result.is_finite() ? result : Range::Anything(), type};
  }
  Number Or(const Number& b) const { return {Hull(range, b.range), type}; }
  Number operator+(const Number& b) const { return Then(Add, b); }
  Number operator-(const Number& b) const { return Then(Subtract, b); }
  Number operator*(const Number& b) const { return Then(Multiply, b); }
  Number operator/(const Number& b) const { return Then(Divide, b); }

  Range range;
  ElementType type;
};

// The elements of the first operand that belong to one feature.
class Feature {
 public:
  Feature(const RangeCall& call, int64_t index)
      : call_(call),
        index_(index),
        offsets_(OffsetsAt(call.operands[0].shape(),
                           call.op.Get(attr::kFeatureIndex), index)) {}

  Number At(int operand, int64_t offset) const {
    const Range range = call_.operands[operand].Get<Range>(offset);
    return {call_.operands[operand].type() == type()
                ? range
                : WithRounding(range, type()),
            type()};
  }
  Number Of(int operand) const { return At(operand, index_); }
  Number count() const {
    return Constant(static_cast<double>(offsets_.size()));
  }

  Number Sum(absl::FunctionRef<Number(int64_t)> term) const {
    Number sum = Constant(0);
    for (const int64_t offset : offsets_) sum = sum + term(offset);
    return sum;
  }

  void Fill(Bounds& array, absl::FunctionRef<Number(int64_t)> element) const {
    for (const int64_t offset : offsets_)
      array.Set(offset, element(offset).range);
  }

  Number Regularized(const Number& variance) const {
    return variance + Constant(call_.op.Get(attr::kEpsilon));
  }
  Number InverseDeviation(const Number& variance) const {
    return {
        ApplyToRanges(Opcode::kRsqrt, Regularized(variance).range, {}, type()),
        type()};
  }

  // cuDNN gives that in the place of the variance, which is then worked out
  // again.
  Number ByWayOfInverseDeviation(const Number& variance) const {
    if (BitWidth(type()) < 32) return variance;
    const Number inverse = InverseDeviation(variance);
    return Constant(1) / (inverse * inverse) -
           Constant(call_.op.Get(attr::kEpsilon));
  }

  // The operands start with the array, the scale and the offset.
  void Normalize(const Number& mean, const Number& variance,
                 Bounds& result) const {
    const Number scale = InverseDeviation(variance) * Of(1);
    Fill(result,
         [&](int64_t i) { return At(0, i) * scale - mean * scale + Of(2); });
  }

 private:
  // With operands of several types, the work may be done in the narrowest.
  ElementType type() const {
    return std::ranges::min_element(
               call_.operands, {},
               [](const auto& operand) {
                 return FormatOf(operand.type()).mantissa_bits;
               })
        ->type();
  }
  Number Constant(double value) const {
    return {WithRounding(Range::Of(value), type()), type()};
  }

  const RangeCall& call_;
  int64_t index_;
  Offsets offsets_;
};

}  // namespace

absl::StatusOr<Value> BatchNormInference(const RangeCall& call) {
  Bounds result(call.op.shape());
  for (int64_t f = 0; f < call.operands[1].size(); ++f) {
    const Feature feature(call, f);
    feature.Normalize(feature.Of(3), feature.Of(4), result);
  }
  return result;
}

absl::StatusOr<Value> BatchNormTraining(const RangeCall& call) {
  const Shape& shape = call.op.shape();
  Bounds result(shape.element(0));
  Bounds means(shape.element(1));
  Bounds variances(shape.element(2));
  for (int64_t f = 0; f < means.size(); ++f) {
    const Feature feature(call, f);
    const auto x = [&](int64_t i) { return feature.At(0, i); };
    const Number mean = feature.Sum(x) / feature.count();
    const auto square = [&](int64_t i) { return x(i) * x(i); };
    const auto centered_square = [&](int64_t i) {
      return (x(i) - mean) * (x(i) - mean);
    };
    // Each centered term may be rounded even where all squares are exact.
    const Number variance =
        (feature.Sum(square) / feature.count() - mean * mean)
            .Or(feature.Sum(centered_square) / feature.count());
    feature.Normalize(mean, variance, result);
    means.Set(f, mean.range);
    variances.Set(f,
                  variance.Or(feature.ByWayOfInverseDeviation(variance)).range);
  }
  return Value::Tuple(shape, {result, means, variances});
}

absl::StatusOr<Value> BatchNormGrad(const RangeCall& call) {
  const Shape& shape = call.op.shape();
  Bounds by_operand(shape.element(0));
  Bounds by_scale(shape.element(1));
  Bounds by_offset(shape.element(2));
  for (int64_t f = 0; f < by_scale.size(); ++f) {
    const Feature feature(call, f);
    const auto gradient = [&](int64_t i) { return feature.At(4, i); };
    const auto centered = [&](int64_t i) {
      return feature.At(0, i) - feature.Of(2);
    };
    const Number inverse = feature.InverseDeviation(feature.Of(3));
    const Number plain_sum = feature.Sum(gradient);
    // An expansion may subtract the mean instead, which is rounded even where
    // the sum is exact.
    const Number total =
        plain_sum.Or(plain_sum / feature.count() * feature.count());
    // The deviation may divide the sum, or each of its terms.
    const Number weighted_sum =
        feature.Sum([&](int64_t i) { return gradient(i) * centered(i); });
    const Number scaled_sum = feature.Sum(
        [&](int64_t i) { return gradient(i) * centered(i) * inverse; });
    feature.Fill(by_operand, [&](int64_t i) {
      return feature.Of(1) * inverse / feature.count() *
             (gradient(i) * feature.count() - total -
              (centered(i) * weighted_sum / feature.Regularized(feature.Of(3)))
                  .Or(centered(i) * inverse * scaled_sum));
    });
    by_scale.Set(f, (weighted_sum * inverse).Or(scaled_sum).range);
    by_offset.Set(f, plain_sum.range);
  }
  return Value::Tuple(shape, {by_operand, by_scale, by_offset});
}

}  // namespace hlofuzz::ranges
