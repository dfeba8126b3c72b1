#include "fuzz/campaign/shard.h"

#include <utility>

#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "base/status.h"

namespace hlofuzz {
namespace {

constexpr int64_t kMaxShards = 100'000;

}  // namespace

absl::StatusOr<Shard> Shard::Parse(absl::string_view text) {
  const std::pair<std::string, std::string> parts =
      absl::StrSplit(text, absl::MaxSplits('/', 1));
  Shard shard;
  HLO_REQUIRE(absl::SimpleAtoi(parts.first, &shard.index) &&
                  absl::SimpleAtoi(parts.second, &shard.count) &&
                  shard.count >= 1 && shard.count <= kMaxShards &&
                  shard.index >= 0 && shard.index <= shard.count,
              text, " is not I/N, with N from 1 to ", kMaxShards,
              " and I from 0 to N");
  shard.index %= shard.count;
  return shard;
}

std::string Shard::ToString() const { return absl::StrCat(index, "/", count); }

}  // namespace hlofuzz
