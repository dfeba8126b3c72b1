#include "reference_interp/core/scalar_callee.h"

#include <algorithm>
#include <utility>

#include "base/status.h"

namespace hlofuzz {

absl::StatusOr<bool> Holds(Evaluator& evaluator, const Computation& comparator,
                           ValueSpan arrays, int64_t lhs, int64_t rhs) {
  absl::InlinedVector<Value, 4> arguments;
  for (const Value& array : arrays) {
    arguments.push_back(ElementOf(array, lhs));
    arguments.push_back(ElementOf(array, rhs));
  }
  HLO_ASSIGN_OR_RETURN(const Value verdict,
                       evaluator.Call(comparator, arguments));
  HLO_ASSIGN_OR_RETURN(const int64_t holds, evaluator.Decide(verdict));
  return holds != 0;
}

Combiner::Combiner(Evaluator& evaluator, const Computation& reducer,
                   ValueList sums, ValueSpan terms)
    : evaluator_(evaluator),
      reducer_(reducer),
      sums_(std::move(sums)),
      terms_(terms) {
  const Instruction& root = *reducer.root();
  if (terms.size() == 1 && reducer.instruction_count() == 3 &&
      std::ranges::equal(root.operands(), reducer.parameters())) {
    shortcut_ =
        evaluator.domain().AccumulatorFor(root.opcode(), terms[0].type());
  }
}

absl::Status Combiner::CallReducer(int64_t sum_offset, int64_t term_offset) {
  absl::InlinedVector<Value, 4> arguments;
  for (const Value& sum : sums_)
    arguments.push_back(ElementOf(sum, sum_offset));
  for (const Value& term : terms_) {
    arguments.push_back(ElementOf(term, term_offset));
  }
  HLO_ASSIGN_OR_RETURN(const Value next, evaluator_.Call(reducer_, arguments));
  for (size_t i = 0; i < sums_.size(); ++i) {
    sums_[i].CopyCell(sum_offset, sums_.size() == 1 ? next : next.elements()[i],
                      0);
  }
  return absl::OkStatus();
}

}  // namespace hlofuzz
