#include "ir/text/implied_shape.h"

#include <algorithm>
#include <cstdint>

#include "base/status.h"
#include "ir/graph/infer_shape.h"
#include "ir/ops/op_table.h"
#include "ir/scanner.h"

namespace hlofuzz {
namespace {

// What unmodelled_ops.def says of an op's shape.
enum Implied : uint8_t {
  kMustBeWritten,
  kToken,
  kScalarS32,
  kScalarU32,
  kLikeOperand,
  // The same, with the dimension in `dimensions` made dynamic.
  kBoundedOperand,
};

struct UnmodelledOp {
  absl::string_view name;
  OpTraits traits;
  Implied shape = kMustBeWritten;
};

constexpr UnmodelledOp kUnmodelledOps[] = {
#define HLO_UNMODELLED(...) {__VA_ARGS__},
#include "ir/ops/unmodelled_ops.def"
};

absl::StatusOr<Shape> Bounded(const Shape& array,
                              absl::string_view dimensions) {
  Scanner scanner(dimensions, "dimensions");
  scanner.Expect('{');
  const int64_t dim = scanner.Integer();
  HLO_REQUIRE(scanner.ok() && dim >= 0 && dim < array.rank(),
              "dimensions must name one dimension of ", array.ToString());
  return Shape::Create({.type = array.type(),
                        .dims = array.dims(),
                        .bounded_dims = uint64_t{1} << dim});
}

}  // namespace

absl::StatusOr<Shape> ImpliedShape(const InstructionSpec& spec) {
  if (spec.opcode != Opcode::kOpaque) return InferShape(spec, nullptr);
  const std::string& name = spec.attributes.Get(attr::kOpaqueOpcode);
  const auto* op = std::ranges::find(kUnmodelledOps, name, &UnmodelledOp::name);
  const Implied implied =
      op == std::end(kUnmodelledOps) ? kMustBeWritten : op->shape;
  switch (implied) {
    case kMustBeWritten:
      return InvalidArgument("expected a shape before ", name);
    case kToken: return Shape::Scalar(ElementType::kToken);
    case kScalarS32: return Shape::Scalar(ElementType::kS32);
    case kScalarU32: return Shape::Scalar(ElementType::kU32);
    case kLikeOperand:
    case kBoundedOperand: break;
  }
  HLO_REQUIRE(!spec.operands.empty(), name, " needs operands");
  const Shape& operand = spec.operands[0]->shape();
  if (implied == kLikeOperand) return operand;
  return Bounded(operand, spec.attributes.OpaqueText("dimensions"));
}

}  // namespace hlofuzz
