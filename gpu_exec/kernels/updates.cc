// Ops that work in place: their result already holds the operand.

#include <algorithm>
#include <vector>

#include "gpu_exec/emitter/element_rules.h"
#include "gpu_exec/emitter/functions.h"
#include "gpu_exec/kernels/op_rules.h"
#include "ir/directives/directives.h"

namespace hlofuzz::gpu::kernels {
namespace {

// About as many as it takes when all threads of a block update one element.
constexpr double kTriesOfASwap = 8;

// Any order is legal, but where it shows, users expect that of the updates.
bool MayRace(const Instruction& scatter) {
  const Instruction& root = *scatter.callee()->root();
  const auto is_parameter = [](const Instruction* op) {
    return op->Is(Opcode::kParameter);
  };
  return scatter.directives().unique_indices ||
         (HasTrait(root.opcode(), kCommutative) &&
          std::ranges::all_of(root.operands(), is_parameter));
}

void ScatterOne(const OpWriter& writer, const Index& in_updates,
                bool atomically, Code& code) {
  const std::vector<Array>& outputs = writer.outputs();
  const Array& indices = writer.inputs()[outputs.size()];
  const auto updates = absl::MakeSpan(writer.inputs()).last(outputs.size());
  const Address address = AddressOf(
      Indexing::OfScatter(writer.op().attributes()), outputs[0].shape,
      indices.shape, updates[0].shape, in_updates,
      [&](const Index& at) { return indices[at]; }, code);
  Exprs places;
  Exprs terms;
  for (size_t i = 0; i < outputs.size(); ++i) {
    places.push_back(outputs[i][address.index]);
    terms.push_back(updates[i][in_updates]);
  }
  const Computation& combiner = *writer.op().callee();
  code.If(address.fits, [&] {
    if (!atomically) return Accumulate(combiner, places, terms, code);
    const ElementType type = outputs[0].type();
    const std::string update = code.Lambda({type}, type, [&](const Exprs& old) {
      return CallOnScalars(combiner, {old[0], terms[0]}, code)[0];
    });
    code.Line("UpdateAtomically<u", std::max(BitWidth(type), 32), ">(&",
              places[0], ", ", update, ");");
    code.Charge(kTriesOfASwap * (code.StepsOf(update) + kStepsOfAWait));
  });
}

}  // namespace

absl::Status UpdateSlice(OpWriter& writer) {
  const Array& update = writer.inputs()[1];
  const auto read = [&](int64_t operand, const Index& at) {
    return writer.inputs()[operand][at];
  };
  writer.ForEach(update.shape, [&](Code& code, const Index& index) {
    Exprs at =
        ClampedStart(writer.op(), update.shape, read, code).coordinates();
    for (int64_t dim = 0; dim < at.size(); ++dim)
      at[dim] = at[dim] + index[dim];
    code.Assign(writer.outputs()[0][Index(at)], update[index]);
  });
  return absl::OkStatus();
}

// A thread for each update, if one compare-and-swap can hold its elements.
// Otherwise one thread makes them all, block by block.
absl::Status Scatter(OpWriter& writer) {
  const Array& first = writer.outputs()[0];
  const Shape& updates = writer.inputs().back().shape;
  if (first.shape.element_count() == 0) return absl::OkStatus();
  if (writer.has_blocks() && writer.outputs().size() == 1 &&
      BitWidth(first.type()) <= 64 && MayRace(writer.op())) {
    writer.ForEach(updates, [&](Code& code, const Index& index) {
      ScatterOne(writer, index, /*atomically=*/true, code);
    });
    return absl::OkStatus();
  }
  const Dims& window_dims = writer.op().Get(attr::kUpdateWindowDims);
  Dims order = Concat(OtherDims(updates.rank(), window_dims), window_dims);
  std::ranges::reverse(order);
  writer.Phase(1, [&](Code& code) {
    code.For(updates.WithLayout(order), [&](const Index& index) {
      ScatterOne(writer, index, /*atomically=*/false, code);
    });
  });
  return absl::OkStatus();
}

}  // namespace hlofuzz::gpu::kernels
