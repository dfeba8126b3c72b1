#ifndef HLOFUZZ_PASSES_CALLS_CALL_INLINER_H_
#define HLOFUZZ_PASSES_CALLS_CALL_INLINER_H_

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "ir/graph/module.h"

// Puts the instructions of a called computation in the place of the call:
//
//   f { p = parameter(0); ROOT n = negate(p) }
//   y = call(x), to_apply=f                         =>   y = negate(x)
//
// It leaves alone composites, and calls that are placed or marked
// inlineable="false".

namespace hlofuzz {

// For each instruction of the callee, what stands for it in the caller. The
// keys can be read until Module::Compact.
using InlinedInstructions =
    absl::flat_hash_map<const Instruction*, Instruction*>;

// Inlines one call or fusion, whose control edges pass to the new instructions,
// and its place to the result. The callee is removed if nothing else calls it.
InlinedInstructions Inline(Instruction* call);

enum class InliningMode : uint8_t {
  kAllCalls,
  // Only where the callee has no other caller, so that no code is repeated.
  kSingleCallSite,
};

// Inlines calls within calls too.
absl::StatusOr<bool> InlineCalls(Module& module, InliningMode mode);

}  // namespace hlofuzz

#endif  // HLOFUZZ_PASSES_CALLS_CALL_INLINER_H_
