#include "fuzz/generator/hazards/large_strides.h"

#include <utility>

#include "fuzz/generator/near_misses/editor.h"
#include "ir/graph/infer_shape.h"

namespace hlofuzz {
namespace {

// The window still reads the same elements.
void Dilate(WindowDim& dim, int64_t factor) {
  for (int64_t* length : {&dim.stride, &dim.pad_low, &dim.pad_high,
                          &dim.base_dilation, &dim.window_dilation})
    *length *= factor;
}

// The window still has as many places, but all after the first are in padding.
void Spread(WindowDim& dim, int64_t factor, int64_t places) {
  dim.pad_high += (places - 1) * dim.stride * (factor - 1);
  dim.stride *= factor;
}

// How many places the window of `op` has along one of its own dimensions.
int64_t PlacesAlong(const Instruction& op, int64_t dim) {
  return op.shape().Leaves()[0].dim(
      op.Is(Opcode::kConvolution) ? op.Get(attr::kDimLabels).output[dim + 2]
                                  : dim);
}

// Returns the attributes of `op`, with the numbers for one random dimension
// multiplied by `factor`. They may not suit the op's shape.
Attributes Enlarged(const Instruction& op, int64_t factor, Choices& choices) {
  Attributes attributes = op.attributes();
  if (SliceDims slice = op.Get(attr::kSlice); !slice.empty()) {
    slice[choices.Below(slice.size())].stride *= factor;
    attributes.Set(attr::kSlice, slice);
  }
  if (Padding padding = op.Get(attr::kPadding); !padding.empty()) {
    PadDim& dim = padding[choices.Below(padding.size())];
    dim.interior = (dim.interior + 1) * factor;
    attributes.Set(attr::kPadding, padding);
  }
  // A select-and-scatter takes no dilation.
  if (Window window = op.Get(attr::kWindow);
      !window.empty() && !op.Is(Opcode::kSelectAndScatter)) {
    const int64_t place = choices.Below(window.size());
    WindowDim& dim = window[place];
    if (choices.Percent(50)) {
      Dilate(dim, factor);
    } else {
      Spread(dim, factor, PlacesAlong(op, place));
    }
    attributes.Set(attr::kWindow, window);
  }
  return attributes;
}

}  // namespace

bool EnlargeStrides(Module& module, Choices& choices) {
  const int64_t factor = choices.OnLogScale(64, int64_t{1} << 32);
  bool has_changed = false;
  for (const Computation* computation : module.computations()) {
    for (Instruction* op : computation->instructions()) {
      if (!IsOrdinary(*op)) continue;
      InstructionSpec spec = op->spec();
      spec.attributes = Enlarged(*op, factor, choices);
      if (spec.attributes == op->attributes()) continue;
      const absl::StatusOr<Shape> shape = InferShape(spec, &op->shape());
      if (!shape.ok() || !shape->Compatible(op->shape())) continue;
      op->mutable_attributes() = std::move(spec.attributes);
      has_changed = true;
    }
  }
  return has_changed;
}

}  // namespace hlofuzz
