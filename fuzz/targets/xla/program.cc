#include "fuzz/targets/xla/program.h"

#include <algorithm>

#include "absl/strings/str_split.h"
#include "base/status.h"
#include "fuzz/targets/dropped.h"
#include "fuzz/targets/xla/lowering.h"
#include "fuzz/targets/xla/sharded_module.h"
#include "ir/graph/module_directives.h"
#include "ir/graph/partitioning.h"
#include "ir/text/printer.h"
#include "nlohmann/json.hpp"

namespace hlofuzz {
namespace {

// Appends, for each array of `value`, whether its sharding is left open.
void AppendOpen(const Instruction& value, std::vector<bool>& open) {
  const Sharding sharding = value.directives().sharding.value_or(
      Sharding{.kind = Sharding::Kind::kUnknown});
  for (size_t i = 0, arrays = value.shape().Leaves().size(); i < arrays; ++i) {
    const Sharding& own =
        i < sharding.leaves.size() ? sharding.leaves[i] : sharding;
    open.push_back(own.kind == Sharding::Kind::kUnknown);
  }
}

// A dump says what was open, as in {true,false}. One word stands for all.
void TakeFromHeader(absl::string_view text, std::vector<bool>& open) {
  const std::vector<absl::string_view> words =
      absl::StrSplit(text, absl::ByAnyChar("{, }"), absl::SkipEmpty());
  if (words.size() != 1 && words.size() != open.size()) return;
  for (size_t i = 0; i < open.size(); ++i)
    open[i] = words[i % words.size()] == "true";
}

void FindOpenShardings(const Module& original, const Computation& entry,
                       XlaProgram& program) {
  for (const Instruction* parameter : entry.parameters())
    AppendOpen(*parameter, program.open_parameters);
  AppendOpen(*entry.root(), program.open_outputs);
  // Shardy has its own marks for the outputs that are fixed.
  if (program.uses_shardy)
    program.open_outputs.assign(program.outputs.size(), true);
  TakeFromHeader(
      HeaderText(original, "allow_spmd_sharding_propagation_to_parameters"),
      program.open_parameters);
  TakeFromHeader(
      HeaderText(original, "allow_spmd_sharding_propagation_to_output"),
      program.open_outputs);
}

absl::StatusOr<XlaProgram> ProgramOf(const Module& module,
                                     bool on_accelerator) {
  HLO_ASSIGN_OR_RETURN(const auto lowered,
                       LowerForJaxlib(module, on_accelerator));
  const Partitioning partitioning = Partitioning::Of(module);
  XlaProgram program = {.outputs = module.entry()->root()->shape().Leaves(),
                        .options = XlaOptionsOf(module),
                        .uses_shardy = partitioning.uses_shardy,
                        .coverage = {.dropped = DroppedOnOneDevice(module)}};
  auto& [devices, names] = program.coverage;
  if (!partitioning.is_partitioned && partitioning.devices > 1 &&
      partitioning.devices <= XlaProgram::kMaxDevices) {
    devices = partitioning.devices;
    HLO_RETURN_IF_ERROR(CheckShardingsFit(module, devices));
    std::erase(names, dropped::kShardings);
    FindOpenShardings(module, *lowered->entry(), program);
    HLO_ASSIGN_OR_RETURN(const bool lost_aliases,
                         SuitAliasesToShards(*lowered));
    if (lost_aliases) names.emplace_back(dropped::kAliases);
    KeepJaxlibOnShardy(*lowered);
  }
  program.hlo = PrintModule(*lowered);
  HLO_ASSIGN_OR_RETURN(const std::vector<Alias> donations,
                       DonationsOf(*lowered));
  for (const Alias& alias : donations) {
    if (!alias.output.has_value()) program.donors.push_back(alias.input);
  }
  std::erase(names, dropped::kDonation);
  for (std::string& name : DroppedByLowering(module, on_accelerator))
    names.push_back(std::move(name));
  program.needs_running = devices > 1 || !donations.empty();
  return program;
}

}  // namespace

absl::StatusOr<XlaProgram> XlaProgram::Of(const Module& module,
                                          const TargetOptions& target) {
  absl::StatusOr<XlaProgram> program =
      ProgramOf(module, target.platform != "cpu");
  // The verifier lets shardings and donations pass, and XLA would not.
  if (absl::IsInvalidArgument(program.status()))
    return Unimplemented("XLA would refuse it: ", program.status().message());
  return program;
}

nlohmann::ordered_json XlaProgram::Settings() const {
  nlohmann::ordered_json json = {
      {"output_sizes", nlohmann::ordered_json::array()},
      {"options", nlohmann::ordered_json::object()},
      {"donors", donors},
      {"devices", coverage.devices},
      {"uses_shardy", uses_shardy},
      {"open_parameters", open_parameters},
      {"open_outputs", open_outputs}};
  for (const Shape& output : outputs)
    json["output_sizes"].push_back(output.dims());
  for (const auto& [name, text] : options) json["options"][name] = text;
  return json;
}

std::string NumpyName(ElementType type) {
  switch (type) {
    case ElementType::kPred: return "bool";
    case ElementType::kBF16: return "bfloat16";
    case ElementType::kF8E4M3FN: return "float8_e4m3fn";
    case ElementType::kF8E5M2: return "float8_e5m2";
    default:
      return absl::StrCat(IsComplex(type)  ? "complex"
                          : IsFloat(type)  ? "float"
                          : IsSigned(type) ? "int"
                                           : "uint",
                          BitWidth(type));
  }
}

}  // namespace hlofuzz
