#include "gpu_exec/emitter/op_writer.h"

#include <algorithm>

#include "base/status.h"

namespace hlofuzz::gpu {
namespace {

// Small, so that even the small arrays of generated cases take several blocks,
// and each thread several turns of its loop.
constexpr int64_t kThreadsInABlock = 32;
constexpr int64_t kIndicesForAThread = 2;
constexpr int64_t kMaxBlocks = 4096;

// The parameters of a kernel have 4 KiB.
constexpr size_t kMaxBuffers = 512;

void AddLeaves(const Shape& shape, absl::string_view stem,
               std::vector<Array>& arrays) {
  for (const Shape& leaf : shape.Leaves())
    arrays.push_back({Cat(stem, arrays.size()), leaf});
}

}  // namespace

OpWriter::OpWriter(const Instruction& op, EmitterState& state)
    : op_(op), state_(state) {
  for (const Instruction* operand : op.operands())
    AddLeaves(operand->shape(), "in", inputs_);
  AddLeaves(op.shape(), "out", outputs_);
}

OpWriter::OpWriter(const Instruction& op, std::vector<Array> inputs,
                   std::vector<Array> outputs, Code& function)
    : op_(op),
      state_(function.state()),
      inputs_(std::move(inputs)),
      outputs_(std::move(outputs)),
      function_(&function) {}

void OpWriter::Write() {
  absl::Status status = FindOpRule(op_.opcode())(*this);
  if (has_blocks() &&
      inputs_.size() + outputs_.size() + scratch_.size() > kMaxBuffers)
    status = Unimplemented("a kernel takes at most ", kMaxBuffers, " arrays");
  if (!status.ok())
    state_.status.Update(
        Unimplemented("cannot emit ", Describe(op_), ": ", status.message()));
}

Array OpWriter::Scratch(const Shape& shape) {
  if (!has_blocks()) return function_->Local(shape);
  AddLeaves(Shape::Array(shape.type(), shape.dims()), "scratch", scratch_);
  return scratch_.back();
}

void OpWriter::ForEach(const Shape& space,
                       absl::FunctionRef<void(Code&, const Index&)> body) {
  Phase(space.element_count(), [&](Code& code) {
    Share(space, code, [&](const Index& index) { body(code, index); });
  });
}

void OpWriter::Phase(int64_t work, Body body) {
  if (work == 0) return;
  if (!has_blocks()) return body(*function_);
  const int64_t threads = CeilOfRatio(work, kIndicesForAThread);
  PhaseOn({std::min(CeilOfRatio(threads, kThreadsInABlock), kMaxBlocks),
           std::min(threads, kThreadsInABlock)},
          body);
}

void OpWriter::Share(const Shape& space, Code& code,
                     Code::IndexBody body) const {
  if (!has_blocks() || space.element_count() == 0) return code.For(space, body);
  code.For(Expr("ThreadInGrid()"), space.element_count(), Expr("GridSize()"),
           CeilOfRatio(space.element_count(), grid_.blocks * grid_.threads),
           [&](const Expr& i) { body(Index::At(i, space)); });
}

void OpWriter::PhaseOn(const Grid& grid, Body body) {
  grid_ = grid;
  Code code(state_);
  body(code);
  std::string prologue;
  int64_t count = 0;
  for (const std::vector<Array>* arrays : {&inputs_, &outputs_, &scratch_}) {
    for (const Array& array : *arrays) {
      const std::string type =
          Cat(arrays == &inputs_ ? "const " : "", array.type(), "*");
      absl::StrAppend(&prologue, "  ", type, " const ", array.name, " = (",
                      type, ")buffers.at[", count++, "];\n");
    }
  }
  kernels_.push_back(
      {std::move(code).Finish("extern \"C\" __global__ void", op_.opcode_name(),
                              Cat("(Buffers<", count, "> buffers)"), prologue),
       grid});
}

}  // namespace hlofuzz::gpu
