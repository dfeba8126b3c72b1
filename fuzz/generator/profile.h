#ifndef HLOFUZZ_FUZZ_GENERATOR_PROFILE_H_
#define HLOFUZZ_FUZZ_GENERATOR_PROFILE_H_

#include <cstdint>
#include <memory>
#include <vector>

#include "fuzz/case/case.h"
#include "fuzz/generator/trigger.h"
#include "ir/graph/module.h"

namespace hlofuzz {

inline constexpr int64_t kDefaultCaseSize = 50;
// The most elements that an array may have in one of Profile::pieces.
inline constexpr int64_t kMaxPieceElements = 2048;

// The kind of code in which the cases are meant to find bugs.
enum class Aim : uint8_t {
  // hlofuzz's own passes. Many of them keep results bit for bit, so a case may
  // also test what XLA leaves open.
  kOwnPasses,
  // The HLO passes of XLA or of a rewriter.
  kOtherPasses,
  // A full compile and run, which also reaches code generators and libraries.
  kCodeGenerators,
};

// Returns the default of Profile::model_share on XLA. The share is small
// because a model takes as long as ten other cases, or far more than ten if
// only the HLO passes run.
constexpr double UsualModelShare(Aim aim) {
  return aim == Aim::kCodeGenerators ? 0.02 : 0.004;
}

// A case that made the target do something rare, and whose near misses
// (near_misses/near_miss.h) are therefore worth trying.
struct KeptCase {
  std::shared_ptr<const Case> test_case;
  // The opcodes on which the target did that.
  std::vector<Opcode> focus;
  // How often the case is chosen, relative to the other kept cases.
  double weight = 1;
};

// Everything that a generated case depends on, other than its Choices. The
// profile stays the same throughout a campaign, or a round of a hunt.
struct Profile {
  // The approximate number of instructions in a case.
  int64_t size = kDefaultCaseSize;
  Aim aim = Aim::kOwnPasses;
  // Whether cases may set XLA's options to values other than the defaults.
  bool xla_options = false;
  // The patterns of known bugs. A share of the cases avoids each pattern.
  std::vector<Trigger> shunned = {};
  // Small runnable modules that were cut out of larger ones
  // (fuzz/corpus/pieces.h), and the percentage of cases that start from them.
  std::vector<std::shared_ptr<const Module>> pieces = {};
  int spliced_share = 80;
  // Whether cases use only what hlofuzz's own lowering supports (docs/cuda.md).
  bool lowerable = false;
  // The share of the cases that are models (models/model.h), from 0 to 1.
  double model_share = 0;
  // With more than one, each case is sharded over 2 to this many devices.
  int64_t devices = 1;
  // Whether the target accepts named shardings (ir/directives/mesh_text.h).
  bool named_shardings = false;
  // Whether cases are for XLA:GPU (gpu/gpu_features.h).
  bool gpu = false;
  // The single-device cases that a hunt has kept, and the percentage of new
  // cases that are near misses of one of them.
  std::vector<KeptCase> kept = {};
  int kept_share = 30;
  // The share of the cases that get a hazard (hazards/hazards.h), from 0 to 1.
  // Cases that are sharded or models get none.
  double hazard_share = 0;
};

}  // namespace hlofuzz

#endif  // HLOFUZZ_FUZZ_GENERATOR_PROFILE_H_
