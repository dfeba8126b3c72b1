#include <algorithm>
#include <utility>
#include <vector>

#include "base/status.h"
#include "ir/custom_call/registry.h"
#include "ir/ops/indexing.h"
#include "reference_interp/core/blocks.h"
#include "reference_interp/core/evaluator.h"
#include "reference_interp/core/structural_ops.h"

// A dynamic array is held without its padding: an f32[<=8] of size 3 is a Value
// of shape f32[3]. So most ops on one are the same op on smaller arrays, and
// padding cannot show in their results. Where XLA does not say what a program
// means, as with sizes that do not match, the error is Unimplemented.

namespace hlofuzz {
namespace {

constexpr absl::string_view kSliceToDynamic = "SliceToDynamic";
constexpr absl::string_view kPadToStatic = "PadToStatic";

template <typename... Reason>
absl::Status Undefined(const Invocation& op, const Reason&... reason) {
  return Unimplemented("XLA does not define the result of ",
                       Describe(op.instruction), ": ", reason...);
}

const Shape& DeclaredOperand(const Invocation& op, int64_t index) {
  return op.instruction.operand(index)->shape();
}

Value Padded(const Invocation& op, int64_t index) {
  return Resized(op.evaluator.domain(), op.operands[index],
                 DeclaredOperand(op, index).dims());
}

Value SizeOf(const Invocation& op, int64_t dim) {
  return op.evaluator.domain().FromLiteral(
      Literal::Integer(ElementType::kS32, op.operands[0].shape().dim(dim)));
}

// Reads the size that operand `index` gives to dimension `dim` of the result.
absl::StatusOr<int64_t> ReadSize(const Invocation& op, int64_t index,
                                 int64_t dim) {
  HLO_ASSIGN_OR_RETURN(const int64_t size,
                       op.evaluator.Decide(op.operands[index]));
  if (size >= 0 && size <= op.shape().dim(dim)) return size;
  return Undefined(op, "dimension ", dim, " of ", op.shape().ToString(),
                   " gets the size ", size);
}

// The same for all dimensions, from the operands after the first.
absl::StatusOr<Dims> ReadSizes(const Invocation& op) {
  Dims sizes(op.shape().rank());
  for (int64_t dim = 0; dim < op.shape().rank(); ++dim) {
    HLO_ASSIGN_OR_RETURN(sizes[dim], ReadSize(op, dim + 1, dim));
  }
  return sizes;
}

absl::StatusOr<Value> SetDimensionSize(const Invocation& op) {
  const int64_t dim = op.Get(attr::kDimensions)[0];
  Dims sizes = op.operands[0].shape().dims();
  HLO_ASSIGN_OR_RETURN(sizes[dim], ReadSize(op, 1, dim));
  return Resized(op.evaluator.domain(), op.operands[0], sizes);
}

absl::StatusOr<Value> SliceToDynamic(const Invocation& op) {
  HLO_ASSIGN_OR_RETURN(const Dims sizes, ReadSizes(op));
  return Resized(op.evaluator.domain(), op.operands[0], sizes);
}

absl::StatusOr<Value> PadToStatic(const Invocation& op) {
  std::vector<Value> parts = {Padded(op, 0)};
  for (int64_t dim = 0; dim < op.operands[0].shape().rank(); ++dim)
    parts.push_back(SizeOf(op, dim));
  return Value::Tuple(std::move(parts));
}

// Neighbouring dimensions of a reshape's operand, and those of its result, that
// hold the same elements.
struct ReshapedGroup {
  Dims from;
  Dims to;
};

// From [2,3,4] to [6,2,2], they are {0,1} to {0}, and {2} to {1,2}.
std::vector<ReshapedGroup> GroupsOfReshape(const Shape& from, const Shape& to) {
  if (from.element_count() == 0)
    return {{Sequence(from.rank()), Sequence(to.rank())}};
  std::vector<ReshapedGroup> groups;
  for (int64_t i = 0, j = 0; i < from.rank() || j < to.rank();) {
    ReshapedGroup& group = groups.emplace_back();
    const bool has_both = i < from.rank() && j < to.rank();
    // A size of 1 stands alone, unless the other side has one too.
    if (has_both ? from.dim(i) == 1 || to.dim(j) != 1 : i < from.rank())
      group.from.push_back(i++);
    if (j < to.rank() &&
        (group.from.empty() || to.dim(j) == 1 || from.dim(i - 1) != 1))
      group.to.push_back(j++);
    while (true) {
      const int64_t lead = Product(Pick(from.dims(), group.from)) -
                           Product(Pick(to.dims(), group.to));
      if (lead == 0) break;
      lead < 0 ? group.from.push_back(i++) : group.to.push_back(j++);
    }
  }
  return groups;
}

// A dynamic-reshape is told its sizes. A reshape gives what is left of each
// group to the group's dynamic dimension.
absl::StatusOr<Value> ReshapeByGroups(const Invocation& op) {
  const bool is_told = op.instruction.Is(Opcode::kDynamicReshape);
  Dims sizes = op.shape().dims();
  if (is_told) {
    HLO_ASSIGN_OR_RETURN(sizes, ReadSizes(op));
  }
  for (const auto& [from, to] :
       GroupsOfReshape(DeclaredOperand(op, 0), op.shape())) {
    const int64_t elements = Product(Pick(op.operands[0].shape().dims(), from));
    const auto is_bounded = [&](int64_t dim) {
      return op.shape().is_bounded(dim);
    };
    if (!is_told && std::ranges::count_if(to, is_bounded) == 1) {
      int64_t& size = sizes[*std::ranges::find_if(to, is_bounded)];
      size = 1;
      size = elements / std::max<int64_t>(Product(Pick(sizes, to)), 1);
    }
    if (Product(Pick(sizes, to)) != elements) {
      return Undefined(op, "the elements of ",
                       op.operands[0].shape().ToString(),
                       " do not fill the dimensions ", DimsToString(to), " of ",
                       op.shape().ToString());
    }
  }
  return op.operands[0].WithShape(Shape::Array(op.shape().type(), sizes));
}

absl::StatusOr<Value> Rerun(const Invocation& op, ValueSpan operands) {
  return op.evaluator.ApplyMadeUp(op.instruction, op.instruction.spec(),
                                  operands);
}

// XLA's builder marks a constant or a broadcast as dynamic to match the array
// that it is combined with, though nothing gives it a size of its own.
bool HasSizeOfItsOwn(const Instruction& array, int64_t dim) {
  if (array.Is(Opcode::kBroadcast)) {
    const Dims& dims = array.Get(attr::kDimensions);
    const auto* source = std::ranges::find(dims, dim);
    return source != dims.end() &&
           HasSizeOfItsOwn(*array.operand(0), source - dims.begin());
  }
  return array.shape().is_bounded(dim) && !array.Is(Opcode::kIota) &&
         !array.Is(Opcode::kConstant);
}

// Where two operands must have the same size along a dimension each, one whose
// size is fixed is cut to that of the other.
void MatchSizes(const Invocation& op, int64_t first, DimSpan first_dims,
                int64_t second, DimSpan second_dims, ValueList& operands) {
  const auto cut = [&](int64_t index, int64_t dim, int64_t size) {
    if (size < operands[index].shape().dim(dim) &&
        !HasSizeOfItsOwn(*op.instruction.operand(index), dim))
      operands[index] = SliceAlong(operands[index], dim, 0, size);
  };
  for (size_t i = 0; i < first_dims.size(); ++i) {
    cut(first, first_dims[i], operands[second].shape().dim(second_dims[i]));
    cut(second, second_dims[i], operands[first].shape().dim(first_dims[i]));
  }
}

ValueList WithMatchingSizes(const Invocation& op) {
  using enum Opcode;
  ValueList operands(op.operands.begin(), op.operands.end());
  const Opcode opcode = op.instruction.opcode();
  if (opcode == kDot) {
    MatchSizes(
        op, 0,
        Concat(op.Get(attr::kLhsBatchDims), op.Get(attr::kLhsContractingDims)),
        1,
        Concat(op.Get(attr::kRhsBatchDims), op.Get(attr::kRhsContractingDims)),
        operands);
  } else if (opcode == kConvolution) {
    const ConvolutionDims& labels = op.Get(attr::kDimLabels);
    if (op.Get(attr::kFeatureGroupCount) == 1)
      MatchSizes(op, 0, {labels.input[1]}, 1, {labels.kernel[1]}, operands);
  } else if (HasTrait(opcode, kElementwise) || opcode == kMap ||
             opcode == kSort || opcode == kReduce || opcode == kReduceWindow ||
             opcode == kConcatenate) {
    for (int64_t i = 0; i < std::ssize(operands); ++i) {
      const int64_t rank = operands[i].shape().rank();
      const Dims dims = opcode == kConcatenate
                            ? OtherDims(rank, op.Get(attr::kDimensions))
                            : Sequence(rank);
      for (int64_t j = 0; j < i; ++j) {
        if (operands[j].shape().rank() == rank)
          MatchSizes(op, i, dims, j, dims, operands);
      }
    }
  }
  return operands;
}

absl::StatusOr<Value> OnSmallerArrays(const Invocation& op) {
  if (!std::ranges::all_of(op.operands, &Shape::is_array, &Value::shape))
    return Undefined(op, "a tuple with a dynamic array is among its operands");
  return Rerun(op, WithMatchingSizes(op));
}

absl::StatusOr<Value> BroadcastSmallerArray(const Invocation& op) {
  Dims sizes = op.shape().dims();
  const Dims& dims = op.Get(attr::kDimensions);
  for (int64_t i = 0; i < std::ssize(dims); ++i)
    sizes[dims[i]] = op.operands[0].shape().dim(i);
  InstructionSpec spec = op.instruction.spec();
  spec.shape = Shape::Array(op.shape().type(), sizes);
  return op.evaluator.ApplyMadeUp(op.instruction, std::move(spec), op.operands);
}

// A slice ends where the array does. One of a single element has a fixed size,
// so it may read padding.
absl::StatusOr<Value> SliceSmallerArray(const Invocation& op) {
  Dims sizes = op.shape().dims();
  for (int64_t dim = 0; dim < op.shape().rank(); ++dim) {
    const auto [start, limit, stride] = op.Get(attr::kSlice)[dim];
    const int64_t end = std::min(limit, op.operands[0].shape().dim(dim));
    if (sizes[dim] == 1) continue;
    if (end < start)
      return Undefined(op, "it starts past the end of its operand");
    sizes[dim] = (end - start + stride - 1) / stride;
  }
  HLO_ASSIGN_OR_RETURN(const Value whole, Rerun(op, {Padded(op, 0)}));
  return Resized(op.evaluator.domain(), whole, sizes);
}

// Indices count in the padded array. A dimension that is taken whole keeps its
// size.
absl::StatusOr<Value> ReadBlocksOfSmallerArray(const Invocation& op) {
  const Shape& bounds = DeclaredOperand(op, 0);
  const bool gathers = op.instruction.Is(Opcode::kGather);
  const Indexing indexing = Indexing::OfGather(op.instruction.attributes());
  const Dims from = gathers ? indexing.WindowDimsOfOperand(bounds.rank())
                            : Sequence(bounds.rank());
  const Dims& to = gathers ? indexing.window_dims : from;
  ValueList operands(op.operands.begin(), op.operands.end());
  operands[0] = Padded(op, 0);
  HLO_ASSIGN_OR_RETURN(const Value blocks, Rerun(op, operands));
  Dims sizes = blocks.shape().dims();
  for (size_t i = 0; i < from.size(); ++i) {
    if (sizes[to[i]] == bounds.dim(from[i]))
      sizes[to[i]] = op.operands[0].shape().dim(from[i]);
  }
  return Resized(op.evaluator.domain(), blocks, sizes);
}

// Indices count in the padded arrays here too, and the arrays keep their sizes.
absl::StatusOr<Value> UpdateSmallerArrays(const Invocation& op) {
  const bool scatters = op.instruction.Is(Opcode::kScatter);
  for (int64_t dim = 0; !scatters && dim < op.shape().rank(); ++dim) {
    const int64_t bound = DeclaredOperand(op, 1).dim(dim);
    if (op.operands[1].shape().dim(dim) == bound) continue;
    // XLA takes that for a full update, and gives the result the update's size.
    if (bound == op.shape().dim(dim) &&
        op.operands[1].shape().dim(dim) != op.operands[0].shape().dim(dim))
      return Undefined(op,
                       "its update has the array's bound, but another size");
    HLO_ASSIGN_OR_RETURN(const int64_t start,
                         op.evaluator.Decide(op.operands[dim + 2]));
    if (start > op.shape().dim(dim) - bound)
      return Undefined(
          op, "its start may be clamped by the update's size or by its bound");
  }
  ValueList operands(op.operands.begin(), op.operands.end());
  const int64_t count = scatters ? std::ssize(operands) / 2 : 1;
  for (int64_t i = 0; i < count; ++i) operands[i] = Padded(op, i);
  HLO_ASSIGN_OR_RETURN(const Value padded, Rerun(op, operands));
  std::vector<Value> arrays = padded.Leaves();
  for (int64_t i = 0; i < count; ++i)
    arrays[i] = Resized(op.evaluator.domain(), arrays[i],
                        op.operands[i].shape().dims());
  return Value::FromLeaves(op.shape(), arrays);
}

absl::StatusOr<Value> RefuseSmallerArrays(const Invocation& op) {
  return Undefined(op, "an operand is smaller than its bound");
}

bool HasSmallerOperand(const Instruction& instruction, ValueSpan operands) {
  return !std::ranges::equal(
      instruction.operands(), operands,
      [](const Instruction* operand, const Value& value) {
        return !operand->shape().is_dynamic() ||
               operand->shape().Compatible(value.shape());
      });
}

}  // namespace

absl::StatusOr<Value> structural::GetDimensionSize(const Invocation& op) {
  return SizeOf(op, op.Get(attr::kDimensions)[0]);
}

bool IsPadderCall(const Instruction& instruction) {
  if (!instruction.Is(Opcode::kCustomCall) || instruction.operands().empty())
    return false;
  const Shape& array = instruction.operand(0)->shape();
  std::vector<Shape> with_sizes(array.rank() + 1,
                                Shape::Scalar(ElementType::kS32));
  with_sizes[0] = array;
  const std::string& target = instruction.Get(attr::kCustomCallTarget);
  if (target == kPadToStatic)
    return array.is_array() &&
           instruction.shape().Compatible(Shape::Tuple(with_sizes));
  return target == kSliceToDynamic && array.is_array() &&
         instruction.shape().Compatible(array) &&
         std::ranges::equal(instruction.operands(), with_sizes,
                            &Shape::Compatible, &Instruction::shape);
}

StructuralOp* FindDynamicOp(const Instruction& instruction,
                            ValueSpan operands) {
  using enum Opcode;
  if (instruction.Is(kSetDimensionSize)) return SetDimensionSize;
  if (instruction.Is(kDynamicReshape)) return ReshapeByGroups;
  if (IsPadderCall(instruction))
    return instruction.shape().is_tuple() ? PadToStatic : SliceToDynamic;
  if (!HasSmallerOperand(instruction, operands) ||
      OnlyPassesValuesOn(instruction))
    return nullptr;
  switch (instruction.opcode()) {
    case kReshape: return ReshapeByGroups;
    case kBroadcast: return BroadcastSmallerArray;
    case kSlice: return SliceSmallerArray;
    case kDynamicSlice:
    case kGather: return ReadBlocksOfSmallerArray;
    case kDynamicUpdateSlice:
    case kScatter: return UpdateSmallerArrays;
    case kCustomCall:
      return IsAnnotation(instruction.Get(attr::kCustomCallTarget)) &&
                     operands.size() == 1
                 ? structural::Identity
                 : RefuseSmallerArrays;
    case kBitcast:
    case kRngBitGenerator: return RefuseSmallerArrays;
    default: return OnSmallerArrays;
  }
}

}  // namespace hlofuzz
