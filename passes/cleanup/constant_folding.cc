// Evaluates an instruction whose operands are constants, with the reference
// interpreter:
//
//   add(2, 3)  =>  5
//
// A broadcast of a constant, or an iota, counts as an operand but is not folded
// itself, since it is smaller than its value. Neither is what would be slow.

#include <algorithm>
#include <optional>
#include <vector>

#include "passes/analysis/folder.h"
#include "passes/inserter.h"
#include "passes/pass.h"
#include "passes/rewriter.h"

namespace hlofuzz {
namespace {

// Each reader of a tuple looks at all of it.
constexpr int64_t kMaxFoldedElements = 64;

bool IsCompactConstant(const Instruction* op) {
  return op->Is(Opcode::kConstant) || op->Is(Opcode::kIota) ||
         (op->Is(Opcode::kBroadcast) && op->operand(0)->Is(Opcode::kConstant));
}

bool IsConstantOrTupleOfThem(const Instruction* op) {
  return IsCompactConstant(op) ||
         (op->Is(Opcode::kTuple) && op->operand_count() <= kMaxFoldedElements &&
          std::ranges::all_of(op->operands(), IsCompactConstant));
}

bool FoldConstants(Module& module) {
  Rewriter rewriter(module);
  return rewriter.RewriteEach([&](Instruction* op) {
    // A custom-call is the back end's to compute.
    if (op->operands().empty() || IsCompactConstant(op) ||
        op->Is(Opcode::kTuple) || op->Is(Opcode::kCustomCall) || !IsFree(*op) ||
        !std::ranges::all_of(op->operands(), IsConstantOrTupleOfThem)) {
      return false;
    }
    const std::optional<Literal> value = Folder().ValueOf(*op);
    if (!value.has_value()) return false;
    rewriter.Replace(op, Inserter(*op).Constants(op->shape(), *value));
    return true;
  });
}

const PassRegistration kConstantFolding({
    .name = "constant-folding",
    .description = "Evaluates instructions whose operands are constants",
    .run = FoldConstants,
});

}  // namespace
}  // namespace hlofuzz
