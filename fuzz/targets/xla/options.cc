#include "fuzz/targets/xla/options.h"

#include <string>

#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"

namespace hlofuzz {
namespace {

struct XlaOption {
  const char* name;
  std::vector<const char*> values;
  // In percent.
  int chance;
};

const std::vector<XlaOption>& OptionsOfPasses() {
  static const auto* const kOptions = new std::vector<XlaOption>{
      // With one pass off, later ones get code that they would never see, and
      // its own bugs hide none of theirs.
      {"xla_disable_hlo_passes",
       {"simplify-while-loops", "constant_folding", "cse", "fusion",
        "reshape-mover", "while-loop-constant-sinking"},
       15},
      {"xla_allow_excess_precision", {"false"}, 5},
      {"xla_cpu_copy_insertion_use_region_analysis", {"true"}, 15},
      {"xla_cpu_enable_concurrency_optimized_scheduler", {"true", "false"}, 10},
  };
  return *kOptions;
}

// The first three also save most of the time of a compile.
const std::vector<XlaOption>& OptionsOfCodeGeneration() {
  static const auto* const kOptions = new std::vector<XlaOption>{
      {"xla_cpu_parallel_codegen_split_count", {"1"}, 90},
      {"xla_backend_optimization_level", {"0", "0", "1"}, 40},
      {"xla_cpu_use_fusion_emitters", {"false"}, 40},
      {"xla_cpu_prefer_vector_width", {"128", "512"}, 10},
      {"xla_cpu_multi_thread_eigen", {"false"}, 5},
  };
  return *kOptions;
}

void AddSome(const std::vector<XlaOption>& options, Choices& choices,
             Module& module) {
  for (const auto& [name, values, chance] : options) {
    if (choices.Percent(chance))
      module.mutable_header().attributes.push_back(
          {name, choices.OneOf(values)});
  }
}

}  // namespace

void AddRandomXlaOptions(Module& module, Choices& choices,
                         bool for_code_generation) {
  AddSome(OptionsOfPasses(), choices, module);
  if (for_code_generation) AddSome(OptionsOfCodeGeneration(), choices, module);
}

std::vector<OpaqueAttribute> XlaOptionsOf(const Module& module) {
  std::vector<OpaqueAttribute> options;
  for (const auto& [name, text] : module.header().attributes) {
    if (absl::StartsWith(name, "xla_"))
      options.push_back({name, absl::StrReplaceAll(text, {{"\"", ""}})});
  }
  return options;
}

}  // namespace hlofuzz
