// Chooses a layout for each array, from the parameters forwards. Kernels read
// and write any layout, so the aim is to move little:
//
//   t = f32[3,2] transpose(f32[2,3]{1,0} x)   =>   t = f32[3,2]{0,1} bitcast(x)
//
// Copies go in where a layout is fixed: at the entry's result, at what a
// bitcast reads, around custom-calls (row-major), and at the ends of loop
// bodies and branches.

#include <vector>

#include "passes/leaves.h"
#include "passes/lowering/in_place.h"
#include "passes/lowering/stages.h"

namespace hlofuzz {
namespace {

Shape RowMajor(const Shape& shape) {
  return MapLeaves(shape, [](const Shape& array) {
    return Shape::Array(array.type(), array.dims());
  });
}

Instruction* InLayoutOf(const Shape& wanted, Instruction* value) {
  if (value->shape() == wanted) return value;
  const std::vector<Shape> shapes = wanted.Leaves();
  return MapLeaves(value, [&](Instruction* array, int64_t i) {
    return array->shape() == shapes[i] ? array : AddCopy(array, shapes[i]);
  });
}

void FixResult(Computation& computation, const Shape& wanted) {
  computation.set_root(InLayoutOf(wanted, computation.root()));
}

std::vector<Shape> OperandShapes(const Instruction& op) {
  std::vector<Shape> shapes;
  for (const Instruction* operand : op.operands())
    shapes.push_back(operand->shape());
  return shapes;
}

// The layout in which a transpose moves nothing.
Shape TransposedInPlace(const Instruction& transpose) {
  const Dims& sources = transpose.Get(attr::kDimensions);
  Dims minor_to_major = transpose.operand(0)->shape().minor_to_major();
  for (int64_t& dim : minor_to_major)
    dim = std::ranges::find(sources, dim) - sources.begin();
  return transpose.shape().WithLayout(minor_to_major);
}

class LayoutAssigner {
 public:
  explicit LayoutAssigner(Lowering& lowering)
      : bitcast_inputs_(lowering.bitcast_inputs) {
    for (const Computation* computation :
         SequentialComputations(*lowering.module)) {
      for (const Instruction* op : computation->instructions()) {
        if (op->Is(Opcode::kBitcast))
          bitcast_inputs_[op] = op->operand(0)->shape();
      }
    }
  }

  // Gives the shape of the result.
  Shape Assign(Computation& computation, absl::Span<const Shape> parameters) {
    for (int64_t i = 0; i < parameters.size(); ++i)
      computation.parameter(i)->set_shape(parameters[i]);
    for (Instruction* op : computation.PostOrder()) {
      op->set_shape(Choose(*op));
      if (MovesNothing(*op)) MakeBitcast(op);
    }
    return computation.root()->shape();
  }

 private:
  Shape Choose(Instruction& op) {
    const std::vector<Shape> operands = OperandShapes(op);
    switch (op.opcode()) {
      case Opcode::kTuple: return Shape::Tuple(operands);
      case Opcode::kGetTupleElement:
        return operands[0].element(op.Get(attr::kIndex));
      case Opcode::kOptBarrier: return operands[0];
      case Opcode::kTranspose: return TransposedInPlace(op);
      case Opcode::kReshape: return RowMajor(op.shape());
      case Opcode::kBitcast:
        op.SetOperand(0, InLayoutOf(bitcast_inputs_.at(&op), op.operand(0)));
        return op.shape();
      case Opcode::kCustomCall:
        for (int64_t i = 0; i < op.operand_count(); ++i)
          op.SetOperand(i, InLayoutOf(RowMajor(operands[i]), op.operand(i)));
        return RowMajor(op.shape());
      case Opcode::kCall: return Assign(*op.callee(), operands);
      case Opcode::kWhile:
        Assign(*op.while_condition(), operands);
        Assign(*op.while_body(), operands);
        FixResult(*op.while_body(), operands[0]);
        return operands[0];
      case Opcode::kConditional:
        for (int64_t i = 0; i < op.callee_count(); ++i) {
          Assign(*op.callee(i), {operands[i + 1]});
          FixResult(*op.callee(i), op.callee(0)->root()->shape());
        }
        return op.callee(0)->root()->shape();
      default: return ChooseForKernel(op, operands);
    }
  }

  static Shape ChooseForKernel(const Instruction& op,
                               const std::vector<Shape>& operands) {
    if (const int64_t updated = UpdatedOperandCount(op); updated > 0) {
      return op.shape().is_tuple()
                 ? Shape::Tuple({operands.begin(), operands.begin() + updated})
                 : operands[0];
    }
    // The last operand of a clamp may be a scalar, as may the first.
    if (HasTrait(op.opcode(), kElementwise)) {
      return op.shape().WithLayout(
          operands[operands.size() / 2].minor_to_major());
    }
    return op.shape();
  }

  static bool MovesNothing(const Instruction& op) {
    return !op.has_control_edges() &&
           (op.Is(Opcode::kTranspose) ||
            (op.Is(Opcode::kReshape) &&
             op.operand(0)->shape() == RowMajor(op.operand(0)->shape())));
  }

  void MakeBitcast(Instruction* op) {
    Computation& computation = *op->parent();
    Instruction* bitcast = computation.Add({.opcode = Opcode::kBitcast,
                                            .shape = op->shape(),
                                            .operands = {op->operand(0)},
                                            .name = op->name()});
    bitcast_inputs_[bitcast] = op->operand(0)->shape();
    computation.ReplaceUses(op, bitcast);
    computation.Remove(op);
  }

  absl::flat_hash_map<const Instruction*, Shape>& bitcast_inputs_;
};

}  // namespace

absl::Status AssignLayouts(Lowering& lowering) {
  Computation& entry = *lowering.module->entry();
  lowering.signature = entry.signature();
  LayoutAssigner(lowering).Assign(entry, lowering.signature.parameters);
  FixResult(entry, lowering.signature.result);
  return absl::OkStatus();
}

}  // namespace hlofuzz
