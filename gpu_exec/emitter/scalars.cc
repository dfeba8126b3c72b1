#include "gpu_exec/emitter/scalars.h"

#include <cmath>
#include <string>

#include "absl/strings/ascii.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"
#include "ir/ops/op_table.h"
#include "ir/ops/product_type.h"

namespace hlofuzz::gpu {
namespace {

// The type that the prelude does the arithmetic of `type` in.
ElementType WorkingType(ElementType type) {
  if (IsComplex(type)) return ElementType::kC128;
  return IsFloat(type) && BitWidth(type) < 32 ? ElementType::kF32 : type;
}

// "ints::ShiftLeft" for shift-left.
std::string PreludeName(Opcode opcode, ElementType type) {
  std::string name = IsComplex(type) ? "complexes::"
                     : IsFloat(type) ? "floats::"
                                     : "ints::";
  for (const absl::string_view word : absl::StrSplit(NameOf(opcode), '-')) {
    name += absl::ascii_toupper(word[0]);
    absl::StrAppend(&name, word.substr(1));
  }
  return name;
}

Expr InWorkingType(Opcode opcode, ElementType type, Exprs x) {
  for (Expr& operand : x) operand = Convert(operand, type, WorkingType(type));
  if (IsKind(type, kInexactKinds)) {
    if (opcode == Opcode::kAdd) return x[0] + x[1];
    if (opcode == Opcode::kSubtract) return x[0] - x[1];
    if (opcode == Opcode::kMultiply) return x[0] * x[1];
    if (opcode == Opcode::kDivide) return x[0] / x[1];
  }
  return Call(PreludeName(opcode, type), x);
}

Expr RealText(ElementType type, const std::byte* cell) {
  const uint64_t bits = LoadBits(type, cell);
  if (IsKind(type, kBitKinds)) {
    const int64_t value = Load<int64_t>(type, cell);
    // The lowest s64 has no literal.
    return Call(NameOf(type),
                {bits >> 63 == 0 ? Expr(value) : Expr(Cat(bits, "ull"))});
  }
  const double value = Load<double>(type, cell);
  if (BitWidth(type) >= 32 && std::isfinite(value)) {
    const bool is_negative_zero = value == 0 && bits != 0;
    std::string digits =
        is_negative_zero ? "-0.0" : absl::StrFormat("%.17g", value);
    return Call(NameOf(type), {Expr(std::move(digits))});
  }
  return Expr(Cat("BitCast<", type, ">(u", 8 * ByteWidth(type), "(0x",
                  absl::Hex(bits), "))"));
}

Expr Part(const Expr& complex, absl::string_view name) {
  const bool is_atom = complex.binding() == Expr::Binding::kAtom;
  return Expr(Cat(is_atom ? complex : Call("", {complex}), ".", name));
}

}  // namespace

Expr ScalarText(const Literal& scalar) {
  const ElementType part = RealType(scalar.type());
  Expr real = RealText(part, scalar.cell(0));
  if (part == scalar.type()) return real;
  return Expr(Cat(scalar.type(), "{", real, ", ",
                  RealText(part, scalar.cell(0) + ByteWidth(part)), "}"));
}

Expr Convert(const Expr& value, ElementType from, ElementType to) {
  return from == to ? value : Call(Cat("Convert<", to, ">"), {value});
}

Expr Apply(Opcode opcode, ElementType type, const Exprs& operands) {
  return Convert(InWorkingType(opcode, type, operands), WorkingType(type),
                 type);
}

Expr Elementwise(const Instruction& op, const Exprs& x) {
  const ElementType from = op.operand(0)->shape().type();
  const ElementType to = op.shape().type();
  switch (op.opcode()) {
    case Opcode::kConvert: return Convert(x[0], from, to);
    case Opcode::kStochasticConvert:
      return Call(Cat("floats::StochasticConvert<", to, ">"),
                  {Convert(x[0], from, ElementType::kF64), x[1]});
    case Opcode::kSelect: return Choose(x[0], x[1], x[2]);
    case Opcode::kComplex: return Expr(Cat(to, "{", x[0], ", ", x[1], "}"));
    case Opcode::kIsFinite: return InWorkingType(op.opcode(), from, x);
    case Opcode::kClamp:
      return Apply(Opcode::kMinimum, to,
                   {Apply(Opcode::kMaximum, to, {x[0], x[1]}), x[2]});
    case Opcode::kCompare:
      return CompareElements(
          x[0], op.Get(attr::kDirection), x[1], from,
          op.Get(attr::kCompareType) == CompareType::kTotalOrder);
    case Opcode::kReducePrecision:
      return Call("floats::ReducePrecision", {x[0], op.Get(attr::kExponentBits),
                                              op.Get(attr::kMantissaBits)});
    default: {
      const ElementType working = WorkingType(from);
      return Convert(InWorkingType(op.opcode(), from, x),
                     from == to ? working : RealType(working), to);
    }
  }
}

Expr CompareElements(const Expr& a, Direction direction, const Expr& b,
                     ElementType type, bool in_total_order) {
  if (IsComplex(type)) {
    const auto parts = [&](absl::string_view name, Direction how) {
      return CompareElements(Part(a, name), how, Part(b, name), RealType(type),
                             in_total_order);
    };
    return Choose(parts("re", Direction::kEq), parts("im", direction),
                  parts("re", direction));
  }
  const auto key = [&](const Expr& value) {
    return in_total_order && IsFloat(type)
               ? Call("floats::Rank",
                      {IsStorageType(type)
                           ? Convert(value, type, WorkingType(type))
                           : value})
               : Convert(value, type, WorkingType(type));
  };
  constexpr absl::string_view kRelations[] = {"==", "!=", "<", "<=", ">", ">="};
  return Compare(key(a), kRelations[static_cast<int>(direction)], key(b));
}

ProductSum::ProductSum(const Instruction& op)
    : op_(op),
      product_type_(ProductType(op.operand(0)->shape().type(),
                                op.operand(1)->shape().type(),
                                op.shape().type())) {
  type_ = WorkingType(product_type_);
  for (const Instruction* operand : op.operands()) {
    if (IsFloat(type_) && operand->shape().type() == ElementType::kF64)
      type_ = ElementType::kF64;
  }
}

Expr ProductSum::Factor(int64_t operand, const Expr& element) const {
  const ElementType own = op_.operand(operand)->shape().type();
  // An operand of another kind than the products is converted to it first.
  const ElementType via =
      InfoOf(own).kind == InfoOf(product_type_).kind ? own : product_type_;
  return Convert(Convert(element, own, via), via, type_);
}

Expr ProductSum::Plus(const Expr& sum, const Expr& lhs, const Expr& rhs) const {
  return Apply(Opcode::kAdd, type_,
               {sum, Apply(Opcode::kMultiply, type_, {lhs, rhs})});
}

Expr ProductSum::Result(const Expr& sum) const {
  return Convert(Convert(sum, type_, product_type_), product_type_,
                 op_.shape().type());
}

}  // namespace hlofuzz::gpu
