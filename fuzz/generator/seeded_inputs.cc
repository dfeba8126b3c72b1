#include "fuzz/generator/seeded_inputs.h"

#include <optional>

#include "base/status.h"
#include "fuzz/generator/choices.h"
#include "fuzz/generator/input_uses.h"
#include "reference_interp/core/runnable.h"

namespace hlofuzz {
namespace {

Literal RandomArray(Choices& choices, const Shape& shape, const InputUse& use) {
  const ElementType type = shape.type();
  const auto part = [&] {
    return use.positive || type == ElementType::kF8E8M0FNU
               ? 0.125 + choices.Fraction()
               : 2 * choices.Fraction() - 1;
  };
  Literal array(shape);
  for (int64_t i = 0; i < array.size(); ++i) {
    if (type == ElementType::kPred) {
      array.Set(i, choices.Below(2));
    } else if (!IsInteger(type)) {
      array.Set(i, Complex{part(), part()});
    } else if (!use.last_index.has_value()) {
      array.Set(i, choices.Between(IsSigned(type) ? -4 : 0, 12));
    } else {
      const auto last = static_cast<int64_t>(std::min<uint64_t>(
          std::max<int64_t>(*use.last_index, 0), HighestInteger(type)));
      // A size of 0 would leave nothing to compare.
      const int64_t first = use.is_size ? std::min<int64_t>(last, 1) : 0;
      array.Set(i, !use.is_size && choices.Percent(5)
                       ? choices.OneOf<int64_t>({-1, last + 1})
                       : choices.Between(first, last));
    }
  }
  return array;
}

}  // namespace

absl::StatusOr<std::vector<Literal>> SeededInputs(const Module& module,
                                                  uint64_t seed,
                                                  const Budget& budget) {
  HLO_RETURN_IF_ERROR(CheckRunnable(module));
  return SeededInputsIfTheyFit(module, seed, budget);
}

absl::StatusOr<std::vector<Literal>> SeededInputsIfTheyFit(
    const Module& module, uint64_t seed, const Budget& budget) {
  HLO_RETURN_IF_ERROR(CheckInputsFit(module, budget));
  const InputUses uses(module);
  Choices choices(seed);
  std::vector<Literal> inputs;
  for (const Instruction* parameter : module.entry()->parameters()) {
    const Shape& shape = parameter->shape();
    std::vector<Value> leaves;
    for (int64_t i = 0; i < (shape.is_tuple() ? shape.tuple_size() : 1); ++i) {
      for (const Shape& leaf :
           (shape.is_tuple() ? shape.element(i) : shape).Leaves()) {
        leaves.push_back(RandomArray(choices, leaf, uses.Of(*parameter, i)));
      }
    }
    inputs.emplace_back(Value::FromLeaves(shape, leaves));
  }
  return inputs;
}

}  // namespace hlofuzz
