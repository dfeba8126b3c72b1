#include "ir/text/shape_text.h"

#include <optional>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "ir/limits.h"

namespace hlofuzz {
namespace {

void ReadDims(Scanner& scanner, Shape::ArrayParts& parts) {
  scanner.List('[', ']', [&] {
    if (parts.dims.size() == kMaxRank) {
      scanner.Fail("the rank is over the limit of ", kMaxRank);
    }
    const uint64_t bit = uint64_t{1} << parts.dims.size();
    if (scanner.Accept('?')) {
      parts.unbounded_dims |= bit;
      parts.dims.push_back(0);
      return;
    }
    if (scanner.Accept("<=")) parts.bounded_dims |= bit;
    parts.dims.push_back(scanner.Integer());
  });
}

// After a signature, a brace opens the computation's body instead.
void ReadLayoutIfAny(Scanner& scanner, Shape::ArrayParts& parts) {
  const size_t start = scanner.position();
  if (!scanner.Accept('{')) return;
  if (absl::ascii_isdigit(scanner.Peek())) {
    do {
      parts.minor_to_major.push_back(scanner.Integer());
    } while (scanner.Accept(','));
  } else if (scanner.Peek() != ':' &&
             (scanner.Peek() != '}' || !parts.dims.empty())) {
    scanner.Rewind(start);
    return;
  }
  if (scanner.Accept(':')) {
    while (scanner.ok() && scanner.Peek() != '}') {
      parts.layout_details += scanner.Balanced();
    }
  }
  scanner.Expect('}');
}

}  // namespace

bool AtShape(Scanner& scanner) {
  if (scanner.Peek() == '(') return true;
  const size_t start = scanner.position();
  const absl::string_view word = scanner.Word();
  const bool found = (!word.empty() && scanner.Peek() == '[') ||
                     (word == "b" && scanner.Peek() == '(');
  scanner.Rewind(start);
  return found;
}

Shape ReadShape(Scanner& scanner) {
  const Scanner::Nested nested(scanner);
  const size_t start = scanner.position();
  const auto checked = [&](absl::StatusOr<Shape> shape) {
    if (!shape.ok()) scanner.FailAt(start, shape.status().message());
    return shape.ok() ? *std::move(shape) : Shape();
  };
  if (scanner.Peek() == '(') {
    std::vector<Shape> elements;
    scanner.List('(', ')', [&] { elements.push_back(ReadShape(scanner)); });
    return checked(Shape::CreateTuple(std::move(elements)));
  }
  const absl::string_view word = scanner.Word();
  if (word == "b" && scanner.Accept('(')) {
    const Shape contents = ReadShape(scanner);
    scanner.Expect(')');
    return Shape::Buffer(contents);
  }
  const std::optional<ElementType> type = ElementTypeNamed(word);
  if (!type.has_value()) {
    if (word.empty()) scanner.FailExpecting("a shape");
    scanner.FailAt(start, "unknown element type '", word, "'");
    return {};
  }
  Shape::ArrayParts parts = {.type = *type};
  ReadDims(scanner, parts);
  ReadLayoutIfAny(scanner, parts);
  return checked(Shape::Create(std::move(parts)));
}

absl::StatusOr<Shape> ParseShape(absl::string_view text) {
  Scanner scanner(text, "shape");
  Shape shape = ReadShape(scanner);
  if (!scanner.AtEnd()) scanner.FailExpecting("the end of the shape");
  if (!scanner.ok()) return scanner.status();
  return shape;
}

}  // namespace hlofuzz
