#include "ir/shape/shape.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "base/hash.h"
#include "base/status.h"
#include "ir/limits.h"

namespace hlofuzz {
namespace {

void AppendLeaves(const Shape& shape, std::vector<Shape>& leaves) {
  if (!shape.is_tuple()) {
    leaves.push_back(shape);
    return;
  }
  for (const Shape& element : shape.elements()) AppendLeaves(element, leaves);
}

}  // namespace

Shape::Shape() : Shape(Scalar(ElementType::kTuple)) {}

Shape::Shape(ArrayParts parts, std::vector<Shape> elements) {
  auto rep = std::make_shared<Rep>();
  if (std::ranges::is_sorted(parts.minor_to_major, std::greater<>())) {
    parts.minor_to_major.clear();
  }
  if (IsKind(parts.type, kArrayKinds)) rep->element_count = Product(parts.dims);
  rep->is_unbounded = parts.unbounded_dims != 0;
  rep->is_dynamic = rep->is_unbounded || parts.bounded_dims != 0;

  uint64_t hash = HashCombine(static_cast<uint64_t>(parts.type),
                              parts.bounded_dims + 3 * parts.unbounded_dims);
  for (const int64_t size : parts.dims) hash = HashCombine(hash, size);
  for (const int64_t dim : parts.minor_to_major) hash = HashCombine(hash, ~dim);
  if (!parts.layout_details.empty()) {
    hash = HashCombine(hash, HashBytes(parts.layout_details));
  }
  rep->node_count = 0;
  rep->depth = parts.type == ElementType::kTuple ? 1 : 0;
  for (const Shape& element : elements) {
    hash = HashCombine(hash, element.hash());
    rep->node_count += 1 + element.rep_->node_count;
    rep->depth = std::max(rep->depth, element.rep_->depth + 1);
    rep->is_dynamic |= element.is_dynamic();
    rep->is_unbounded |= element.is_unbounded();
  }
  rep->hash = hash;
  rep->parts = std::move(parts);
  rep->elements = std::move(elements);
  rep_ = std::move(rep);
}

Shape Shape::Array(ElementType type, DimSpan dims) {
  if (dims.empty()) return Scalar(type);
  return {{.type = type, .dims = Dims(dims.begin(), dims.end())}, {}};
}

const Shape& Shape::Scalar(ElementType type) {
  static const auto* const kScalars = [] {
    auto* scalars = new std::vector<Shape>;
    for (int i = 0; i <= static_cast<int>(ElementType::kTuple); ++i) {
      scalars->push_back(Shape({.type = kElementTypes[i].type}, {}));
    }
    return scalars;
  }();
  return (*kScalars)[static_cast<int>(type)];
}

Shape Shape::Tuple(std::vector<Shape> elements) {
  return {{.type = ElementType::kTuple}, std::move(elements)};
}

Shape Shape::Buffer(Shape contents) {
  return {{.type = ElementType::kBuffer}, {std::move(contents)}};
}

absl::StatusOr<Shape> Shape::Create(ArrayParts parts) {
  const auto rank = static_cast<int64_t>(parts.dims.size());
  HLO_REQUIRE(rank <= kMaxRank, "rank ", rank, " is over the limit of ",
              kMaxRank);
  HLO_REQUIRE(rank == 0 || IsKind(parts.type, kArrayKinds), NameOf(parts.type),
              " cannot have dimensions");
  // Empty dimensions count as 1, or strides could overflow beside them.
  int64_t elements = 1;
  for (const int64_t size : parts.dims) {
    HLO_REQUIRE(size >= 0, "dimension size ", size, " is negative");
    HLO_REQUIRE(size <= kMaxElements / elements, "an array of sizes ",
                DimsToString(parts.dims), " is over the limit of ",
                kMaxElements, " elements");
    elements *= std::max<int64_t>(size, 1);
  }
  HLO_REQUIRE(
      parts.minor_to_major.empty() || IsPermutation(parts.minor_to_major, rank),
      "layout ", DimsToString(parts.minor_to_major),
      " is not a permutation of the ", rank, " dimensions");
  if (rank == 0 && parts.layout_details.empty()) return Scalar(parts.type);
  return Shape(std::move(parts), {});
}

absl::StatusOr<Shape> Shape::Create(ElementType type, DimSpan dims) {
  return Create({.type = type, .dims = Dims(dims.begin(), dims.end())});
}

absl::StatusOr<Shape> Shape::CreateTuple(std::vector<Shape> elements) {
  Shape tuple = Tuple(std::move(elements));
  HLO_REQUIRE(tuple.rep_->depth <= kMaxNesting,
              "the nesting of tuples is over the limit of ", kMaxNesting,
              " levels");
  HLO_REQUIRE(tuple.rep_->node_count <= kMaxTupleElements,
              "the tuple is over the limit of ", kMaxTupleElements,
              " elements");
  return tuple;
}

Dims Shape::minor_to_major() const {
  if (!rep_->parts.minor_to_major.empty()) return rep_->parts.minor_to_major;
  Dims row_major = Sequence(rank());
  std::ranges::reverse(row_major);
  return row_major;
}

std::vector<Shape> Shape::Leaves() const {
  std::vector<Shape> leaves;
  AppendLeaves(*this, leaves);
  return leaves;
}

Shape Shape::WithBoundedDims(uint64_t bounded_dims) const {
  if (bounded_dims == this->bounded_dims()) return *this;
  HLO_CHECK(is_array() && bounded_dims >> rank() == 0);
  ArrayParts parts = rep_->parts;
  parts.bounded_dims = bounded_dims;
  return {std::move(parts), {}};
}

Shape Shape::WithType(ElementType type) const {
  if (type == this->type()) return *this;
  if (rank() == 0) return Scalar(type);
  ArrayParts parts = rep_->parts;
  parts.type = type;
  return {std::move(parts), {}};
}

Shape Shape::WithLayout(DimSpan minor_to_major) const {
  HLO_CHECK(is_array() && IsPermutation(minor_to_major, rank()));
  ArrayParts parts = rep_->parts;
  parts.minor_to_major.assign(minor_to_major.begin(), minor_to_major.end());
  return {std::move(parts), {}};
}

bool Shape::Compatible(const Shape& other) const {
  return rep_ == other.rep_ ||
         (type() == other.type() && dims() == other.dims() &&
          std::ranges::equal(elements(), other.elements(), &Shape::Compatible));
}

bool Shape::Admits(const Shape& actual) const {
  if (!is_dynamic()) return Compatible(actual);
  if (type() != actual.type() || rank() != actual.rank()) return false;
  for (int64_t i = 0; i < rank(); ++i) {
    if (is_bounded(i) ? actual.dim(i) > dim(i) : actual.dim(i) != dim(i))
      return false;
  }
  return std::ranges::equal(elements(), actual.elements(), &Shape::Admits);
}

bool Shape::operator==(const Shape& other) const {
  return rep_ == other.rep_ ||
         (hash() == other.hash() && rep_->parts == other.rep_->parts &&
          elements() == other.elements());
}

std::string Shape::ToString() const {
  std::string text;
  AppendTo(text);
  return text;
}

void Shape::AppendTo(std::string& text) const {
  if (is_tuple() || type() == ElementType::kBuffer) {
    text += is_tuple() ? "(" : "b(";
    for (int64_t i = 0; i < tuple_size(); ++i) {
      if (i > 0) text += ", ";
      element(i).AppendTo(text);
    }
    text += ')';
    return;
  }
  const ArrayParts& parts = rep_->parts;
  absl::StrAppend(&text, NameOf(type()), "[");
  for (int64_t i = 0; i < rank(); ++i) {
    if (i > 0) text += ',';
    if ((parts.unbounded_dims >> i & 1) != 0) {
      text += '?';
    } else {
      absl::StrAppend(&text, is_bounded(i) ? "<=" : "", dim(i));
    }
  }
  text += ']';
  if (parts.minor_to_major.empty() && parts.layout_details.empty()) return;
  absl::StrAppend(&text, "{", absl::StrJoin(minor_to_major(), ","),
                  parts.layout_details.empty() ? "" : ":", parts.layout_details,
                  "}");
}

}  // namespace hlofuzz
