#ifndef HLOFUZZ_FUZZ_ORACLE_SEALED_BODIES_H_
#define HLOFUZZ_FUZZ_ORACLE_SEALED_BODIES_H_

#include <cstdint>

#include "absl/container/flat_hash_map.h"
#include "absl/status/status.h"
#include "ir/graph/module.h"

namespace hlofuzz {

// A snapshot of a module's *sealed* computations: those that a custom fusion,
// a custom-call, an async op, a scan or an unknown op calls. Such a caller may
// need its callee in one exact form, so a pass that simplifies the callee can
// break the program although the interpreter's result stays the same.
class SealedBodies {
 public:
  explicit SealedBodies(const Module& module);

  // The checker named "sealed". It fails if a computation of the snapshot is
  // still in `module`, but has other instructions.
  absl::Status CheckUnchangedIn(const Module& module) const;

 private:
  // A pass may free a computation, so the keys are never dereferenced.
  absl::flat_hash_map<const Computation*, uint64_t> hashes_;
};

}  // namespace hlofuzz

#endif  // HLOFUZZ_FUZZ_ORACLE_SEALED_BODIES_H_
