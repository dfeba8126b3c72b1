#include "tests/support/planted_passes.h"

#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <utility>

#include "base/status.h"

namespace hlofuzz {

// The public interface cannot break the caller maps or the lists of uses, so
// these two faults reach behind it.
class GraphTestPeer {
 public:
  static void RetargetUnrecorded(Instruction& caller, Computation* callee) {
    caller.spec_.callees[0].computation = callee;
  }
  static void SetOperandUnrecorded(Instruction& user, int64_t index,
                                   Instruction* operand) {
    user.spec_.operands[index] = operand;
  }
};

namespace {

using Fault = bool (*)(Instruction& instruction);

bool DropSideEffect(Instruction& op) {
  if (!op.Get(attr::kCustomCallHasSideEffect)) return false;
  op.mutable_attributes().Remove(AttributeId::kCustomCallHasSideEffect);
  return true;
}

// Does `fault` to the first instruction that it applies to.
std::function<absl::StatusOr<bool>(Module&)> Once(Fault fault,
                                                  bool admits_it = true) {
  return [=](Module& module) {
    for (const Computation* computation : module.computations()) {
      for (Instruction* instruction : computation->instructions()) {
        if (fault(*instruction)) return admits_it;
      }
    }
    return false;
  };
}

bool IsSubtractionOfTwo(const Instruction& op) {
  return op.Is(Opcode::kSubtract) && op.operand(0) != op.operand(1);
}

bool SwapSubtraction(Instruction& op) {
  if (!IsSubtractionOfTwo(op)) return false;
  Instruction* first = op.operand(0);
  op.SetOperand(0, op.operand(1));
  op.SetOperand(1, first);
  return true;
}

// x + 0 is not x for x = -0.
bool AddZero(Instruction& op) {
  if (!op.Is(Opcode::kNegate) || !IsFloat(op.shape().type())) return false;
  Computation& computation = *op.parent();
  Instruction* zero =
      computation.Add({.opcode = Opcode::kConstant,
                       .shape = op.shape(),
                       .attributes = {attr::kValue, Literal(op.shape())}});
  computation.ReplaceUses(&op, computation.Add({.opcode = Opcode::kAdd,
                                                .shape = op.shape(),
                                                .operands = {&op, zero}}));
  return true;
}

bool LoopForever(Instruction& op) {
  if (!op.Is(Opcode::kWhile)) return false;
  const Literal yes = Literal::Integer(ElementType::kPred, 1);
  op.while_condition()->set_root(
      op.while_condition()->Add({.opcode = Opcode::kConstant,
                                 .shape = yes.shape(),
                                 .attributes = {attr::kValue, yes}}));
  return true;
}

bool CallUnknownLibrary(Instruction& op) {
  if (!op.Is(Opcode::kSubtract)) return false;
  op.parent()->ReplaceUses(
      &op,
      op.parent()->Add({.opcode = Opcode::kCustomCall,
                        .shape = op.shape(),
                        .operands = {op.operand(0), op.operand(1)},
                        .attributes = {attr::kCustomCallTarget, "minus"}}));
  return true;
}

bool CopyRoot(Instruction& op) {
  if (!op.is_root() || op.parent()->is_entry()) return false;
  op.parent()->set_root(op.parent()->Add(
      {.opcode = Opcode::kCopy, .shape = op.shape(), .operands = {&op}}));
  return true;
}

bool RemoveCallee(Instruction& op) {
  if (op.callees().empty()) return false;
  op.parent()->parent()->RemoveComputation(op.callee());
  return true;
}

bool ForgetUse(Instruction& op) {
  if (!IsSubtractionOfTwo(op)) return false;
  GraphTestPeer::SetOperandUnrecorded(op, 0, op.operand(1));
  return true;
}

bool Recurse(Instruction& op) {
  if (!op.Is(Opcode::kCall)) return false;
  InstructionSpec call = op.spec();
  call.operands = {op.callee()->parameters().begin(),
                   op.callee()->parameters().end()};
  op.callee()->Add(std::move(call));
  return true;
}

bool ForgetCaller(Instruction& op) {
  if (!op.Is(Opcode::kCall)) return false;
  Computation* other = op.parent()->parent()->AddComputation("other");
  other->set_root(other->AddParameter(op.shape()));
  GraphTestPeer::RetargetUnrecorded(op, other);
  return true;
}

bool MisshapeOperand(Instruction& op) {
  if (!IsSubtractionOfTwo(op)) return false;
  op.SetOperand(0, op.parent()->Add({.opcode = Opcode::kTuple}));
  return true;
}

bool WrapResult(Instruction& op) {
  if (!op.is_root() || !op.parent()->is_entry()) return false;
  op.parent()->set_root(op.parent()->Add({.opcode = Opcode::kTuple,
                                          .shape = Shape::Tuple({op.shape()}),
                                          .operands = {&op}}));
  return true;
}

bool Crash(Instruction& op) {
  if (!op.Is(Opcode::kWhile)) return false;
  std::fputs("last words", stderr);
  std::abort();
}

bool Hang(Instruction& op) {
  while (op.Is(Opcode::kWhile)) pause();
  return false;
}

// It visits a callee once for each path that leads to it.
uint64_t PathsFrom(const Computation& computation) {
  uint64_t paths = 1;
  for (const Instruction* op : computation.instructions()) {
    for (const auto [role, callee] : op->callees()) paths += PathsFrom(*callee);
  }
  return paths;
}

}  // namespace

PlantedPasses::PlantedPasses() {
  const Pass passes[] = {
      {"planted-wrong-result", "Swaps the operands of a subtraction",
       Once(SwapSubtraction)},
      {"planted-signed-zero", "Adds zero to a float", Once(AddZero)},
      {"planted-out-of-range", "Swaps them too, and claims only the range",
       Once(SwapSubtraction), Keeps::kTheRange},
      {"planted-lost-effect", "Takes a side effect from a custom-call",
       Once(DropSideEffect)},
      {"planted-endless-loop", "Makes a loop endless", Once(LoopForever)},
      {"planted-dangling", "Removes a computation that is called",
       Once(RemoveCallee)},
      {"planted-uses", "Sets an operand without recording the use",
       Once(ForgetUse)},
      {"planted-call-graph", "Makes a computation call itself", Once(Recurse)},
      {"planted-caller-maps", "Retargets a call without recording it",
       Once(ForgetCaller)},
      {"planted-verifier", "Subtracts from a tuple", Once(MisshapeOperand)},
      {"planted-signature", "Wraps the result in a tuple", Once(WrapResult)},
      {"planted-unchanged", "Changes the module and denies it",
       Once(SwapSubtraction, false)},
      {"planted-crash", "Aborts at a loop", Once(Crash)},
      {"planted-hang", "Stops at a loop", Once(Hang)},
      {"planted-exponential", "Follows every path through the call graph",
       [](Module& module) { return PathsFrom(*module.entry()) == 0; }},
      {"planted-error", "Fails",
       [](Module&) { return InvalidArgument("no luck"); }},
      {"planted-unknown-call", "Subtracts with an unknown custom-call",
       Once(CallUnknownLibrary)},
      {"planted-copies-root", "Copies the result of any callee",
       Once(CopyRoot)},
      {"planted-declines", "Declines",
       [](Module&) { return Unimplemented("not for me"); }},
  };
  for (const Pass& pass : passes) registrations_.emplace_back(pass);
}

}  // namespace hlofuzz
