#include "passes/analysis/trip_count.h"

#include <map>
#include <utility>
#include <vector>

#include "ir/graph/computation.h"
#include "passes/analysis/folder.h"

namespace hlofuzz {
namespace {

constexpr uint64_t kMaxSimulatedTrips = 64;

// Which element of the state `value` is, inside the condition or the body.
std::optional<int64_t> StateIndex(const Instruction& value) {
  if (value.Is(Opcode::kParameter) && !value.shape().is_tuple()) return 0;
  if (value.Is(Opcode::kGetTupleElement) &&
      value.operand(0)->Is(Opcode::kParameter)) {
    return value.Get(attr::kIndex);
  }
  return std::nullopt;
}

// What the body gives for an element of the state. Null if that is hidden.
const Instruction* NextValue(const Instruction& loop, int64_t index) {
  const Instruction* root = loop.while_body()->root();
  if (!root->shape().is_tuple()) return root;
  return root->Is(Opcode::kTuple) ? root->operand(index) : nullptr;
}

std::optional<Literal> InitialValue(const Instruction& loop, int64_t index) {
  return Folder().ElementOf(*loop.operand(0), index);
}

// The value of an integer in the condition or the body, if it is the same on
// every trip.
std::optional<int64_t> FixedInteger(const Instruction& loop,
                                    const Instruction& value) {
  const std::optional<Literal> folded =
      Folder([&](int64_t index) -> std::optional<Literal> {
        const Instruction* next = NextValue(loop, index);
        if (next == nullptr || StateIndex(*next) != index) return std::nullopt;
        return InitialValue(loop, index);
      }).ValueOf(value);
  if (!folded.has_value()) return std::nullopt;
  return folded->Get<int64_t>(0);
}

std::optional<int64_t> StepOf(const Instruction& loop, int64_t index) {
  const Instruction* next = NextValue(loop, index);
  if (next == nullptr ||
      !(next->Is(Opcode::kAdd) || next->Is(Opcode::kSubtract))) {
    return std::nullopt;
  }
  const Instruction* counter = next->operand(0);
  const Instruction* amount = next->operand(1);
  if (next->Is(Opcode::kAdd) && StateIndex(*counter) != index) {
    std::swap(counter, amount);
  }
  if (StateIndex(*counter) != index) return std::nullopt;
  const std::optional<int64_t> step = FixedInteger(loop, *amount);
  if (!step.has_value() || next->Is(Opcode::kAdd)) return step;
  return static_cast<int64_t>(-static_cast<uint64_t>(*step));
}

std::optional<uint64_t> Simulate(const Instruction& loop) {
  // An expression reads the same elements on every trip, so after the first
  // trip these are all that the condition depends on.
  std::vector<int64_t> needed;
  std::map<int64_t, std::optional<Literal>> state;
  const auto read = [&](int64_t index) {
    if (!state.contains(index)) {
      needed.push_back(index);
      state[index] = InitialValue(loop, index);
    }
    return state[index];
  };
  for (uint64_t trips = 0; trips <= kMaxSimulatedTrips; ++trips) {
    const std::optional<Literal> goes_on =
        Folder(read).ValueOf(*loop.while_condition()->root());
    if (!goes_on.has_value()) return std::nullopt;
    if (goes_on->Get<int64_t>(0) == 0) return trips;
    Folder body(read);
    std::map<int64_t, std::optional<Literal>> next;
    while (next.size() < needed.size()) {
      const int64_t index = needed[next.size()];
      next[index] = body.ElementOf(*loop.while_body()->root(), index);
      if (!next[index].has_value()) return std::nullopt;
    }
    state = std::move(next);
  }
  return std::nullopt;
}

}  // namespace

std::optional<Counter> FindCounter(const Instruction& loop) {
  const Instruction& test = *loop.while_condition()->root();
  if (!test.Is(Opcode::kCompare)) return std::nullopt;
  const ElementType type = test.operand(0)->shape().type();
  if (!IsInteger(type)) return std::nullopt;
  for (const int side : {0, 1}) {
    const std::optional<int64_t> index = StateIndex(*test.operand(side));
    if (!index.has_value()) continue;
    const std::optional<Literal> start = InitialValue(loop, *index);
    const std::optional<int64_t> step = StepOf(loop, *index);
    const std::optional<int64_t> bound =
        FixedInteger(loop, *test.operand(1 - side));
    if (start.has_value() && step.has_value() && bound.has_value()) {
      const Direction direction = test.Get(attr::kDirection);
      return Counter{type,
                     start->Get<int64_t>(0),
                     side == 0 ? direction : Mirrored(direction),
                     *bound,
                     *step,
                     NextValue(loop, *index)->Is(Opcode::kSubtract)};
    }
  }
  return std::nullopt;
}

std::optional<uint64_t> TripCount(const Instruction& loop) {
  const std::optional<Counter> counter = FindCounter(loop);
  return counter.has_value() ? CountTrips(*counter) : Simulate(loop);
}

}  // namespace hlofuzz
