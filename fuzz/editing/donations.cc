#include "fuzz/editing/donations.h"

#include <algorithm>
#include <deque>
#include <optional>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "ir/graph/module_directives.h"

namespace hlofuzz {
namespace {

// Null unless `path` leads to an array.
const Shape* ArrayAt(const Shape& whole, DimSpan path) {
  const Shape* shape = &whole;
  for (const int64_t index : path) {
    if (index < 0 || index >= shape->tuple_size()) return nullptr;
    shape = &shape->element(index);
  }
  return shape->is_array() ? shape : nullptr;
}

// What computes the part of `value` at `path`, looking through `tuple` ops.
const Instruction* SourceOf(const Instruction* value, DimSpan path) {
  for (const int64_t index : path) {
    if (!value->Is(Opcode::kTuple)) break;
    value = value->operand(index);
  }
  return value;
}

// The arrays of the entry's result, each of which can be taken once.
class FreeOutputs {
 public:
  explicit FreeOutputs(const Instruction& root) : root_(root) {
    Dims path;
    Add(root.shape(), path);
  }

  // One that `source` computes, or any if that is null.
  std::optional<Dims> Take(const Instruction* source, const Shape& shape) {
    for (std::deque<size_t>& queue = queues_[{source, shape.hash()}];
         !queue.empty(); queue.pop_front()) {
      std::optional<Dims>& path = paths_[queue.front()];
      if (path.has_value()) return std::exchange(path, std::nullopt);
    }
    return std::nullopt;
  }

  // The one at `path`, if `source` still computes it.
  std::optional<Dims> TakeAt(const Dims& path, const Instruction* source,
                             const Shape& shape) {
    const auto found = positions_.find(path);
    if (found == positions_.end() || SourceOf(&root_, path) != source ||
        *ArrayAt(root_.shape(), path) != shape)
      return std::nullopt;
    return std::exchange(paths_[found->second], std::nullopt);
  }

 private:
  void Add(const Shape& shape, Dims& path) {
    for (int64_t i = 0; i < shape.tuple_size(); ++i) {
      path.push_back(i);
      Add(shape.element(i), path);
      path.pop_back();
    }
    if (!shape.is_array()) return;
    queues_[{SourceOf(&root_, path), shape.hash()}].push_back(paths_.size());
    queues_[{nullptr, shape.hash()}].push_back(paths_.size());
    positions_[path] = paths_.size();
    paths_.emplace_back(path);
  }

  const Instruction& root_;
  // Empty once it is taken. The maps hold positions in it.
  std::vector<std::optional<Dims>> paths_;
  absl::flat_hash_map<Dims, size_t> positions_;
  absl::flat_hash_map<std::pair<const Instruction*, uint64_t>,
                      std::deque<size_t>>
      queues_;
};

// One donation on its way into the header.
struct Renumbered {
  Alias alias;
  Shape shape;
  const Instruction* source;
  std::optional<Dims> output = std::nullopt;
};

// Those that keep their own output choose first.
std::vector<Alias> WithOutputs(std::vector<Renumbered> donations,
                               const Instruction& root) {
  FreeOutputs outputs(root);
  const auto choose = [&](const auto& take) {
    for (Renumbered& donation : donations) {
      if (donation.alias.output.has_value() && !donation.output.has_value())
        donation.output = take(donation);
    }
  };
  choose([&](const Renumbered& one) {
    return outputs.TakeAt(*one.alias.output, one.source, one.shape);
  });
  choose([&](const Renumbered& one) {
    return outputs.Take(one.source, one.shape);
  });
  choose(
      [&](const Renumbered& one) { return outputs.Take(nullptr, one.shape); });

  std::vector<Alias> aliases;
  for (Renumbered& donation : donations) {
    if (donation.alias.output.has_value() != donation.output.has_value())
      continue;
    donation.alias.output = donation.output;
    aliases.push_back(std::move(donation.alias));
  }
  return aliases;
}

}  // namespace

Donations::Donations(const Module& module)
    : first_new_id_(module.entry()->id_limit()) {
  const Computation& entry = *module.entry();
  for (const Alias& alias :
       DonationsOf(module).value_or(std::vector<Alias>())) {
    if (alias.input < 0 || alias.input >= entry.parameters().size()) continue;
    const Instruction* parameter = entry.parameter(alias.input);
    const Shape* array = ArrayAt(parameter->shape(), alias.path);
    const bool has_output =
        alias.output.has_value() &&
        ArrayAt(entry.root()->shape(), *alias.output) != nullptr;
    if (array == nullptr) continue;
    donations_.push_back(
        {alias, parameter, alias.path, *array,
         has_output ? SourceOf(entry.root(), *alias.output) : nullptr});
  }
}

void Donations::MovePaths(const Instruction& parameter,
                          absl::FunctionRef<bool(Dims&)> move) {
  for (Donation& donation : donations_) {
    if (donation.parameter == &parameter && !move(donation.path))
      donation.parameter = nullptr;
  }
}

void Donations::Rewrite(Module& module, InstructionSpan parameters) const {
  const absl::StatusOr<std::vector<Alias>> written = DonationsOf(module);
  if (!written.ok()) return SetDonations(module, {});
  if (written->empty()) return;

  absl::flat_hash_map<const Instruction*, int64_t> numbers;
  absl::flat_hash_map<uint64_t, Dims> new_by_shape;
  for (int64_t i = std::ssize(parameters); i-- > 0;) {
    numbers[parameters[i]] = i;
    if (parameters[i]->id() >= first_new_id_)
      new_by_shape[parameters[i]->shape().hash()].push_back(i);
  }
  absl::flat_hash_map<std::pair<int64_t, Dims>, const Donation*> by_input;
  for (const Donation& donation : donations_)
    by_input[{donation.as_written.input, donation.as_written.path}] = &donation;

  std::vector<Renumbered> renumbered;
  for (Alias alias : *written) {
    const auto known = by_input.find(std::pair(alias.input, alias.path));
    if (known == by_input.end()) continue;
    const Donation& donation = *known->second;
    Dims& successors = new_by_shape[donation.shape.hash()];
    if (const auto number = numbers.find(donation.parameter);
        number != numbers.end()) {
      alias.input = number->second;
      alias.path = donation.path;
    } else if (!successors.empty()) {
      alias.input = successors.back();
      alias.path = {};
      successors.pop_back();
    } else {
      continue;
    }
    if (const Shape* array =
            ArrayAt(parameters[alias.input]->shape(), alias.path))
      renumbered.push_back({alias, *array, donation.output});
  }
  const std::vector<Alias> aliases =
      WithOutputs(std::move(renumbered), *module.entry()->root());
  if (aliases != *written) SetDonations(module, aliases);
}

}  // namespace hlofuzz
