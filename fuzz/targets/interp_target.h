#ifndef HLOFUZZ_FUZZ_TARGETS_INTERP_TARGET_H_
#define HLOFUZZ_FUZZ_TARGETS_INTERP_TARGET_H_

#include "fuzz/targets/target.h"

namespace hlofuzz {

// The reference interpreter. With it, only the passes are under test.
class InterpTarget final : public Target {
 public:
  static constexpr char kName[] = "interp";

  absl::string_view name() const override { return kName; }
  bool is_reference() const override { return true; }
  absl::StatusOr<Literal> Run(const Module& module,
                              absl::Span<const Literal> inputs,
                              const Budget& budget) override;
};

}  // namespace hlofuzz

#endif  // HLOFUZZ_FUZZ_TARGETS_INTERP_TARGET_H_
