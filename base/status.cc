#include "base/status.h"

#include <cstdio>
#include <cstdlib>

namespace hlofuzz {

absl::Status WithContext(const absl::Status& status,
                         absl::string_view context) {
  if (status.ok()) return status;
  absl::Status longer(status.code(),
                      absl::StrCat(context, ": ", status.message()));
  status.ForEachPayload([&](absl::string_view name, const absl::Cord& value) {
    longer.SetPayload(name, value);
  });
  return longer;
}

void CheckFailed(const char* condition, const char* file, int line) {
  std::fprintf(stderr, "%s:%d: check failed: %s\n", file, line, condition);
  std::abort();
}

}  // namespace hlofuzz
