// Rules in which one thread loops over all the terms of its element.

#include <algorithm>

#include "gpu_exec/emitter/element_rules.h"
#include "gpu_exec/emitter/functions.h"
#include "gpu_exec/emitter/scalars.h"

namespace hlofuzz::gpu {
namespace {

Shape SpaceOfWindow(const Window& window) {
  Dims sizes;
  for (const WindowDim& dim : window) sizes.push_back(dim.size);
  return Space(sizes);
}

// Visits what a window at `place` covers of an array of `sizes`. It leaves out
// padding and the holes of dilation.
void ForEachTap(
    const Window& window, DimSpan sizes, const Index& place, Code& code,
    absl::FunctionRef<void(const Index& in_array, const Index& in_window)>
        visit) {
  code.For(SpaceOfWindow(window), [&](const Index& in_window) {
    Exprs at;
    Exprs inside;
    for (int64_t i = 0; i < window.size(); ++i) {
      const WindowDim& dim = window[i];
      const Expr dilated =
          code.LetIndex(place[i] * dim.stride +
                        in_window[i] * dim.window_dilation - dim.pad_low);
      at.push_back(dilated / dim.base_dilation);
      if (dim.pad_low > 0) inside.push_back(Compare(dilated, ">=", 0));
      if (dim.base_dilation > 1)
        inside.push_back(Compare(dilated % dim.base_dilation, "==", 0));
      if (dim.pad_high > 0) inside.push_back(Compare(at[i], "<", sizes[i]));
    }
    code.If(All(inside), [&] { visit(Index(at), in_window); });
  });
}

// For operands that are N arrays and N initial values.
Exprs StartSums(const Element& e) {
  Exprs sums;
  for (int64_t i = e.op.operand_count() / 2; i < e.op.operand_count(); ++i)
    sums.push_back(
        e.code.Variable(e.operand_shape(i).type(), e.read(i, Index())));
  return sums;
}

void AddTerms(const Element& e, const Exprs& sums, const Index& at) {
  Exprs terms;
  for (int64_t i = 0; i < sums.size(); ++i) terms.push_back(e.read(i, at));
  Accumulate(*e.op.callee(), sums, terms, e.code);
}

// The row-major offset of the element that the window at `place` selects.
Expr Selected(const Element& e, const Index& place) {
  const Shape& array = e.operand_shape(0);
  const Expr offset = e.code.Variable(ElementType::kS64, -1);
  const Expr best = e.code.Variable(array.type(), Zero(array.type()));
  ForEachTap(e.op.Get(attr::kWindow), array.dims(), place, e.code,
             [&](const Index& at, const Index& /*in_window*/) {
               const Expr rival = e.code.Let(array.type(), e.read(0, at));
               const Expr stays =
                   CallOnScalars(*e.op.callee(0), {best, rival}, e.code)[0];
               e.code.Block(Cat("if (", offset, " < 0 || !", stays, ")"), [&] {
                 e.code.Assign(best, rival);
                 e.code.Assign(offset, at.OffsetIn(Space(array.dims())));
               });
             });
  return offset;
}

// An element could be at any tap of a window, but at most this share of those
// windows exist.
double ShareOfTapsWithAWindow(const Window& window, const Shape& places) {
  double share = 1;
  for (int64_t i = 0; i < window.size(); ++i) {
    const WindowDim& dim = window[i];
    const int64_t covering =
        std::min((dim.size - 1) * dim.window_dilation / dim.stride + 1,
                 std::min(dim.size, places.dim(i)));
    share *= static_cast<double>(covering) / static_cast<double>(dim.size);
  }
  return share;
}

}  // namespace

DotOperand::DotOperand(const Instruction& dot, int64_t operand)
    : sizes(dot.operand(operand)->shape().dims()),
      batch(dot.Get(operand == 0 ? attr::kLhsBatchDims : attr::kRhsBatchDims)),
      terms(dot.Get(operand == 0 ? attr::kLhsContractingDims
                                 : attr::kRhsContractingDims)),
      free(OtherDims(std::ssize(sizes), Concat(batch, terms))) {}

namespace element {

Exprs Reduce(const Element& e) {
  const Shape& array = e.operand_shape(0);
  const Dims kept = OtherDims(array.rank(), e.op.Get(attr::kDimensions));
  const Dims reduced = OtherDims(array.rank(), kept);
  Exprs sums = StartSums(e);
  e.code.For(Space(Pick(array.dims(), reduced)), [&](const Index& term) {
    AddTerms(e, sums, Index().With(kept, e.index).With(reduced, term));
  });
  return sums;
}

Exprs ReduceWindow(const Element& e) {
  Exprs sums = StartSums(e);
  ForEachTap(e.op.Get(attr::kWindow), e.operand_shape(0).dims(), e.index,
             e.code, [&](const Index& at, const Index& /*in_window*/) {
               AddTerms(e, sums, at);
             });
  return sums;
}

// Each element asks the windows that cover it whether they select it, so no two
// threads write to one place.
Exprs SelectAndScatter(const Element& e) {
  const Window& window = e.op.Get(attr::kWindow);
  const Shape& source = e.operand_shape(1);
  const Expr sum = e.code.Variable(source.type(), e.read(2, Index()));
  e.code.For(SpaceOfWindow(window), [&](const Index& from_end) {
    Exprs place;
    Exprs exists;
    for (int64_t i = 0; i < window.size(); ++i) {
      const WindowDim& dim = window[i];
      const Expr start =
          e.code.LetIndex(e.index[i] * dim.base_dilation + dim.pad_low -
                          (dim.size - 1 - from_end[i]) * dim.window_dilation);
      place.push_back(start / dim.stride);
      exists.push_back(Compare(start, ">=", 0));
      exists.push_back(Compare(place[i], "<", source.dim(i)));
      if (dim.stride > 1)
        exists.push_back(Compare(start % dim.stride, "==", 0));
    }
    e.code.If(All(exists), [&] {
      const Expr own = e.index.OffsetIn(Space(e.op.shape().dims()));
      e.code.Repeat(ShareOfTapsWithAWindow(window, source), [&] {
        e.code.If(Compare(Selected(e, Index(place)), "==", own), [&] {
          Accumulate(*e.op.callee(1), {sum}, {e.read(1, Index(place))}, e.code);
        });
      });
    });
  });
  return {sum};
}

Exprs Dot(const Element& e) {
  const DotOperand lhs(e.op, 0);
  const DotOperand rhs(e.op, 1);
  // The result has the batch dimensions, then the free ones of each side.
  const Dims dims = Sequence(e.op.shape().rank());
  const Index row =
      e.index.Pick(DimSpan(dims).subspan(lhs.batch.size(), lhs.free.size()));
  const Index column = e.index.Pick(DimSpan(dims).last(rhs.free.size()));
  const ProductSum products(e.op);
  const Expr sum = e.code.Variable(products.type(), Zero(products.type()));
  e.code.For(lhs.SpaceOf(lhs.terms), [&](const Index& term) {
    e.code.Assign(
        sum, products.Plus(
                 sum, products.Factor(0, e.read(0, lhs.At(e.index, row, term))),
                 products.Factor(1, e.read(1, rhs.At(e.index, column, term)))));
  });
  return {products.Result(sum)};
}

Exprs Convolution(const Element& e) {
  const ConvolutionDims& labels = e.op.Get(attr::kDimLabels);
  const Window& window = e.op.Get(attr::kWindow);
  const auto spatial = [](DimSpan dims) { return dims.subspan(2); };
  const int64_t features = e.op.shape().dim(labels.output[1]);
  const int64_t group_features = e.operand_shape(1).dim(labels.kernel[1]);
  const Expr feature = e.code.LetIndex(e.index[labels.output[1]]);
  const auto group_of = [&](int64_t groups) {
    return groups == 1 ? 0 : feature / (features / groups);
  };
  const Expr batch = group_of(e.op.Get(attr::kBatchGroupCount)) *
                         e.op.shape().dim(labels.output[0]) +
                     e.index[labels.output[0]];
  const Expr first_feature =
      group_of(e.op.Get(attr::kFeatureGroupCount)) * group_features;

  const ProductSum products(e.op);
  const Expr sum = e.code.Variable(products.type(), Zero(products.type()));
  const auto add_tap = [&](const Index& at, const Index& in_window) {
    Exprs tap = in_window.coordinates();
    for (size_t i = 0; i < tap.size(); ++i) {
      if (window[i].reversed != 0) tap[i] = window[i].size - 1 - tap[i];
    }
    e.code.For(Space({group_features}), [&](const Index& in_group) {
      const Index in_input =
          Index()
              .With(labels.input[0], batch)
              .With(labels.input[1], first_feature + in_group[0])
              .With(spatial(labels.input), at);
      const Index in_kernel = Index()
                                  .With(labels.kernel[0], feature)
                                  .With(labels.kernel[1], in_group[0])
                                  .With(spatial(labels.kernel), Index(tap));
      e.code.Assign(sum,
                    products.Plus(sum, products.Factor(0, e.read(0, in_input)),
                                  products.Factor(1, e.read(1, in_kernel))));
    });
  };
  ForEachTap(window, Pick(e.operand_shape(0).dims(), spatial(labels.input)),
             e.index.Pick(spatial(labels.output)), e.code, add_tap);
  return {products.Result(sum)};
}

}  // namespace element
}  // namespace hlofuzz::gpu
