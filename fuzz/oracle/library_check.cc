#include "fuzz/oracle/library_check.h"

#include <algorithm>
#include <memory>
#include <numeric>
#include <utility>

#include "absl/strings/str_format.h"
#include "fuzz/oracle/logged_calls.h"
#include "reference_interp/interpreter.h"
#include "reference_interp/library/linalg.h"

namespace hlofuzz {
namespace {

// The interpreter searches all answers at each call.
constexpr int64_t kMostLoggedCalls = 2000;

// The target may take a few more trips than the reference, as when it iterates
// until an error is small.
bool ChooseCapacities(const Case& test_case, const Budget& budget,
                      std::vector<CallKind>& kinds) {
  int64_t total = 0;
  const auto count = [&](const Instruction& op, const Value& /*value*/) {
    for (CallKind& kind : kinds) kind.capacity += kind.Includes(op) ? 1 : 0;
  };
  if (!Evaluate(*test_case.module, test_case.inputs, budget, count).ok())
    return false;
  for (CallKind& kind : kinds) {
    total += kind.capacity;
    kind.capacity += kind.capacity / 2 + 1;
  }
  return total <= kMostLoggedCalls;
}

Literal RowOf(const Value& rows, int64_t row) {
  const Shape shape =
      Shape::Array(rows.type(), DimSpan(rows.shape().dims()).subspan(1));
  std::vector<int64_t> offsets(shape.element_count());
  std::iota(offsets.begin(), offsets.end(), row * shape.element_count());
  return Literal(rows.Take(shape, offsets));
}

LibraryAnswer AnswerAt(const Instruction& call, const LinalgCall& meaning,
                       const Value& page, int64_t row) {
  std::vector<Literal> arrays;
  for (const Value& rows : page.elements().subspan(1))
    arrays.push_back(RowOf(rows, row));
  const auto results = arrays.begin() + call.operand_count();
  return {call.Get(attr::kCustomCallTarget),
          meaning,
          {arrays.begin(), results},
          Literal(Value::FromLeaves(
              call.shape(), std::vector<Value>(results, arrays.end())))};
}

// The answers of a kind are followed all or not at all: where an operand's
// range is wide, one that is left out could be taken for another.
void CheckPage(const CallKind& kind, const Value& page, LibraryCheck& check) {
  const Instruction& call = *kind.example;
  const std::optional<LinalgCall> meaning = LinalgCall::Of(call);
  const int64_t count = Literal(page.elements()[0]).Get<int64_t>(0);
  if (!meaning.has_value() || count > kind.capacity) return;
  std::vector<LibraryAnswer> answers;
  bool covers_all = true;
  for (int64_t row = 0; row < count; ++row) {
    const LibraryAnswer& answer =
        answers.emplace_back(AnswerAt(call, *meaning, page, row));
    const absl::StatusOr<Residual> residual =
        ResidualOf(call, answer.operands, answer.result);
    covers_all &= residual.ok() && residual->covers_all;
    if (!residual.ok() || !residual->is_wrong()) continue;
    check.wrong = {
        call.Get(attr::kCustomCallTarget),
        absl::StrFormat("the answer of %s does not satisfy its equations: the "
                        "residual is %.3g of the "
                        "matrix's norm, and rounding explains %.3g",
                        Describe(call), residual->found, residual->allowed)};
    return;
  }
  if (covers_all)
    check.answers.insert(check.answers.end(), answers.begin(), answers.end());
}

}  // namespace

std::optional<LoggedCase> LoggedCase::Of(const Case& test_case,
                                         const Budget& budget) {
  LoggedCase logged;
  logged.kinds_ = KindsOfLinalgCalls(*test_case.module);
  if (logged.kinds_.empty() ||
      !ChooseCapacities(test_case, budget, logged.kinds_))
    return std::nullopt;
  logged.module_ = WithLoggedCalls(*test_case.module, logged.kinds_);
  if (logged.module_ == nullptr) return std::nullopt;
  return logged;
}

std::optional<LibraryCheck> LoggedCase::Check(const Literal& given,
                                              const Case& expected,
                                              const Budget& budget) const {
  const Shape& shape = module_->entry()->root()->shape();
  if (!std::ranges::equal(shape.Leaves(), given.shape().Leaves(),
                          &Shape::Admits))
    return std::nullopt;
  const Literal both(Value::FromLeaves(shape, given.Leaves()));
  LibraryCheck check = {.result = both.element(0)};
  for (size_t k = 0; k < kinds_.size() && !check.wrong.has_value(); ++k)
    CheckPage(kinds_[k], both.elements()[1].elements()[k], check);
  // NOLINTNEXTLINE(misc-const-correctness): the evaluation writes to it.
  FollowedAnswers followed(check.answers);
  if (EvaluateBounds(*expected.module, expected.inputs, budget).ok() &&
      !followed.first_astray().empty())
    check.wrong_operands = absl::StrCat(
        "an operand of ", followed.first_astray(), " lies outside its range");
  return check;
}

}  // namespace hlofuzz
