// Edits that leave every value as it is, but pass it on in nested tuples, which
// may also hold empty ones. Only cases for hlofuzz's own passes get them.

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "fuzz/generator/near_misses/editor.h"
#include "ir/graph/call_context.h"
#include "ir/graph/cloner.h"
#include "passes/inserter.h"

namespace hlofuzz {
namespace {

// A random way to put a number of values into one tuple. For three values, it
// might be ((c, ()), a, (b)).
class Packing {
 public:
  Packing(int64_t count, Choices& choices)
      : Packing(choices.Permutation(count), choices, /*levels=*/3) {}

  Instruction* Pack(const Inserter& add, InstructionSpan values) const {
    if (value_.has_value()) return values[*value_];
    InstructionList elements;
    for (const Packing& part : parts_)
      elements.push_back(part.Pack(add, values));
    return add.Tuple(elements);
  }

  InstructionList Unpack(Instruction* tuple) const {
    InstructionList values(count_);
    UnpackInto(values, tuple);
    return values;
  }

 private:
  explicit Packing(int64_t value) : value_(value) {}

  Packing(DimSpan values, Choices& choices, int levels)
      : count_(std::ssize(values)) {
    while (!values.empty()) {
      if (levels == 1 || !choices.Percent(35)) {
        parts_.push_back(Packing(values[0]));
        values.remove_prefix(1);
        continue;
      }
      const int64_t count = choices.Between(0, std::ssize(values));
      parts_.push_back(Packing(values.first(count), choices, levels - 1));
      values.remove_prefix(count);
    }
  }

  void UnpackInto(InstructionList& values, Instruction* packed) const {
    if (value_.has_value()) values[*value_] = packed;
    for (size_t i = 0; i < parts_.size(); ++i)
      parts_[i].UnpackInto(values, Inserter(*packed).Element(packed, i));
  }

  // The number of the one value that stands here, unless a tuple does.
  std::optional<int64_t> value_;
  std::vector<Packing> parts_;
  int64_t count_ = 1;
};

// The elements of a tuple, or else the value itself.
InstructionList PartsOf(Instruction* value) {
  if (!value->shape().is_tuple()) return {value};
  if (value->Is(Opcode::kTuple)) return value->spec().operands;
  InstructionList parts;
  for (int64_t i = 0; i < value->shape().tuple_size(); ++i)
    parts.push_back(Inserter(*value).Element(value, i));
  return parts;
}

int64_t PartCount(const Shape& shape) {
  return shape.is_tuple() ? shape.tuple_size() : 1;
}

// The reverse of PartsOf, for a value of `shape`.
Instruction* Whole(const Inserter& add, const Shape& shape,
                   InstructionSpan parts) {
  return shape.is_tuple() ? add.Tuple(parts) : parts[0];
}

// Makes `op` read its operands from one tuple, or from copies of that tuple.
bool ReadThroughTuple(Editor& editor, Instruction* op) {
  // XLA's scalar computations hold no tuples, but for their results.
  if (op->operands().empty() ||
      (!RunsInSequence(*op) && !IsFused(*op->parent())))
    return false;
  Choices& choices = editor.choices();
  const Inserter add(*op);
  const Packing packing(op->operand_count(), choices);
  Instruction* tuple = packing.Pack(add, op->operands());
  const bool copies = choices.Percent(50);
  for (int64_t i = 0; i < op->operand_count(); ++i) {
    Instruction* source =
        copies ? add.Shaped(Opcode::kCopy, tuple->shape(), {tuple}) : tuple;
    op->SetOperand(i, packing.Unpack(source)[i]);
  }
  return true;
}

// A computation that does what `callee` does, but takes one tuple of the shape
// `packed`. If `callee` has a single parameter, the tuple holds its parts.
Computation* TakingPacked(const Computation& callee, const Packing& packing,
                          const Shape& packed) {
  Module& module = *callee.parent();
  Computation* repacked = module.AddComputation(module.NumberedName("packed"));
  Instruction* parameter = repacked->AddParameter(packed);
  const InstructionList parts = packing.Unpack(parameter);
  InstructionList arguments = parts;
  if (callee.parameters().size() == 1)
    arguments = {
        Whole(Inserter(*parameter), callee.parameter(0)->shape(), parts)};
  repacked->set_root(InlineInto(*repacked, callee, arguments));
  // A pass would not see that a loop hands an element on unchanged.
  if (arguments.size() == 1 && arguments[0]->Is(Opcode::kTuple)) {
    for (Instruction* read : arguments[0]->users()) {
      if (read->Is(Opcode::kGetTupleElement))
        repacked->ReplaceUses(read, parts[read->Get(attr::kIndex)]);
    }
  }
  return repacked;
}

void PackResult(Computation& callee, const Packing& packing) {
  Instruction* root = callee.root();
  callee.set_root(packing.Pack(Inserter(*root), PartsOf(root)));
}

// Gives a call, a fusion, a conditional or a loop other tuples for its operands
// and its result.
bool Repack(Editor& editor, Instruction* op) {
  const bool is_branch = op->Is(Opcode::kConditional);
  const bool is_loop = op->Is(Opcode::kWhile);
  if (!(is_branch || is_loop || op->Is(Opcode::kCall) ||
        op->Is(Opcode::kFusion)) ||
      op->operands().empty() || op->has_control_edges())
    return false;
  Choices& choices = editor.choices();
  const Inserter add(*op);
  const Packing results(PartCount(op->shape()), choices);
  InstructionSpec spec = op->spec();
  // A conditional keeps its selector.
  spec.operands.resize(is_branch ? 1 : 0);
  for (int64_t i = 0; i < op->callee_count(); ++i) {
    const InstructionSpan arguments =
        is_branch ? op->operands().subspan(i + 1, 1) : op->operands();
    const InstructionList parts =
        arguments.size() == 1 ? PartsOf(arguments[0]) : op->spec().operands;
    const Packing packing =
        is_loop ? results : Packing(std::ssize(parts), choices);
    // The condition and the body of a loop share its operand.
    if (is_branch || i == 0) spec.operands.push_back(packing.Pack(add, parts));
    Computation* callee =
        TakingPacked(*op->callee(i), packing, spec.operands.back()->shape());
    spec.callees[i].computation = callee;
    if (is_loop && i == 0) continue;
    PackResult(*callee, results);
    spec.shape = callee->root()->shape();
  }
  Instruction* repacked = op->parent()->Add(std::move(spec));
  op->parent()->ReplaceUses(op,
                            Whole(add, op->shape(), results.Unpack(repacked)));
  return true;
}

// Replaces `op`, which reads an element of a tuple, by a call that takes the
// whole tuple and the other operands. Passes that follow the users of a tuple
// expect each to be a get-tuple-element.
bool ReadWholeTuple(Editor& /*editor*/, Instruction* op) {
  const auto is_read = [](const Instruction* value) {
    return value->Is(Opcode::kGetTupleElement);
  };
  if (std::ranges::none_of(op->operands(), is_read) || op->is_root() ||
      op->Is(Opcode::kFusion) || op->has_control_edges() ||
      !RunsInSequence(*op))
    return false;
  Module& module = *op->parent()->parent();
  Computation* callee = module.AddComputation(module.NumberedName("whole"));
  InstructionSpec spec = op->spec();
  InstructionList arguments;
  for (Instruction*& operand : spec.operands) {
    arguments.push_back(is_read(operand) ? operand->operand(0) : operand);
    Instruction* parameter = callee->AddParameter(arguments.back()->shape());
    operand = !is_read(operand)
                  ? parameter
                  : Inserter(*parameter)
                        .Shaped(Opcode::kGetTupleElement, operand->shape(),
                                {parameter}, operand->attributes());
  }
  callee->set_root(callee->Add(std::move(spec)));
  op->parent()->ReplaceUses(
      op, Inserter(*op).Op(Opcode::kCall, arguments, {}, {callee}));
  return true;
}

constexpr Edit kTupleEdits[] = {
    {ReadThroughTuple, 4}, {Repack, 5}, {ReadWholeTuple, 3, 80}};

}  // namespace

absl::Span<const Edit> TupleEdits() { return kTupleEdits; }

}  // namespace hlofuzz
