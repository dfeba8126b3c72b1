#include "ir/shape/layout_details.h"

#include "ir/scanner.h"

namespace hlofuzz {

LayoutDetails LayoutDetails::Parse(absl::string_view text) {
  LayoutDetails details;
  Scanner scanner(text, "layout");
  const auto read_number = [&](int64_t& number) {
    scanner.Expect('(');
    number = scanner.Integer();
    scanner.Expect(')');
  };
  while (!scanner.AtEnd()) {
    const absl::string_view letter = scanner.Word();
    if (letter == "L") {
      read_number(details.tail_alignment);
    } else if (letter == "E") {
      read_number(details.element_bits);
    } else if (letter == "S") {
      read_number(details.memory_space);
    } else if (letter != "T") {
      scanner.FailExpecting("a part of a layout");
    }
    while (letter == "T" && scanner.Peek() == '(') {
      Dims& tile = details.tiles.emplace_back();
      scanner.List('(', ')', [&] {
        tile.push_back(scanner.Accept('*') ? kCombined : scanner.Integer());
      });
    }
  }
  details.has_unread_parts = !scanner.ok();
  return details;
}

}  // namespace hlofuzz
