#include <memory>
#include <string>

#include "gpu_exec/emitter/element_rules.h"
#include "gpu_exec/emitter/scalars.h"

namespace hlofuzz::gpu {

Index ClampedStart(const Instruction& op, const Shape& block,
                   Element::Reader read, Code& code) {
  const Shape& array = op.operand(0)->shape();
  Exprs start;
  for (int64_t dim = 0; dim < array.rank(); ++dim) {
    const Expr wanted = read(op.operand_count() - array.rank() + dim, Index());
    start.push_back(code.LetIndex(
        Call("ints::ClampStart", {wanted, array.dim(dim) - block.dim(dim)})));
  }
  return Index(start);
}

Address AddressOf(const Indexing& indexing, const Shape& array,
                  const Shape& indices, const Shape& blocks,
                  const Index& in_blocks,
                  absl::FunctionRef<Expr(const Index&)> read_indices,
                  Code& code) {
  const Index in_indices =
      Index(Exprs(indices.rank(), 0))
          .With(indexing.BatchDimsOfIndices(indices.rank()),
                in_blocks.Pick(OtherDims(blocks.rank(), indexing.window_dims)));
  const Dims window_dims = indexing.WindowDimsOfOperand(array.rank());
  Index index = Index(Exprs(array.rank(), 0))
                    .With(window_dims, in_blocks.Pick(indexing.window_dims))
                    .With(indexing.operand_batch_dims,
                          in_indices.Pick(indexing.indices_batch_dims));
  Dims block_sizes(array.rank(), 1);
  for (size_t i = 0; i < window_dims.size(); ++i)
    block_sizes[window_dims[i]] = blocks.dim(indexing.window_dims[i]);

  Exprs fits;
  for (int64_t part = 0; part < indexing.indexed_dims.size(); ++part) {
    const int64_t dim = indexing.indexed_dims[part];
    const Expr wanted = code.Let(
        indices.type(),
        read_indices(indexing.index_vector_dim < indices.rank()
                         ? in_indices.With(indexing.index_vector_dim, part)
                         : in_indices));
    const Expr start = code.LetIndex(
        Call("ints::ClampStart", {wanted, array.dim(dim) - block_sizes[dim]}));
    fits.push_back(Compare(start, "==", wanted));
    index = index.With(dim, start + index[dim]);
  }
  return {index, All(fits)};
}

namespace element {

Exprs Constant(const Element& e) {
  const Literal& value = e.op.Get(attr::kValue);
  if (value.size() == 1) return {ScalarText(value)};
  std::string bytes;
  for (const char byte : value.bytes())
    absl::StrAppend(&bytes, static_cast<uint8_t>(byte), ",");
  const std::string& table = e.code.Need(std::make_shared<Definition>(Named(
      "static __device__ const u8", "table", Cat("[] = {", bytes, "};\n"))));
  return {Call(Cat("ElementOf<", value.type(), ">"),
               {Expr(table), e.index.OffsetIn(Space(value.shape().dims()))})};
}

Exprs Iota(const Element& e) {
  return {Call(Cat("Convert<", e.op.shape().type(), ">"),
               {e.index[e.op.Get(attr::kIotaDimension)]})};
}

// A reshape and a bitcast-convert are bitcasts between row-major arrays.
Exprs Bitcast(const Element& e) {
  const auto memory_of = [&](const Shape& array) {
    return e.op.Is(Opcode::kBitcast) ? array : Space(array.dims());
  };
  const auto read = [&](const Expr& offset) {
    return e.read(
        0, Index::At(e.code.LetIndex(offset), memory_of(e.operand_shape(0))));
  };
  const ElementType from = e.operand_shape(0).type();
  const ElementType to = e.op.shape().type();
  const Expr offset =
      e.code.LetIndex(e.index.OffsetIn(memory_of(e.op.shape())));
  if (from == to) return {read(offset)};
  if (BitWidth(from) >= BitWidth(to)) {
    const int64_t count = BitWidth(from) / BitWidth(to);
    const Expr whole = e.code.Let(from, read(offset / count));
    if (BitWidth(to) < 8)
      return {Call(Cat("PartOf<", to, ">"), {whole, offset % count})};
    return {Call(Cat("ElementOf<", to, ">"),
                 {Expr(Cat("&", whole)), offset % count})};
  }
  const int64_t count = BitWidth(to) / BitWidth(from);
  const Array parts = e.code.Local(Shape::Array(from, {count}));
  e.code.For(parts.shape, [&](const Index& part) {
    e.code.Assign(parts[part], read(offset * count + part[0]));
  });
  if (BitWidth(from) < 8)
    return {Call(Cat("Joined<", to, ">"), {Expr(parts.name), count})};
  return {Call(Cat("BitCast<", to, ">"), {Expr(parts.name)})};
}

Exprs Broadcast(const Element& e) {
  return {e.read(0, e.index.Pick(e.op.Get(attr::kDimensions)))};
}

Exprs Transpose(const Element& e) {
  return {e.read(0, Index().With(e.op.Get(attr::kDimensions), e.index))};
}

Exprs Reverse(const Element& e) {
  Exprs at = e.index.coordinates();
  for (const int64_t dim : e.op.Get(attr::kDimensions))
    at[dim] = e.op.shape().dim(dim) - 1 - at[dim];
  return {e.read(0, Index(at))};
}

Exprs Slice(const Element& e) {
  Exprs at;
  for (const SliceDim& dim : e.op.Get(attr::kSlice))
    at.push_back(e.index[std::ssize(at)] * dim.stride + dim.start);
  return {e.read(0, Index(at))};
}

Exprs DynamicSlice(const Element& e) {
  Exprs at = ClampedStart(e.op, e.op.shape(), e.read, e.code).coordinates();
  for (int64_t dim = 0; dim < at.size(); ++dim)
    at[dim] = at[dim] + e.index[dim];
  return {e.read(0, Index(at))};
}

Exprs DynamicUpdateSlice(const Element& e) {
  const Shape& update = e.operand_shape(1);
  Exprs at = ClampedStart(e.op, update, e.read, e.code).coordinates();
  Exprs inside;
  for (int64_t dim = 0; dim < at.size(); ++dim) {
    at[dim] = e.code.LetIndex(e.index[dim] - at[dim]);
    inside.push_back(Compare(at[dim], ">=", 0));
    inside.push_back(Compare(at[dim], "<", update.dim(dim)));
  }
  return {Choose(All(inside), e.read(1, Index(at)), e.read(0, e.index))};
}

Exprs Concatenate(const Element& e) {
  const int64_t dim = e.op.Get(attr::kDimensions)[0];
  const Expr at = e.code.LetIndex(e.index[dim]);
  std::optional<Expr> rest;
  int64_t end = e.op.shape().dim(dim);
  for (int64_t i = e.op.operand_count() - 1; i >= 0; --i) {
    const int64_t start = end - e.operand_shape(i).dim(dim);
    if (start == end) continue;
    const Expr own = e.read(i, e.index.With(dim, at - start));
    rest = rest.has_value() ? Choose(Compare(at, "<", end), own, *rest) : own;
    end = start;
  }
  return {*rest};
}

Exprs Pad(const Element& e) {
  Exprs at;
  Exprs inside;
  for (const auto [low, high, interior] : e.op.Get(attr::kPadding)) {
    const int64_t dim = std::ssize(at);
    const Expr spread = e.code.LetIndex(e.index[dim] - low);
    at.push_back(spread / (interior + 1));
    if (low > 0) inside.push_back(Compare(spread, ">=", 0));
    if (interior > 0)
      inside.push_back(Compare(spread % (interior + 1), "==", 0));
    if (high > 0)
      inside.push_back(Compare(at[dim], "<", e.operand_shape(0).dim(dim)));
  }
  return {Choose(All(inside), e.read(0, Index(at)), e.read(1, Index()))};
}

Exprs Gather(const Element& e) {
  const Address address = AddressOf(
      Indexing::OfGather(e.op.attributes()), e.operand_shape(0),
      e.operand_shape(1), e.op.shape(), e.index,
      [&](const Index& at) { return e.read(1, at); }, e.code);
  return {e.read(0, address.index)};
}

}  // namespace element
}  // namespace hlofuzz::gpu
