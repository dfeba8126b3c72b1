#ifndef HLOFUZZ_BASE_NEAREST_NAME_H_
#define HLOFUZZ_BASE_NEAREST_NAME_H_

#include <string>

#include "absl/strings/string_view.h"
#include "absl/types/span.h"

namespace hlofuzz {

// The one of `names` that `typed` may be a slip for, or the start or the end
// of. Empty if none is near.
std::string NearestName(absl::string_view typed,
                        absl::Span<const std::string> names);

// Such as: there is no pass "cze"; did you mean cse? The choices are ...
std::string NoSuchName(absl::string_view what, absl::string_view typed,
                       absl::Span<const std::string> names);

}  // namespace hlofuzz

#endif  // HLOFUZZ_BASE_NEAREST_NAME_H_
