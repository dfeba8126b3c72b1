#include "fuzz/case/op_forms.h"

#include <algorithm>

namespace hlofuzz {

bool Crops(const Instruction& op) {
  return !OnlyAdds(op.Get(attr::kPadding)) ||
         std::ranges::any_of(op.Get(attr::kWindow), [](const WindowDim& dim) {
           return std::min(dim.pad_low, dim.pad_high) < 0;
         });
}

bool Dilates(const Instruction& op) {
  return std::ranges::any_of(op.Get(attr::kPadding), &PadDim::interior) ||
         std::ranges::any_of(op.Get(attr::kWindow), [](const WindowDim& dim) {
           return dim.base_dilation > 1;
         });
}

}  // namespace hlofuzz
