#include "fuzz/generator/xla_options.h"

namespace hlofuzz {

XlaOptions RandomXlaOptions(Choices& choices, bool for_code_generation) {
  XlaOptions options;
  for (const auto& [name, stage, values, chance] : AllXlaOptions()) {
    if ((for_code_generation || stage == XlaOptionInfo::Stage::kPasses) &&
        choices.Percent(chance))
      options.push_back({name, choices.OneOf(values)});
  }
  return options;
}

}  // namespace hlofuzz
