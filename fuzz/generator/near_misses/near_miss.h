#ifndef HLOFUZZ_FUZZ_GENERATOR_NEAR_MISSES_NEAR_MISS_H_
#define HLOFUZZ_FUZZ_GENERATOR_NEAR_MISSES_NEAR_MISS_H_

#include "absl/types/span.h"
#include "fuzz/case/case.h"
#include "fuzz/generator/choices.h"
#include "fuzz/generator/features.h"
#include "fuzz/generator/trigger.h"

// The generator's rules build the patterns that compilers rewrite. A *near
// miss* is such a program with a few small edits, so that it almost meets the
// precondition of a rewrite. A pass that checks too little still rewrites it:
//
//   dynamic-slice(dynamic-update-slice(x, u, i), i)  =>  u    right
//   dynamic-slice(dynamic-update-slice(x, u, i), j)  =>  u    wrong
namespace hlofuzz {

struct NearMissOptions {
  // Says whether the changed case must suit XLA, or XLA:GPU.
  const Features& features;
  // Most edits are made at instructions with these opcodes, or at their
  // operands.
  absl::Span<const Opcode> focus = {};
  // Known bugs that the changed case must not set off.
  absl::Span<const Trigger* const> shunned = {};
};

// Makes up to `edits` changes to a case that runs on one device. The case stays
// valid, and its loops still end. Returns false, and leaves the case as it was,
// if a few tries give no such case.
bool MakeNearMiss(Case& test_case, int edits, Choices& choices,
                  const NearMissOptions& options);

}  // namespace hlofuzz

#endif  // HLOFUZZ_FUZZ_GENERATOR_NEAR_MISSES_NEAR_MISS_H_
