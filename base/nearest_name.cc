#include "base/nearest_name.h"

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"

namespace hlofuzz {
namespace {

constexpr size_t kLongestName = 100;

size_t EditDistance(absl::string_view a, absl::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    size_t diagonal = row[0]++;
    for (size_t j = 1; j < row.size(); ++j) {
      const size_t replaced = diagonal + (letter == b[j - 1] ? 0 : 1);
      diagonal = std::exchange(
          row[j], std::min({replaced, row[j] + 1, row[j - 1] + 1}));
    }
  }
  return row.back();
}

}  // namespace

std::string NearestName(absl::string_view typed,
                        absl::Span<const std::string> names) {
  const std::string word = absl::AsciiStrToLower(typed.substr(0, kLongestName));
  std::string nearest;
  size_t least = 2 * kLongestName;
  for (const std::string& name : names) {
    const size_t distance = EditDistance(word, name);
    const bool is_near = distance <= std::max<size_t>(word.size() / 3, 2) ||
                         (word.size() > 3 && absl::StrContains(name, word));
    if (!is_near || distance >= least) continue;
    nearest = name;
    least = distance;
  }
  return nearest;
}

std::string NoSuchName(absl::string_view what, absl::string_view typed,
                       absl::Span<const std::string> names) {
  const std::string nearest = NearestName(typed, names);
  return absl::StrCat(
      "there is no ", what, " \"", typed, "\"",
      nearest.empty() ? "." : absl::StrCat("; did you mean ", nearest, "?"),
      "\nThe choices are ", absl::StrJoin(names, ", "));
}

}  // namespace hlofuzz
