#include "base/status.h"
#include "ir/ops/shape_rules.h"

namespace hlofuzz::rules {

absl::StatusOr<Shape> AsDeclared(const ShapeQuery& query) {
  return *query.declared;
}

absl::StatusOr<Shape> SameAsOperand(const ShapeQuery& query) {
  return query.operands[0];
}

absl::StatusOr<Shape> Constant(const ShapeQuery& query) {
  if (query.attributes.Has(attr::kValue)) {
    return query.attributes.Get(attr::kValue).shape();
  }
  HLO_REQUIRE(query.attributes.Has(attr::kValueText), "it has no value");
  return *query.declared;
}

absl::StatusOr<Shape> Tuple(const ShapeQuery& query) {
  return Shape::CreateTuple({query.operands.begin(), query.operands.end()});
}

absl::StatusOr<Shape> GetTupleElement(const ShapeQuery& query) {
  const Shape& tuple = query.operands[0];
  const int64_t index = query.attributes.Get(attr::kIndex);
  HLO_REQUIRE(tuple.is_tuple() && index >= 0 && index < tuple.tuple_size(),
              tuple.ToString(), " has no tuple element ", index);
  return tuple.element(index);
}

absl::StatusOr<Shape> Call(const ShapeQuery& query) {
  HLO_RETURN_IF_ERROR(CheckCalleeCount(query, 1));
  HLO_RETURN_IF_ERROR(CheckParameters(query.callees[0], query.operands));
  return query.callees[0].result;
}

absl::StatusOr<Shape> While(const ShapeQuery& query) {
  HLO_RETURN_IF_ERROR(CheckCalleeCount(query, 2));
  const Signature& condition = query.callees[0];
  const Signature& body = query.callees[1];
  HLO_RETURN_IF_ERROR(CheckParameters(condition, query.operands));
  HLO_RETURN_IF_ERROR(
      CheckResult(condition, Shape::Scalar(ElementType::kPred)));
  HLO_RETURN_IF_ERROR(CheckParameters(body, query.operands));
  HLO_RETURN_IF_ERROR(CheckResult(body, query.operands[0]));
  return query.operands[0];
}

absl::StatusOr<Shape> Conditional(const ShapeQuery& query) {
  HLO_REQUIRE(query.operands.size() >= 2,
              "it takes a selector, and an operand for each branch");
  const Shape& selector = query.operands[0];
  const auto branches = static_cast<int64_t>(query.operands.size()) - 1;
  HLO_REQUIRE(selector.is_scalar() &&
                  (selector.type() == ElementType::kS32 ||
                   (selector.type() == ElementType::kPred && branches == 2)),
              "the selector must be s32[], or pred[] for two branches");
  HLO_RETURN_IF_ERROR(CheckCalleeCount(query, branches));
  for (int64_t i = 0; i < branches; ++i) {
    HLO_RETURN_IF_ERROR(
        CheckParameters(query.callees[i], query.operands.subspan(i + 1, 1)));
    HLO_RETURN_IF_ERROR(CheckResult(query.callees[i], query.callees[0].result));
  }
  return query.callees[0].result;
}

absl::StatusOr<Shape> DeviceId(const ShapeQuery& /*query*/) {
  return Shape::Scalar(ElementType::kU32);
}

}  // namespace hlofuzz::rules
