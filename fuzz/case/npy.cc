#include "fuzz/case/npy.h"

#include <algorithm>
#include <cstring>
#include <optional>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "base/status.h"
#include "ir/shape/offsets.h"

namespace hlofuzz {
namespace {

constexpr absl::string_view kMagic = "\x93NUMPY";

struct Header {
  // '<', '>', or '|' if it has no bearing.
  char byte_order = '|';
  // Such as "f4".
  absl::string_view type_code;
  bool fortran_order = false;
  Dims sizes;
};

std::string TypeCode(ElementType type) {
  using enum ElementType;
  const char* kind = "f";
  if (type == kPred) kind = "b";
  if (IsInteger(type)) kind = IsSigned(type) ? "i" : "u";
  if (IsComplex(type)) kind = "c";
  if (type == kBF16 || type == kF8E4M3FN || type == kF8E5M2 ||
      IsStorageType(type))
    kind = "V";
  return absl::StrCat(kind, ByteWidth(type));
}

std::string DescribeArray(const Header& header) {
  std::string type = absl::StrCat("dtype '", header.type_code, "' ");
  for (const ElementTypeInfo& info : TypesWithValues()) {
    if (TypeCode(info.type) == header.type_code && header.type_code[0] != 'V') {
      type = std::string(info.name);
    }
  }
  if (header.type_code == "f1")
    type = std::string(NameOf(ElementType::kF8E5M2));
  return absl::StrCat(type, "[", absl::StrJoin(header.sizes, ","), "]");
}

// The text from after `key` in the header's dict, up to `end`.
std::optional<absl::string_view> Field(absl::string_view dict,
                                       absl::string_view key, char end) {
  const size_t start = dict.find(key);
  if (start == absl::string_view::npos) return std::nullopt;
  dict.remove_prefix(start + key.size());
  return dict.substr(0, dict.find(end));
}

absl::StatusOr<Header> ConsumeHeader(absl::string_view& bytes) {
  HLO_REQUIRE(absl::ConsumePrefix(&bytes, kMagic) && bytes.size() >= 6,
              "it is not a NumPy array");
  const size_t length_size = bytes[0] == 1 ? 2 : 4;
  uint32_t length = 0;
  std::memcpy(&length, bytes.data() + 2, length_size);
  bytes.remove_prefix(2 + length_size);
  HLO_REQUIRE(length <= bytes.size(), "its header is cut short");
  const absl::string_view dict = bytes.substr(0, length);
  bytes.remove_prefix(length);

  const auto type = Field(dict, "'descr': '", '\'');
  const auto sizes = Field(dict, "'shape': (", ')');
  HLO_REQUIRE(type.has_value() && type->size() >= 2 && sizes.has_value(),
              "it is not an array of numbers");
  Header header = {
      .byte_order = type->front(),
      .type_code = type->substr(1),
      .fortran_order = absl::StrContains(dict, "'fortran_order': True")};
  for (const absl::string_view size :
       absl::StrSplit(*sizes, ',', absl::SkipWhitespace())) {
    HLO_REQUIRE(absl::SimpleAtoi(size, &header.sizes.emplace_back()),
                "its header has a bad shape");
  }
  return header;
}

}  // namespace

absl::StatusOr<Literal> ParseNpy(absl::string_view bytes,
                                 const Shape& declared) {
  HLO_ASSIGN_OR_RETURN(const Header header, ConsumeHeader(bytes));
  const ElementType type = declared.type();
  // ml_dtypes saves f8e5m2 as "f1".
  const bool same_type =
      header.type_code == TypeCode(type) ||
      (type == ElementType::kF8E5M2 && header.type_code == "f1");
  const absl::StatusOr<Shape> found = Shape::Create(type, header.sizes);
  HLO_REQUIRE(same_type && found.ok() && declared.Admits(*found), "it is ",
              DescribeArray(header), ", not ",
              Shape::Array(type, declared.dims())
                  .WithBoundedDims(declared.bounded_dims())
                  .ToString());
  const Shape& shape = declared.is_dynamic() ? *found : declared;
  const size_t size = shape.element_count() * ByteWidth(type);
  HLO_REQUIRE(bytes.size() == size, "it must hold ", size, " bytes of data");

  Literal array(shape);
  std::byte* const data = array.mutable_cell(0);
  std::memcpy(data, bytes.data(), size);
  const size_t part = ByteWidth(RealType(type));
  for (size_t at = 0; header.byte_order == '>' && at < size; at += part) {
    std::reverse(data + at, data + at + part);
  }
  for (size_t at = 0; type == ElementType::kPred && at < size; ++at) {
    data[at] = std::byte{data[at] != std::byte{0}};
  }
  // Clears the spare bits of elements that are less than a byte.
  for (size_t at = 0; BitWidth(type) < 8 && at < size; ++at)
    StoreBits(type, data + at, LoadBits(type, data + at));
  if (!header.fortran_order) return array;
  Dims strides =
      RowMajorStrides(Dims(shape.dims().rbegin(), shape.dims().rend()));
  std::ranges::reverse(strides);
  return Literal(array.Take(shape, StridedOffsets(shape.dims(), strides)));
}

bool IsMarkedAsNotF8E5M2(absl::string_view bytes) {
  const absl::StatusOr<Header> header = ConsumeHeader(bytes);
  return header.ok() && header->byte_order == '<' && header->type_code == "V1";
}

std::string ToNpy(const Literal& array) {
  const Shape& shape = array.shape();
  // np.load cannot read the "<f1" that ml_dtypes writes, so this is plain
  // bytes.
  const char* order = shape.type() == ElementType::kF8E5M2 ? "|" : "<";
  std::string dict = absl::StrCat("{'descr': '", order, TypeCode(shape.type()),
                                  "', 'fortran_order': False, 'shape': (",
                                  absl::StrJoin(shape.dims(), ", "),
                                  shape.rank() == 1 ? "," : "", "), }");
  // The data start at a multiple of 64 bytes.
  constexpr size_t kPrefixBytes = 10;
  dict.append(63 - (kPrefixBytes + dict.size()) % 64, ' ') += '\n';
  const char version_and_length[] = {1, 0, static_cast<char>(dict.size() % 256),
                                     static_cast<char>(dict.size() / 256)};
  return absl::StrCat(kMagic, absl::string_view(version_and_length, 4), dict,
                      array.bytes());
}

}  // namespace hlofuzz
