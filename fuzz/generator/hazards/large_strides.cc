#include "fuzz/generator/hazards/large_strides.h"

#include <utility>

#include "fuzz/generator/near_misses/editor.h"
#include "ir/graph/infer_shape.h"

namespace hlofuzz {
namespace {

// Returns the attributes of `op`, with the numbers for one random dimension
// multiplied by `factor`. If the op keeps its shape with them, it also keeps
// its value.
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
    WindowDim& dim = window[choices.Below(window.size())];
    for (int64_t* length : {&dim.stride, &dim.pad_low, &dim.pad_high,
                            &dim.base_dilation, &dim.window_dilation})
      *length *= factor;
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
