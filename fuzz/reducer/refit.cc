#include "fuzz/reducer/refit.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "ir/graph/infer_shape.h"
#include "ir/scanner.h"
#include "ir/shape/offsets.h"
#include "ir/text/shape_text.h"

namespace hlofuzz {
namespace {

// Each round settles one size that follows from others.
constexpr int kMaxRounds = 64;
// Negative padding that is taken away makes an array grow, but not without end.
constexpr double kMaxGrowth = 64;

Shape WithSizes(const Shape& shape, DimSpan sizes) {
  return MapArrays(shape, [&](const Shape& array) {
    const DimSpan own = sizes.first(array.rank());
    sizes.remove_prefix(array.rank());
    if (own == DimSpan(array.dims())) return array;
    const absl::StatusOr<Shape> resized = Shape::Create(array.type(), own);
    return resized.ok() ? resized->WithLayout(array.minor_to_major())
                              .WithBoundedDims(array.bounded_dims())
                        : array;
  });
}

// What grows repeats its last element.
Value Resized(const Literal& old, const Shape& shape, Keep keep) {
  if (old.size() == 0 || shape.element_count() == 0) return Literal(shape);
  const Dims& old_sizes = old.shape().dims();
  const Dims strides = RowMajorStrides(old_sizes);
  Offsets offsets;
  Dims index(shape.rank());
  do {
    int64_t& offset = offsets.emplace_back(0);
    for (int64_t d = 0; d < shape.rank(); ++d) {
      const int64_t skipped =
          keep == Keep::kEnd ? old_sizes[d] - shape.dim(d) : 0;
      offset += std::clamp<int64_t>(index[d] + skipped, 0, old_sizes[d] - 1) *
                strides[d];
    }
  } while (NextIndex(index, shape.dims()));
  return old.Take(shape, offsets);
}

// The constraints spell out the operands' sizes again.
void FitLayoutConstraints(Instruction& call) {
  constexpr absl::string_view kName = "operand_layout_constraints";
  Scanner scanner(call.attributes().OpaqueText(kName), "");
  if (!scanner.Accept('{')) return;
  std::vector<std::string> shapes;
  bool changes = false;
  for (const Instruction* operand : call.operands()) {
    const Shape old = ReadShape(scanner);
    scanner.Accept(',');
    if (!scanner.ok() || !old.is_array() ||
        old.rank() != operand->shape().rank())
      return;
    changes |= old.dims() != operand->shape().dims();
    shapes.push_back(WithSizes(old, operand->shape().dims()).ToString());
  }
  if (changes)
    call.mutable_attributes().SetOpaque(
        kName, absl::StrCat("{", absl::StrJoin(shapes, ", "), "}"));
}

// Makes the attributes ask for the result's sizes, as far as the operand's
// allow.
void FitAttributes(Instruction& op) {
  if (op.operands().empty()) return;
  Attributes& attributes = op.mutable_attributes();
  const Dims& room = op.operand(0)->shape().dims();
  const Dims& wanted = op.shape().dims();
  switch (op.opcode()) {
    case Opcode::kSlice: {
      SliceDims slice = op.Get(attr::kSlice);
      for (size_t d = 0; d < slice.size(); ++d) {
        auto& [start, limit, stride] = slice[d];
        const int64_t span = std::min(
            room[d], std::max<int64_t>((wanted[d] - 1) * stride + 1, 0));
        if (limit <= room[d] &&
            (limit - start + stride - 1) / stride == wanted[d])
          continue;
        start = std::min(start, room[d] - span);
        limit = start + span;
      }
      attributes.Set(attr::kSlice, slice);
      break;
    }
    case Opcode::kDynamicSlice: {
      Dims sizes = wanted;
      for (size_t d = 0; d < sizes.size(); ++d)
        sizes[d] = std::min(sizes[d], room[d]);
      attributes.Set(attr::kDynamicSliceSizes, sizes);
      break;
    }
    case Opcode::kGather: {
      Dims sizes = op.Get(attr::kSliceSizes);
      const Dims window = OtherDims(std::ssize(room),
                                    Concat(op.Get(attr::kCollapsedSliceDims),
                                           op.Get(attr::kOperandBatchingDims)));
      for (size_t i = 0; i < window.size(); ++i)
        sizes[window[i]] =
            std::min(wanted[op.Get(attr::kOffsetDims)[i]], room[window[i]]);
      attributes.Set(attr::kSliceSizes, sizes);
      break;
    }
    case Opcode::kConvolution: {
      Window window = op.Get(attr::kWindow);
      for (size_t d = 0; d < window.size(); ++d)
        window[d].size =
            op.operand(1)->shape().dim(op.Get(attr::kDimLabels).kernel[d + 2]);
      if (!window.empty()) attributes.Set(attr::kWindow, window);
      break;
    }
    case Opcode::kCustomCall: FitLayoutConstraints(op); break;
    case Opcode::kTopK:
      attributes.Set(
          attr::kK, std::min(op.shape().element(0).dims().back(), room.back()));
      break;
    case Opcode::kFft:
      if (op.Get(attr::kFftType) != FftType::kIrfft)
        attributes.Set(attr::kFftLength,
                       Dims(room.end() - std::ssize(op.Get(attr::kFftLength)),
                            room.end()));
      break;
    default: break;
  }
}

// Sizes for a reshape whose operand has changed. Those that it shares with the
// operand stay, and the last of the others takes what is left.
Dims ReshapedSizes(const Instruction& op, const DimClasses& classes) {
  Dims sizes = op.shape().dims();
  const int64_t count = op.operand(0)->shape().element_count();
  if (Product(sizes) == count) return sizes;
  Dims own;
  for (int64_t d = 0; d < sizes.size(); ++d) {
    if (!Contains(classes.Of(*op.operand(0)), classes.Of(op)[d]))
      own.push_back(d);
  }
  for (const int64_t d : own) {
    sizes[d] = 1;
    const int64_t others = Product(sizes);
    if (others == 0 || count % others != 0) continue;
    sizes[d] = count / others;
    break;
  }
  return sizes;
}

// The sizes that `op` must have, given those of its operands.
std::optional<Dims> NeededSizes(const Instruction& op,
                                const DimClasses& classes) {
  if (op.operands().empty()) return AllSizes(op.shape());
  if (op.Is(Opcode::kReshape) || op.Is(Opcode::kDynamicReshape))
    return ReshapedSizes(op, classes);
  const absl::StatusOr<Shape> inferred = InferShape(op.spec(), &op.shape());
  return inferred.ok() ? std::optional(AllSizes(*inferred)) : std::nullopt;
}

// Sets all shapes from `sizes`. If it has to change `sizes`, it returns false.
bool Settle(Draft& draft, const DimClasses& classes, Dims& sizes) {
  for (Instruction* op : draft.instructions()) {
    const DimSpan own = classes.Of(*op);
    op->set_shape(WithSizes(op->shape(), Pick(sizes, own)));
    FitAttributes(*op);
    const Dims needed = NeededSizes(*op, classes).value_or(Dims());
    if (needed.size() != own.size() || needed == Pick(sizes, own)) continue;
    for (size_t d = 0; d < own.size(); ++d) sizes[own[d]] = needed[d];
    return false;
  }
  return true;
}

double ElementsOf(const Shape& shape) {
  double count = 0;
  for (const Shape& array : shape.Leaves())
    count += static_cast<double>(array.element_count());
  return count;
}

std::optional<Literal> ValueOfLeaf(Draft& draft, const Instruction& op) {
  return IsLeaf(op) ? draft.ValueOf(op) : std::nullopt;
}

// Replaces a `size` that is a parameter or a constant, if it is above `bound`.
void FitSize(Draft& draft, Instruction* size, int64_t bound, int64_t smaller) {
  const std::optional<Literal> value = ValueOfLeaf(draft, *size);
  if (value.has_value() && value->Get<int64_t>(0) > bound)
    draft.SetValue(size, Literal::Integer(ElementType::kS32, smaller));
}

// Cuts the groups of a ragged-dot off at the end of its ragged dimension.
void FitGroupSizes(Draft& draft, const Instruction& dot) {
  const std::optional<Literal> old = ValueOfLeaf(draft, *dot.operand(2));
  if (!old.has_value() || old->size() == 0) return;
  const int64_t length =
      dot.operand(0)->shape().dim(dot.Get(attr::kLhsRaggedDims)[0]);
  const int64_t groups = old->shape().dims().back();
  Literal sizes(old->shape());
  int64_t left = 0;
  for (int64_t i = 0; i < sizes.size(); ++i) {
    if (i % groups == 0) left = length;
    const bool is_last = (i + 1) % groups == 0;
    const int64_t size =
        is_last ? left : std::clamp<int64_t>(old->Get<int64_t>(i), 0, left);
    sizes.SetFromInteger(i, size);
    left -= size;
  }
  draft.SetValue(dot.operand(2), sizes);
}

// Sizes that are data shrink with the dimensions that they measure.
void FitSizesInData(Draft& draft, const Instruction& op) {
  if (op.Is(Opcode::kSetDimensionSize)) {
    const int64_t bound = op.shape().dim(op.Get(attr::kDimensions)[0]);
    // Some padding stays, since most such bugs need it.
    FitSize(draft, op.operand(1), bound, std::max<int64_t>(bound - 1, 0));
  } else if (op.Is(Opcode::kDynamicReshape)) {
    for (int64_t d = 0; d < op.shape().rank(); ++d)
      FitSize(draft, op.operand(1 + d), op.shape().dim(d), op.shape().dim(d));
  } else if (op.Is(Opcode::kRaggedDot)) {
    FitGroupSizes(draft, op);
  }
}

}  // namespace

Shape MapArrays(const Shape& shape,
                absl::FunctionRef<Shape(const Shape&)> change) {
  if (!shape.is_tuple()) return shape.is_array() ? change(shape) : shape;
  std::vector<Shape> elements;
  for (const Shape& element : shape.elements())
    elements.push_back(MapArrays(element, change));
  return Shape::Tuple(std::move(elements));
}

void RemakeValue(
    Draft& draft, Instruction* op,
    absl::FunctionRef<Value(const Literal&, const Shape&)> remake) {
  if (!IsLeaf(*op) || (op->Is(Opcode::kParameter) && !op->parent()->is_entry()))
    return;
  const std::optional<Literal> old = draft.ValueOf(*op);
  if (!old.has_value()) {
    // Text cannot be remade.
    if (op->Is(Opcode::kConstant) && !IsElidedConstant(*op) &&
        !op->shape().is_scalar())
      draft.Abandon();
    return;
  }
  if (old->shape().Compatible(op->shape())) return;
  if (ElementsOf(op->shape()) > kMaxGrowth * (1 + ElementsOf(old->shape())))
    return draft.Abandon();
  std::vector<Value> arrays = old->Leaves();
  const std::vector<Shape> shapes = op->shape().Leaves();
  for (size_t i = 0; i < arrays.size(); ++i)
    arrays[i] = remake(Literal(arrays[i]), shapes[i]);
  draft.SetValue(op, Literal(Value::FromLeaves(op->shape(), arrays)));
}

void Refit(Draft& draft, const DimClasses& classes, Dims sizes, Keep keep) {
  for (int round = 0; !Settle(draft, classes, sizes); ++round) {
    if (round == kMaxRounds) return draft.Abandon();
  }
  for (Instruction* op : draft.instructions()) {
    RemakeValue(draft, op, [&](const Literal& old, const Shape& shape) {
      return Resized(old, shape, keep);
    });
    FitSizesInData(draft, *op);
  }
}

}  // namespace hlofuzz
