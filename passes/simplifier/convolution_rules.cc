#include <algorithm>
#include <vector>

#include "ir/directives/directives.h"
#include "passes/simplifier/rule.h"

namespace hlofuzz::simplifier {
namespace {

using enum Opcode;

const ConvolutionDims& LabelsOf(const Site& s) {
  return s.op.Get(attr::kDimLabels);
}

Instruction* Convolve(const Site& s, Instruction* input, Instruction* kernel,
                      const Window& window) {
  Attributes attributes = s.op.attributes();
  if (!window.empty()) attributes.Set(attr::kWindow, window);
  return s.add.Like(s.op, {input, kernel}, attributes);
}

// convolution(transpose(a), y) => convolution(a, y), with other labels; and so
// for y
Instruction* ConvolutionOfTranspose(const Site& s) {
  InstructionList operands = s.op.spec().operands;
  const int side = s.x->Is(kTranspose) ? 0 : 1;
  if (!operands[side]->Is(kTranspose)) return nullptr;
  ConvolutionDims labels = LabelsOf(s);
  for (int64_t& dim : side == 0 ? labels.input : labels.kernel)
    dim = operands[side]->Get(attr::kDimensions)[dim];
  operands[side] = operands[side]->operand(0);
  return s.add.Like(
      s.op, operands,
      Attributes(s.op.attributes()).Set(attr::kDimLabels, labels));
}

// convolution(x, reverse(a)) => convolution(x, a), with the window reversed
Instruction* ReversedKernel(const Site& s) {
  if (!s.y->Is(kReverse)) return nullptr;
  const std::vector<int64_t>& labels = LabelsOf(s).kernel;
  Window window = s.op.Get(attr::kWindow);
  for (const int64_t dim : s.y->Get(attr::kDimensions)) {
    const int64_t spatial = std::ranges::find(labels, dim) - labels.begin() - 2;
    if (spatial < 0) return nullptr;
    window[spatial].reversed ^= 1;
  }
  return Convolve(s, s.x, s.y->operand(0), window);
}

// convolution(pad(a, 0), y) => convolution(a, y), with that padding too. Not
// for floats: an infinite weight would no longer meet the zeros.
Instruction* PaddedInput(const Site& s) {
  if (!s.x->Is(kPad) || !IsAll(s.x->operand(1), 0) || !IsInteger(s.type()) ||
      !IsKind(s.y->shape().type(), kBitKinds))
    return nullptr;
  const Padding& padding = s.x->Get(attr::kPadding);
  const std::vector<int64_t>& labels = LabelsOf(s).input;
  if (!OnlyAdds(padding) || padding[labels[0]] != PadDim() ||
      padding[labels[1]] != PadDim())
    return nullptr;
  Window window = s.op.Get(attr::kWindow);
  for (size_t i = 0; i < window.size(); ++i) {
    if (!AbsorbPadding(padding[labels[i + 2]], window[i])) return nullptr;
  }
  return Convolve(s, s.x->operand(0), s.y, window);
}

// A window of one element needs no dilation and no reversal, and its stride is
// a slice.
Instruction* KernelOfOne(const Site& s) {
  Window window = s.op.Get(attr::kWindow);
  SliceDims slice = WholeSlice(s.x->shape().dims());
  for (size_t i = 0; i < window.size(); ++i) {
    WindowDim& dim = window[i];
    if (dim.size > 1) continue;
    dim.window_dilation = 1;
    dim.reversed = 0;
    if (dim == WindowDim{.stride = dim.stride})
      std::swap(slice[LabelsOf(s).input[i + 2]].stride, dim.stride);
  }
  if (window == s.op.Get(attr::kWindow)) return nullptr;
  return Convolve(s, s.add.Slice(s.x, slice), s.y, window);
}

// convolution(x, y) => transpose(dot(x, reshape(y))), if it has no window to
// speak of
Instruction* ConvolutionAsDot(const Site& s) {
  const Window& window = s.op.Get(attr::kWindow);
  if (window != Window(window.size()) ||
      s.op.Get(attr::kFeatureGroupCount) > 1 ||
      s.op.Get(attr::kBatchGroupCount) > 1) {
    return nullptr;
  }
  const ConvolutionDims& labels = LabelsOf(s);
  // Both get the order of their labels, so the product has the batch, the space
  // and the features.
  Instruction* input = s.add.Transpose(s.x, labels.input);
  Instruction* kernel = s.add.Transpose(s.y, labels.kernel);
  kernel = s.add.Reshape(kernel, DimSpan(kernel->shape().dims()).first(2));
  const Dims roles = Concat(OtherDims(s.shape().rank(), {1}), {1});
  const Dims places = Pick(labels.output, roles);
  Attributes attributes(attr::kLhsContractingDims, {1});
  attributes.Set(attr::kRhsContractingDims, {1});
  if (const absl::string_view precision =
          s.op.attributes().OpaqueText(directive::kOperandPrecision);
      !precision.empty())
    attributes.SetOpaque(directive::kOperandPrecision, std::string(precision));
  Instruction* dot =
      s.add.Shaped(kDot, Shape::Array(s.type(), Pick(s.shape().dims(), places)),
                   {input, kernel}, attributes);
  return s.add.Transpose(dot, InversePermutation(places));
}

constexpr Rule kConvolutionRules[] = {
    {"convolution-of-transpose", kConvolution, ConvolutionOfTranspose},
    {"convolution-reversed-kernel", kConvolution, ReversedKernel},
    {"convolution-padded-input", kConvolution, PaddedInput, kIntegerKinds},
    {"convolution-kernel-of-one", kConvolution, KernelOfOne},
    {"convolution-as-dot", kConvolution, ConvolutionAsDot},
};

}  // namespace

absl::Span<const Rule> ConvolutionRules() { return kConvolutionRules; }

}  // namespace hlofuzz::simplifier
