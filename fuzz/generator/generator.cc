#include "fuzz/generator/generator.h"

#include <algorithm>
#include <memory>
#include <utility>
#include <vector>

#include "base/hash.h"
#include "fuzz/editing/mesh_shardings.h"
#include "fuzz/generator/devices/distribution.h"
#include "fuzz/generator/devices/meshes.h"
#include "fuzz/generator/devices/regions.h"
#include "fuzz/generator/disguises.h"
#include "fuzz/generator/gpu/gpu_features.h"
#include "fuzz/generator/hazards/hazards.h"
#include "fuzz/generator/models/model.h"
#include "fuzz/generator/near_misses/near_miss.h"
#include "fuzz/generator/operands.h"
#include "fuzz/generator/rules.h"
#include "fuzz/generator/scope.h"
#include "fuzz/generator/splice.h"
#include "fuzz/generator/xla_options.h"
#include "ir/directives/directives.h"
#include "passes/inserter.h"

namespace hlofuzz {
namespace {

int64_t RoomFor(const Profile& profile, Choices& choices, Features& features) {
  // The partitioner takes one op at a time, and the bugs of many would hide
  // each other.
  if (features.mesh.has_value() && profile.aim != Aim::kOwnPasses)
    return std::max<int64_t>(profile.size / choices.OneOf({12, 6, 6, 2}), 2);
  // Large arrays are slow, and their bugs need few instructions.
  if (features.scale == Scale::kLarge) return profile.size / 3;
  // Some analyses work otherwise on a computation of many hundreds.
  if (profile.aim == Aim::kOwnPasses && profile.size == kDefaultCaseSize &&
      choices.Below(500) == 499) {
    features.families &= ~(kCallFamily | kLoopFamily);
    return 16 * profile.size;
  }
  // Rules overshoot their room, and the root and the disguises are yet to come.
  return profile.size - std::min<int64_t>(profile.size / 5, 7);
}

void Fill(Scope& scope, const Profile& profile) {
  Choices& choices = scope.choices();
  GeneratorState& state = scope.state();
  if (profile.pieces.empty() || !choices.Percent(profile.spliced_share)) {
    for (int64_t i = choices.Between(1, 2); i > 0; --i)
      scope.Offer(Fresh(scope, RandomShape(scope, kArrayKinds)));
    return Grow(scope, state.room);
  }
  state.features.max_elements =
      std::max(state.features.max_elements, kMaxPieceElements);
  const auto splice = [&](size_t piece) {
    Splice(scope, *profile.pieces[piece % profile.pieces.size()],
           choices.OneOf({1, 2, 4, 8}));
  };
  const size_t first = choices.Below(profile.pieces.size());
  splice(first);
  // The second reads what the first has left.
  if (state.room > 0 && profile.pieces.size() > 1)
    splice(first + choices.Between(1, std::ssize(profile.pieces) - 1));
  Grow(scope, std::min<int64_t>(state.room, choices.Below(8)));
}

void ReturnResults(Scope& scope) {
  InstructionList results = scope.Unused();
  if (results.size() > 2 && scope.choices().Percent(15))
    results.erase(results.begin());
  if (results.empty()) results.push_back(AnyArray(scope));
  // Outside the budget of a rule, since it may hold thousands of values.
  Computation& entry = scope.computation();
  scope.Finish(results.size() == 1 ? results[0]
                                   : Inserter(*results[0]).Tuple(results));
  entry.parent()->set_entry(&entry);
}

void Disguise(Case& generated, Choices& choices, const Features& features) {
  if (choices.Percent(features.constants ? 50 : 5))
    HideConstants(*generated.module, choices);
  if (choices.Percent(10)) FixAnInput(generated, choices);
  for (int64_t i = choices.Percent(20) ? choices.Between(1, 2) : 0; i > 0; --i)
    WrapSomething(*generated.module, choices);
}

// What passes must hand on to all that they make (passes/annotations.h).
void Annotate(Module& module) {
  for (Computation* computation : module.computations()) {
    computation->mutable_attributes() = {{"execution_thread", "\"side\""}};
    for (Instruction* op : computation->instructions()) {
      op->mutable_attributes().set_metadata("{op_name=\"generated\"}");
      if ((op->Is(Opcode::kDot) || op->Is(Opcode::kConvolution)) &&
          op->directives().algorithm == DotAlgorithm::kUnset)
        op->mutable_attributes().SetOpaque(
            directive::kOperandPrecision,
            PrecisionsToString({Precision::kHighest, Precision::kHighest}));
    }
  }
}

void AddShardings(Module& module, const Mesh& mesh, const Profile& profile,
                  Choices& choices) {
  UnwrapRegions(module, choices);
  Distribute(module, mesh, choices);
  if (profile.named_shardings && choices.Percent(75)) UseNamedShardings(module);
  module.Compact();
}

// The known bugs that one case keeps clear of.
std::vector<const Trigger*> ChooseShunned(Choices& choices,
                                          const Profile& profile) {
  std::vector<const Trigger*> shunned;
  for (const Trigger& trigger : profile.shunned) {
    if (choices.Percent(trigger.shunned_share)) shunned.push_back(&trigger);
  }
  return shunned;
}

const KeptCase& ChooseKept(Choices& choices, absl::Span<const KeptCase> kept) {
  double total = 0;
  for (const KeptCase& each : kept) total += each.weight;
  double rest = choices.Fraction() * total;
  for (const KeptCase& each : kept) {
    rest -= each.weight;
    if (rest < 0) return each;
  }
  return kept.back();
}

std::optional<Case> NearMissOfKept(Choices& choices, const Profile& profile) {
  const KeptCase& kept = ChooseKept(choices, profile.kept);
  Case changed = {kept.test_case->module->Clone(), kept.test_case->inputs};
  Features features = Features::Choose(choices, profile.aim);
  features.gpu = profile.gpu;
  if (!MakeNearMiss(changed, choices.OneOf({1, 1, 2, 3}), choices,
                    {features, kept.focus, ChooseShunned(choices, profile)}))
    return std::nullopt;
  Disguise(changed, choices, features);
  changed.module->Compact();
  return changed;
}

// A case that is not a model.
Case GenerateByRules(Choices& choices, const Profile& profile,
                     const std::optional<Mesh>& mesh) {
  Case generated = {.module = std::make_unique<Module>("generated")};
  GeneratorState state = {.module = *generated.module,
                          .choices = choices,
                          .features = Features::Choose(choices, profile.aim)};
  if (mesh.has_value()) SuitToMesh(choices, *mesh, state.features);
  if (profile.gpu) SuitToGpu(choices, state.features);
  state.features.lowerable = profile.lowerable;
  if (profile.lowerable)
    state.features.families &=
        ~(kDynamicFamily | kOrderingFamily | kDeviceFamily);
  state.room = RoomFor(profile, choices, state.features);
  // An edit or a disguise could come between the boundaries of a manual region.
  const bool is_near_miss =
      !mesh.has_value() &&
      choices.Percent(profile.aim == Aim::kOwnPasses ? 55 : 20);
  // The more edits a case has, the likelier it is that a pass meets one. Cases
  // for XLA have few, because XLA refuses more of what they make.
  const int edits = !is_near_miss ? 0
                    : profile.aim == Aim::kOwnPasses
                        ? choices.OneOf({2, 4, 6, 10})
                        : choices.OneOf({1, 2, 3, 5});
  // An edit adds about two instructions, or more if it spreads.
  state.room -= profile.aim == Aim::kOwnPasses
                    ? std::min<int64_t>(int64_t{4} * edits, state.room / 2)
                    : std::min<int64_t>(int64_t{2} * edits, state.room / 3);
  state.shunned = ChooseShunned(choices, profile);
  Scope scope(state);
  Fill(scope, profile);
  ReturnResults(scope);
  for (const Instruction* parameter : scope.computation().parameters())
    generated.inputs.push_back(scope.ValueOf(parameter));

  if (is_near_miss)
    MakeNearMiss(generated, edits, choices,
                 {.features = state.features, .shunned = state.shunned});
  if (!mesh.has_value()) Disguise(generated, choices, state.features);
  if (profile.aim == Aim::kOwnPasses && choices.Percent(25))
    Annotate(*generated.module);
  if (profile.xla_options)
    SetXlaOptions(*generated.module,
                  RandomXlaOptions(choices, profile.aim == Aim::kCodeGenerators,
                                   profile.gpu));
  generated.module->Compact();
  return generated;
}

}  // namespace

Case GenerateCase(Choices& choices, const Profile& profile) {
  // The draw is from a copy, so the other cases do not depend on the share.
  const bool is_model =
      Choices(Choices(choices).Bits()).Fraction() < profile.model_share;
  if (!is_model && !profile.kept.empty() &&
      choices.Percent(profile.kept_share)) {
    if (std::optional<Case> near_miss = NearMissOfKept(choices, profile))
      return *std::move(near_miss);
  }
  std::optional<Mesh> mesh;
  if (profile.devices > 1) mesh = RandomMesh(choices, profile.devices);
  Case generated = is_model ? GenerateModel(choices, profile)
                            : GenerateByRules(choices, profile, mesh);
  if (mesh.has_value())
    AddShardings(*generated.module, *mesh, profile, choices);
  // This draw is from a copy too.
  if (!is_model && !mesh.has_value() &&
      Choices(choices).Fork().Fraction() < profile.hazard_share)
    AddHazard(generated, choices);
  return generated;
}

Pipeline GeneratePipeline(Choices& choices) {
  if (choices.Percent(5)) return StandardPipeline();
  // A pass with many rules needs more cases to try them all.
  constexpr size_t kRulesWorthAPass = 22;
  Pipeline lots;
  for (const Pass* pass : AllPasses())
    lots.insert(lots.end(), 1 + pass->rules.size() / kRulesWorthAPass, pass);
  // A pass costs less than the making of a case, so long ones find more in a
  // second.
  Pipeline pipeline(choices.Between(1, choices.Percent(40) ? 24 : 8));
  for (const Pass*& pass : pipeline) pass = choices.OneOf(lots);
  return pipeline;
}

Choices ChoicesForCase(uint64_t seed, uint64_t index) {
  return Choices(HashCombine(Choices(seed).Bits(), Choices(~index).Bits()));
}

}  // namespace hlofuzz
