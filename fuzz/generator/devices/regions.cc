// Manual regions, as JAX makes them of a shard_map.

#include "fuzz/generator/devices/regions.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "fuzz/editing/mesh_shardings.h"
#include "fuzz/generator/devices/collectives.h"
#include "fuzz/generator/operands.h"
#include "fuzz/generator/rules.h"
#include "ir/directives/directives.h"
#include "ir/graph/cloner.h"

namespace hlofuzz {
namespace {

// A region is made inside a function of this name. The call of that function is
// evaluated on all devices at once, which gives the region's true results.
constexpr char kWrapperName[] = "sharded";

Shape Bundle(const std::vector<Shape>& arrays) {
  return arrays.size() == 1 ? arrays[0] : Shape::Tuple(arrays);
}

InstructionList ArraysOf(Scope& scope, Instruction* bundle) {
  if (!bundle->shape().is_tuple()) return {bundle};
  InstructionList arrays;
  for (int64_t i = 0; i < bundle->shape().tuple_size(); ++i)
    arrays.push_back(scope.Element(bundle, i));
  return arrays;
}

class RegionMaker {
 public:
  RegionMaker(Scope& scope, const Mesh& mesh, Axes manual)
      : scope_(scope),
        choices_(scope.choices()),
        mesh_(mesh),
        manual_(std::move(manual)),
        outer_axes_(scope.state().manual_axes) {}

  Instruction* Make(InstructionList arrays) {
    SdyBoundary entry = {.manual_axes = manual_};
    std::vector<Shape> shards;
    for (Instruction*& array : arrays) {
      entry.shardings.push_back(SplitInput(array));
      shards.push_back(
          Scaled(array->shape(), entry.shardings.back(), std::divides()));
    }
    Scope wrapper(scope_, kWrapperName);
    for (const Instruction* array : arrays)
      wrapper.Parameter(array->shape(), scope_.ValueOf(array));
    const InstructionList locals =
        ArraysOf(wrapper, Boundary(wrapper, sdy::kEnter,
                                   wrapper.computation().parameters(),
                                   Bundle(shards), entry));

    SdyBoundary exit = {.manual_axes = manual_};
    Builder::Options call = {.callees = {Body(wrapper, locals, exit)}};
    // JAX always says so, but a pass must also know the body by its name.
    if (!scope_.features().beyond_xla || choices_.Percent(70))
      call.attributes.SetOpaque(directive::kFrontend,
                                R"({inlineable="false"})");
    const InstructionList results =
        ArraysOf(wrapper, wrapper.Op(Opcode::kCall, locals, call));
    std::vector<Shape> wholes;
    for (const Instruction* result : results) {
      wholes.push_back(Scaled(result->shape(), exit.shardings[wholes.size()],
                              std::multiplies()));
    }
    Instruction* joined =
        Boundary(wrapper, sdy::kLeave, results, Bundle(wholes), exit);
    if (joined->shape().is_tuple())
      joined = wrapper.Op(Opcode::kTuple, ArraysOf(wrapper, joined));
    return scope_.Op(Opcode::kCall, arrays,
                     {.callees = {wrapper.Finish(joined)}});
  }

 private:
  static Shape Scaled(const Shape& array, const MeshSharding& sharding,
                      absl::FunctionRef<int64_t(int64_t, int64_t)> by_tiles) {
    Dims sizes;
    for (int64_t dim = 0; dim < array.rank(); ++dim)
      sizes.push_back(
          by_tiles(array.dim(dim), SizeOf(sharding.dims[dim].axes)));
    return Shape::Array(array.type(), sizes);
  }

  static Instruction* Boundary(Scope& scope, const char* target,
                               InstructionSpan operands, const Shape& shape,
                               const SdyBoundary& description) {
    Builder::Options options = {.attributes = {attr::kCustomCallTarget, target},
                                .shape = shape};
    options.attributes.Set(attr::kCustomCallHasSideEffect, true);
    DescribeBoundary(scope.state().module, description, options.attributes);
    return scope.Op(Opcode::kCustomCall, operands, options);
  }

  // Propagation may use the axes that are not manual.
  MeshSharding Unsplit(int64_t rank) const {
    const bool is_open =
        outer_axes_.size() + manual_.size() < mesh_.axes.size();
    return {mesh_, std::vector<MeshSharding::Dim>(rank, {.is_open = is_open})};
  }

  // Manual axes must divide their dimensions, so this may take another array.
  MeshSharding SplitInput(Instruction*& array) {
    MeshSharding sharding = Unsplit(array->shape().rank());
    Dims sizes = array->shape().dims();
    for (const Axis& axis : choices_.Shuffled(manual_)) {
      if (sizes.empty() || choices_.Percent(15)) continue;
      const int64_t dim = choices_.Below(sizes.size());
      sharding.dims[dim].axes.push_back(axis);
      const int64_t tiles = SizeOf(sharding.dims[dim].axes);
      sizes[dim] = (sizes[dim] + tiles - 1) / tiles * tiles;
    }
    if (sizes != array->shape().dims())
      array = WithShape(scope_, Shape::Array(array->shape().type(), sizes));
    return sharding;
  }

  // Along an axis that the sharding leaves out, all devices must agree.
  MeshSharding JoinOutput(Scope& body, Instruction*& array) {
    const Shape shape = array->shape();
    MeshSharding sharding = Unsplit(shape.rank());
    Axes agreed;
    int64_t elements = shape.element_count();
    for (const Axis& axis : choices_.Shuffled(manual_)) {
      if (shape.rank() == 0 || choices_.Percent(20) ||
          elements * axis.size > body.features().max_elements) {
        agreed.push_back(axis);
      } else {
        sharding.dims[choices_.Below(shape.rank())].axes.push_back(axis);
        elements *= axis.size;
      }
    }
    if (!agreed.empty()) array = AddAllReduce(body, array, agreed);
    return sharding;
  }

  Computation* Body(Scope& wrapper, InstructionSpan locals, SdyBoundary& exit) {
    Axes& all_manual = scope_.state().manual_axes;
    all_manual.insert(all_manual.end(), manual_.begin(), manual_.end());
    Scope body(wrapper, sdy::kBody);
    for (const Instruction* local : locals)
      body.Offer(body.Parameter(local->shape(), wrapper.ValueOf(local)));
    Grow(body, choices_.Between(1, choices_.Percent(30) ? 24 : 5));
    InstructionList results;
    for (Instruction* value : body.Unused()) {
      if (value->shape().element_count() > 0) results.push_back(value);
    }
    if (results.empty()) results.push_back(body.computation().parameter(0));
    for (Instruction*& result : results)
      exit.shardings.push_back(JoinOutput(body, result));
    all_manual = outer_axes_;
    return body.Finish(results.size() == 1 ? results[0]
                                           : body.Op(Opcode::kTuple, results));
  }

  Scope& scope_;
  Choices& choices_;
  const Mesh& mesh_;
  Axes manual_;
  Axes outer_axes_;
};

Instruction* Region(Scope& scope) {
  Choices& choices = scope.choices();
  const std::optional<Mesh>& mesh = scope.features().mesh;
  if (!mesh.has_value()) return nullptr;
  Axes manual = AxesWithout(mesh->axes, scope.state().manual_axes);
  if (manual.empty()) return nullptr;
  if (choices.Percent(40)) {
    const Axis kept = choices.OneOf(manual);
    std::erase_if(manual, [&](const Axis& axis) {
      return axis != kept && choices.Percent(70);
    });
  }
  InstructionList arrays;
  for (int64_t i = choices.OneOf({1, 1, 2}); i > 0; --i) {
    arrays.push_back(AnyArray(scope, kArrayKinds, choices.Percent(10) ? 0 : 1));
    // Shardy does not split a dimension of size 0.
    if (arrays.back()->shape().element_count() == 0) return nullptr;
  }
  return RegionMaker(scope, *mesh, std::move(manual)).Make(arrays);
}

constexpr Rule kRegionRules[] = {{Region, 20, 2}};

}  // namespace

absl::Span<const Rule> RegionRules() { return kRegionRules; }

void UnwrapRegions(Module& module, Choices& choices) {
  for (Computation* computation : module.PostOrder()) {
    if (!computation->name().starts_with(kWrapperName) || choices.Percent(20))
      continue;
    for (Instruction* call : computation->caller_instructions()) {
      Computation& caller = *call->parent();
      caller.ReplaceUses(call,
                         InlineInto(caller, *computation, call->operands()));
      caller.Remove(call);
    }
    module.RemoveIfUncalled(computation);
  }
}

}  // namespace hlofuzz
