#ifndef HLOFUZZ_TESTS_BENCHMARKS_LARGE_GRAPHS_H_
#define HLOFUZZ_TESTS_BENCHMARKS_LARGE_GRAPHS_H_

#include <string>

#include "absl/types/span.h"

namespace hlofuzz {

// A form of graph that the generator does not make at scale, and on which a
// pass may take quadratic time.
struct LargeGraph {
  const char* name;
  // HLO with `n` of whatever repeats.
  std::string (*text)(int n);
};

absl::Span<const LargeGraph> LargeGraphs();

}  // namespace hlofuzz

#endif  // HLOFUZZ_TESTS_BENCHMARKS_LARGE_GRAPHS_H_
