#include "passes/loops/while_unroller.h"

#include <optional>
#include <utility>

#include "base/status.h"
#include "ir/graph/cloner.h"
#include "passes/analysis/trip_count.h"
#include "passes/loops/tuple_loop.h"
#include "passes/pass.h"
#include "passes/rewriter.h"

namespace hlofuzz {
namespace {

constexpr uint64_t kMaxFullTrips = 16;
constexpr int64_t kMaxNewInstructions = 2000;

// Takes the size of one copy of `computation` from `room`, and says whether it
// fits. A copy has its own fused computations.
bool Fits(const Computation& computation, int64_t& room) {
  room -= computation.instruction_count();
  if (room < 0) return false;
  for (const Instruction* instruction : computation.instructions()) {
    if (instruction->Is(Opcode::kFusion) &&
        !Fits(*instruction->callee(), room)) {
      return false;
    }
  }
  return true;
}

bool CopiesFit(const Computation& body, uint64_t copies) {
  auto room =
      static_cast<int64_t>(kMaxNewInstructions / std::max<uint64_t>(copies, 1));
  return Fits(body, room);
}

std::optional<uint64_t> TripsToUnroll(const Instruction& loop,
                                      Effects& effects) {
  if (!loop.Is(Opcode::kWhile) || effects.IsPinned(loop) || IsPlaced(loop))
    return std::nullopt;
  return TripCount(loop);
}

Instruction* Repeat(const Computation& body, uint64_t trips,
                    Instruction* state) {
  for (uint64_t i = 0; i < trips; ++i) {
    state = InlineInto(*state->parent(), body, {state});
  }
  return state;
}

Pass UnrollerBy(uint64_t factor) {
  return {.name = absl::StrCat("while-unroller-by-", factor),
          .description = absl::StrCat("Makes each trip of a loop do ", factor),
          .run = [factor](Module& module) {
            return UnrollLoopsByFactor(module, factor);
          }};
}

const PassRegistration kUnroller({
    .name = "while-unroller",
    .description = "Replaces short loops by copies of their bodies",
    .run = UnrollLoops,
});
const PassRegistration kUnrollerByTwo(UnrollerBy(2));
const PassRegistration kUnrollerByThree(UnrollerBy(3));

}  // namespace

bool UnrollLoops(Module& module) {
  Rewriter rewriter(module);
  return rewriter.RewriteEach([&](Instruction* loop) {
    const std::optional<uint64_t> trips =
        TripsToUnroll(*loop, rewriter.effects());
    if (!trips.has_value() || *trips > kMaxFullTrips ||
        !CopiesFit(*loop->while_body(), *trips)) {
      return false;
    }
    rewriter.Replace(loop,
                     Repeat(*loop->while_body(), *trips, loop->operand(0)));
    return true;
  });
}

bool UnrollLoopsByFactor(Module& module, uint64_t factor) {
  HLO_CHECK(factor >= 2);
  Rewriter rewriter(module);
  return rewriter.RewriteEach([&](Instruction* loop) {
    const std::optional<uint64_t> trips =
        TripsToUnroll(*loop, rewriter.effects());
    if (!trips.has_value() || *trips < factor ||
        !CopiesFit(*loop->while_body(), factor + *trips % factor)) {
      return false;
    }
    const Computation& body = *loop->while_body();
    Computation* round = module.AddComputation(body.name());
    round->mutable_attributes() = body.attributes();
    round->set_root(
        Repeat(body, factor, round->AddParameter(body.parameter(0)->shape())));

    InstructionSpec spec = loop->spec();
    spec.operands = {Repeat(body, *trips % factor, loop->operand(0))};
    spec.callees[1].computation = round;
    DropLoopAnnotations(spec.attributes);
    rewriter.Replace(loop, loop->parent()->Add(std::move(spec)));
    return true;
  });
}

}  // namespace hlofuzz
