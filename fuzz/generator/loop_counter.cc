#include "fuzz/generator/loop_counter.h"

#include <algorithm>

namespace hlofuzz {
namespace {

// Compilers count the trips of a loop by running it, but only up to a limit.
constexpr int kMaxTrips = 300;

// The loop is run here rather than analysed, so that the generator shares no
// mistake with the passes.

int64_t Next(const LoopCounter& counter, uint64_t value) {
  const uint64_t step = counter.step.value_or(value);
  if (counter.update == Opcode::kMultiply)
    return WrapInteger(counter.type, value * step);
  if (counter.update == Opcode::kAdd)
    return WrapInteger(counter.type, value + step);
  return WrapInteger(counter.type,
                     counter.is_step_first ? step - value : value - step);
}

bool GoesOn(const LoopCounter& counter, int64_t value) {
  const bool equal = value == counter.bound;
  const bool less =
      IsSigned(counter.type)
          ? value < counter.bound
          : static_cast<uint64_t>(value) < static_cast<uint64_t>(counter.bound);
  // In the order of Direction.
  const bool answers[] = {equal,         !equal,          less,
                          less || equal, !less && !equal, !less};
  return answers[static_cast<int>(counter.direction)];
}

// More than kMaxTrips if it does not end by then.
int RunLoop(const LoopCounter& counter) {
  int trips = 0;
  for (int64_t i = counter.start; trips <= kMaxTrips && GoesOn(counter, i);
       i = Next(counter, i)) {
    ++trips;
  }
  return trips;
}

LoopCounter Propose(Choices& choices, ElementType type, int64_t trips) {
  const auto near = [&](uint64_t value, int64_t distance) {
    return WrapInteger(type, value + choices.Between(-distance, distance));
  };
  LoopCounter counter = {
      .type = type,
      .start = near(choices.OneOf<int64_t>(
                        {0, 0, 0, LowestInteger(type), HighestInteger(type)}),
                    9),
      .direction = static_cast<Direction>(choices.Below(6)),
      .update = choices.OneOf({Opcode::kAdd, Opcode::kAdd, Opcode::kAdd,
                               Opcode::kSubtract, Opcode::kSubtract,
                               Opcode::kMultiply}),
      .step = near(choices.Percent(10) ? choices.Bits() : 0, 4),
      .is_step_first = choices.Percent(25)};
  if (choices.Percent(6)) counter.step = std::nullopt;
  counter.bound = counter.start;
  for (int64_t i = 0; i < trips; ++i)
    counter.bound = Next(counter, counter.bound);
  if (choices.Percent(50)) counter.bound = near(counter.bound, 2);
  return counter;
}

LoopCounter FloatCounter(Choices& choices, int64_t trips) {
  const int64_t start = choices.Between(-9, 9);
  const int64_t step = choices.Between(1, 6) * choices.OneOf({1, 1, -1});
  const Direction ahead = choices.OneOf({Direction::kLt, Direction::kLe});
  return {.type = choices.OneOf({ElementType::kF32, ElementType::kF64}),
          .start = start,
          .direction = step > 0 ? ahead : Mirrored(ahead),
          .bound = start + trips * step + choices.Between(-1, 1),
          .step = step};
}

}  // namespace

Literal LoopCounter::Scalar(int64_t number) const {
  return IsFloat(type) ? Literal::Float(type, static_cast<double>(number) / 4)
                       : Literal::Integer(type, number);
}

LoopCounter ChooseRunawayCounter(Choices& choices, const Features& features) {
  LoopCounter counter =
      Propose(choices, features.Type(choices, kIntegerKinds), /*trips=*/0);
  counter.bound =
      WrapInteger(counter.type, SpecialInteger(choices, counter.type));
  return counter;
}

LoopCounter ChooseLoopCounter(Choices& choices, const Features& features) {
  const int64_t trips = choices.Percent(3) ? choices.OnLogScale(19, kMaxTrips)
                        : choices.Percent(5)
                            ? choices.Between(8, 18)
                            : choices.OneOf({0, 1, 2, 3, 3, 4, 4, 5, 7});
  if (choices.Percent(6)) return FloatCounter(choices, trips);
  const ElementType type = choices.Percent(50)
                               ? features.Type(choices, kIntegerKinds)
                               : ElementType::kS32;
  for (int tries = choices.Percent(70) ? 8 : 0; tries > 0; --tries) {
    const LoopCounter counter = Propose(choices, type, trips);
    const int64_t actual = RunLoop(counter);
    if (actual <= std::clamp<int64_t>(2 * trips, 20, kMaxTrips) &&
        2 * actual >= trips)
      return counter;
  }
  return {.type = type,
          .bound = BitWidth(type) > 8 ? trips
                                      : std::min(trips, HighestInteger(type))};
}

}  // namespace hlofuzz
