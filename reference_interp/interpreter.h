#ifndef HLOFUZZ_REFERENCE_INTERP_INTERPRETER_H_
#define HLOFUZZ_REFERENCE_INTERP_INTERPRETER_H_

#include <functional>
#include <optional>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "ir/graph/collectives.h"
#include "ir/graph/module.h"
#include "ir/literal/literal.h"
#include "reference_interp/core/budget.h"
#include "reference_interp/core/false_trip_count.h"
#include "reference_interp/core/pinned_results.h"
#include "reference_interp/core/signed_overflow.h"

namespace hlofuzz {

// The outcome of running a module on the reference interpreter.
struct Evaluation {
  Literal result;
  // The number of trips (iterations) of all loops together.
  int64_t trips = 0;
  // Describes the first known_trip_count that proved untrue, or is empty.
  std::string false_claim;
  // How many times a custom-call with a side effect ran.
  int64_t side_effects = 0;
  // The numbers in `false_claim`.
  std::optional<FalseTripCount> false_trip_count = std::nullopt;
  // How many steps of the Budget the run took.
  double steps = 0;
  // The collectives that device 0 ran, in order.
  std::vector<const Instruction*> collectives = {};
  // The result of each device. Only EvaluateOnDevices sets this.
  std::vector<Literal> results = {};
};

// Runs a verified module, rounding after each instruction. docs/hlo.md says
// what the interpreter gives where XLA leaves the choice open.
//
// Fails with Unimplemented if the module holds something that has no known
// meaning, with ResourceExhausted if the budget runs out, and with
// DeadlineExceeded if devices deadlock.
//
// A module with collectives runs on all of its devices (core/lockstep.h). Each
// gets the same arguments, and the result is that of device 0.
//
// `observer` is called with each value that an instruction computes, except
// inside the simplest reducers and comparators.
absl::StatusOr<Evaluation> Evaluate(
    const Module& module, absl::Span<const Literal> arguments,
    const Budget& budget = {},
    std::function<void(const Instruction&, const Value&)> observer = nullptr);

// Like Evaluate, for a module that is the program of a single device, such as a
// dump from after partitioning. `arguments` has one list for each device, and
// `observer` is called for all devices.
absl::StatusOr<Evaluation> EvaluateOnDevices(
    const Module& module, DeviceGrid grid,
    absl::Span<const std::vector<Literal>> arguments, const Budget& budget = {},
    const std::function<void(int64_t device, const Instruction&, const Value&)>&
        observer = nullptr);

// Returns Bounds (ranges/bounds.h) that hold every result that XLA may give for
// `module` on these arguments. The module must be one that Evaluate can run.
// docs/oracle.md says which freedoms of XLA the bounds cover.
absl::StatusOr<Value> EvaluateBounds(
    const Module& module, absl::Span<const Literal> arguments,
    const Budget& budget = {},
    SignedOverflow overflow = SignedOverflow::kWraps);
// Like EvaluateBounds, for a compiler that need not give all of the results
// that XLA fixes beyond its specification. `pinned` says which it must give.
absl::StatusOr<Value> EvaluateLooserBounds(const Module& module,
                                           absl::Span<const Literal> arguments,
                                           const Budget& budget,
                                           SignedOverflow overflow,
                                           PinnedResults pinned);

// Whether the condition of some loop depends on a value that XLA has freedom
// in, such as the sign of a NaN. Such a loop may rightly never end, although it
// ends in Evaluate.
bool HasOpenLoop(const Module& module, absl::Span<const Literal> arguments,
                 const Budget& budget);

// Runs one verified instruction on the given values of its operands.
absl::StatusOr<Literal> Evaluate(const Instruction& instruction,
                                 absl::Span<const Literal> operands,
                                 const Budget& budget = {});

}  // namespace hlofuzz

#endif  // HLOFUZZ_REFERENCE_INTERP_INTERPRETER_H_
