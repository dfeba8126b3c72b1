#ifndef HLOFUZZ_FUZZ_GENERATOR_INPUT_USES_H_
#define HLOFUZZ_FUZZ_GENERATOR_INPUT_USES_H_

#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "ir/graph/module.h"

namespace hlofuzz {

// What a value had better be, for the ops that it flows into.
struct InputUse {
  // The largest index that is in range for all of them.
  std::optional<int64_t> last_index;
  bool positive = false;
  // Whether it is a size, for which XLA defines nothing outside that range.
  bool is_size = false;
};

// Traces index operands and the arguments of roots and logarithms back to where
// they come from, through data movement, calls and loops. It is a guide, not a
// proof: it also looks through the sums and selects that wrap an index.
class InputUses {
 public:
  explicit InputUses(const Module& module);

  // Of one element of a tuple. An array is its own element 0.
  InputUse Of(const Instruction& value, int64_t element) const;

 private:
  using Place = std::pair<const Instruction*, int64_t>;
  struct Demand {
    Place place;
    InputUse use;
  };

  void AddDemandsOf(const Instruction& op);
  void Trace(const Demand& demand);
  void PassOn(const Instruction& value, int64_t element, const InputUse& use);

  std::vector<Demand> pending_;
  absl::flat_hash_map<Place, InputUse> uses_;
};

}  // namespace hlofuzz

#endif  // HLOFUZZ_FUZZ_GENERATOR_INPUT_USES_H_
