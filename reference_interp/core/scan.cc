#include <algorithm>
#include <vector>

#include "base/status.h"
#include "ir/shape/offsets.h"
#include "reference_interp/core/blocks.h"
#include "reference_interp/core/evaluator.h"
#include "reference_interp/core/structural_ops.h"

namespace hlofuzz::structural {

absl::StatusOr<Value> Scan(const Invocation& op) {
  const Computation& body = *op.instruction.callee();
  const int64_t dim = op.Get(attr::kDimensions)[0];
  const size_t carry_count = op.Get(attr::kNumCarries);
  const ValueSpan inputs = op.operands.first(op.operands.size() - carry_count);

  // The outputs, which fill up step by step, and then the carries.
  std::vector<Value> results =
      UnknownValue(op.evaluator.domain(), op.shape()).Leaves();
  const size_t output_count = results.size() - carry_count;
  std::ranges::copy(op.operands.last(carry_count),
                    results.data() + output_count);

  const int64_t length =
      (inputs.empty() ? results[0] : inputs[0]).shape().dim(dim);
  for (int64_t step = 0; step < length; ++step) {
    const int64_t at = op.Get(attr::kIsReverse) ? length - 1 - step : step;
    ValueList arguments;
    for (const Value& input : inputs) {
      const Dims& sizes = input.shape().dims();
      arguments.push_back(
          SliceAlong(input, dim, at, at + 1)
              .WithShape(Shape::Array(
                  input.type(),
                  Pick(sizes, OtherDims(std::ssize(sizes), {dim})))));
    }
    for (size_t i = output_count; i < results.size(); ++i)
      arguments.push_back(results[i]);
    HLO_ASSIGN_OR_RETURN(const Value next, op.evaluator.Call(body, arguments));
    const std::vector<Value> parts = next.Leaves();
    for (size_t i = 0; i < results.size(); ++i) {
      if (i < output_count) {
        Put(parts[i], OffsetsAt(results[i].shape(), dim, at), results[i]);
      } else {
        results[i] = parts[i];
      }
    }
  }
  return Value::FromLeaves(op.shape(), results);
}

}  // namespace hlofuzz::structural
