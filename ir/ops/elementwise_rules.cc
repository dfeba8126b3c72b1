#include <optional>

#include "base/status.h"
#include "ir/ops/shape_rules.h"

namespace hlofuzz::rules {

absl::StatusOr<Shape> Elementwise(const ShapeQuery& query) {
  const Shape& first = query.operands[0];
  for (const Shape& operand : query.operands) {
    HLO_REQUIRE(operand.Compatible(first), "operands ", first.ToString(),
                " and ", operand.ToString(), " must have the same shape");
  }
  return first;
}

absl::StatusOr<Shape> ToRealType(const ShapeQuery& query) {
  return query.operands[0].WithType(RealType(query.operands[0].type()));
}

absl::StatusOr<Shape> ToComplexType(const ShapeQuery& query) {
  HLO_ASSIGN_OR_RETURN(const Shape part, Elementwise(query));
  const std::optional<ElementType> type = ComplexType(part.type());
  HLO_REQUIRE(type.has_value(), "no complex type has parts of ",
              NameOf(part.type()));
  return part.WithType(*type);
}

absl::StatusOr<Shape> ToPred(const ShapeQuery& query) {
  HLO_ASSIGN_OR_RETURN(const Shape operand, Elementwise(query));
  return operand.WithType(ElementType::kPred);
}

absl::StatusOr<Shape> Compare(const ShapeQuery& query) {
  if (query.attributes.Has(attr::kCompareType)) {
    // In the order of CompareType.
    constexpr TypeKinds kSuits[] = {kInexactKinds, kInexactKinds, kSignedKind,
                                    kUnsignedKind | kPredKind};
    const auto type =
        static_cast<int>(query.attributes.Get(attr::kCompareType));
    HLO_REQUIRE(IsKind(query.operands[0].type(), kSuits[type]),
                "type=", InfoOf(AttributeId::kCompareType).words[type],
                " does not suit ", query.operands[0].ToString());
  }
  return ToPred(query);
}

absl::StatusOr<Shape> Select(const ShapeQuery& query) {
  const Shape& choice = query.operands[0];
  const Shape& on_true = query.operands[1];
  HLO_REQUIRE(on_true.Compatible(query.operands[2]), "operands ",
              on_true.ToString(), " and ", query.operands[2].ToString(),
              " must have the same shape");
  HLO_REQUIRE(choice.type() == ElementType::kPred &&
                  (choice.is_scalar() || choice.dims() == on_true.dims()),
              choice.ToString(), " cannot select among ", on_true.ToString());
  return on_true;
}

absl::StatusOr<Shape> Clamp(const ShapeQuery& query) {
  const Shape& operand = query.operands[1];
  for (const Shape& bound : {query.operands[0], query.operands[2]}) {
    HLO_REQUIRE(bound.type() == operand.type() &&
                    (bound.is_scalar() || bound.dims() == operand.dims()),
                bound.ToString(), " cannot bound ", operand.ToString());
  }
  return operand;
}

absl::StatusOr<Shape> Convert(const ShapeQuery& query) {
  HLO_REQUIRE(query.declared->is_array(), "the result must be an array");
  return query.operands[0].WithType(query.declared->type());
}

absl::StatusOr<Shape> StochasticConvert(const ShapeQuery& query) {
  const Shape& operand = query.operands[0];
  const Shape& random = query.operands[1];
  HLO_REQUIRE(IsFloat(operand.type()) && IsInteger(random.type()) &&
                  BitWidth(random.type()) == BitWidth(operand.type()),
              "it takes floats, and unsigned random numbers of their width");
  HLO_RETURN_IF_ERROR(CheckSameDims(query.operands));
  HLO_REQUIRE(IsKind(query.declared->type(), kIntegerKinds | kFloatKind),
              "the result must be an array of integers or floats");
  return Convert(query);
}

absl::StatusOr<Shape> ReducePrecision(const ShapeQuery& query) {
  HLO_REQUIRE(query.attributes.Get(attr::kExponentBits) >= 1,
              "exponent_bits must be at least 1");
  HLO_REQUIRE(query.attributes.Get(attr::kMantissaBits) >= 0,
              "mantissa_bits must not be negative");
  return query.operands[0];
}

}  // namespace hlofuzz::rules
