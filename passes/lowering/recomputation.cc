#include "passes/lowering/recomputation.h"

#include <algorithm>
#include <ranges>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "passes/leaves.h"

namespace hlofuzz {
namespace {

constexpr int64_t kMaxEvaluations = 64;

// Whether the kernel's code reads some member at too many indices. Members that
// are read only by elementwise ops are computed once for all of these.
bool HasTooManyPaths(const Computation& fused) {
  // By id: how often it is read at another index, and those so read that need
  // it.
  std::vector<int64_t> reads(fused.id_limit());
  std::vector<absl::flat_hash_set<int64_t>> needed_by(fused.id_limit());
  reads[fused.root()->id()] = 1;
  const std::vector<Instruction*> order = fused.PostOrder();
  for (const Instruction* member : std::views::reverse(order)) {
    if (member->operands().empty()) continue;
    absl::flat_hash_set<int64_t>& needers = needed_by[member->id()];
    if (reads[member->id()] > 0) needers.insert(member->id());
    int64_t evaluations = 0;
    for (const int64_t needer : needers) evaluations += reads[needer];
    if (evaluations > kMaxEvaluations) return true;
    for (const Instruction* operand : member->operands()) {
      if (HasTrait(member->opcode(), kElementwise) || ForwardsLeaves(*member)) {
        needed_by[operand->id()].insert(needers.begin(), needers.end());
      } else {
        reads[operand->id()] += evaluations;
      }
    }
  }
  return false;
}

// How many elements of an operand go into one element of `op`.
double ReadsPerElement(const Instruction& op, int64_t operand) {
  const Shape& array = op.operand(operand)->shape();
  const auto size_of = [&](DimSpan dims) {
    return static_cast<double>(Product(Pick(array.dims(), dims)));
  };
  // A scalar operand, such as an initial value, is read once.
  if (array.is_scalar()) return 1;
  double taps = 1;
  for (const WindowDim& dim : op.Get(attr::kWindow))
    taps *= static_cast<double>(dim.size);
  switch (op.opcode()) {
    case Opcode::kReduce: return size_of(op.Get(attr::kDimensions));
    case Opcode::kDot:
      return size_of(op.Get(operand == 0 ? attr::kLhsContractingDims
                                         : attr::kRhsContractingDims));
    case Opcode::kConvolution:
      return taps * static_cast<double>(op.operand(1)->shape().dim(
                        op.Get(attr::kDimLabels).kernel[1]));
    case Opcode::kGather:
      return operand == 0
                 ? 1
                 : static_cast<double>(op.Get(attr::kStartIndexMap).size());
    case Opcode::kBitcastConvert:
      // A wider type joins the elements along the dimension that it loses.
      return size_of(OtherDims(array.rank(), Sequence(op.shape().rank())));
    default: return taps;
  }
}

// Whether loops over the terms of an element nest so that some member is read
// far more often than the costliest member would read by itself.
bool NestsTooManyLoops(const Computation& fused) {
  // By id: how many elements of it the kernel computes, along the worst path.
  std::vector<double> computed(fused.id_limit());
  double most_alone = 1;
  double most_fused = 0;
  const std::vector<Instruction*> order = fused.PostOrder();
  for (const Instruction* member : std::views::reverse(order)) {
    const double elements =
        ForwardsLeaves(*member) || member->operands().empty()
            ? 0
            : static_cast<double>(member->shape().Leaves()[0].element_count());
    const double times = std::max(computed[member->id()], elements);
    for (int64_t i = 0; i < member->operand_count(); ++i) {
      const double reads = ReadsPerElement(*member, i);
      double& of_operand = computed[member->operand(i)->id()];
      of_operand = std::max(of_operand, times * reads);
      most_alone = std::max(most_alone, elements * reads);
      most_fused = std::max(most_fused, times * reads);
    }
  }
  return most_fused > kMaxEvaluations * most_alone;
}

}  // namespace

bool RecomputesTooOften(const Computation& fused) {
  return HasTooManyPaths(fused) || NestsTooManyLoops(fused);
}

}  // namespace hlofuzz
