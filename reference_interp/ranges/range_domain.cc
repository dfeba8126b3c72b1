#include "reference_interp/ranges/range_domain.h"

#include "ir/custom_call/registry.h"
#include "ir/ops/op_table.h"
#include "reference_interp/library/jax_calls.h"
#include "reference_interp/library/linalg_call.h"

namespace hlofuzz {
namespace {

absl::StatusOr<Value> CustomCall(const RangeCall& call) {
  if (call.op.Get(attr::kCustomCallTarget) == kReverseTarget) {
    Value reversed =
        Value::Tuple({call.operands.rbegin(), call.operands.rend()});
    if (reversed.shape().Compatible(call.op.shape())) return reversed;
  }
  if (LinalgCall::Of(call.op).has_value()) return ranges::OfLinalgCall(call);
  if (SpecialFunctionOf(call.op).has_value())
    return ranges::OfSpecialFunction(call);
  const bool passes_on = IsAnnotation(call.op.Get(attr::kCustomCallTarget)) &&
                         call.operands.size() == 1 &&
                         call.operands[0].shape().Compatible(call.op.shape());
  return passes_on ? call.operands[0] : ranges::IfAllIsKnown(call);
}

RangeOp* FindRangeOp(Opcode opcode) {
  switch (opcode) {
    case Opcode::kCompare: return ranges::Compare;
    case Opcode::kSelect: return ranges::Select;
    case Opcode::kClamp: return ranges::Clamp;
    case Opcode::kComplex: return ranges::MakeComplex;
    case Opcode::kIsFinite: return ranges::IsFinite;
    case Opcode::kConvert: return ranges::Convert;
    case Opcode::kStochasticConvert: return ranges::StochasticConvert;
    case Opcode::kFma: return ranges::Fma;
    case Opcode::kRng: return ranges::Rng;
    case Opcode::kReducePrecision: return ranges::ReducePrecision;
    case Opcode::kDot:
    case Opcode::kConvolution: return ranges::SumProducts;
    case Opcode::kTopK: return ranges::TopK;
    case Opcode::kBatchNormInference: return ranges::BatchNormInference;
    case Opcode::kBatchNormTraining: return ranges::BatchNormTraining;
    case Opcode::kBatchNormGrad: return ranges::BatchNormGrad;
    case Opcode::kTriangularSolve:
    case Opcode::kCholesky:
    case Opcode::kFft: return ranges::ByPerturbing;
    case Opcode::kRngBitGenerator: return ranges::IfAllIsKnown;
    case Opcode::kCustomCall: return CustomCall;
    default: return ranges::Elementwise;
  }
}

}  // namespace

Value RangeDomain::FromLiteral(const Literal& array) const {
  return AfterMoving(Bounds::Exactly(array));
}

Value RangeDomain::Reinterpret(const Value& array, const Shape& shape) const {
  return AfterMoving(Bounds(ranges::Reinterpret(Bounds(array), shape)));
}

Value RangeDomain::AfterMoving(const Bounds& exact) const {
  if (!is_sharded_ || !IsKind(exact.type(), kFloatKind | kComplexKind))
    return exact;
  Bounds bounds(exact.Clone());
  const ElementType part = RealType(bounds.type());
  for (int64_t i = 0; i < bounds.size(); ++i) {
    const Box box = bounds.GetBox(i);
    bounds.SetBox(i,
                  {WithFlushing(box.real, part), WithFlushing(box.imag, part)});
  }
  return bounds;
}

Value RangeDomain::Either(const Value& a, const Value& b) const {
  Bounds either(a.Clone());
  const Bounds other(b);
  for (int64_t i = 0; i < a.size(); ++i) either.Include(i, other, i);
  return either;
}

absl::StatusOr<Value> RangeDomain::Compute(const Instruction& instruction,
                                           ValueSpan operands) const {
  const absl::InlinedVector<Bounds, 3> bounds(operands.begin(), operands.end());
  return FindRangeOp(instruction.opcode())(
      {instruction, bounds, overflow_, pinned_});
}

Domain::Accumulator RangeDomain::AccumulatorFor(Opcode opcode,
                                                ElementType type) const {
  if (!HasTrait(opcode, kCommutative)) return nullptr;
  return [opcode, type, overflow = overflow_](std::byte* sum,
                                              const std::byte* term) {
    ranges::ApplyToCells(opcode, type, overflow, sum, term, sum);
  };
}

StructuralOp* RangeDomain::Override(Opcode opcode) const {
  switch (opcode) {
    case Opcode::kReduce:
    case Opcode::kReduceWindow: return ranges::Reduction;
    case Opcode::kGather: return ranges::Gather;
    case Opcode::kScatter: return ranges::Scatter;
    case Opcode::kSelectAndScatter: return ranges::SelectAndScatter;
    case Opcode::kSort: return ranges::Sort;
    case Opcode::kScan: return ranges::Scan;
    case Opcode::kRaggedDot: return ranges::RaggedDot;
    case Opcode::kIota: return ranges::Iota;
    case Opcode::kBitcast:
    case Opcode::kBitcastConvert: return ranges::CastBits;
    default: return nullptr;
  }
}

}  // namespace hlofuzz
