#ifndef HLOFUZZ_FUZZ_GENERATOR_TRIGGER_H_
#define HLOFUZZ_FUZZ_GENERATOR_TRIGGER_H_

#include <optional>
#include <string>
#include <vector>

#include "absl/types/span.h"
#include "ir/graph/module.h"

namespace hlofuzz {

// A *trigger* is a set of ops that set off a known bug when they are near each
// other. A case *shuns* the bug by avoiding that pattern. The pattern is only a
// guess, and other bugs may need the same ops, so not every case shuns it.
class Trigger {
 public:
  // Takes the pattern from the reduced case of a finding.
  static Trigger Of(const Module& reduced);
  // Takes the pattern from the ops that a cause lists. If `ops` is empty, the
  // trigger never holds.
  static Trigger Of(absl::Span<const std::string> ops);

  // Whether `op` is one of the trigger's ops, and all the others are near it.
  // An op is near if it is up to three operands back from `op`, or is in a
  // computation that `op` or such an operand calls.
  bool HoldsAt(const Instruction& op) const;

  // The percentage of cases that avoid this trigger.
  int shunned_share = 0;

 private:
  // Describes one op of the pattern.
  struct Mark {
    bool Fits(const Instruction* op) const;
    bool operator==(const Mark&) const = default;

    // If absent, any elementwise op fits.
    std::optional<Opcode> opcode;
    // Unless this is 0, some operand must have a type of one of these kinds.
    TypeKinds kinds = 0;
    bool reads_constant = false;
    bool reads_twice = false;
    // The direction of a compare. Mirrored directions, such as LT and GT, count
    // as the same.
    std::optional<Direction> direction = std::nullopt;
    // Whether the op's padding or window has negative padding, and whether it
    // puts holes between elements. Such forms have bugs of their own, so an op
    // fits only if it has the same forms.
    bool crops = false;
    bool dilates = false;
  };

  std::vector<Mark> marks_;
};

}  // namespace hlofuzz

#endif  // HLOFUZZ_FUZZ_GENERATOR_TRIGGER_H_
