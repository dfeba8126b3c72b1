#include <algorithm>
#include <optional>
#include <vector>

#include "ir/ops/product_type.h"
#include "reference_interp/core/product_terms.h"
#include "reference_interp/ranges/arithmetic.h"
#include "reference_interp/ranges/product_schemes.h"
#include "reference_interp/ranges/range_ops.h"

namespace hlofuzz::ranges {
namespace {

// A finite range, in the form that makes a long sum of products fast.
struct Factor {
  double middle;
  double radius;
  // 0 unless the radius is.
  double quantum;
};

std::optional<std::vector<Factor>> AsFactors(const Bounds& array) {
  if (!IsFloat(array.type())) return std::nullopt;
  std::vector<Factor> factors;
  for (int64_t i = 0; i < array.size(); ++i) {
    const Range range = WithFlushing(array.Get<Range>(i), array.type());
    if (!range.is_finite()) return std::nullopt;
    factors.push_back(range.is_point()
                          ? Factor{range.low, 0, QuantumOf(range.low)}
                          : Factor{range.middle(),
                                   std::max(range.high - range.middle(),
                                            range.middle() - range.low),
                                   0});
  }
  return factors;
}

Range SumFactors(const SumOfProducts& element, const std::vector<Factor>& lhs,
                 const std::vector<Factor>& rhs, ElementType type,
                 int roundings) {
  double sum = 0;
  double radius = 0;
  // Two more, for the products and for a scale that is moved past the sum.
  SumChain chain = {
      .terms = static_cast<double>(roundings * element.lhs_terms.size() + 2),
      .quantum = kInfinity};
  for (size_t i = 0; i < element.lhs_terms.size(); ++i) {
    const Factor& a = lhs[element.lhs_base + element.lhs_terms[i]];
    const Factor& b = rhs[element.rhs_base + element.rhs_terms[i]];
    sum += a.middle * b.middle;
    radius += std::abs(a.middle) * b.radius +
              a.radius * (std::abs(b.middle) + b.radius);
    chain.magnitude += std::abs(a.middle * b.middle);
    // A zero times an inexact factor gives NaN here, which min passes over.
    chain.quantum = std::min(chain.quantum, a.quantum * b.quantum);
  }
  chain.magnitude += radius;
  if (!std::isfinite(chain.magnitude)) return Range::Anything();
  if (chain.quantum < SmallestNormal(type)) {
    // Each product may underflow.
    radius += chain.terms * SmallestNormal(type) *
              (Flushes(type) ? 1 : UnitRoundoff(type));
    chain.quantum = 0;
  }
  // The sum above was rounded too.
  if (chain.magnitude * 0x1p-53 >= chain.quantum)
    radius += chain.terms * 0x1p-52 * chain.magnitude;
  return InAnyOrder(Widened(Range::Of(sum), 0, radius), chain, type);
}

// A sum of one product may become a multiply, and join a chain of products.
Range OnlyProduct(const SumOfProducts& element, const Bounds& lhs,
                  const Bounds& rhs) {
  return Multiply(lhs.Get<Range>(element.lhs_base + element.lhs_terms[0]),
                  rhs.Get<Range>(element.rhs_base + element.rhs_terms[0]),
                  lhs.type());
}

// XLA may multiply by the zeros of padding and of dilation, or skip them.
bool HasHiddenZeros(const Instruction& op) {
  return std::ranges::any_of(op.Get(attr::kWindow), [](const WindowDim& dim) {
    return dim.pad_low > 0 || dim.pad_high > 0 || dim.base_dilation > 1 ||
           dim.window_dilation > 1;
  });
}

bool IsZeroTimesNonFinite(const Box& a, const Box& b) {
  return (a.magnitude() == 0 && !b.is_finite()) ||
         (b.magnitude() == 0 && !a.is_finite());
}

bool IsAllFinite(const Bounds& array) {
  for (int64_t i = 0; IsKind(array.type(), kInexactKinds) && i < array.size();
       ++i) {
    if (!array.GetBox(i).is_finite()) return false;
  }
  return true;
}

bool HasFiniteFactors(const SumOfProducts& element, const Bounds& lhs,
                      const Bounds& rhs) {
  for (size_t i = 0; i < element.lhs_terms.size(); ++i) {
    if (!lhs.GetBox(element.lhs_base + element.lhs_terms[i]).is_finite() ||
        !rhs.GetBox(element.rhs_base + element.rhs_terms[i]).is_finite())
      return false;
  }
  return true;
}

Box WithRoundings(const Box& box, size_t count, ElementType type) {
  if (!box.is_finite()) return Box::Anything();
  const double error =
      std::expm1(static_cast<double>(count) * UnitRoundoff(RealType(type))) *
      box.magnitude();
  return {Widened(box.real, 0, error), Widened(box.imag, 0, error)};
}

// In the type of `lhs` and `rhs`, with so many `roundings` for each term.
Bounds SumInType(const RangeCall& call, const Bounds& lhs, const Bounds& rhs,
                 int roundings) {
  const ElementType type = lhs.type();
  // An empty sum and a convolution's padding are zero, which this type lacks.
  if (type == ElementType::kF8E8M0FNU &&
      (lhs.size() == 0 || rhs.size() == 0 || HasHiddenZeros(call.op)))
    return Bounds(UnknownBounds(call.op.shape().WithType(type)));
  Bounds result(Bounds::Exactly(Literal::Integer(type, 0))
                    .Splat(call.op.shape().WithType(type)));

  // That type has no zero, so a sum starts outside it.
  for (int64_t i = 0; type == ElementType::kF8E8M0FNU && i < result.size(); ++i)
    result.Set(i, Range{.may_be_nan = true});

  const auto lhs_factors = AsFactors(lhs);
  const auto rhs_factors = AsFactors(rhs);
  Bounds product(Shape::Scalar(type));
  // A pad may be folded into the window, and its zeros then be skipped.
  const bool may_skip_zeros =
      call.op.Is(Opcode::kConvolution) && IsKind(type, kInexactKinds);
  ForEachSumOfProducts(call.op, [&](const SumOfProducts& element) {
    if (lhs_factors.has_value() && rhs_factors.has_value()) {
      const Range sum =
          SumFactors(element, *lhs_factors, *rhs_factors, type, roundings);
      return result.Set(element.offset,
                        element.lhs_terms.size() == 1
                            ? Including(OnlyProduct(element, lhs, rhs), sum)
                            : sum);
    }
    std::byte* sum = result.mutable_cell(element.offset);
    for (size_t i = 0; i < element.lhs_terms.size(); ++i) {
      if (may_skip_zeros &&
          IsZeroTimesNonFinite(
              lhs.GetBox(element.lhs_base + element.lhs_terms[i]),
              rhs.GetBox(element.rhs_base + element.rhs_terms[i])))
        return result.SetBox(element.offset, Box::Anything());
      ApplyToCells(Opcode::kMultiply, type, call.overflow,
                   lhs.cell(element.lhs_base + element.lhs_terms[i]),
                   rhs.cell(element.rhs_base + element.rhs_terms[i]),
                   product.mutable_cell(0));
      if (roundings > 1) {
        product.SetBox(
            0, WithRoundings(product.GetBox(0),
                             (roundings - 1) * element.lhs_terms.size(), type));
      }
      ApplyToCells(Opcode::kAdd, type, call.overflow, sum, product.cell(0),
                   sum);
    }
    // An overflow leaves the sum open, since a library may saturate.
    if (IsKind(type, kInexactKinds) &&
        !result.GetBox(element.offset).is_finite() &&
        HasFiniteFactors(element, lhs, rhs))
      result.SetBox(element.offset, Box::Anything());
  });
  if (HasHiddenZeros(call.op) && !(IsAllFinite(lhs) && IsAllFinite(rhs))) {
    for (int64_t i = 0; i < result.size(); ++i) {
      Box box = result.GetBox(i);
      box.real.may_be_nan = box.imag.may_be_nan = true;
      result.SetBox(i, box);
    }
  }
  return result;
}

// The sums, converted to `type`.
Bounds SumByScheme(const RangeCall& call, const ProductScheme& scheme,
                   ElementType type) {
  const std::optional<ElementType> accumulator =
      IsComplex(type) ? ComplexType(scheme.accumulator_type)
                      : scheme.accumulator_type;
  if (!accumulator.has_value()) return Bounds(call.op.shape().WithType(type));
  const auto factors = [&](int operand) {
    const ElementType own = call.operands[operand].type();
    Bounds array = ConvertTo(type, call.operands[operand]);
    for (int64_t i = 0; scheme.lowers[operand] && i < array.size(); ++i) {
      const Box box = array.GetBox(i);
      array.SetBox(
          i, {scheme.Factor(box.real, own), scheme.Factor(box.imag, own)});
    }
    return ConvertTo(*accumulator, array);
  };
  // A matrix unit may truncate its sums, which is as bad as two roundings.
  return ConvertTo(
      type, SumInType(call, factors(0), factors(1), 2 * scheme.products));
}

}  // namespace

// A backend may always compute in the op's own types, as XLA CPU does.
absl::StatusOr<Value> SumProducts(const RangeCall& call) {
  const std::optional<std::vector<ProductScheme>> schemes = SchemesOf(call.op);
  if (!schemes.has_value()) return Bounds(call.op.shape());
  const ElementType wanted = call.op.shape().type();
  const ElementType type =
      ProductType(call.operands[0].type(), call.operands[1].type(), wanted);
  Bounds sums = SumInType(call, ConvertTo(type, call.operands[0]),
                          ConvertTo(type, call.operands[1]), /*roundings=*/1);
  for (const ProductScheme& scheme : *schemes) {
    if (IsKind(type, kBitKinds)) break;
    const Bounds others = SumByScheme(call, scheme, type);
    for (int64_t i = 0; i < sums.size(); ++i) sums.Include(i, others, i);
  }
  return type == wanted ? sums : ConvertTo(wanted, sums, call.pinned);
}

// A backend may multiply what is outside a group by zero, or skip it.
absl::StatusOr<Value> RaggedDot(const Invocation& op) {
  return op.operands[0].type() != ElementType::kF8E8M0FNU &&
                 IsAllFinite(Bounds(op.operands[0])) &&
                 IsAllFinite(Bounds(op.operands[1]))
             ? structural::RaggedDot(op)
             : UnknownBounds(op.shape());
}

}  // namespace hlofuzz::ranges
