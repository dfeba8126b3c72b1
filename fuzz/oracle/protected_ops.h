#ifndef HLOFUZZ_FUZZ_ORACLE_PROTECTED_OPS_H_
#define HLOFUZZ_FUZZ_ORACLE_PROTECTED_OPS_H_

#include <cstdint>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/status.h"
#include "ir/graph/module.h"

namespace hlofuzz {

// A snapshot of a module's *protected* ops, which promise more than the
// interpreter's result can show:
//
//   opt-barrier                     no rewrite looks through it
//   an op with a result_accuracy    its error is no larger than that
//   a dot with an algorithm         it is computed in that way
//   rng                             its numbers are drawn in its own type
//
// A pass may move, copy, merge or fuse such an op, and remove it along with its
// readers. It may not compute the op's value in another way.
class ProtectedOps {
 public:
  explicit ProtectedOps(const Module& module);

  // The checker named "protected". It fails in two cases:
  //
  // - A reader of a protected op is still in `module`, but no op like the one
  //   that it read is in use.
  // - All live ops of some opcode were protected. Now one of them is gone, and
  //   a plain one computes on its operand. For example, exp(a) * exp(b) has
  //   become exp(a + b).
  //
  // So it can miss a loss where the module has other ops of the same opcode.
  absl::Status CheckKeptIn(const Module& module) const;

 private:
  struct Read {
    std::string reader_name;
    int64_t operand_count;
    int64_t index;
    // Such as "rng of bf16". Ops of the same form count as alike.
    std::string form;
    // Whether a constant may take the op's place.
    bool may_fold;
  };

  // The live ops that have one opcode.
  struct Kind {
    bool has_plain_op = false;
    // What the protected ones read, with its name as in `reads_`.
    absl::flat_hash_map<const Instruction*, std::string> operands;
  };

  absl::Status CheckNoneIsMadePlain(const Module& module) const;

  absl::flat_hash_map<Opcode, Kind> kinds_;
  // By reader. A pass may free one and use its address again, so the keys are
  // never dereferenced, and the reader's name must match too.
  absl::flat_hash_map<const Instruction*, std::vector<Read>> reads_;
};

}  // namespace hlofuzz

#endif  // HLOFUZZ_FUZZ_ORACLE_PROTECTED_OPS_H_
