#include "fuzz/generator/input_uses.h"

#include <algorithm>
#include <limits>

#include "ir/limits.h"
#include "ir/ops/indexing.h"

namespace hlofuzz {
namespace {

constexpr int64_t kNoLimit = std::numeric_limits<int64_t>::max();

int64_t LastStart(const Shape& array, DimSpan block, DimSpan indexed_dims) {
  int64_t last = kMaxElements;
  for (const int64_t dim : indexed_dims)
    last = std::min(last, array.dim(dim) - block[dim]);
  return last;
}

int64_t LastScatterStart(const Instruction& scatter) {
  const Indexing indexing = Indexing::OfScatter(scatter.attributes());
  const Shape& array = scatter.operand(0)->shape();
  const Dims window_dims = indexing.WindowDimsOfOperand(array.rank());
  Dims block(array.rank(), 1);
  for (size_t i = 0; i < window_dims.size(); ++i) {
    block[window_dims[i]] =
        scatter.operands().back()->shape().dim(indexing.window_dims[i]);
  }
  return LastStart(array, block, indexing.indexed_dims);
}

// The operands whose elements come out of an op much as they went in.
InstructionSpan DataOperands(const Instruction& op) {
  switch (op.opcode()) {
    case Opcode::kSelect: return op.operands().subspan(1);
    case Opcode::kGather:
    case Opcode::kDynamicSlice: return op.operands().first(1);
    case Opcode::kDynamicUpdateSlice: return op.operands().first(2);
    case Opcode::kAdd:
    case Opcode::kClamp:
    case Opcode::kConvert:
    case Opcode::kOptBarrier: return op.operands();
    default:
      return HasTrait(op.opcode(), kMovesData) ? op.operands()
                                               : InstructionSpan();
  }
}

}  // namespace

InputUses::InputUses(const Module& module) {
  if (module.has_unbounded_shapes()) return;
  for (const Computation* computation : module.computations()) {
    for (const Instruction* instruction : computation->instructions()) {
      AddDemandsOf(*instruction);
    }
  }
  // The tightest go first, so that no place is traced more than twice.
  std::vector<Demand> demands = std::move(pending_);
  std::ranges::stable_sort(demands, {}, [](const Demand& demand) {
    return demand.use.last_index.value_or(kNoLimit);
  });
  for (const Demand& first : demands) {
    for (pending_ = {first}; !pending_.empty();) {
      const Demand next = pending_.back();
      pending_.pop_back();
      Trace(next);
    }
  }
}

InputUse InputUses::Of(const Instruction& value, int64_t element) const {
  const auto found = uses_.find(Place(&value, element));
  return found == uses_.end() ? InputUse() : found->second;
}

void InputUses::AddDemandsOf(const Instruction& op) {
  const auto size = [&](int64_t operand, int64_t most) {
    PassOn(*op.operand(operand), 0, {.last_index = most, .is_size = true});
  };
  const auto index = [&](int64_t operand, int64_t last) {
    PassOn(*op.operand(operand), 0, {.last_index = last});
  };
  switch (op.opcode()) {
    case Opcode::kDynamicSlice:
    case Opcode::kDynamicUpdateSlice: {
      const Shape& array = op.operand(0)->shape();
      const Shape& block =
          op.Is(Opcode::kDynamicSlice) ? op.shape() : op.operand(1)->shape();
      for (int64_t i = 0; i < array.rank(); ++i) {
        index(op.operand_count() - array.rank() + i,
              array.dim(i) - block.dim(i));
      }
      return;
    }
    case Opcode::kGather:
      return index(1,
                   LastStart(op.operand(0)->shape(), op.Get(attr::kSliceSizes),
                             op.Get(attr::kStartIndexMap)));
    case Opcode::kScatter:
      return index(op.operand_count() / 2, LastScatterStart(op));
    case Opcode::kConditional: return index(0, op.callee_count() - 1);
    case Opcode::kSetDimensionSize:
      return size(1, op.shape().dim(op.Get(attr::kDimensions)[0]));
    case Opcode::kRaggedDot: {
      const int64_t groups = op.operand(2)->shape().dims().back();
      return size(2,
                  op.operand(0)->shape().dim(op.Get(attr::kLhsRaggedDims)[0]) /
                      std::max<int64_t>(groups, 1));
    }
    case Opcode::kLog:
    case Opcode::kLog2:
    case Opcode::kSqrt:
    case Opcode::kRsqrt:
    case Opcode::kPower: return PassOn(*op.operand(0), 0, {.positive = true});
    case Opcode::kBatchNormGrad:
      return PassOn(*op.operand(3), 0, {.positive = true});
    case Opcode::kBatchNormInference:
      return PassOn(*op.operand(4), 0, {.positive = true});
    default: return;
  }
}

void InputUses::PassOn(const Instruction& value, int64_t element,
                       const InputUse& use) {
  pending_.push_back({{&value, value.shape().is_tuple() ? element : 0}, use});
}

void InputUses::Trace(const Demand& demand) {
  const auto& [place, use] = demand;
  InputUse& known = uses_[place];
  if (use.positive ? known.positive : known.last_index.has_value()) return;
  if (use.positive) {
    known.positive = true;
  } else {
    known = {use.last_index, known.positive, use.is_size};
  }

  const auto& [op, element] = place;
  if (op->Is(Opcode::kGetTupleElement))
    return PassOn(*op->operand(0), op->Get(attr::kIndex), use);
  if (op->Is(Opcode::kTuple)) {
    if (element < op->operand_count()) PassOn(*op->operand(element), 0, use);
  } else if (op->Is(Opcode::kParameter)) {
    for (const auto [caller, count] : op->parent()->call_sites()) {
      if (caller->Is(Opcode::kCall) || caller->Is(Opcode::kFusion) ||
          caller->Is(Opcode::kWhile)) {
        PassOn(*caller->operand(op->Get(attr::kParameterNumber)), element, use);
      }
      for (int64_t i = 0;
           caller->Is(Opcode::kConditional) && i < caller->callee_count();
           ++i) {
        if (caller->callee(i) == op->parent())
          PassOn(*caller->operand(i + 1), element, use);
      }
    }
  } else if (op->Is(Opcode::kWhile)) {
    PassOn(*op->operand(0), element, use);
  } else if (op->Is(Opcode::kFusion) || HasTrait(op->opcode(), kControlFlow)) {
    for (const auto [role, callee] : op->callees())
      PassOn(*callee->root(), element, use);
  } else {
    for (const Instruction* operand : DataOperands(*op))
      PassOn(*operand, element, use);
  }
}

}  // namespace hlofuzz
