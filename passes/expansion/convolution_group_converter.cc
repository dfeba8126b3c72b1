// Writes a convolution with G feature or batch groups as one without. The
// groups become one more spatial dimension of all three arrays, whose window is
//
//   {size=G stride=G-1 lhs_dilate=G}
//
// At place g, only tap g meets an element, and that is element g. The others
// meet holes, so each sum has the same terms in the same order.

#include <utility>
#include <vector>

#include "ir/ops/shape_rules.h"
#include "passes/inserter.h"
#include "passes/pass.h"
#include "passes/rewriter.h"
#include "passes/steps.h"

namespace hlofuzz {
namespace {

// Makes room for the groups just before the dimension that has `role`, and
// labels them as the last spatial dimension.
void LabelGroups(std::vector<int64_t>& labels, int role) {
  const int64_t place = labels[role];
  for (int64_t& dim : labels) dim += dim >= place ? 1 : 0;
  labels.push_back(place);
}

Instruction* WithGroupsApart(const Inserter& add, Instruction* array,
                             int64_t groups, std::vector<int64_t>& labels,
                             int role) {
  Dims sizes = array->shape().dims();
  sizes[labels[role]] /= groups;
  sizes.insert(sizes.begin() + labels[role], groups);
  LabelGroups(labels, role);
  return add.Reshape(array, sizes);
}

bool ConvertGroups(Instruction* op, Rewriter& rewriter) {
  if (!op->Is(Opcode::kConvolution) || !IsFree(*op)) return false;
  const bool by_batch = op->Get(attr::kBatchGroupCount) > 1;
  const int64_t groups =
      op->Get(by_batch ? attr::kBatchGroupCount : attr::kFeatureGroupCount);
  Window window = op->Get(attr::kWindow);
  if (groups == 1 || window.size() == rules::kMaxSpatialDims) return false;

  const Inserter add(*op);
  ConvolutionDims labels = op->Get(attr::kDimLabels);
  Instruction* input = WithGroupsApart(add, op->operand(0), groups,
                                       labels.input, by_batch ? 0 : 1);
  Instruction* kernel =
      WithGroupsApart(add, op->operand(1), groups, labels.kernel, 0);
  LabelGroups(labels.output, 1);
  window.push_back(
      {.size = groups, .stride = groups - 1, .base_dilation = groups});

  Attributes attributes = op->attributes();
  attributes.Set(attr::kDimLabels, labels).Set(attr::kWindow, window);
  attributes.Remove(AttributeId::kBatchGroupCount);
  attributes.Remove(AttributeId::kFeatureGroupCount);
  Instruction* plain = add.Like(*op, {input, kernel}, std::move(attributes));
  rewriter.Replace(op, add.Shaped(Opcode::kReshape, op->shape(), {plain}));
  ReportStep(*plain->parent()->parent(),
             by_batch ? "batch-groups" : "feature-groups");
  return true;
}

const PassRegistration kConvolutionGroupConverter({
    .name = "convolution-group-converter",
    .description = "Writes grouped convolutions as plain ones",
    .run =
        [](Module& module) {
          Rewriter rewriter(module);
          return rewriter.RewriteEach(
              [&](Instruction* op) { return ConvertGroups(op, rewriter); });
        },
    .rules = {"feature-groups", "batch-groups"},
});

}  // namespace
}  // namespace hlofuzz
