#include "reference_interp/interpreter.h"

#include <algorithm>
#include <utility>

#include "base/status.h"
#include "ir/graph/partitioning.h"
#include "reference_interp/core/evaluator.h"
#include "reference_interp/core/lockstep.h"
#include "reference_interp/core/runnable.h"
#include "reference_interp/exact/exact_domain.h"
#include "reference_interp/ranges/range_domain.h"

namespace hlofuzz {

namespace {

absl::Status CheckTakes(const Module& module,
                        absl::Span<const Literal> arguments) {
  const Computation& entry = *module.entry();
  HLO_REQUIRE(arguments.size() == entry.parameters().size(), "the module has ",
              entry.parameters().size(), " parameters, but gets ",
              arguments.size(), " arguments");
  for (int64_t i = 0; i < arguments.size(); ++i) {
    const Instruction& parameter = *entry.parameter(i);
    HLO_REQUIRE(parameter.shape().Admits(arguments[i].shape()), "parameter ", i,
                " (%", parameter.name(), ") is ", parameter.shape().ToString(),
                ", but gets ", arguments[i].shape().ToString());
  }
  return absl::OkStatus();
}

Evaluation EvaluationOf(const LockstepRun& run, const Evaluator& evaluator) {
  return {Literal(run.results[0]),
          evaluator.trips_taken(),
          evaluator.false_claim(),
          evaluator.side_effects(),
          evaluator.false_trip_count(),
          evaluator.steps_taken(),
          run.collectives};
}

absl::StatusOr<Value> RunOnRanges(const Module& module,
                                  absl::Span<const Literal> arguments,
                                  const Budget& budget, SignedOverflow overflow,
                                  PinnedResults pinned,
                                  Evaluator::Observer observer) {
  HLO_RETURN_IF_ERROR(CheckInputsFit(module, budget, Bounds::CellSize));
  const RangeDomain domain(overflow, pinned,
                           /*is_sharded=*/Partitioning::Of(module).devices > 1);
  ValueList bounds;
  for (const Literal& argument : arguments) {
    std::vector<Value> arrays = argument.Leaves();
    for (Value& array : arrays) array = domain.FromLiteral(Literal(array));
    bounds.push_back(Value::FromLeaves(argument.shape(), arrays));
  }
  Evaluator evaluator(domain, budget, std::move(observer));
  HLO_ASSIGN_OR_RETURN(const LockstepRun run,
                       RunModule(evaluator, module, bounds));
  return run.results[0];
}

}  // namespace

absl::StatusOr<Evaluation> Evaluate(const Module& module,
                                    absl::Span<const Literal> arguments,
                                    const Budget& budget,
                                    Evaluator::Observer observer) {
  HLO_RETURN_IF_ERROR(CheckRunnable(module));
  HLO_RETURN_IF_ERROR(CheckInputsFit(module, budget));
  HLO_RETURN_IF_ERROR(CheckTakes(module, arguments));
  const ExactDomain domain;
  Evaluator evaluator(domain, budget, std::move(observer));
  HLO_ASSIGN_OR_RETURN(
      const LockstepRun run,
      RunModule(evaluator, module,
                ValueList(arguments.begin(), arguments.end())));
  return EvaluationOf(run, evaluator);
}

absl::StatusOr<Evaluation> EvaluateOnDevices(
    const Module& module, DeviceGrid grid,
    absl::Span<const std::vector<Literal>> arguments, const Budget& budget,
    const DeviceObserver& observer) {
  HLO_RETURN_IF_ERROR(CheckRunnable(module));
  HLO_REQUIRE(arguments.size() == grid.size(), "there are arguments for ",
              arguments.size(), " devices, and not for ", grid.size());
  std::vector<ValueList> values;
  for (const std::vector<Literal>& own : arguments) {
    HLO_RETURN_IF_ERROR(CheckTakes(module, own));
    values.emplace_back(own.begin(), own.end());
  }
  const ExactDomain domain;
  Evaluator evaluator(domain, budget);
  HLO_ASSIGN_OR_RETURN(const LockstepRun run,
                       RunOnDevices(evaluator, module, grid, values, observer));
  Evaluation evaluation = EvaluationOf(run, evaluator);
  for (const Value& result : run.results)
    evaluation.results.emplace_back(result);
  return evaluation;
}

absl::StatusOr<Value> EvaluateBounds(const Module& module,
                                     absl::Span<const Literal> arguments,
                                     const Budget& budget,
                                     SignedOverflow overflow) {
  return EvaluateLooserBounds(module, arguments, budget, overflow, {});
}

absl::StatusOr<Value> EvaluateLooserBounds(const Module& module,
                                           absl::Span<const Literal> arguments,
                                           const Budget& budget,
                                           SignedOverflow overflow,
                                           PinnedResults pinned) {
  return RunOnRanges(module, arguments, budget, overflow, pinned, nullptr);
}

bool HasOpenLoop(const Module& module, absl::Span<const Literal> arguments,
                 const Budget& budget) {
  bool has_one = false;
  const auto observe = [&](const Instruction& op, const Value& value) {
    const auto is_its_loop = [&](const Instruction* loop) {
      return loop->while_condition() == op.parent();
    };
    has_one |=
        op.is_root() &&
        std::ranges::any_of(op.parent()->caller_instructions(Opcode::kWhile),
                            is_its_loop) &&
        !Bounds(value).Get<IntegerSet>(0).only().has_value();
  };
  RunOnRanges(module, arguments, budget, SignedOverflow::kWraps, {}, observe)
      .IgnoreError();
  return has_one;
}

absl::StatusOr<Literal> Evaluate(const Instruction& instruction,
                                 absl::Span<const Literal> operands,
                                 const Budget& budget) {
  HLO_RETURN_IF_ERROR(CheckRunnable(instruction));
  const ExactDomain domain;
  Evaluator evaluator(domain, budget);
  HLO_ASSIGN_OR_RETURN(Value result, RunInstruction(evaluator, instruction,
                                                    ValueList(operands.begin(),
                                                              operands.end())));
  return Literal(std::move(result));
}

}  // namespace hlofuzz
