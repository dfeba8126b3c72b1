// No value is overwritten while it is still needed, and each is read where it
// was written.
//
// This uses neither the dataflow nor live ranges. It rehearses the schedule
// with a token for each array, and checks that each read finds the token that
// the module's meaning calls for. One trip shows all that a loop does to
// memory.

#include <map>
#include <utility>
#include <vector>

#include "base/status.h"
#include "ir/ops/op_table.h"
#include "passes/leaves.h"
#include "passes/lowering/in_place.h"
#include "passes/lowering/stages.h"

namespace hlofuzz {
namespace {

// Whether each element of the result of `kernel` depends on operand `number`
// only by the element that lies at the same offset. This does not call
// MayOverwrite, so that it can catch its faults.
bool ReadsOnlyWhereItWrites(const Instruction& kernel, int64_t number) {
  const Shape& read = kernel.operand(number)->shape();
  const Shape& written = kernel.shape();
  if (!read.is_array() || !written.is_array() ||
      read.WithType(written.type()) != written ||
      ByteSize(read) != ByteSize(written))
    return false;
  const auto is_pointwise = [&](const Instruction& op) {
    return (HasTrait(op.opcode(), kElementwise) || op.Is(Opcode::kCopy)) &&
           op.shape().dims() == read.dims();
  };
  if (!kernel.Is(Opcode::kFusion)) return is_pointwise(kernel);
  const Computation& fused = *kernel.callee();
  std::vector<bool> depends(fused.id_limit());
  depends[fused.parameter(number)->id()] = true;
  for (const Instruction* op : fused.PostOrder()) {
    for (const Instruction* operand : op->operands()) {
      if (!depends[operand->id()]) continue;
      if (!is_pointwise(*op)) return false;
      depends[op->id()] = true;
    }
  }
  return true;
}

class Rehearsal {
 public:
  Rehearsal(const Lowering& lowering, const BufferAssignment& buffers)
      : lowering_(lowering), buffers_(buffers) {}

  absl::Status Run() {
    const Computation& entry = *lowering_.module->entry();
    // These are written once, and a loop may come back for them at any time.
    InstructionList fixed(entry.parameters().begin(), entry.parameters().end());
    for (const Computation* computation :
         SequentialComputations(*lowering_.module)) {
      for (Instruction* op : computation->instructions()) {
        if (op->Is(Opcode::kConstant)) fixed.push_back(op);
      }
    }
    for (const Instruction* op : fixed) HLO_RETURN_IF_ERROR(Write(op));
    HLO_RETURN_IF_ERROR(Run(entry));
    fixed.push_back(entry.root());
    for (const Instruction* op : fixed)
      HLO_RETURN_IF_ERROR(Expect(op, op, "the end"));
    return absl::OkStatus();
  }

 private:
  struct Token {
    const Instruction* writer;
    int64_t leaf;

    bool operator==(const Token&) const = default;
  };
  struct Held {
    Token token;
    int64_t end;
  };
  // By start. Padding counts as part of an array.
  using Memory = std::map<int64_t, Held>;

  absl::Status Run(const Computation& computation) {
    const auto tokens_of = [&](const Instruction* op) -> auto& {
      return tokens_.at(op);
    };
    for (const Instruction* op : lowering_.schedule.at(&computation)) {
      if (auto forwarded = ForwardedLeaves<Token>(*op, tokens_of)) {
        tokens_[op] = *std::move(forwarded);
        continue;
      }
      switch (op->opcode()) {
        case Opcode::kParameter:
        case Opcode::kConstant: break;
        case Opcode::kBitcast: PassOn(op->operand(0), op); break;
        case Opcode::kCall:
          HLO_RETURN_IF_ERROR(Call(*op->callee(), op->operands()));
          PassOn(op->callee()->root(), op);
          break;
        case Opcode::kWhile: HLO_RETURN_IF_ERROR(Loop(*op)); break;
        case Opcode::kConditional: HLO_RETURN_IF_ERROR(Branch(*op)); break;
        default: HLO_RETURN_IF_ERROR(Launch(*op));
      }
    }
    return absl::OkStatus();
  }

  absl::Status Call(const Computation& callee, InstructionSpan arguments) {
    for (int64_t i = 0; i < arguments.size(); ++i)
      PassOn(arguments[i], callee.parameter(i));
    return Run(callee);
  }

  absl::Status Loop(const Instruction& loop) {
    Instruction* state = loop.while_body()->parameter(0);
    const Instruction* verdict = loop.while_condition()->root();
    HLO_RETURN_IF_ERROR(Expect(loop.operand(0), state, Describe(loop)));
    HLO_RETURN_IF_ERROR(Write(state));
    HLO_RETURN_IF_ERROR(Call(*loop.while_condition(), {state}));
    HLO_RETURN_IF_ERROR(Expect(verdict, verdict, Describe(loop)));
    HLO_RETURN_IF_ERROR(Expect(state, &loop, Describe(loop)));
    HLO_RETURN_IF_ERROR(Run(*loop.while_body()));
    HLO_RETURN_IF_ERROR(
        Expect(loop.while_body()->root(), state, Describe(loop)));
    return Write(&loop);
  }

  absl::Status Branch(const Instruction& op) {
    HLO_RETURN_IF_ERROR(Expect(op.operand(0), op.operand(0), Describe(op)));
    const Memory before = memory_;
    Memory untouched = memory_;
    for (int64_t i = 0; i < op.callee_count(); ++i) {
      memory_ = before;
      HLO_RETURN_IF_ERROR(Call(*op.callee(i), {op.operand(i + 1)}));
      HLO_RETURN_IF_ERROR(Expect(op.callee(i)->root(), &op, Describe(op)));
      std::erase_if(untouched, [&](const auto& entry) {
        return !Holds(entry.first, entry.second.token);
      });
    }
    memory_ = std::move(untouched);
    return Write(&op);
  }

  absl::Status Launch(const Instruction& op) {
    const std::string reader = Describe(op);
    for (const Instruction* operand : op.operands())
      HLO_RETURN_IF_ERROR(Expect(operand, operand, reader));
    HLO_RETURN_IF_ERROR(Write(&op));
    // Its threads go on reading while others write.
    const std::vector<int64_t>& results = buffers_.offsets.at(&op);
    for (int64_t i = 0; i < op.operand_count(); ++i) {
      const bool must_share = i < UpdatedOperandCount(op);
      const int64_t leaf = must_share ? i : 0;
      const bool shares =
          (must_share || ReadsOnlyWhereItWrites(op, i)) &&
          buffers_.offsets.at(op.operand(i))[0] == results[leaf];
      HLO_REQUIRE(shares || !must_share, reader, " does not lie where %",
                  op.operand(i)->name(), " does, which it updates");
      if (!shares)
        HLO_RETURN_IF_ERROR(Expect(op.operand(i), op.operand(i), reader));
    }
    return absl::OkStatus();
  }

  void PassOn(const Instruction* from, const Instruction* to) {
    std::vector<Token> tokens = tokens_.at(from);
    tokens_[to] = std::move(tokens);
  }

  // The first array that ends after `start`.
  Memory::iterator FirstPast(int64_t start) {
    const auto next = memory_.upper_bound(start);
    const bool overlaps =
        next != memory_.begin() && std::prev(next)->second.end > start;
    return overlaps ? std::prev(next) : next;
  }

  absl::Status Write(const Instruction* op) {
    const int64_t padding = lowering_.options.padding;
    std::vector<Token> tokens;
    for (const Shape& array : op->shape().Leaves()) {
      const Token token = tokens.emplace_back(op, std::ssize(tokens));
      if (ByteSize(array) == 0) continue;
      const int64_t offset = buffers_.offsets.at(op)[token.leaf];
      const int64_t start = offset - padding;
      const int64_t end = offset + ByteSize(array) + padding;
      HLO_REQUIRE(
          start >= 0 && end <= buffers_.bytes && offset % kBufferAlignment == 0,
          Describe(*op), " is out of bounds or out of line");
      memory_.erase(FirstPast(start), memory_.lower_bound(end));
      memory_[start] = {token, end};
    }
    tokens_[op] = std::move(tokens);
    return Expect(op, op, Describe(*op));
  }

  bool Holds(int64_t start, const Token& token) const {
    const auto found = memory_.find(start);
    return found != memory_.end() && found->second.token == token;
  }

  // That the arrays of `value` are now where those of `place` lie.
  absl::Status Expect(const Instruction* value, const Instruction* place,
                      absl::string_view reader) {
    const std::vector<Shape> arrays = value->shape().Leaves();
    for (size_t i = 0; i < arrays.size(); ++i) {
      const int64_t offset = buffers_.offsets.at(place)[i];
      const int64_t start = offset - lowering_.options.padding;
      const Token& token = tokens_.at(value)[i];
      if (ByteSize(arrays[i]) == 0 || Holds(start, token)) continue;
      const auto found = FirstPast(start);
      const bool is_taken =
          found != memory_.end() && found->first < offset + ByteSize(arrays[i]);
      return InvalidArgument(
          reader, " needs %", token.writer->name(), " at byte ", offset,
          is_taken ? ", where %" + found->second.token.writer->name() + " is"
                   : ", where it is not");
    }
    return absl::OkStatus();
  }

  const Lowering& lowering_;
  const BufferAssignment& buffers_;
  absl::flat_hash_map<const Instruction*, std::vector<Token>> tokens_;
  Memory memory_;
};

}  // namespace

absl::Status CheckBuffers(const Lowering& lowering,
                          const BufferAssignment& buffers) {
  return WithContext(Rehearsal(lowering, buffers).Run(), "buffers");
}

}  // namespace hlofuzz
