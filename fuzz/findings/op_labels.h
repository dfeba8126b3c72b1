#ifndef HLOFUZZ_FUZZ_FINDINGS_OP_LABELS_H_
#define HLOFUZZ_FUZZ_FINDINGS_OP_LABELS_H_

#include <string>
#include <vector>

#include "fuzz/oracle/verdict.h"
#include "ir/graph/module.h"

// Names the ops in a cause (cause.h). A *label* is an opcode, followed by any
// *forms*: unusual features that the reducer would have removed if the bug did
// not need them. For example:
//
//   pad+negative        reduce-window+dilated        while+le+subtract

namespace hlofuzz {

// Whether `op` is one that a reduced case has mostly to carry a value or to
// hide one, such as a call or a broadcast. A cause names it only if it has no
// other.
bool IsGlue(const Instruction& op);

// `kind` is the kind of the finding.
std::string LabelOf(const Instruction& op, absl::string_view kind);
// The label for patterns (triage.h). For an elementwise op it adds the class of
// type, as in "multiply+float", since a rewrite of float products does not
// apply to integer ones.
std::string LabelInPatterns(const Instruction& op, absl::string_view kind);
// The label as format 1 spells it, in findings and in files of known findings.
std::string LabelInFormat1(const Instruction& op, absl::string_view kind);

using Labeller = std::string (*)(const Instruction&, absl::string_view);

// Returns the sorted labels of the ops that say what a reduced case is about.
// There is at least one.
std::vector<std::string> TellingOps(const Module& reduced,
                                    absl::string_view kind,
                                    Labeller label = LabelOf);

// Returns the sorted labels of the ops that a pass rewrote in turning `before`
// into `after`, and of their operands. Empty if the pass changed none.
std::vector<std::string> RewrittenOps(const Module& before,
                                      const Module& after);

}  // namespace hlofuzz

#endif  // HLOFUZZ_FUZZ_FINDINGS_OP_LABELS_H_
