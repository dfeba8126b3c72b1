#include "reference_interp/exact/exact_domain.h"

#include <cstring>

#include "base/status.h"
#include "ir/custom_call/registry.h"
#include "reference_interp/exact/exact_ops.h"
#include "reference_interp/exact/scalar_ops.h"

namespace hlofuzz {
namespace {

absl::StatusOr<Literal> CustomCall(const Instruction& call,
                                   LiteralSpan operands) {
  const std::string& target = call.Get(attr::kCustomCallTarget);
  absl::StatusOr<Literal> result = (*FindCustomCall(target))(call, operands);
  if (result.ok() && !result->shape().Compatible(call.shape())) {
    result = InvalidArgument("it gives ", result->shape().ToString(), ", not ",
                             call.shape().ToString());
  }
  if (result.ok()) return result;
  return Unimplemented("cannot run ", Describe(call),
                       " with the function for \"", target,
                       "\": ", result.status().message());
}

ExactOp* FindExactOp(Opcode opcode) {
  switch (opcode) {
    case Opcode::kCompare: return exact::Compare;
    case Opcode::kSelect: return exact::Select;
    case Opcode::kClamp: return exact::Clamp;
    case Opcode::kComplex: return exact::MakeComplex;
    case Opcode::kIsFinite: return exact::IsFinite;
    case Opcode::kConvert: return exact::Convert;
    case Opcode::kReducePrecision: return exact::ReducePrecision;
    case Opcode::kDot:
    case Opcode::kConvolution: return exact::SumProducts;
    case Opcode::kTopK: return exact::TopK;
    case Opcode::kBatchNormInference: return exact::BatchNormInference;
    case Opcode::kBatchNormTraining: return exact::BatchNormTraining;
    case Opcode::kBatchNormGrad: return exact::BatchNormGrad;
    case Opcode::kTriangularSolve: return exact::TriangularSolve;
    case Opcode::kCholesky: return exact::Cholesky;
    case Opcode::kFft: return exact::Fft;
    case Opcode::kRngBitGenerator: return exact::RngBitGenerator;
    case Opcode::kCustomCall: return CustomCall;
    default: return exact::Elementwise;
  }
}

}  // namespace

Value ExactDomain::Reinterpret(const Value& array, const Shape& shape) const {
  Literal result(shape);
  std::memcpy(result.mutable_cell(0), array.cell(0), result.bytes().size());
  return result;
}

absl::StatusOr<Value> ExactDomain::Compute(const Instruction& instruction,
                                           ValueSpan operands) const {
  const absl::InlinedVector<Literal, 3> literals(operands.begin(),
                                                 operands.end());
  return FindExactOp(instruction.opcode())(instruction, literals);
}

Domain::Accumulator ExactDomain::AccumulatorFor(Opcode opcode,
                                                ElementType type) const {
  return WithCarrier(type, [&]<typename Carrier>(Carrier) -> Accumulator {
    ScalarOp<Carrier>* const op = FindScalarOp<Carrier>(opcode);
    if (op == nullptr) return nullptr;
    return [op, type](std::byte* sum, const std::byte* term) {
      Store(type, sum,
            Canonical(op(
                {Load<Carrier>(type, sum), Load<Carrier>(type, term), type})));
    };
  });
}

}  // namespace hlofuzz
