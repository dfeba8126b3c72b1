// x / 2  =>  x >> 1. It has a bug, which docs/own-pass.md goes on to find.

#include "passes/pass.h"
#include "passes/rewriter.h"
#include "passes/simplifier/rule.h"

namespace hlofuzz {
namespace {

bool Halve(Module& module) {
  Rewriter rewriter(module);
  return rewriter.RewriteEach([&](Instruction* op) {
    if (!op->Is(Opcode::kDivide) || !IsFree(*op) ||
        simplifier::IntegerSplatOf(op->operand(1)) != 2)
      return false;
    const Inserter add(*op);
    rewriter.Replace(op, add.Op(Opcode::kShiftRightLogical,
                                {op->operand(0), add.Splat(1, op->shape())}));
    return true;
  });
}

const PassRegistration kHalve({.name = "halve", .run = Halve});

}  // namespace
}  // namespace hlofuzz
