#ifndef HLOFUZZ_IR_TEXT_LITERAL_TEXT_H_
#define HLOFUZZ_IR_TEXT_LITERAL_TEXT_H_

#include <cstdint>
#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "ir/literal/literal.h"
#include "ir/ops/attributes.h"
#include "ir/scanner.h"

namespace hlofuzz {

// Reads the parenthesized value of a constant into kValue. One that is elided,
// or of a type without values, goes into kValueText instead.
void ReadConstant(Scanner& scanner, const Shape& shape, Attributes& attributes);

// Reads a shape and a value, as in "f32[2] {1, 2}".
absl::StatusOr<Literal> ParseLiteral(absl::string_view text);

// As inside `constant(...)`. Reading it back gives the same bits.
void AppendLiteral(const Literal& literal, std::string& text);
std::string ElementToString(const Literal& array, int64_t offset);

// The inverse of ParseLiteral.
std::string LiteralToString(const Literal& literal);

// A number that XLA's lexer takes for a float of this value.
std::string FloatToString(double value, ElementType type);

}  // namespace hlofuzz

#endif  // HLOFUZZ_IR_TEXT_LITERAL_TEXT_H_
