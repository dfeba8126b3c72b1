#include "fuzz/generator/near_misses/near_miss.h"

#include <algorithm>
#include <utility>

#include "fuzz/generator/gpu/gpu_features.h"
#include "fuzz/generator/near_misses/editor.h"
#include "ir/check/verifier.h"
#include "ir/graph/call_context.h"
#include "ir/ops/shape_rules.h"
#include "reference_interp/interpreter.h"

namespace hlofuzz {
namespace {

constexpr int kTries = 3;

// An edit may make a loop endless. This budget stops such a case soon.
Budget BudgetBeside(const Evaluation& original) {
  return {.steps = 3 * static_cast<int64_t>(original.steps) + 20'000,
          .bytes = int64_t{64} << 20,
          .trips = 2 * original.trips + 20};
}

// Whether a window's negative padding cuts off more than the array has.
bool CropsTooMuch(const Instruction& op) {
  const Window& window = op.Get(attr::kWindow);
  for (int64_t i = 0; i < std::ssize(window); ++i) {
    const WindowDim& dim = window[i];
    const int64_t size = op.operand(0)->shape().dim(
        op.Is(Opcode::kConvolution) ? op.Get(attr::kDimLabels).input[i + 2]
                                    : i);
    // The verifier has computed the same size.
    const int64_t dilated = rules::DilatedSize(size, dim.base_dilation).value();
    if (dim.pad_low + dilated + dim.pad_high < 0) return true;
  }
  return false;
}

// These have a meaning for hlofuzz, but are not valid HLO for XLA.
bool XlaRefuses(const Instruction& op) {
  const bool is_unused = op.uses().empty() && !op.is_root();
  return (is_unused && IsFused(*op.parent())) || CropsTooMuch(op) ||
         !std::ranges::is_sorted(op.Get(attr::kCollapsedSliceDims)) ||
         !std::ranges::is_sorted(op.Get(attr::kInsertedWindowDims)) ||
         !std::ranges::is_sorted(op.Get(attr::kOperandBatchingDims)) ||
         !std::ranges::is_sorted(op.Get(attr::kInputBatchingDims));
}

bool IsAcceptable(const Instruction& op, const NearMissOptions& options) {
  if (XlaRefuses(op)) return false;
  if (options.features.gpu && !GpuTakes(op)) return false;
  return std::ranges::none_of(options.shunned, [&](const Trigger* trigger) {
    return trigger->HoldsAt(op);
  });
}

bool IsAcceptable(const Case& changed, const Budget& budget,
                  const NearMissOptions& options) {
  if (!Verify(*changed.module).ok()) return false;
  for (const Computation* computation : changed.module->computations()) {
    for (const Instruction* op : computation->instructions()) {
      if (!IsAcceptable(*op, options)) return false;
    }
  }
  return Evaluate(*changed.module, changed.inputs, budget).ok();
}

}  // namespace

bool MakeNearMiss(Case& test_case, int edits, Choices& choices,
                  const NearMissOptions& options) {
  const absl::StatusOr<Evaluation> original =
      Evaluate(*test_case.module, test_case.inputs);
  if (!original.ok()) return false;
  for (int tries = 0; tries < kTries && !choices.exhausted(); ++tries) {
    Case changed = {test_case.module->Clone(), test_case.inputs};
    Editor editor(changed, choices, options.features, options.focus);
    bool has_changed = false;
    for (int i = 0; i < edits; ++i) has_changed |= editor.EditAnywhere();
    editor.Sweep();
    if (has_changed &&
        IsAcceptable(changed, BudgetBeside(*original), options)) {
      test_case = std::move(changed);
      return true;
    }
    // Fewer edits are likelier to leave a case that runs.
    edits = (edits + 1) / 2;
  }
  return false;
}

}  // namespace hlofuzz
