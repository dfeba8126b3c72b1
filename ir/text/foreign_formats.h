#ifndef HLOFUZZ_IR_TEXT_FOREIGN_FORMATS_H_
#define HLOFUZZ_IR_TEXT_FOREIGN_FORMATS_H_

#include <optional>

#include "absl/strings/string_view.h"

namespace hlofuzz {

// What to call the contents, such as "StableHLO", if they look like a program
// that jaxlib can turn into HLO text.
std::optional<absl::string_view> FormThatJaxlibReads(
    absl::string_view contents);

// For contents that did not parse: if they are in a format that is easily
// mistaken for HLO text, says which, and how to get HLO text.
std::optional<absl::string_view> DescribeForeignFormat(
    absl::string_view contents);

}  // namespace hlofuzz

#endif  // HLOFUZZ_IR_TEXT_FOREIGN_FORMATS_H_
