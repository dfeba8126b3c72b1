#include "base/facts.h"

#include "absl/strings/cord.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"

namespace hlofuzz {

absl::Status WithFact(absl::Status error, absl::string_view name,
                      absl::string_view text) {
  if (!error.ok()) error.SetPayload(name, absl::Cord(text));
  return error;
}

absl::Status WithFact(absl::Status error, absl::string_view name,
                      int64_t number) {
  return WithFact(std::move(error), name, absl::StrCat(number));
}

std::optional<std::string> TextFact(const absl::Status& error,
                                    absl::string_view name) {
  const auto payload = error.GetPayload(name);
  if (!payload.has_value()) return std::nullopt;
  return std::string(*payload);
}

std::optional<int64_t> NumberFact(const absl::Status& error,
                                  absl::string_view name) {
  int64_t number = 0;
  if (!absl::SimpleAtoi(TextFact(error, name).value_or(""), &number))
    return std::nullopt;
  return number;
}

}  // namespace hlofuzz
