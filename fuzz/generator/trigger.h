#ifndef HLOFUZZ_FUZZ_GENERATOR_TRIGGER_H_
#define HLOFUZZ_FUZZ_GENERATOR_TRIGGER_H_

#include <optional>
#include <string>
#include <vector>

#include "absl/types/span.h"
#include "ir/graph/module.h"

namespace hlofuzz {

// The ops that set off a known bug when they are near each other. It is only a
// likeness, and other bugs may need the same ops. So a share of the cases may
// still have them.
class Trigger {
 public:
  // From the reduced case of a finding.
  static Trigger Of(const Module& reduced);
  // From the ops of a cause. With none, it never holds.
  static Trigger Of(absl::Span<const std::string> ops);

  // Whether `op` is one of them, and the others lead to it or are in its
  // callees.
  bool HoldsAt(const Instruction& op) const;

  // The percentage of cases that keep clear of it.
  int shunned_share = 0;

 private:
  struct Mark {
    bool Fits(const Instruction* op) const;

    // If absent, any elementwise one.
    std::optional<Opcode> opcode;
    // Of one of the operands.
    TypeKinds kinds = 0;
    bool reads_constant = false;
    bool reads_twice = false;
    // Of a compare, either way round.
    std::optional<Direction> direction = std::nullopt;
    // Of a pad.
    bool crops = false;
  };

  std::vector<Mark> marks_;
};

}  // namespace hlofuzz

#endif  // HLOFUZZ_FUZZ_GENERATOR_TRIGGER_H_
