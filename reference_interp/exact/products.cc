#include <type_traits>
#include <vector>

#include "ir/ops/product_type.h"
#include "reference_interp/core/product_terms.h"
#include "reference_interp/exact/exact_ops.h"
#include "reference_interp/exact/scalar_ops.h"

namespace hlofuzz::exact {
namespace {

int CarrierNumber(ElementType type) {
  return IsFloat(type) + 2 * IsComplex(type);
}

// An operand of another kind than the products is converted to it first.
template <typename Carrier>
std::vector<Carrier> Factors(const Literal& array, ElementType result) {
  if (CarrierNumber(array.type()) == CarrierNumber(result) &&
      result != ElementType::kPred) {
    return array.GetAll<Carrier>();
  }
  return ConvertTo(array.shape().WithType(result), array).GetAll<Carrier>();
}

int64_t PlusProduct(int64_t sum, int64_t a, int64_t b) {
  return static_cast<int64_t>(sum + static_cast<uint64_t>(a) * b);
}

template <typename Carrier>
Carrier PlusProduct(Carrier sum, Carrier a, Carrier b) {
  return sum + Times(a, b);
}

}  // namespace

absl::StatusOr<Literal> SumProducts(const Instruction& op,
                                    LiteralSpan operands) {
  Literal result(op.shape().WithType(
      ProductType(operands[0].type(), operands[1].type(), op.shape().type())));
  WithCarrier(result.type(), [&]<typename Carrier>(Carrier zero) {
    const auto lhs = Factors<Carrier>(operands[0], result.type());
    const auto rhs = Factors<Carrier>(operands[1], result.type());
    ForEachSumOfProducts(op, [&](const SumOfProducts& element) {
      Carrier sum = zero;
      for (size_t i = 0; i < element.lhs_terms.size(); ++i) {
        sum = PlusProduct(sum, lhs[element.lhs_base + element.lhs_terms[i]],
                          rhs[element.rhs_base + element.rhs_terms[i]]);
      }
      result.Set(element.offset, Canonical(sum));
    });
  });
  return ConvertTo(op.shape(), result);
}

}  // namespace hlofuzz::exact
