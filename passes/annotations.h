#ifndef HLOFUZZ_PASSES_ANNOTATIONS_H_
#define HLOFUZZ_PASSES_ANNOTATIONS_H_

#include <cstdint>
#include <optional>
#include <string>

#include "absl/container/flat_hash_map.h"
#include "absl/status/status.h"
#include "ir/graph/module.h"
#include "passes/collective_order.h"

namespace hlofuzz {

// A snapshot of what a module says besides what it computes. A pass that loses
// such an annotation still gives the right result, so these checkers compare
// the snapshots from before and after the pass:
//
//   order        no computation has fewer control edges, and neither has a
//                loop's new body or condition that has the name of an old one
//   placement    an instruction that read a placed value (see IsPlaced in
//                rewriter.h) still reads one
//   thread       if all computations had the same execution_thread, they
//                still do
//   precision    if all dots and convolutions had the same operand_precision,
//                they still do
//   metadata     if all instructions had metadata, then dots, convolutions
//                and instructions with callees still have it
//   collectives  they keep their order and channels (collective_order.h)
class Annotations {
 public:
  explicit Annotations(const Module& module);

  // `before` is the snapshot of the same module from before the pass.
  absl::Status CheckKeeps(const Annotations& before) const;
  // Runs only the checker named "order".
  absl::Status CheckKeepsOrder(const Annotations& before) const;

 private:
  // Tracks whether a group of computations or instructions all have the same
  // text for an attribute.
  struct Consensus {
    void Add(absl::string_view other);
    bool Keeps(const Consensus& before) const {
      return !text.has_value() || before.text.value_or("").empty() ||
             text == before.text;
    }

    // The common text. It is "" if the texts differ, and unset if none was
    // added.
    std::optional<std::string> text;
  };

  // An instruction that has at least one placed operand.
  struct Reader {
    int64_t operands;
    int64_t placed_operands;
  };

  const Module* module_;
  // A pass may free what the keys of these two maps point to, so the keys are
  // compared but never dereferenced.
  absl::flat_hash_map<const Computation*, int64_t> control_edges_;
  absl::flat_hash_map<const Instruction*, Reader> readers_;
  // Passes rebuild loops, and a rebuilt body or condition keeps its name. This
  // has the fewest control edges in a body or condition of each name. It is
  // empty if the module has no control edge.
  absl::flat_hash_map<std::string, int64_t> edges_of_loops_;
  CollectiveOrder collectives_;
  Consensus thread_;
  Consensus precision_;
  bool all_have_metadata_ = true;
  bool heavy_ops_have_metadata_ = true;
};

}  // namespace hlofuzz

#endif  // HLOFUZZ_PASSES_ANNOTATIONS_H_
