#include "ir/text/literal_text.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>
#include <utility>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "base/status.h"
#include "ir/text/shape_text.h"

namespace hlofuzz {
namespace {

// Of an array that is written as one number, so that short text stays cheap.
constexpr int64_t kMaxUnwrittenBytes = int64_t{1} << 26;

class LiteralReader {
 public:
  explicit LiteralReader(Scanner& scanner) : scanner_(scanner) {}

  Literal Read(const Shape& shape) {
    if (!shape.is_tuple()) return ReadArray(shape);
    std::vector<Value> elements;
    scanner_.Expect('(');
    for (const Shape& element : shape.elements()) {
      if (!elements.empty()) scanner_.Expect(',');
      elements.push_back(Read(element));
    }
    scanner_.Expect(')');
    return Literal(Value::Tuple(shape, std::move(elements)));
  }

  bool elided() const { return elided_; }
  // Whether the value would be printed otherwise than XLA reads this text, or
  // at far greater length.
  bool needs_its_text() const { return needs_its_text_; }

 private:
  Literal ReadArray(const Shape& shape) {
    const size_t start = scanner_.position();
    if (scanner_.Accept('{') && scanner_.Accept("...")) {
      scanner_.Expect('}');
      elided_ = true;
      return {};
    }
    scanner_.Rewind(start);
    // The array grows with the text, so a huge shape alone allocates nothing.
    bytes_.clear();
    if (shape.element_count() > 0 && shape.rank() > 0 &&
        scanner_.Peek() != '{') {
      ReadFirstElement(shape);
    } else {
      ReadDim(shape, 0);
    }
    if (!scanner_.ok()) return {};
    Literal array(shape);
    std::ranges::copy(bytes_, array.mutable_cell(0));
    return array;
  }

  // XLA reads `s8[3] constant(1)` as {1, 0, 0}, not as {1, 1, 1}.
  void ReadFirstElement(const Shape& shape) {
    if (shape.element_count() > kMaxUnwrittenBytes / ByteWidth(shape.type())) {
      scanner_.Fail(
          "an array that is written as one number is over the limit "
          "of ",
          kMaxUnwrittenBytes, " bytes; broadcast a scalar");
    }
    ReadElement(shape.type());
    needs_its_text_ = true;
  }

  void ReadDim(const Shape& shape, int64_t dim) {
    if (dim == shape.rank()) return ReadElement(shape.type());
    const size_t start = scanner_.position();
    int64_t count = 0;
    scanner_.Expect('{');
    // To XLA, the commas of a literal are only space.
    while (scanner_.ok() && !scanner_.Accept('}')) {
      if (scanner_.Accept(',')) continue;
      ReadDim(shape, dim + 1);
      ++count;
    }
    if (count != shape.dim(dim)) {
      scanner_.FailAt(start, "dimension ", dim, " of ", shape.ToString(),
                      " needs ", shape.dim(dim), " elements, but has ", count);
    }
  }

  void ReadElement(ElementType type) {
    if (IsComplex(type)) {
      scanner_.Expect('(');
      ReadElement(RealType(type));
      scanner_.Expect(',');
      ReadElement(RealType(type));
      scanner_.Expect(')');
      return;
    }
    const size_t start = scanner_.position();
    const absl::string_view token = scanner_.Run("+-.");
    if (token.empty()) return scanner_.FailExpecting("a number");
    bytes_.resize(bytes_.size() + ByteWidth(type));
    std::byte* cell = &bytes_[bytes_.size() - ByteWidth(type)];
    if (!(IsFloat(type) ? StoreFloat(token, type, cell)
                        : StoreInteger(token, type, cell))) {
      scanner_.FailAt(start, "'", token, "' is not a value of type ",
                      NameOf(type));
    }
  }

  static bool StoreInteger(absl::string_view token, ElementType type,
                           std::byte* cell) {
    int64_t value = 0;
    uint64_t bits = 0;
    if (type == ElementType::kPred && (token == "true" || token == "false")) {
      value = token == "true" ? 1 : 0;
    } else if (type == ElementType::kU64 && absl::SimpleAtoi(token, &bits)) {
      value = static_cast<int64_t>(bits);
    } else if (!absl::SimpleAtoi(token, &value)) {
      return false;
    }
    if (type == ElementType::kPred) value = value != 0 ? 1 : 0;
    Store(type, cell, value);
    return WrapInteger(type, value) == value;
  }

  bool StoreFloat(absl::string_view token, ElementType type, std::byte* cell) {
    double value = 0;
    if (!absl::SimpleAtod(token, &value)) return false;
    // XLA prints negative zero as `-0`, but reads that as the integer 0.
    needs_its_text_ |= token == "-0";
    Store(type, cell, value);
    if (absl::EndsWith(token, "nan")) {
      return !scanner_.Accept('(') || StorePayload(type, cell);
    }
    // A scale has no zero, and XLA reads one as NaN.
    return absl::EndsWith(token, "inf") || value == 0 ||
           std::isfinite(Load<double>(type, cell));
  }

  // Reads the rest of `nan(0x1234)`.
  bool StorePayload(ElementType type, std::byte* cell) {
    const uint64_t mask = (uint64_t{1} << FormatOf(type).mantissa_bits) - 1;
    uint64_t payload = 0;
    const bool fits =
        absl::SimpleHexAtoi(scanner_.Run(""), &payload) && payload <= mask;
    scanner_.Expect(')');
    StoreBits(type, cell, (LoadBits(type, cell) & ~mask) | (payload & mask));
    return fits && std::isnan(Load<double>(type, cell));
  }

  Scanner& scanner_;
  std::vector<std::byte> bytes_;
  bool elided_ = false;
  bool needs_its_text_ = false;
};

void AppendElement(ElementType type, const std::byte* cell, std::string& text) {
  if (IsComplex(type)) {
    text += '(';
    AppendElement(RealType(type), cell, text);
    text += ", ";
    AppendElement(RealType(type), cell + ByteWidth(RealType(type)), text);
    text += ')';
  } else if (IsFloat(type)) {
    const double value = Load<double>(type, cell);
    text += FloatToString(value, type);
    const FloatFormat format = FormatOf(type);
    const uint64_t bits = LoadBits(type, cell);
    if (std::isnan(value) && bits != format.Encode(value)) {
      const uint64_t mask = (uint64_t{1} << format.mantissa_bits) - 1;
      absl::StrAppend(&text, "(0x", absl::Hex(bits & mask), ")");
    }
  } else if (type == ElementType::kPred) {
    text += Load<int64_t>(type, cell) != 0 ? "true" : "false";
  } else if (type == ElementType::kU64) {
    absl::StrAppend(&text, LoadAs<uint64_t>(cell));
  } else {
    absl::StrAppend(&text, Load<int64_t>(type, cell));
  }
}

void AppendDim(const Literal& array, int64_t dim, int64_t& offset,
               std::string& text) {
  if (dim == array.shape().rank()) {
    return AppendElement(array.type(), array.cell(offset++), text);
  }
  text += '{';
  for (int64_t i = 0; i < array.shape().dim(dim); ++i) {
    if (i > 0) text += ", ";
    AppendDim(array, dim + 1, offset, text);
  }
  text += '}';
}

bool CanHoldLiteral(const Shape& shape) {
  return !shape.is_unbounded() &&
         std::ranges::all_of(shape.Leaves(), HasValues, &Shape::type);
}

}  // namespace

void ReadConstant(Scanner& scanner, const Shape& shape,
                  Attributes& attributes) {
  scanner.Expect('(');
  const size_t start = scanner.position();
  // A whole tuple can be elided too.
  bool keep_text =
      !CanHoldLiteral(shape) || (shape.is_tuple() && scanner.Peek() == '{');
  if (!keep_text) {
    LiteralReader reader(scanner);
    Literal value = reader.Read(shape);
    if (!reader.elided()) attributes.Set(attr::kValue, std::move(value));
    keep_text = reader.elided() || reader.needs_its_text();
  }
  if (keep_text) {
    scanner.Rewind(start);
    attributes.Set(attr::kValueText, scanner.Balanced());
  }
  scanner.Expect(')');
}

absl::StatusOr<Literal> ParseLiteral(absl::string_view text) {
  Scanner scanner(text, "literal");
  // Up to the space, or a list of integers would pass for a layout.
  HLO_ASSIGN_OR_RETURN(const Shape shape, ParseShape(scanner.Balanced()));
  if (!CanHoldLiteral(shape)) scanner.FailAt(0, "this shape has no values");
  if (!scanner.ok()) return scanner.status();
  LiteralReader reader(scanner);
  Literal literal = reader.Read(shape);
  if (reader.elided()) scanner.FailAt(0, "the value is elided");
  if (!scanner.AtEnd()) scanner.FailExpecting("the end of the literal");
  if (!scanner.ok()) return scanner.status();
  return literal;
}

void AppendLiteral(const Literal& literal, std::string& text) {
  if (!literal.shape().is_tuple()) {
    int64_t offset = 0;
    return AppendDim(literal, 0, offset, text);
  }
  text += '(';
  for (int64_t i = 0; i < literal.shape().tuple_size(); ++i) {
    if (i > 0) text += ", ";
    AppendLiteral(literal.element(i), text);
  }
  text += ')';
}

std::string ElementToString(const Literal& array, int64_t offset) {
  std::string text;
  AppendElement(array.type(), array.cell(offset), text);
  return text;
}

std::string LiteralToString(const Literal& literal) {
  std::string text = literal.shape().ToString() + " ";
  AppendLiteral(literal, text);
  return text;
}

std::string FloatToString(double value, ElementType type) {
  if (value == 0 && std::signbit(value)) return "-0.0";
  // XLA lexes bare digits as an integer, which must fit in 64 bits.
  const auto shortest = [](auto number) {
    char text[32];
    return std::string(
        text,
        (std::abs(number) < 1e15 ? std::to_chars(text, std::end(text), number)
                                 : std::to_chars(text, std::end(text), number,
                                                 std::chars_format::scientific))
            .ptr);
  };
  if (!std::isfinite(value) || type == ElementType::kF64)
    return shortest(value);
  if (type != ElementType::kF32) return absl::StrCat(value);  // Six digits.
  // Reading goes through a double, which spoils a very few shortest forms. That
  // of the largest float is then out of range, which XLA refuses in a c64.
  const std::string text = shortest(static_cast<float>(value));
  double read_back = 0;
  return absl::SimpleAtod(text, &read_back) &&
                 std::abs(read_back) <= std::numeric_limits<float>::max() &&
                 static_cast<float>(read_back) == value
             ? text
             : shortest(value);
}

}  // namespace hlofuzz
