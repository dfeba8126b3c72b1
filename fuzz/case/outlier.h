#ifndef HLOFUZZ_FUZZ_CASE_OUTLIER_H_
#define HLOFUZZ_FUZZ_CASE_OUTLIER_H_

#include <cstdint>
#include <string>

namespace hlofuzz {

// One wrong element, or one part of it if it is complex.
struct Outlier {
  bool operator==(const Outlier&) const = default;

  int64_t output = 0;
  int64_t offset = 0;
  bool imaginary = false;
  // What it may be, as numbers in text. Both are empty if it must be NaN.
  std::string low;
  std::string high;
  bool may_be_nan = false;
};

}  // namespace hlofuzz

#endif  // HLOFUZZ_FUZZ_CASE_OUTLIER_H_
