#ifndef HLOFUZZ_PASSES_LOWERING_STAGES_H_
#define HLOFUZZ_PASSES_LOWERING_STAGES_H_

#include "absl/status/status.h"
#include "passes/lowering/lowering.h"

// The stages of lowering in the order in which they run, and then their
// checkers. Each has a source file of its own, which opens with what it does.

namespace hlofuzz {

absl::Status Legalize(Lowering& lowering);
absl::Status AssignLayouts(Lowering& lowering);
absl::Status InsertCopies(Lowering& lowering);
absl::Status ScheduleForMemory(Lowering& lowering);
absl::Status RemoveCopies(Lowering& lowering);

enum class Reuse : uint8_t { kNone, kAll };
BufferAssignment AssignBuffers(const Lowering& lowering, Reuse reuse);

absl::Status CheckLegality(const Lowering& lowering);
absl::Status CheckLayouts(const Lowering& lowering);
absl::Status CheckSchedule(const Lowering& lowering);
absl::Status CheckBuffers(const Lowering& lowering,
                          const BufferAssignment& buffers);

}  // namespace hlofuzz

#endif  // HLOFUZZ_PASSES_LOWERING_STAGES_H_
