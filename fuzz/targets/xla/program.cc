#include "fuzz/targets/xla/program.h"

#include <algorithm>

#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "base/status.h"
#include "fuzz/case/origin.h"
#include "fuzz/targets/dropped.h"
#include "fuzz/targets/xla/lowering.h"
#include "fuzz/targets/xla/sharded_module.h"
#include "ir/graph/manual_regions.h"
#include "ir/graph/module_directives.h"
#include "ir/graph/partitioning.h"
#include "ir/graph/search.h"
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

// Whether the module cannot be run or judged without the change of this name.
bool IsNeededChange(absl::string_view name) {
  return name == dropped::kCallbacks || name == dropped::kNestedTuples ||
         name == dropped::kOwnCustomCalls || name == dropped::kDotAlgorithms ||
         name == dropped::kDefaultPrecision;
}

// Any other module for several devices can still run on one.
absl::Status CheckCanCommunicate(const Partitioning& partitioning) {
  if (partitioning.is_partitioned)
    return Unimplemented(
        "the module is partitioned already; give it as --against, beside the "
        "module that it was made from");
  if (partitioning.replicas > 1)
    return Unimplemented("the module has collectives between ",
                         partitioning.replicas,
                         " replicas, and the XLA targets run only one");
  if (partitioning.devices > XlaProgram::kMaxDevices)
    return Unimplemented(
        "the module has collectives between ", partitioning.devices,
        " devices, and the XLA targets run at most ", XlaProgram::kMaxDevices);
  return absl::OkStatus();
}

absl::StatusOr<XlaProgram> ProgramOf(const Module& module,
                                     bool on_accelerator) {
  HLO_ASSIGN_OR_RETURN(const auto lowered,
                       LowerForJaxlib(module, on_accelerator));
  const Partitioning partitioning = Partitioning::Of(module);
  if (Communicates(module))
    HLO_RETURN_IF_ERROR(CheckCanCommunicate(partitioning));
  XlaProgram program = {.outputs = module.entry()->root()->shape().Leaves(),
                        .options = XlaOptionsOf(module),
                        .uses_shardy = partitioning.uses_shardy,
                        .coverage = {.dropped = DroppedOnOneDevice(module)}};
  auto& [devices, names] = program.coverage;
  if (!partitioning.is_partitioned && partitioning.devices > 1 &&
      partitioning.devices <= XlaProgram::kMaxDevices) {
    devices = partitioning.devices;
    HLO_RETURN_IF_ERROR(CheckShardingsFit(module, devices));
    HLO_RETURN_IF_ERROR(CheckManualRegions(module));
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
  const std::vector<std::string> lost =
      DroppedByLowering(module, on_accelerator);
  const bool runs_as_written = partitioning.devices == devices &&
                               partitioning.replicas == 1 &&
                               std::ranges::none_of(lost, IsNeededChange);
  if (runs_as_written) program.stablehlo = std::string(StableHloOf(module));
  program.dumped_name =
      program.stablehlo.empty() ? kLoweredName : module.header().name;
  if (program.stablehlo.empty()) {
    names.insert(names.end(), lost.begin(), lost.end());
    if (module.header().origin != nullptr)
      names.emplace_back(dropped::kStableHloImport);
  }
  program.needs_running = !donations.empty();
  return program;
}

// XLA:GPU puts a convolution into a fusion that is meant for cuDNN. Without a
// device it finds no cuDNN, and gives the fusion to its own loop emitter. By
// XLA's source, that does not happen on a real GPU. So this asks for plain
// calls of cuDNN instead.
void AvoidCudnnFusions(const TargetOptions& target, XlaProgram& program) {
  constexpr char kOption[] = "xla_gpu_experimental_enable_conv_fusion";
  if (absl::StrContains(target.xla_flags, kOption)) return;
  program.options.push_back({kOption, "false"});
  program.coverage.dropped.emplace_back(dropped::kCudnnFusions);
}

}  // namespace

absl::StatusOr<XlaProgram> XlaProgram::Of(const Module& module,
                                          const TargetOptions& target) {
  absl::StatusOr<XlaProgram> program =
      ProgramOf(module, target.platform != "cpu" || !target.gpu.empty());
  // The verifier lets shardings and donations pass, and XLA would not.
  if (absl::IsInvalidArgument(program.status()))
    return Unimplemented("XLA would refuse it: ", program.status().message());
  const auto is_convolution = [](const Instruction& op) {
    return op.Is(Opcode::kConvolution);
  };
  if (program.ok() && !target.gpu.empty() &&
      HasInstruction(module, is_convolution))
    AvoidCudnnFusions(target, *program);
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
  for (const Shape& output : outputs) {
    json["output_sizes"].push_back(
        output.is_array() ? nlohmann::ordered_json(output.dims()) : nullptr);
  }
  for (const auto& [name, text] : options) json["options"][name] = text;
  return json;
}

std::vector<Literal> ArgumentsForJaxlib(absl::Span<const Literal> inputs) {
  std::vector<Literal> arrays;
  for (const Value& leaf :
       Value::Tuple({inputs.begin(), inputs.end()}).Leaves()) {
    arrays.push_back(leaf.shape().is_array()
                         ? Literal(leaf)
                         : Literal(Shape::Array(ElementType::kPred, {0})));
  }
  return arrays;
}

std::string NumpyName(ElementType type) {
  if (type == ElementType::kPred) return "bool";
  if (type == ElementType::kBF16) return "bfloat16";
  const char* kind = IsComplex(type)  ? "complex"
                     : IsFloat(type)  ? "float"
                     : IsSigned(type) ? "int"
                                      : "uint";
  // XLA's f8e5m2 is float8_e5m2.
  const bool has_format = IsFloat(type) && BitWidth(type) <= 8;
  return absl::StrCat(kind, BitWidth(type), has_format ? "_" : "",
                      has_format ? NameOf(type).substr(2) : "");
}

}  // namespace hlofuzz
