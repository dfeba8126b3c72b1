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
    case Opcode::kStochasticConvert: return exact::StochasticConvert;
    case Opcode::kFma: return exact::Fma;
    case Opcode::kRng: return exact::Rng;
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
  const int64_t from = BitWidth(array.type());
  const int64_t to = BitWidth(shape.type());
  if (from >= 8 && to >= 8) {
    std::memcpy(result.mutable_cell(0), array.cell(0), result.bytes().size());
    return result;
  }
  // Of elements that share a byte, the first has the lowest bits.
  for (int64_t bit = 0; bit < result.size() * to; ++bit) {
    const std::byte source = array.cell(bit / from)[bit % from / 8];
    result.mutable_cell(bit / to)[bit % to / 8] |=
        (source >> (bit % from % 8) & std::byte{1}) << (bit % to % 8);
  }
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
