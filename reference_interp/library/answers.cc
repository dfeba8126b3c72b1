#include "reference_interp/library/answers.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

namespace hlofuzz {
namespace {

thread_local FollowedAnswers* innermost_answers = nullptr;

double SumOfDifferences(absl::Span<const Literal> a,
                        absl::Span<const Literal> b) {
  double sum = 0;
  for (size_t k = 0; k < a.size(); ++k) {
    if (!IsKind(a[k].type(), kInexactKinds)) {
      sum += a[k] == b[k] ? 0 : 1;
      continue;
    }
    // A NaN may lie in the triangle that is not read.
    for (int64_t i = 0; i < a[k].size(); ++i)
      sum +=
          std::fmax(0, std::abs(a[k].Get<Complex>(i) - b[k].Get<Complex>(i)));
  }
  return sum;
}

}  // namespace

FollowedAnswers::FollowedAnswers(absl::Span<const LibraryAnswer> answers)
    : answers_(answers), outer_(std::exchange(innermost_answers, this)) {}

FollowedAnswers::~FollowedAnswers() { innermost_answers = outer_; }

void FollowedAnswers::NoteAstray(const Instruction& op) {
  if (innermost_answers->first_astray_.empty())
    innermost_answers->first_astray_ = Describe(op);
}

std::vector<const LibraryAnswer*> FollowedAnswers::For(const Instruction& op) {
  std::vector<const LibraryAnswer*> suitable;
  if (innermost_answers == nullptr) return suitable;
  const std::optional<LinalgCall> call = LinalgCall::Of(op);
  for (const LibraryAnswer& answer : innermost_answers->answers_) {
    if (answer.target == op.Get(attr::kCustomCallTarget) &&
        answer.call == call && answer.result.shape().Compatible(op.shape()) &&
        std::ranges::equal(answer.operands, op.operands(), &Shape::Compatible,
                           &Literal::shape, &Instruction::shape))
      suitable.push_back(&answer);
  }
  return suitable;
}

const LibraryAnswer* NearestAnswer(const Instruction& op,
                                   absl::Span<const Literal> operands) {
  const std::vector<const LibraryAnswer*> answers = FollowedAnswers::For(op);
  if (answers.empty()) return nullptr;
  return std::ranges::min(answers, {}, [&](const LibraryAnswer* answer) {
    return SumOfDifferences(answer->operands, operands);
  });
}

}  // namespace hlofuzz
