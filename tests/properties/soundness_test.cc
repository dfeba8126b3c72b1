#include <algorithm>
#include <utility>

#include "absl/strings/match.h"
#include "base/status.h"
#include "fuzz/generator/generator.h"
#include "fuzz/oracle/expectation.h"
#include "ir/check/invariants.h"
#include "ir/text/printer.h"
#include "reference_interp/core/evaluator.h"
#include "reference_interp/exact/exact_domain.h"
#include "reference_interp/interpreter.h"
#include "tests/properties/property.h"

// The ranges must hold every evaluation that XLA may choose. This takes each
// liberty at random places of a generated module, and runs what comes of it.

namespace hlofuzz {
namespace {

Instruction* Emit(const Instruction& like, Opcode opcode,
                  InstructionList operands, ElementType type) {
  return like.parent()->Add({.opcode = opcode,
                             .shape = like.shape().WithType(type),
                             .operands = std::move(operands)});
}

// (a + b) + c  =>  a + (b + c), and the same for products.
Instruction* Regrouped(const Instruction& op) {
  if (!op.Is(Opcode::kAdd) && !op.Is(Opcode::kMultiply)) return nullptr;
  const ElementType type = op.shape().type();
  for (const int side : {0, 1}) {
    const Instruction& inner = *op.operand(side);
    if (inner.opcode() != op.opcode()) continue;
    return Emit(
        op, op.opcode(),
        {inner.operand(0),
         Emit(op, op.opcode(), {inner.operand(1), op.operand(1 - side)}, type)},
        type);
  }
  return nullptr;
}

Instruction* ByReciprocal(const Instruction& op) {
  if (!op.Is(Opcode::kDivide)) return nullptr;
  const ElementType type = op.shape().type();
  Literal ones(Literal::Integer(type, 1).Splat(op.shape()));
  Instruction* one = op.parent()->Add({.opcode = Opcode::kConstant,
                                       .shape = op.shape(),
                                       .attributes = {attr::kValue, ones}});
  return Emit(
      op, Opcode::kMultiply,
      {op.operand(0), Emit(op, Opcode::kDivide, {one, op.operand(1)}, type)},
      type);
}

// Computes a tree of arithmetic in f64, which also fuses multiply and add.
Instruction* Wide(Instruction* op, int depth) {
  constexpr Opcode kArithmetic[] = {
      Opcode::kAdd,    Opcode::kSubtract,    Opcode::kMultiply, Opcode::kDivide,
      Opcode::kNegate, Opcode::kExponential, Opcode::kLog,      Opcode::kTanh};
  if (depth == 0 || std::ranges::count(kArithmetic, op->opcode()) == 0) {
    return Emit(*op, Opcode::kConvert, {op}, ElementType::kF64);
  }
  InstructionList operands;
  for (Instruction* operand : op->operands())
    operands.push_back(Wide(operand, depth - 1));
  return Emit(*op, op->opcode(), operands, ElementType::kF64);
}

Instruction* InReverse(const Instruction& op) {
  if (!op.Is(Opcode::kReduce)) return nullptr;
  InstructionSpec spec = op.spec();
  for (Instruction*& array :
       absl::MakeSpan(spec.operands).first(spec.operands.size() / 2)) {
    array = Emit(*array, Opcode::kReverse, {array}, array->shape().type());
    array->mutable_attributes().Set(attr::kDimensions,
                                    op.Get(attr::kDimensions));
  }
  return op.parent()->Add(std::move(spec));
}

void TakeLiberties(Module& module, Choices& choices) {
  for (Computation* computation : module.computations()) {
    for (Instruction* op : computation->PostOrder()) {
      if (!IsFloat(op->shape().type()) || op->shape().is_dynamic() ||
          choices.Percent(25))
        continue;
      Instruction* other = choices.OneOf({Regrouped, ByReciprocal})(*op);
      if (other == nullptr) other = InReverse(*op);
      if (other == nullptr &&
          (op->Is(Opcode::kAdd) || op->Is(Opcode::kSubtract) ||
           op->Is(Opcode::kMultiply))) {
        other = Emit(*op, Opcode::kConvert, {Wide(op, 3)}, op->shape().type());
      }
      if (other != nullptr) computation->ReplaceUses(op, other);
    }
  }
}

// An Evaluator alone runs no collective. Those of a case for one device only
// pass their operand on.
void BypassCollectives(Module& module) {
  for (Computation* computation : module.computations()) {
    for (Instruction* op : computation->instructions()) {
      if (!op->Is(Opcode::kCollectivePermute)) continue;
      computation->ReplaceUses(op, op->operand(0));
      computation->Remove(op);
    }
  }
}

// Takes subnormals for zeros, going into arithmetic and coming out of it.
class FlushingDomain : public ExactDomain {
 public:
  absl::StatusOr<Value> Compute(const Instruction& op,
                                ValueSpan operands) const override {
    if (op.Is(Opcode::kComplex) || op.Is(Opcode::kReal) ||
        op.Is(Opcode::kImag) || op.Is(Opcode::kCustomCall) ||
        op.Is(Opcode::kTopK) || op.Is(Opcode::kReducePrecision)) {
      return ExactDomain::Compute(op, operands);
    }
    ValueList flushed;
    for (const Value& operand : operands) flushed.push_back(Flushed(operand));
    HLO_ASSIGN_OR_RETURN(const Value result, ExactDomain::Compute(op, flushed));
    return Flushed(result);
  }

 private:
  static Value Flushed(const Value& value) {
    using enum ElementType;
    if (value.type() != kF32 && value.type() != kF64 && value.type() != kBF16)
      return value;
    Literal array(value.Clone());
    for (int64_t i = 0; i < array.size(); ++i) {
      const double element = array.Get<double>(i);
      if (std::abs(element) < FormatOf(array.type()).SmallestNormal())
        array.Set(i, element * 0);
    }
    return array;
  }
};

TEST(RangeProperties, HoldEveryLegalEvaluation) {
  int differing = 0;
  const auto check = [&](Choices choices) -> std::optional<std::string> {
    const Case original = GenerateCase(choices);
    const Literal exact =
        Evaluate(*original.module, original.inputs).value().result;
    const absl::StatusOr<Expectation> expected =
        Expectation::OfRanges(original, exact, {});
    // The size of a dynamic array may rest on a rounding.
    if (absl::StrContains(expected.status().message(), "the size of"))
      return std::nullopt;
    const Expectation& ranges = expected.value();
    std::optional<std::string> outlier = ranges.FindMismatch(exact);

    const std::unique_ptr<Module> liberal = original.module->Clone();
    BypassCollectives(*liberal);
    TakeLiberties(*liberal, choices);
    HLO_CHECK_OK(CheckInvariants(*liberal));
    const FlushingDomain flushing;
    const ExactDomain keeping;
    const Literal result(
        Evaluator(choices.Percent(50) ? flushing : keeping, {})
            .Call(*liberal->entry(),
                  ValueList(original.inputs.begin(), original.inputs.end()))
            .value());
    if (result != exact) ++differing;
    if (!outlier.has_value()) outlier = ranges.FindMismatch(result);
    if (!outlier.has_value()) return std::nullopt;
    return *outlier + "\n" + PrintModule(*original.module);
  };
  EXPECT_TRUE(Holds([&] {
    // Many seeds at a time, since few cases have a chain that regrouping
    // changes.
    const uint64_t seed =
        *rc::gen::resize(rc::kNominalSize, rc::gen::arbitrary<uint64_t>());
    for (int i = 0; i < 60; ++i) {
      const std::optional<std::string> outlier = check(ChoicesForCase(seed, i));
      if (outlier.has_value()) RC_FAIL(*outlier);
    }
  }));
  EXPECT_GT(differing, 100);
}

}  // namespace
}  // namespace hlofuzz
