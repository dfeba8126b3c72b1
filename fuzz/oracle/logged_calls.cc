#include "fuzz/oracle/logged_calls.h"

#include <algorithm>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "ir/builder/builder.h"
#include "ir/graph/cloner.h"
#include "ir/graph/module_directives.h"
#include "passes/inserter.h"
#include "reference_interp/library/linalg_call.h"

namespace hlofuzz {
namespace {

// The operands of a call, and then the arrays of its result.
std::vector<Shape> LoggedShapes(const Instruction& call) {
  std::vector<Shape> shapes;
  for (const Instruction* operand : call.operands())
    shapes.push_back(operand->shape());
  for (const Shape& array : call.shape().Leaves()) shapes.push_back(array);
  return shapes;
}

class Logger {
 public:
  Logger(Module& module, absl::Span<const CallKind> kinds)
      : module_(module), kinds_(kinds) {}

  // Finds the computations that need the log. False if it cannot reach one.
  bool Plan();
  Instruction* EmptyLog(const Inserter& add) const;
  // Passes `log` through each of `ops` that needs it, and returns the last one.
  Instruction* PassThrough(const std::vector<Instruction*>& ops,
                           Instruction* log);

 private:
  bool CallsLogger(const Instruction& op) const {
    return std::ranges::any_of(op.callees(), [&](const Callee& callee) {
      return loggers_.contains(callee.computation);
    });
  }
  Instruction* Append(Instruction* call, Instruction* log) const;
  // Replaces a call, a while or a conditional.
  Instruction* HandTo(Instruction* op, Instruction* log);
  // A copy of `callee` that takes (arguments..., log). It gives (result, log),
  // or for a loop's test only the result.
  Computation* WithLog(const Computation& callee, const Shape& packed,
                       bool is_test = false);

  Module& module_;
  absl::Span<const CallKind> kinds_;
  absl::flat_hash_set<const Computation*> loggers_;
  absl::flat_hash_map<std::pair<const Computation*, bool>, Computation*>
      copies_;
};

bool Logger::Plan() {
  for (const Computation* computation : module_.PostOrder()) {
    for (const Instruction* op : computation->instructions()) {
      const bool is_logged = LinalgCall::Of(*op).has_value();
      if (!is_logged && !CallsLogger(*op)) continue;
      const bool is_reachable =
          is_logged
              ? std::ranges::none_of(LoggedShapes(*op), &Shape::is_dynamic)
              : op->Is(Opcode::kCall) || op->Is(Opcode::kConditional) ||
                    (op->Is(Opcode::kWhile) &&
                     !loggers_.contains(op->callee(0)));
      if (!is_reachable || op->has_control_edges()) return false;
      loggers_.insert(computation);
    }
  }
  return true;
}

Instruction* Logger::EmptyLog(const Inserter& add) const {
  InstructionList pages;
  for (const CallKind& kind : kinds_) {
    InstructionList page = {add.Splat(0, Shape::Scalar(ElementType::kS32))};
    for (const Shape& shape : LoggedShapes(*kind.example))
      page.push_back(add.Splat(
          0,
          Shape::Array(shape.type(), Concat({kind.capacity}, shape.dims()))));
    pages.push_back(add.Tuple(page));
  }
  return add.Tuple(pages);
}

Instruction* Logger::Append(Instruction* call, Instruction* log) const {
  const Inserter add(*call);
  InstructionList arrays(call->operands().begin(), call->operands().end());
  if (call->shape().is_array()) arrays.push_back(call);
  for (int64_t i = 0; i < call->shape().tuple_size(); ++i)
    arrays.push_back(add.Element(call, i));
  InstructionList pages;
  for (int64_t k = 0; k < std::ssize(kinds_); ++k) {
    pages.push_back(add.Element(log, k));
    if (!kinds_[k].Includes(*call)) continue;
    Instruction* count = add.Element(pages.back(), 0);
    InstructionList page = {
        add.Op(Opcode::kAdd, {count, add.Splat(1, count->shape())})};
    for (Instruction* array : arrays) {
      InstructionList operands = {
          add.Element(pages.back(), std::ssize(page)),
          add.Reshape(array, Concat({1}, array->shape().dims())), count};
      operands.resize(3 + array->shape().rank(), add.Splat(0, count->shape()));
      page.push_back(add.Op(Opcode::kDynamicUpdateSlice, operands));
    }
    pages.back() = add.Tuple(page);
  }
  return add.Tuple(pages);
}

Computation* Logger::WithLog(const Computation& callee, const Shape& packed,
                             bool is_test) {
  if (const auto known = copies_.find({&callee, is_test});
      known != copies_.end())
    return known->second;
  Builder builder(module_, module_.NumberedName("logged"));
  InstructionList arguments = builder.Elements(builder.Parameter(packed));
  Instruction* log = arguments.back();
  arguments.pop_back();
  Computation& copy = builder.computation();
  copy.set_root(InlineInto(copy, callee, arguments));
  if (!is_test) {
    log = PassThrough(copy.PostOrder(), log);
    copy.set_root(Inserter(*log).Tuple({copy.root(), log}));
  }
  return copies_[{&callee, is_test}] = &copy;
}

Instruction* Logger::HandTo(Instruction* op, Instruction* log) {
  const Inserter add(*op);
  InstructionList operands(op->operands().begin(), op->operands().end());
  absl::InlinedVector<Computation*, 2> callees;
  if (op->Is(Opcode::kConditional)) {
    for (int64_t i = 0; i < op->callee_count(); ++i) {
      operands[i + 1] = add.Tuple({operands[i + 1], log});
      callees.push_back(WithLog(*op->callee(i), operands[i + 1]->shape()));
    }
  } else {
    operands.push_back(log);
    operands = {add.Tuple(operands)};
    for (int64_t i = 0; i < op->callee_count(); ++i)
      callees.push_back(WithLog(*op->callee(i), operands[0]->shape(),
                                op->Is(Opcode::kWhile) && i == 0));
  }
  Instruction* both = add.Op(op->opcode(), operands, {}, callees);
  op->parent()->ReplaceUses(op, add.Element(both, 0));
  op->parent()->Remove(op);
  return add.Element(both, 1);
}

Instruction* Logger::PassThrough(const std::vector<Instruction*>& ops,
                                 Instruction* log) {
  for (Instruction* op : ops) {
    if (LinalgCall::Of(*op).has_value()) {
      log = Append(op, log);
    } else if (CallsLogger(*op)) {
      log = HandTo(op, log);
    }
  }
  return log;
}

}  // namespace

bool CallKind::Includes(const Instruction& op) const {
  return op.Is(Opcode::kCustomCall) &&
         op.Get(attr::kCustomCallTarget) ==
             example->Get(attr::kCustomCallTarget) &&
         LinalgCall::Of(op) == LinalgCall::Of(*example) &&
         std::ranges::equal(LoggedShapes(op), LoggedShapes(*example),
                            &Shape::Compatible);
}

std::vector<CallKind> KindsOfLinalgCalls(const Module& module) {
  std::vector<CallKind> kinds;
  for (const Computation* computation : module.computations()) {
    for (const Instruction* op : computation->instructions()) {
      if (LinalgCall::Of(*op).has_value() &&
          std::ranges::none_of(
              kinds, [&](const CallKind& kind) { return kind.Includes(*op); }))
        kinds.push_back({op});
    }
  }
  return kinds;
}

std::unique_ptr<Module> WithLoggedCalls(const Module& module,
                                        absl::Span<const CallKind> kinds) {
  std::unique_ptr<Module> logged = module.Clone();
  Logger logger(*logged, kinds);
  if (!logger.Plan()) return nullptr;
  Computation& entry = *logged->entry();
  const Inserter add(*entry.root());
  const std::vector<Instruction*> ops = entry.PostOrder();
  Instruction* log = logger.PassThrough(ops, logger.EmptyLog(add));
  entry.set_root(add.Tuple({entry.root(), log}));
  ForgetEntrySignature(*logged);
  logged->RemoveUnreachable();
  logged->Compact();
  return logged;
}

}  // namespace hlofuzz
