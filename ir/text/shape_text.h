#ifndef HLOFUZZ_IR_TEXT_SHAPE_TEXT_H_
#define HLOFUZZ_IR_TEXT_SHAPE_TEXT_H_

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "ir/scanner.h"
#include "ir/shape/shape.h"

namespace hlofuzz {

// Whether a shape starts here, rather than a name or an opcode.
bool AtShape(Scanner& scanner);

Shape ReadShape(Scanner& scanner);

// The inverse of Shape::ToString.
absl::StatusOr<Shape> ParseShape(absl::string_view text);

}  // namespace hlofuzz

#endif  // HLOFUZZ_IR_TEXT_SHAPE_TEXT_H_
