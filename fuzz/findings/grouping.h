#ifndef HLOFUZZ_FUZZ_FINDINGS_GROUPING_H_
#define HLOFUZZ_FUZZ_FINDINGS_GROUPING_H_

#include "absl/strings/string_view.h"
#include "fuzz/findings/cause.h"
#include "fuzz/oracle/verdict.h"
#include "ir/graph/module.h"

// Rules of thumb for whether two failures are one bug. Triage and `merge` share
// them, and docs/findings.md describes their effect.

namespace hlofuzz {

// Whether `stage` is one of a target's stages whose work no pair of dumps
// shows.
bool HasNoDiff(absl::string_view stage);

// Whether `later` is the cause `earlier` again. A pass often rewrites unrelated
// ops too, so `later` may list up to twice as many ops: "algsimp [pad reduce]"
// is taken for "algsimp [pad]".
bool HasAllRewritesOf(const Cause& earlier, const Cause& later);

// Whether the fault may be in the code of a collective. Only reducing tells
// such a fault from one of the op that needs the collective.
bool MayLieInACollective(const Verdict& verdict);

// Whether the failure may be a new bug although it needs the ops of a known
// one. A stage of a compiler can have a bug in `reduce`, and another in
// `reduce` of `dot`. On several devices that cannot be tested, because removing
// an op changes the shardings of others.
bool MayNeedOtherOps(const Verdict& verdict);

// Whether `op` does work of its own, and neither is nor calls one of the ops of
// `pattern`, which is from Cause::PatternOf.
bool IsForeignTo(const Cause& pattern, const Instruction& op);

}  // namespace hlofuzz

#endif  // HLOFUZZ_FUZZ_FINDINGS_GROUPING_H_
