#include "reference_interp/ranges/bounds.h"

#include <type_traits>
#include <vector>

namespace hlofuzz {

static_assert(std::is_trivially_copyable_v<IntegerSet> &&
              std::is_trivially_copyable_v<Box>);

size_t Bounds::CellSize(ElementType type) {
  if (IsFloat(type)) return sizeof(Range);
  return IsComplex(type) ? sizeof(Box) : sizeof(IntegerSet);
}

Bounds::Bounds(const Shape& shape) : Value(shape, CellSize(shape.type())) {
  for (int64_t i = 0; i < size(); ++i) {
    IsKind(type(), kBitKinds) ? Set(i, MaybeInteger())
                              : SetBox(i, Box::Anything());
  }
}

Bounds Bounds::Exactly(const Literal& array) {
  Bounds bounds(array.shape());
  for (int64_t i = 0; i < array.size(); ++i) {
    if (IsKind(array.type(), kBitKinds)) {
      bounds.Set(i, MaybeInteger(array.Get<int64_t>(i)));
    } else {
      const Complex value = array.Get<Complex>(i);
      bounds.SetBox(i, {Range::Of(value.real()), Range::Of(value.imag())});
    }
  }
  return bounds;
}

void Bounds::Join(int64_t offset, const Bounds& other, int64_t other_offset) {
  if (!IsKind(type(), kBitKinds)) {
    const Box a = GetBox(offset);
    const Box b = other.GetBox(other_offset);
    SetBox(offset, {Hull(a.real, b.real), Hull(a.imag, b.imag)});
  } else {
    const auto known = Get<MaybeInteger>(offset);
    Set(offset,
        known == other.Get<MaybeInteger>(other_offset) ? known : std::nullopt);
  }
}

void Bounds::Include(int64_t offset, const Bounds& other,
                     int64_t other_offset) {
  if (IsKind(type(), kBitKinds)) {
    auto set = Get<IntegerSet>(offset);
    set.Include(other.Get<IntegerSet>(other_offset), type());
    Set(offset, set);
  } else {
    const Box a = GetBox(offset);
    const Box b = other.GetBox(other_offset);
    SetBox(offset, {Including(a.real, b.real), Including(a.imag, b.imag)});
  }
}

bool Bounds::Covers(int64_t offset, const Bounds& other,
                    int64_t other_offset) const {
  if (IsKind(type(), kBitKinds)) {
    return Get<IntegerSet>(offset).Covers(other.Get<IntegerSet>(other_offset),
                                          type());
  }
  const Box a = GetBox(offset);
  const Box b = other.GetBox(other_offset);
  return a.real.Covers(b.real) && a.imag.Covers(b.imag);
}

bool Bounds::MayEqual(int64_t offset, const Bounds& other,
                      int64_t other_offset) const {
  if (IsKind(type(), kBitKinds)) {
    const auto a = Get<MaybeInteger>(offset);
    const auto b = other.Get<MaybeInteger>(other_offset);
    return !a.has_value() || !b.has_value() || a == b;
  }
  const Box a = GetBox(offset);
  const Box b = other.GetBox(other_offset);
  return Overlap(a.real, b.real) && Overlap(a.imag, b.imag);
}

bool Bounds::MayHoldNan() const {
  for (int64_t i = 0; IsKind(type(), kInexactKinds) && i < size(); ++i) {
    const Box box = GetBox(i);
    if (box.real.may_be_nan || box.imag.may_be_nan) return true;
  }
  return false;
}

std::optional<Literal> Bounds::ToLiteral() const {
  Literal array(shape());
  for (int64_t i = 0; i < size(); ++i) {
    if (IsKind(type(), kBitKinds)) {
      const auto value = Get<MaybeInteger>(i);
      if (!value.has_value()) return std::nullopt;
      array.Set(i, *value);
    } else {
      const Box box = GetBox(i);
      const std::optional<double> real = OnlyValue(box.real, RealType(type()));
      const std::optional<double> imag = OnlyValue(box.imag, RealType(type()));
      if (!real.has_value() || !imag.has_value()) return std::nullopt;
      array.Set(i, Complex(*real, *imag));
    }
  }
  return array;
}

Value UnknownBounds(const Shape& shape) {
  std::vector<Value> leaves;
  for (const Shape& leaf : shape.Leaves()) leaves.push_back(Bounds(leaf));
  return Value::FromLeaves(shape, leaves);
}

Value ExactBounds(const Literal& value) {
  std::vector<Value> leaves = value.Leaves();
  for (Value& leaf : leaves) leaf = Bounds::Exactly(Literal(leaf));
  return Value::FromLeaves(value.shape(), leaves);
}

}  // namespace hlofuzz
