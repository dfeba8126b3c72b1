#include "base/status.h"
#include "ir/ops/shape_rules.h"

namespace hlofuzz::rules {
namespace {

absl::Status CheckInFlight(const Shape& state) {
  HLO_REQUIRE(state.tuple_size() >= 2, state.ToString(),
              " must be a tuple of the operands, the result and any context");
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Shape> Token(const ShapeQuery& /*query*/) {
  return Shape::Scalar(ElementType::kToken);
}

absl::StatusOr<Shape> CopyStart(const ShapeQuery& query) {
  const Shape& source = query.operands[0];
  return Shape::CreateTuple({source, source, Shape::Scalar(ElementType::kU32)});
}

absl::StatusOr<Shape> CopyDone(const ShapeQuery& query) {
  HLO_REQUIRE(query.operands[0].tuple_size() == 3,
              "its operand must be a copy-start");
  return query.operands[0].element(0);
}

// XLA lets an async-update bind operands and the result later. The rules accept
// that, and the interpreter refuses it.
absl::StatusOr<Shape> AsyncStart(const ShapeQuery& query) {
  HLO_RETURN_IF_ERROR(CheckCalleeCount(query, 1));
  HLO_RETURN_IF_ERROR(CheckInFlight(*query.declared));
  if (query.operands.size() >= query.callees[0].parameters.size())
    HLO_RETURN_IF_ERROR(CheckParameters(query.callees[0], query.operands));
  return *query.declared;
}

absl::StatusOr<Shape> AsyncUpdate(const ShapeQuery& query) {
  HLO_REQUIRE(!query.operands.empty(), "it needs an async-start to update");
  HLO_RETURN_IF_ERROR(CheckInFlight(query.operands[0]));
  return query.declared != nullptr ? *query.declared : query.operands[0];
}

absl::StatusOr<Shape> AsyncDone(const ShapeQuery& query) {
  HLO_RETURN_IF_ERROR(CheckInFlight(query.operands[0]));
  const Shape& result = query.operands[0].element(1);
  const bool is_bound_here = query.declared != nullptr && result == Shape();
  return is_bound_here ? *query.declared : result;
}

}  // namespace hlofuzz::rules
