#include "fuzz/oracle/known_part.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "ir/graph/module_directives.h"
#include "passes/inserter.h"
#include "passes/pipeline.h"
#include "reference_interp/core/runnable.h"

namespace hlofuzz {
namespace {

// For each array of a value, whether it depends on an unknown op.
using Doubts = std::vector<bool>;

bool AnyOf(const Doubts& doubts) {
  return std::ranges::count(doubts, true) > 0;
}

Doubts Either(Doubts a, const Doubts& b) {
  for (size_t i = 0; i < a.size(); ++i) a[i] = a[i] || b[i];
  return a;
}

// Follows unknown values through tuples, calls, branches and loops. Each
// computation must have one call site.
class DoubtTracer {
 public:
  Doubts Trace(const Computation& computation,
               const std::vector<Doubts>& arguments) {
    for (const Instruction* op : computation.PostOrder()) {
      Doubts doubts = op->Is(Opcode::kParameter)
                          ? arguments[op->Get(attr::kParameterNumber)]
                          : Of(*op);
      doubts_[op] = std::move(doubts);
    }
    return doubts_[computation.root()];
  }

  // Whether nothing of the instruction's value can be worked out.
  bool IsLost(const Instruction& op) const {
    const auto found = doubts_.find(&op);
    if (found == doubts_.end() || op.Is(Opcode::kParameter)) return false;
    const Doubts& doubts = found->second;
    return doubts.empty() ? !CheckRunnable(op).ok()
                          : std::ranges::count(doubts, false) == 0;
  }

 private:
  Doubts Of(const Instruction& op);
  Doubts OfLoop(const Instruction& loop, Doubts state);

  absl::flat_hash_map<const Instruction*, Doubts> doubts_;
};

Doubts DoubtTracer::OfLoop(const Instruction& loop, Doubts state) {
  for (Doubts before; before != state;) {
    before = state;
    state = Either(state, Trace(*loop.callee(1), {state}));
  }
  return AnyOf(Trace(*loop.callee(0), {state})) ? Doubts(state.size(), true)
                                                : state;
}

Doubts DoubtTracer::Of(const Instruction& op) {
  std::vector<Doubts> operands;
  Doubts joined;
  for (const Instruction* operand : op.operands()) {
    operands.push_back(doubts_[operand]);
    joined.insert(joined.end(), operands.back().begin(), operands.back().end());
  }
  const auto count = std::ssize(op.shape().Leaves());
  if (IsUnknownOp(op)) return Doubts(count, true);
  switch (op.opcode()) {
    case Opcode::kTuple:
    case Opcode::kOptBarrier: return joined;
    case Opcode::kGetTupleElement: {
      auto first = joined.begin();
      for (int64_t i = 0; i < op.Get(attr::kIndex); ++i)
        first += std::ssize(op.operand(0)->shape().element(i).Leaves());
      return Doubts(first, first + count);
    }
    case Opcode::kCall:
    case Opcode::kFusion: return Trace(*op.callee(0), operands);
    case Opcode::kWhile: return OfLoop(op, operands[0]);
    case Opcode::kConditional: {
      Doubts doubts(count, AnyOf(operands[0]));
      for (int64_t i = 0; i < op.callee_count(); ++i)
        doubts = Either(doubts, Trace(*op.callee(i), {operands[i + 1]}));
      return doubts;
    }
    default:
      return Doubts(count, AnyOf(joined) || (op.callee_count() > 0 &&
                                             !CheckRunnable(op).ok()));
  }
}

// Null for a shape that has no values.
Instruction* ZerosOf(const Inserter& add, const Shape& shape) {
  if (shape.type() == ElementType::kToken) return add.Op(Opcode::kAfterAll, {});
  if (!shape.is_tuple())
    return HasValues(shape.type()) && !shape.is_unbounded()
               ? add.Splat(0, shape)
               : nullptr;
  InstructionList elements;
  for (const Shape& element : shape.elements())
    elements.push_back(ZerosOf(add, element));
  return std::ranges::count(elements, nullptr) > 0 ? nullptr
                                                   : add.Tuple(elements);
}

bool PutZerosForLostValues(Computation& computation,
                           const DoubtTracer& tracer) {
  // Users come first, so that only the last of a chain needs zeros.
  std::vector<Instruction*> users_first = computation.PostOrder();
  std::ranges::reverse(users_first);
  for (Instruction* op : users_first) {
    if (!tracer.IsLost(*op)) continue;
    if (op->is_root() || !op->uses().empty()) {
      Instruction* zeros = ZerosOf(Inserter(*op), op->shape());
      if (zeros == nullptr) return false;
      computation.ReplaceUses(op, zeros);
    }
    computation.Remove(op);
  }
  return true;
}

void AppendArrays(Instruction* value, InstructionList& arrays) {
  if (!value->shape().is_tuple()) return arrays.push_back(value);
  for (int64_t i = 0; i < value->shape().tuple_size(); ++i)
    AppendArrays(Inserter(*value).Element(value, i), arrays);
}

}  // namespace

std::unique_ptr<Module> KnownPartOf(const Module& module) {
  if (CheckRunnable(module).ok()) return nullptr;
  std::unique_ptr<Module> part = module.Clone();
  if (!FindPass("flatten-call-graph")->run(*part).ok()) return nullptr;
  Computation& entry = *part->entry();
  std::vector<Doubts> arguments;
  for (const Instruction* parameter : entry.parameters())
    arguments.emplace_back(parameter->shape().Leaves().size(), false);
  DoubtTracer tracer;
  const Doubts doubts = tracer.Trace(entry, arguments);
  if (std::ranges::count(doubts, false) == 0) return nullptr;
  for (Computation* computation : part->computations()) {
    if (!PutZerosForLostValues(*computation, tracer)) return nullptr;
  }
  const Inserter add(*entry.root());
  InstructionList outputs;
  AppendArrays(entry.root(), outputs);
  for (size_t i = 0; i < outputs.size(); ++i) {
    if (doubts[i])
      outputs[i] = add.Constant(Literal(Shape::Array(ElementType::kF32, {0})));
  }
  entry.set_root(add.Tuple(outputs));
  ForgetEntrySignature(*part);
  part->RemoveUnreachable();
  part->Compact();
  return CheckRunnable(*part).ok() ? std::move(part) : nullptr;
}

}  // namespace hlofuzz
