#ifndef HLOFUZZ_FUZZ_CAMPAIGN_SHARD_H_
#define HLOFUZZ_FUZZ_CAMPAIGN_SHARD_H_

#include <cstdint>
#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

namespace hlofuzz {

// The cases of a seed whose numbers leave `index` when divided by `count`.
struct Shard {
  // From "I/N". N/N is 0/N, so that people may count from 0 or from 1.
  static absl::StatusOr<Shard> Parse(absl::string_view text);
  std::string ToString() const;

  // The number of its case at `position`.
  int64_t CaseAt(int64_t position) const { return index + position * count; }
  // How many of the seed's first `runs` cases it has.
  int64_t ShareOf(int64_t runs) const {
    return runs > index ? (runs - index - 1) / count + 1 : 0;
  }

  bool operator==(const Shard&) const = default;

  int64_t index = 0;
  int64_t count = 1;
};

}  // namespace hlofuzz

#endif  // HLOFUZZ_FUZZ_CAMPAIGN_SHARD_H_
