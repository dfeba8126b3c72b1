#include "fuzz/oracle/sealed_bodies.h"

#include <algorithm>

#include "base/hash.h"
#include "base/status.h"
#include "ir/check/invariants.h"

namespace hlofuzz {
namespace {

// This does not call the passes' IsRewritable, so that it can catch its faults.
bool Seals(const Instruction* caller) {
  using enum Opcode;
  return caller->Is(kFusion)
             ? caller->Get(attr::kFusionKind) == FusionKind::kCustom
             : caller->Is(kCustomCall) || caller->Is(kAsyncStart) ||
                   caller->Is(kScan) || caller->Is(kOpaque);
}

uint64_t HashOf(const Computation& computation) {
  uint64_t hash = 0;
  for (const Instruction* op : computation.PostOrder()) {
    for (const uint64_t part : {static_cast<uint64_t>(op->opcode()),
                                op->shape().hash(), op->attributes().Hash()})
      hash = HashCombine(hash, part);
  }
  return hash;
}

}  // namespace

SealedBodies::SealedBodies(const Module& module) {
  for (const Computation* computation : module.computations()) {
    if (std::ranges::any_of(computation->caller_instructions(), Seals))
      hashes_[computation] = HashOf(*computation);
  }
}

absl::Status SealedBodies::CheckUnchangedIn(const Module& module) const {
  if (hashes_.empty()) return absl::OkStatus();
  for (const auto& [computation, hash] : SealedBodies(module).hashes_) {
    const auto before = hashes_.find(computation);
    HLO_CHECKER_REQUIRES(
        "sealed", before == hashes_.end() || before->second == hash, "%",
        computation->name(), " has changed, though its caller relies on it");
  }
  return absl::OkStatus();
}

}  // namespace hlofuzz
