#include "fuzz/targets/xla/options.h"

#include <algorithm>
#include <string>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"

namespace hlofuzz {
namespace {

constexpr char kHome[] = "frontend_attributes";
constexpr char kPrefix[] = "hlofuzz_";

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

// A module from someone else must not choose any other, such as where XLA
// writes files.
bool IsOurs(absl::string_view name) {
  const auto is_named = [&](const XlaOption& option) {
    return name == option.name;
  };
  return std::ranges::any_of(OptionsOfPasses(), is_named) ||
         std::ranges::any_of(OptionsOfCodeGeneration(), is_named);
}

void AddSome(const std::vector<XlaOption>& candidates, Choices& choices,
             XlaOptions& options) {
  for (const auto& [name, values, chance] : candidates) {
    if (choices.Percent(chance))
      options.push_back({name, choices.OneOf(values)});
  }
}

}  // namespace

XlaOptions RandomXlaOptions(Choices& choices, bool for_code_generation) {
  XlaOptions options;
  AddSome(OptionsOfPasses(), choices, options);
  if (for_code_generation) AddSome(OptionsOfCodeGeneration(), choices, options);
  return options;
}

XlaOptions XlaOptionsOf(const Module& module) {
  const auto& attributes = module.header().attributes;
  const auto found =
      std::ranges::find(attributes, kHome, &OpaqueAttribute::name);
  if (found == attributes.end()) return {};
  XlaOptions options;
  const std::vector<absl::string_view> words = absl::StrSplit(
      found->text, absl::ByAnyChar("{}=\", \t\r\n"), absl::SkipEmpty());
  for (size_t i = 0; i + 1 < words.size(); ++i) {
    absl::string_view name = words[i];
    if (absl::ConsumePrefix(&name, kPrefix) && IsOurs(name))
      options.push_back({std::string(name), std::string(words[i + 1])});
  }
  return options;
}

void SetXlaOptions(Module& module, const XlaOptions& options) {
  auto& attributes = module.mutable_header().attributes;
  std::erase_if(attributes, [](const OpaqueAttribute& attribute) {
    return attribute.name == kHome;
  });
  if (options.empty()) return;
  const auto format = [](std::string* text, const OpaqueAttribute& option) {
    absl::StrAppend(text, kPrefix, option.name, "=\"", option.text, "\"");
  };
  attributes.push_back(
      {kHome, absl::StrCat("{", absl::StrJoin(options, ",", format), "}")});
}

std::string AsXlaFlags(const XlaOptions& options) {
  std::string flags;
  for (const auto& [name, text] : options)
    absl::StrAppend(&flags, " --", name, "=", text);
  return flags;
}

}  // namespace hlofuzz
