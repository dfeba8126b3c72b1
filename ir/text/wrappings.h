#ifndef HLOFUZZ_IR_TEXT_WRAPPINGS_H_
#define HLOFUZZ_IR_TEXT_WRAPPINGS_H_

#include <optional>
#include <string>

#include "absl/strings/string_view.h"

namespace hlofuzz {

// For text that did not parse: if it is HLO that was copied along with what
// stood round it in a bug report, a log or a test, gives "LINE: " and what to
// remove. It is not removed for the user, since the rest of such a file may
// hold other modules, or other programs' lines.
std::optional<std::string> DescribeWrapping(absl::string_view text);

}  // namespace hlofuzz

#endif  // HLOFUZZ_IR_TEXT_WRAPPINGS_H_
