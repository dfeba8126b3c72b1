#include "ir/literal/literal.h"

#include "base/hash.h"

namespace hlofuzz {

Literal Literal::Integer(ElementType type, int64_t value) {
  Literal scalar(Shape::Scalar(type));
  scalar.SetFromInteger(0, value);
  return scalar;
}

Literal Literal::Float(ElementType type, double value) {
  Literal scalar(Shape::Scalar(type));
  scalar.Set(0, Complex(value));
  return scalar;
}

void Literal::SetFromInteger(int64_t offset, int64_t value) {
  if (IsKind(type(), kInexactKinds)) {
    Set(offset, Complex(static_cast<double>(value)));
  } else {
    Set(offset, value);
  }
}

bool Literal::operator==(const Literal& other) const {
  if (!shape().Compatible(other.shape())) return false;
  for (int64_t i = 0; i < shape().tuple_size(); ++i) {
    if (element(i) != other.element(i)) return false;
  }
  return bytes() == other.bytes();
}

uint64_t Literal::Hash() const {
  uint64_t hash = HashBytes(bytes());
  for (int64_t i = 0; i < shape().tuple_size(); ++i) {
    hash = HashCombine(hash, element(i).Hash());
  }
  return hash;
}

}  // namespace hlofuzz
