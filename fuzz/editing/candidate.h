#ifndef HLOFUZZ_FUZZ_EDITING_CANDIDATE_H_
#define HLOFUZZ_FUZZ_EDITING_CANDIDATE_H_

#include <cstdint>

#include "fuzz/case/case.h"
#include "passes/pipeline.h"

namespace hlofuzz {

// All that the reducer makes smaller.
struct Candidate {
  Candidate Clone() const;
  uint64_t Hash() const;

  Case test_case;
  Pipeline pipeline;
};

// The fields are in the order in which they count.
struct CandidateSize {
  static CandidateSize Of(const Candidate& candidate);
  auto operator<=>(const CandidateSize&) const = default;

  // The instructions that are no plumbing.
  int64_t ops = 0;
  int64_t instructions = 0;
  int64_t passes = 0;
  int64_t dimensions = 0;
  double elements = 0;
};

// A parameter or a constant.
bool IsLeaf(const Instruction& instruction);

// Whether it computes nothing: a leaf, a tuple or a get-tuple-element.
bool IsPlumbing(const Instruction& instruction);

}  // namespace hlofuzz

#endif  // HLOFUZZ_FUZZ_EDITING_CANDIDATE_H_
